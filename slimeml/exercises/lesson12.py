# mypy: allow-untyped-defs
"""Exercises of lesson 12, more than two choices. Solutions are here: try the lesson first."""

import numpy as np

from slimeml.exercises import Lesson, right, wrong

lesson = Lesson()


def probabilities_and_labels(rng):
    yield np.array([[0.5, 0.25, 0.25], [0.1, 0.7, 0.2]]), np.array([0, 2])
    yield np.array([[0.2, 0.3, 0.5], [0.6, 0.3, 0.1]]), np.array([1, 1])  # two classes are absent
    for N, K in (4, 3), (7, 2), (30, 5):
        yield rng.dirichlet(np.full(K, 3), N), rng.integers(0, K, N)


def two_clouds(rng):
    X = np.array([[0.0, 0.0], [2.0, 2.0], [4.0, 3.0], [2.0, 0.0], [6.0, 3.0]])
    yield X, np.array([0, 0, 0, 1, 1]), np.array([[5.0, 5.0], [1.0, -1.0], [3.0, 1.0]])
    for N, D in (12, 2), (40, 3), (90, 2):
        y = (np.arange(N) % 4 == 0).astype(int)
        size = rng.normal(0, 2, (2, N, 1))
        X, X_new = 5 + size + rng.normal(0, 1, (2, N, D)) + 2 * np.outer(y, np.eye(D)[0])
        yield X.round(1), y, X_new.round(1)


def probabilities_and_thresholds(rng):
    yield np.array([1, 1, 1, 0, 0]), np.array([0.9, 0.4, 0.1, 0.2, 0.1]), 0.4
    yield (
        np.array([0, 1, 0, 1, 0]),
        np.array([0.5, 0.8, 0.7, 0.6, 0.3]),
        0.5,
    )  # a false warning ties
    for N, threshold in (12, 0.3), (40, 0.25), (200, 0.6):
        y = (np.arange(N) % 4 == 0).astype(int)
        yield y, (0.3 * y + rng.uniform(0, 0.7, N)).round(2), threshold


def probabilities_and_costs(rng):
    yield np.array([[0.95, 0.05], [0.8, 0.2]]), np.array([[0.0, 5.0], [45.0, 0.0]])
    for N, K in (5, 3), (12, 3), (40, 4):
        yield rng.dirichlet(np.ones(K), N), rng.integers(1, 30, (K, K)) * (1.0 - np.eye(K))


same_amount = lesson.prediction(
    "Adding to every score",
    "You add 3 to all three scores. What happens to the probability of attack?",
    wrong("It goes up"),
    wrong("It goes down"),
    right("It stays the same"),
    seen="All three scores go up, but no probability changes. Now raise only the score of "
    "flee. Its probability goes up, and the other two go down, because the three "
    "probabilities must add up to 1.",
)


doubled_scores = lesson.question(
    "Doubling the scores",
    "The scores of defend, attack and flee are 1, 2 and 0. You double all three. What happens?",
    right(
        "Attack is still the most probable choice, and its probability grows.",
        "The order stays the same, but every difference doubles. Attack was $e$ times as "
        "probable as defend, and now it is $e^2$ times as probable. Its probability grows "
        "from 0.67 to 0.87.",
    ),
    wrong(
        "Nothing changes, because the 2 cancels in the top and the bottom.",
        "If you *add* a number to every score, it cancels. But if you double a score, its "
        "exponential is squared, and that does not cancel.",
    ),
    wrong(
        "Defend and attack become more probable. Flee stays the same, because its score is "
        "still 0.",
        "The probabilities add up to 1, so one can grow only if another becomes smaller. For "
        "flee, the top of the fraction is still 1, but the bottom has grown. Defend becomes "
        "less probable too.",
    ),
)


@lesson.exercise(
    probabilities_and_labels,
    hints=[
        "You need only one entry from each row: the probability of the right class, `P[i, y[i]]`.",
        "`P[np.arange(len(y)), y]` picks that entry from every row. Take the logarithms, and "
        "then their mean. Do not forget the minus sign.",
    ],
)
def mean_cross_entropy(P, y):
    rows = np.arange(len(y))
    return -np.mean(np.log(P[rows, y]))


@mean_cross_entropy.slip("That is the sum over the rows. Return their mean.")
def _(P, y):
    return -np.log(P[np.arange(len(y)), y]).sum()


@mean_cross_entropy.slip("That is the mean of the logarithms. The loss has a minus sign in front.")
def _(P, y):
    return np.log(P[np.arange(len(y)), y]).mean()


@mean_cross_entropy.slip(
    "You used the largest probability in each row. Use the probability of the right "
    "class, which is in `y`."
)
def _(P, y):
    return -np.log(P.max(axis=1)).mean()


@mean_cross_entropy.slip(
    "`P[:, y]` combines every row with every label, so it has N × N entries. Give the row "
    "numbers too, instead of `:`."
)
def _(P, y):
    return -np.log(P[:, y]).mean()


@mean_cross_entropy.slip(
    "You took the mean of all N × K entries, and most of them are zeros. Divide their sum "
    "only by N."
)
def _(P, y):
    return -np.mean(np.eye(P.shape[1])[y] * np.log(P))


curved_boundary = lesson.prediction(
    "A curved boundary",
    "Can you drag the fights so that a boundary becomes curved?",
    wrong("Yes, any boundary"),
    wrong("Only near the edges"),
    right("No, never"),
    seen="The boundaries move and turn, but they stay straight. The slime picks the class with "
    "the largest score. So classes $k$ and $l$ meet where $z_k=z_l$, which means "
    r"$(\mathbf{w}_k-\mathbf{w}_l)^\top\mathbf{x}=0$. That is a straight line. Class $k$ "
    "can win only on one side of each such line, so its region is always one piece.",
)


best_angle = lesson.prediction(
    "The best angle",
    "You turn the line. At which angle is $F$ largest?",
    right("Near −35°"),
    wrong("At 6°, where it starts"),
    wrong("Near 45°"),
    wrong("Near 90°"),
    seen="At −35°, the two means are closer together. But the projections of each class are "
    "also much closer to their own mean, and that matters more. So $F$ grows from 0.00576 "
    "to 0.00758.",
)


def means_and_direction(X, y):
    m0, m1 = X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)
    deviations = X - np.array([m0, m1])[y]
    return m0, m1, np.linalg.solve(deviations.T @ deviations, m1 - m0)


@lesson.exercise(
    two_clouds,
    hints=[
        "Find Fisher's direction `w` from `X` and `y`. Then the projections of the new rows "
        "are `X_new @ w`.",
        "Find the projections of the two class means. The threshold is the mean of those two "
        "numbers.",
    ],
)
def fisher_labels(X, y, X_new):
    m0, m1 = X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)
    deviations = X - np.array([m0, m1])[y]
    w = np.linalg.solve(deviations.T @ deviations, m1 - m0)
    threshold = (w @ m0 + w @ m1) / 2
    return (X_new @ w > threshold).astype(int)


@fisher_labels.slip(
    "You used the direction from one mean to the other. Fisher's direction also needs the "
    "within-class scatter $S_W$."
)
def _(X, y, X_new):
    m0, m1, _ = means_and_direction(X, y)
    return (X_new - (m0 + m1) / 2) @ (m1 - m0) > 0


@fisher_labels.slip(
    "Your threshold is at the mean of all the rows, which is nearer to the larger class. "
    "Put it halfway between the two class means."
)
def _(X, y, X_new):
    return (X_new - X.mean(axis=0)) @ means_and_direction(X, y)[2] > 0


@fisher_labels.slip(
    "Your threshold is 0. Put it halfway between the projections of the two class means."
)
def _(X, y, X_new):
    return X_new @ means_and_direction(X, y)[2] > 0


@fisher_labels.slip("You exchanged the labels 0 and 1. Class 1 has the larger projections.")
def _(X, y, X_new):
    return 1 - fisher_labels.scheme.solution(X, y, X_new)


@fisher_labels.slip(
    "You added the covariance matrices of the two classes. These are means, so a small "
    "class counts as much as a large class. $S_W$ is a sum over all the rows."
)
def _(X, y, X_new):
    m0, m1, _ = means_and_direction(X, y)
    w = np.linalg.solve(np.cov(X[y == 0].T) + np.cov(X[y == 1].T), m1 - m0)
    return (X_new - (m0 + m1) / 2) @ w > 0


@lesson.exercise(
    probabilities_and_thresholds,
    hints=[
        "`p >= threshold` is True for each warning. A true positive is a warning where `y` is 1.",
        "Both fractions have the number of true positives in the top. One divides by the "
        "number of warnings, and the other by the number of bosses.",
    ],
)
def precision_and_recall(y, p, threshold):
    warned = p >= threshold
    found = np.sum(warned & (y == 1))
    return found / np.sum(warned), found / np.sum(y == 1)


@precision_and_recall.slip(
    "The two numbers are in the wrong order. The precision divides by the number of "
    "warnings, and the recall by the number of bosses."
)
def _(y, p, threshold):
    return np.mean(p[y == 1] >= threshold), y[p >= threshold].mean()


@precision_and_recall.slip(
    "The slime also gives a warning when the probability is equal to the threshold. Use `>=`."
)
def _(y, p, threshold):
    return y[p > threshold].mean(), np.mean(p[y == 1] > threshold)


@precision_and_recall.slip(
    "Your first number is the accuracy, which uses all the rows. The precision uses only "
    "the rows with a warning."
)
def _(y, p, threshold):
    return np.mean((p >= threshold) == y), np.mean(p[y == 1] >= threshold)


cheapest_threshold = lesson.prediction(
    "The cheapest threshold",
    "Which threshold makes the cost of the mistakes smallest?",
    wrong("About 0.01"),
    right("About 0.1"),
    wrong("About 0.5"),
    wrong("About 0.9"),
    seen="At 0.1 the slime finds 71 bosses instead of 36, but its false warnings grow from 12 "
    "to 134. Its accuracy is now *worse* than the accuracy of the sleeping slime. But the "
    "cost goes down, from 1.47 coins per enemy to 0.99.",
)


rarer_bosses = lesson.question(
    "A floor with fewer bosses",
    "On another floor, the enemies look the same as here. But there are ten times as many "
    "normal enemies for each boss. You use the same slime and the same threshold. What "
    "changes?",
    wrong(
        "The recall goes down, and the precision stays the same.",
        "The recall uses only the bosses, and they look the same as before. More normal "
        "enemies cannot change it.",
    ),
    wrong(
        "Nothing changes, because the slime is the same.",
        "The slime gives each enemy the same answer as before. But the precision counts "
        "enemies from both classes, so it depends on how many there are in each.",
    ),
    right(
        "The precision goes down, and the recall stays the same.",
        "The slime finds the same fraction of the bosses. But for each boss there are now ten "
        "times as many false warnings. When a class is rarer, a warning is more often false.",
    ),
)


@lesson.exercise(
    probabilities_and_costs,
    hints=[
        "Take one row `p` and one choice `c`. The average cost of that choice is the sum of "
        "`p[k] * costs[k, c]` over all the classes `k`.",
        "One matrix product gives that cost for every row and every choice. Then "
        "`argmin(axis=1)` finds the position of the smallest number in each row.",
    ],
)
def cheapest_choices(P, costs):
    expected_costs = P @ costs
    return expected_costs.argmin(axis=1)


@cheapest_choices.slip(
    "That is the most probable class. If some mistakes cost more than others, a different "
    "choice can be cheaper."
)
def _(P, costs):
    return P.argmax(axis=1)


@cheapest_choices.slip(
    "You exchanged the rows and the columns of `costs`. Its rows are the right classes, "
    "and its columns are your choices."
)
def _(P, costs):
    return (P @ costs.T).argmin(axis=1)


@cheapest_choices.slip("Those are the most expensive choices. Pick the smallest cost instead.")
def _(P, costs):
    return (P @ costs).argmax(axis=1)
