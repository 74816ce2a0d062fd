"""# Week 6: A hall full of slimes

The guild now has many slimes, and they do not always agree. This homework follows any one of
lessons 10, 11 and 12. Each problem explains all that it needs beyond lesson 09. It takes about 80
minutes.

Arrays are NumPy arrays, and their positions count from 0. Do not round your results.
"""

import numpy as np

from slimeml.homework import Homework

homework = Homework()


def ballots(rng):
    yield np.array([[2, 0, 1]]), 3
    yield np.array([[3, 0], [1, 3], [3, 3], [1, 2]]), 5
    for T, N, K in (5, 5, 4), (4, 9, 3), (7, 12, 3), (11, 20, 6):
        yield rng.integers(K, size=(T, N)), K


@homework.exercise(
    ballots,
    points=2,
    title="The slimes vote",
    statement=r"""
    In each of $N$ fights, there are $K$ possible choices, such as defend, attack and run away. They
    have the numbers 0 to $K - 1$. You ask $T$ slimes what to do. The array `choices` has the shape
    $(T, N)$, with one row for each slime and one column for each fight.

    For each fight, find the choice that the largest number of slimes made. If several choices have
    that many votes, take the choice with the smallest number. Return an array of the shape $(N,)$.

    **Example.** Three slimes vote on two fights, with $K = 3$. The rows are $(2, 1)$, $(0, 2)$ and
    $(2, 0)$. In the first fight, choice 2 has two votes. In the second fight, each choice has one
    vote. Return `[2, 0]`.
    """,
    examples=[
        (np.array([[2, 1], [0, 2], [2, 0]]), 3),
        (np.array([[0, 3, 1], [1, 3, 2], [1, 0, 2], [1, 2, 1]]), 4),
    ],
)
def vote(choices, K):
    return np.array([np.bincount(fight, minlength=K).argmax() for fight in choices.T])


@vote.slip("You found the most common choice of each slime, and not of each fight.")
def _(choices, K):
    return np.array([np.bincount(slime).argmax() for slime in choices])


@vote.slip("You took the mean of the choices. Their numbers are only names, and not amounts.")
def _(choices, K):
    return choices.mean(axis=0).round()


@vote.slip("When several choices have the most votes, you take the one with the largest number.")
def _(choices, K):
    return np.array([K - 1 - np.bincount(K - 1 - fight).argmax() for fight in choices.T])


@vote.slip("You returned how many votes the winner got, and not which choice won.")
def _(choices, K):
    return np.array([np.bincount(fight).max() for fight in choices.T])


def held_out_sips(rng):
    for N, percent in (3, 75), (6, 50), (7, 60), (10, 80), (19, 50), (20, 90), (40, 83):
        predictions = rng.uniform(1, 5, N).round(2)
        y = predictions + rng.normal(-0.2, 0.5, N).round(3)
        yield y, predictions, rng.uniform(-1, 5, 1 + N // 6).round(2), percent


@homework.exercise(
    held_out_sips,
    points=4,
    title="An honest promise",
    statement=r"""
    The doctor does not want only one number from her slime. She wants a lower limit and an upper
    limit, so that the true healing is between them for about `percent` of every 100 patients. You
    can find such limits from $N$ held-out examples. Their labels `y` and the slime's `predictions`
    for them have the shape $(N,)$.

    1. Find the size of each residual, which is the residual without its sign.
    2. Multiply $N + 1$ by `percent`, and divide by 100. If the result is not a whole number, round
       it *up*. Call it $k$. In every test, $k$ is from 1 to $N$.
    3. Sort the sizes from the smallest to the largest. The *margin* is size number $k$, where the
       smallest is number 1.

    The array `new_predictions` holds the slime's predictions for new patients. Each lower limit is
    a prediction minus the margin, and each upper limit is a prediction plus the margin. Return the
    array of lower limits, and then the array of upper limits.

    **Example.** The labels are $(5, 1, 7, 4)$, and the predictions are $(4, 5, 5, 7)$. The sorted
    sizes are 1, 2, 3 and 4. If `percent` is 50, we round 2.5 up to $k = 3$, so the margin is 3. For
    the new predictions 10 and 20, return `([7.0, 17.0], [13.0, 23.0])`.
    """,
    examples=[
        (
            np.array([5.0, 1.0, 7.0, 4.0]),
            np.array([4.0, 5.0, 5.0, 7.0]),
            np.array([10.0, 20.0]),
            50,
        ),
        (np.array([2.0, 3.5, 1.0]), np.array([2.5, 2.0, 2.0]), np.array([3.0]), 50),
    ],
)
def promised_limits(y, predictions, new_predictions, percent):
    k = int(np.ceil((len(y) + 1) * percent / 100))
    margin = np.sort(np.abs(y - predictions))[k - 1]
    return new_predictions - margin, new_predictions + margin


def limits(sizes, k, new_predictions):
    """The limits whose margin is the k-th smallest size, after k is rounded up."""
    margin = np.sort(sizes)[int(np.ceil(k)) - 1]
    return new_predictions - margin, new_predictions + margin


@promised_limits.slip(
    "You sorted the residuals with their signs. A large negative residual is a large error too."
)
def _(y, predictions, new_predictions, percent):
    return limits(y - predictions, (len(y) + 1) * percent / 100, new_predictions)


@promised_limits.slip("In step 2, you used $N$ in place of $N + 1$.")
def _(y, predictions, new_predictions, percent):
    return limits(np.abs(y - predictions), len(y) * percent / 100, new_predictions)


@promised_limits.slip("In step 2, you rounded down. That makes the margin too small.")
def _(y, predictions, new_predictions, percent):
    return limits(np.abs(y - predictions), (len(y) + 1) * percent // 100, new_predictions)


@promised_limits.slip(
    "Your margin lies between two sizes, as `np.percentile` gives it. Here the margin must be one "
    "of the sizes."
)
def _(y, predictions, new_predictions, percent):
    margin = np.percentile(np.abs(y - predictions), percent)
    return new_predictions - margin, new_predictions + margin


def slimes_and_fights(rng):
    for T, N in (1, 3), (2, 1), (3, 3), (2, 5), (4, 8), (6, 25):
        prior = rng.integers(1, 9, T)
        P = rng.uniform(0.2, 0.8, (T, N)).round(2)
        y = rng.permutation(np.arange(N) % 2)
        yield P, y, prior / prior.sum(), rng.uniform(0.05, 0.95, T).round(2)


@homework.exercise(
    slimes_and_fights,
    points=5,
    title="Which slime do you trust?",
    statement=r"""
    A vote treats all $T$ slimes equally, but some are better than others. At first, your *trust* in
    each slime is in the array `trust`. It has the shape $(T,)$, and its numbers are positive and
    add up to 1. Then you watch $N$ fights that the slimes have not learnt from.

    The array `P` has the shape $(T, N)$. It holds each slime's probability that it is better to
    attack in each fight. The labels `y` have the shape $(N,)$, with 1 for attack and 0 for defend.

    1. Multiply your trust in each slime by that slime's likelihood for all $N$ labels, as lesson 03
       defines it.
    2. Divide these $T$ results by one number, so that they add up to 1. They are your new trust.
    3. The array `p_next` has the shape $(T,)$, and holds each slime's probability for the next
       fight. Multiply each probability by your new trust in its slime, and add up the results.

    Return the array of new trust from step 2, and then the probability from step 3.

    **Example.** You trust two slimes equally. The rows of `P` are $(0.8, 0.25)$ and $(0.5, 0.6)$,
    and `y` is $(1, 0)$. So the likelihoods are 0.6 and 0.2. For the next fight, the slimes say 0.8
    and 0.4. Return `([0.75, 0.25], 0.7)`.
    """,
    examples=[
        (
            np.array([[0.8, 0.25], [0.5, 0.6]]),
            np.array([1, 0]),
            np.array([0.5, 0.5]),
            np.array([0.8, 0.4]),
        ),
        (
            np.array([[0.9, 0.9], [0.5, 0.5], [0.2, 0.7]]),
            np.array([0, 1]),
            np.array([0.6, 0.3, 0.1]),
            np.array([0.9, 0.5, 0.1]),
        ),
    ],
)
def update_trust(P, y, trust, p_next):
    new_trust = trust * np.prod(np.where(y == 1, P, 1 - P), axis=1)
    new_trust = new_trust / new_trust.sum()
    return new_trust, new_trust @ p_next


def shares(amounts, p_next):
    """The amounts as shares of their sum, and the probability that these shares give."""
    return amounts / amounts.sum(), np.average(p_next, weights=amounts)


@update_trust.slip("You used only the likelihoods, and forgot how much you trusted each at first.")
def _(P, y, trust, p_next):
    return shares(np.where(y == 1, P, 1 - P).prod(axis=1), p_next)


@update_trust.slip(
    "Your likelihood does not use the labels. It rewards a slime for always saying attack."
)
def _(P, y, trust, p_next):
    return shares(trust * P.prod(axis=1), p_next)


@update_trust.slip(
    "You added the probabilities of the labels, or took their mean. That is not the probability "
    "of all the labels together."
)
def _(P, y, trust, p_next):
    return shares(trust * np.where(y == 1, P, 1 - P).sum(axis=1), p_next)


@update_trust.slip("Your new trust is right, but you used the old trust for the next fight.")
def _(P, y, trust, p_next):
    return shares(trust * np.where(y == 1, P, 1 - P).prod(axis=1), p_next)[0], trust @ p_next


def recipes(rng):
    for N, D, count in (6, 3, 1), (10, 4, 4), (15, 6, 4), (25, 7, 5), (30, 9, 6), (50, 10, 7):
        shared = rng.normal(0, 1, (N, 2)) @ rng.normal(0, 1, (2, D))
        X = (shared + rng.normal(0, 0.6, (N, D))) * rng.uniform(0.5, 3, D) + rng.uniform(0, 20, D)
        yield X.round(2), (X @ rng.normal(0, 1, D) + rng.normal(30, 1, N)).round(2), count


@homework.exercise(
    recipes,
    points=6,
    title="One ingredient at a time",
    statement=r"""
    A potion has $D$ ingredients, but the slime can eat only `count` kinds of pebble. The array `X`
    has the shape $(N, D)$, with the amount of each ingredient in each of $N$ potions. It has no
    constant column. The healing `y` has the shape $(N,)$.

    Start with no columns, and repeat these steps `count` times. This method is called *forward
    selection*.

    1. Try each column that you have not chosen yet. Fit least squares to that column, all the
       columns that you have already chosen, and an intercept. Learn all these weights again.
    2. Choose the column whose fit has the smallest SSE on the $N$ potions.

    Return the list of the chosen columns' positions, in the order in which you chose them. The
    number `count` is from 1 to $D$. In every test, each fit has full rank, and one column is
    clearly the best at each step.

    **Example.** The three columns are $(0, 0, 1, 1)$, $(0, 1, 0, 1)$ and $(0, 0, 1, 2)$. Let `y` be
    $(1, 3, 5, 7)$, and let `count` be 2. Alone, the columns give an SSE of 4, 16 and about 2.18, so
    you choose the last column. Together with it, the first column gives an SSE of 2, and the middle
    column gives 1.6. Return `[2, 1]`.
    """,
    examples=[
        (
            np.array([[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 1.0], [1.0, 1.0, 2.0]]),
            np.array([1.0, 3.0, 5.0, 7.0]),
            2,
        ),
        (
            np.array([[1.0, 5.0], [2.0, 3.0], [3.0, 4.0], [4.0, 1.0], [5.0, 2.0]]),
            np.array([2.0, 6.0, 5.0, 10.0, 8.0]),
            1,
        ),
    ],
)
def choose_ingredients(X, y, count):
    def sse(columns):
        Phi = np.column_stack([X[:, columns], np.ones(len(y))])
        return np.sum((y - Phi @ np.linalg.lstsq(Phi, y)[0]) ** 2)

    chosen = []
    for _ in range(count):
        others = [d for d in range(X.shape[1]) if d not in chosen]
        chosen.append(min(others, key=lambda d: sse([*chosen, d])))
    return chosen


def residuals(X, y, intercept=True):
    """The residuals of least squares on these columns."""
    Phi = np.column_stack([X, np.ones(len(y))]) if intercept else X
    return y - Phi @ np.linalg.lstsq(Phi, y)[0]


def forward(X, y, count, intercept=True, refit=True):
    """Forward selection. Without `refit`, each column is fitted alone to what is left of y."""
    chosen = []
    for _ in range(count):
        kept = chosen if refit else []
        others = [d for d in range(X.shape[1]) if d not in chosen]
        left = [residuals(X[:, [*kept, d]], y, intercept) for d in others]
        best = np.argmin(np.sum(np.square(left), axis=1))
        chosen.append(others[best])
        y = y if refit else left[best]
    return chosen


@choose_ingredients.slip(
    "You judged each column alone. A column can be good alone, and still add little to the "
    "columns that you have already chosen."
)
def _(X, y, count):
    return list(np.argsort([np.sum(residuals(column, y) ** 2) for column in X.T])[:count])


@choose_ingredients.slip("Your fits have no intercept.")
def _(X, y, count):
    return forward(X, y, count, intercept=False)


@choose_ingredients.slip(
    "You fitted each new column to the residuals, and kept the old weights. When a column is "
    "added, the other weights must be able to change."
)
def _(X, y, count):
    return forward(X, y, count, refit=False)


@choose_ingredients.slip("You chose the right columns, but you lost the order of your choices.")
def _(X, y, count):
    return sorted(forward(X, y, count))


homework.written(
    "Did the slime keep its promise?",
    """
    The doctor's slime gives each patient a lower and an upper limit for the healing. The margin is
    the same for every dose. She promises that the healing is between the limits for about 90% of
    patients. Then she checks 200 new patients.

    | dose | patients | patients between the limits |
    |:--|--:|--:|
    | small | 160 | 156 |
    | large | 40 | 24 |

    Did the slime keep the promise? What should the doctor say to a patient who needs a large dose?
    Give one possible cause of the difference between the two rows, and a change that would help
    with that cause. Use the numbers, and write four to six sentences.
    """,
    points=3,
    guide="""
    Give one point for each of these.

    - Over all the patients, the promise was kept: 180 of 200 is 90%.
    - The promise is an average, and does not hold for each group. The limits held for 97.5% of the
      small doses, but for only 60% of the large doses. That patient should trust them much less.
    - One cause, with a change that fits it. The noise may be larger at large doses, so each group
      needs its own margin. Or the slime saw few large doses, so it needs more examples there. Or
      its curve is too simple there, so it needs better basis functions. One wider margin for every
      dose does not explain or remove the difference.
    """,
)
