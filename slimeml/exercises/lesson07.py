# mypy: allow-untyped-defs
"""Exercises of lesson 07, overfitting. Solutions are here: try them in the lesson first."""

import numpy as np

from slimeml import LinearRegression, Polynomial, cross_validate
from slimeml.exercises import Lesson, curves, right, wrong
from slimeml.languages import tr

lesson = Lesson()

higher_degree = lesson.prediction(
    "A higher degree",
    "You raise the degree to 11. The training error goes down to 0. What does the validation "
    "error do?",
    wrong("It goes down to 0"),
    wrong("It goes down, then stays flat"),
    right("It goes down, then up"),
    seen="The validation error is smallest at degree 6, and then it goes up. Move the slider to "
    "the end, and a green star marks that smallest error. At degree 11, the slime passes through "
    "every black point, but it is far from the true curve between them, especially near the two "
    "ends. Even a straight line has a smaller validation error.",
)

between_doses = lesson.prediction(
    "Between two doses",
    "You set the width to 0.02. What does the slime predict in the middle between two of "
    "your doses?",
    wrong("The mean of those two labels"),
    right("The mean of all the labels"),
    wrong("Zero"),
    seen="The curve jumps to each training example. Everywhere else it stays on the grey line, "
    r"which is the mean healing $\bar y$. The training error is zero at every width, so it "
    "cannot tell you which width is good. Only the validation error can.",
)


diagnosis = lesson.question(
    "Too much or too little",
    "The noise alone gives an MSE of about 0.01. A slime has a training MSE of 0.20 and a "
    "validation MSE of 0.21. What should you try next?",
    wrong(
        "Fewer basis functions, because the validation error is the larger one.",
        "A small difference is normal. A slime that overfits would have a training error of "
        "about 0.01 or less. This slime cannot even fit the examples that it has seen.",
    ),
    right(
        "More basis functions.",
        "Both errors are about twenty times the MSE of the noise. So the slime has missed the "
        "shape of the true curve. That is underfitting.",
    ),
    wrong(
        "Nothing. The two errors are almost equal, so no slime can be better.",
        "Equal errors show only that the slime does not overfit. A flat line has almost equal "
        "errors too. Both errors are much larger than the MSE of the noise, so there is still a "
        "lot to learn.",
    ),
)


def shuffled_rows(rng):
    yield np.array([4, 0, 5, 2, 1, 3]), 3, 2
    for N, n_train, n_val in (7, 4, 3), (10, 6, 2), (12, 4, 5), (40, 24, 7):
        yield rng.permutation(N), n_train, n_val


@lesson.exercise(
    shuffled_rows,
    hints=[
        "`rows[a:c]` starts at position `a`, and stops just before position `c`.",
        "The validation set starts where the training set stops, and it stops `n_val` positions "
        "later. The test set starts there.",
    ],
)
def three_sets(rows, n_train, n_val):
    training = rows[:n_train]
    validation = rows[n_train : n_train + n_val]
    test = rows[n_train + n_val :]
    return training, validation, test


@three_sets.slip("Your test set holds the validation rows too. It must start after them.")
def _(rows, n_train, n_val):
    return rows[:n_train], rows[n_train : n_train + n_val], rows[n_train:]


@three_sets.slip(
    "Your validation set starts at position 0, so it holds training rows. It must start after them."
)
def _(rows, n_train, n_val):
    return rows[:n_train], rows[:n_val], rows[n_train + n_val :]


@three_sets.slip(
    "In `rows[a:c]`, `c` is the position at which to stop. `n_val` is a length, so add "
    "`n_train` to it."
)
def _(rows, n_train, n_val):
    return rows[:n_train], rows[n_train:n_val], rows[n_val:]


@three_sets.slip(
    "The test set has all the other rows. There may be more or fewer than `n_val` of them."
)
def _(rows, n_train, n_val):
    return rows[:n_train], rows[n_train : n_train + n_val], rows[-n_val:]


hardest_doses = lesson.prediction(
    "The hardest doses",
    "You set the degree to 11. Which held-out doses will have the largest errors?",
    right("The doses at the two ends"),
    wrong("The doses in the middle"),
    wrong("All will be about equal"),
    seen="With degree 11, rounds 1 and 3 have very large errors. Round 1 holds out the largest "
    "dose, and round 3 holds out the smallest. The slime then has no example at that end, so "
    "nothing keeps its curve near the true curve there. Even with degree 6, the five errors are "
    "different: they go from 0.0112 to 0.0231. Eight examples are a very short exam. That is why "
    "we take the mean over all the rounds.",
)


def examples_and_settings(rng):
    yield np.array([-1.0, -0.5, 0.5, 1.0]), np.array([1.0, 2.0, 2.0, 4.0]), 1, 2
    for N, degree, k in (7, 1, 3), (13, 2, 5), (9, 2, 9), (30, 5, 4):
        x = np.linspace(-1, 1, N).round(2)
        yield x, (np.sin(3 * x) + rng.normal(0, 0.3, N)).round(2), degree, k


def squares_by_fold(x, y, degree, k, fit_on="others", score_on="fold"):
    """Each round's squared errors, when it is fitted on some rows and scored on some."""
    for fold in range(k):
        inside = np.arange(len(x)) % k == fold
        rows = {"fold": inside, "others": ~inside, "all": slice(None)}
        w = np.polyfit(x[rows[fit_on]], y[rows[fit_on]], degree)
        yield (y - np.polyval(w, x))[rows[score_on]] ** 2


@lesson.exercise(
    examples_and_settings,
    hints=[
        "`np.arange(len(x)) % k == fold` is True for the rows of one fold. Put `~` before such "
        "an array to exchange True and False.",
        "In each round, fit `LinearRegression(Polynomial(degree))` to the rows outside the fold, "
        "and predict the rows inside it.",
        "Add up the squared errors of all the rounds, and divide by N once, at the end.",
    ],
)
def k_fold_error(x, y, degree, k):
    total = 0
    for fold in range(k):
        held = np.arange(len(x)) % k == fold
        model = LinearRegression(Polynomial(degree)).fit(x[~held], y[~held])
        total += np.sum((y[held] - model.predict(x[held])) ** 2)
    return total / len(x)


@k_fold_error.slip(
    "That is the training error: your model has already seen the rows that you test it on. "
    "In each round, fit a new model without the fold."
)
def _(x, y, degree, k):
    return np.concatenate([*squares_by_fold(x, y, degree, k, fit_on="all")]).mean()


@k_fold_error.slip(
    "In each round, you measured the error on the training rows. Measure it on the held-out fold."
)
def _(x, y, degree, k):
    return np.mean([s.mean() for s in squares_by_fold(x, y, degree, k, score_on="others")])


@k_fold_error.slip(
    "You added up the errors on each round's training rows. Use the rows of the held-out fold."
)
def _(x, y, degree, k):
    return sum(s.sum() for s in squares_by_fold(x, y, degree, k, score_on="others")) / len(x)


@k_fold_error.slip(
    "That is almost right. You took the mean of the MSEs of the folds, so a row in a small "
    "fold has more effect than a row in a large fold. Take the mean over all N rows."
)
def _(x, y, degree, k):
    return np.mean([squares.mean() for squares in squares_by_fold(x, y, degree, k)])


@k_fold_error.slip("That is the sum of the held-out squared errors. Divide it by N.")
def _(x, y, degree, k):
    return np.concatenate([*squares_by_fold(x, y, degree, k)]).sum()


@k_fold_error.slip("Your folds are shuffled. Here row i belongs to fold `i % k`.")
def _(x, y, degree, k):
    return cross_validate(LinearRegression(Polynomial(degree)), x, y, k)


@k_fold_error.slip(
    "You divided the sum of all the squared errors by k. Divide it by N, the number of rows."
)
def _(x, y, degree, k):
    return np.concatenate([*squares_by_fold(x, y, degree, k)]).sum() / k


@k_fold_error.slip(
    "Your folds are blocks of rows that are next to each other. Here row i belongs to fold `i % k`."
)
def _(x, y, degree, k):
    order = np.argsort(np.argsort(np.arange(len(x)) % k, kind="stable"))
    return np.concatenate([*squares_by_fold(x[order], y[order], degree, k)]).mean()


strong_penalty = lesson.prediction(
    "A very strong penalty",
    r"You make $\lambda$ very large. What does the slime's curve become?",
    wrong("A flat line at 0"),
    wrong("The best straight line"),
    right("A flat line at the mean"),
    wrong("The true curve"),
    seen=r"A very large $\lambda$ makes all eleven weights almost 0. There is no penalty on $b$, "
    r"so the slime can still choose the best constant, which is the mean $\bar y$. As $\lambda$ "
    "grows, the validation error first goes down, and then goes up again.",
)

more_examples = lesson.prediction(
    "More examples",
    "You give the slime more training examples. What happens to its *training* error?",
    right("It goes up"),
    wrong("It stays at 0"),
    wrong("It goes up, then back to 0"),
    seen="The training error goes up, because the slime has only twelve numbers, and they cannot "
    "store the noise of so many examples. The validation error goes down: with 24 examples, "
    "the curve is already close to the true curve. As $N$ grows, both errors get close to "
    r"$s_\varepsilon^2 = 0.0144$.",
)


peeking = lesson.question(
    "A look at the test set",
    "Your friend tries 200 values of λ, keeps the one with the smallest test MSE, and "
    "reports that MSE. What error do you expect from this slime on new examples?",
    wrong(
        "The same error, because the slime did not learn its weights from the test set.",
        "The weights did not come from the test set, but λ did. If some examples help to choose "
        "a model, they are no longer a fair exam for it.",
    ),
    wrong(
        "A smaller error, because this is the best of 200 models.",
        "It may be a good model. But the reported error already shows how good it is, and it "
        "also includes some good luck.",
    ),
    right(
        "Usually a larger error.",
        "The winner was lucky with the noise in those examples, and new examples have new noise. "
        "Your friend used the test set as a validation set, so a fair exam now needs new data.",
    ),
)

# For each number of examples: the potion's true curve, and the noise's standard deviation.
POTIONS = {
    14: (lambda x: 1.5 + 0.8 * x, 0.3),
    40: (lambda x: 1 + 2 * x**3 - x, 0.15),
    120: (lambda x: 1.5 + np.sin(9 * x), 0.1),
}


def other_potions(rng):
    for N, (g, noise) in POTIONS.items():
        x = np.linspace(-1, 1, N)
        yield x, g(x) + rng.normal(0, noise, N), np.linspace(-0.98, 0.98, 50)


def near_the_truth(answer, x, y, x_new):
    g, noise = POTIONS[len(x)]
    if np.shape(answer) not in (x_new.shape, (len(x_new), 1)):
        return tr("Return one prediction for each of the {N} doses in `x_new`.", N=len(x_new))
    distance = np.mean((np.ravel(answer) - g(x_new)) ** 2)
    if distance < noise**2:
        return None
    yours, true = (np.abs(np.diff(curve)).sum() for curve in (np.ravel(answer), g(x_new)))
    cause = (
        tr("Your curve goes up and down more than the true curve, so it probably overfits.")
        if yours > true
        else tr("Your curve goes up and down less than the true curve, so it probably underfits.")
    )
    # Translators: {cause} is a whole sentence, which says that the curve overfits or underfits.
    return tr(
        "For the potion with {N} examples, your MSE against the true curve is {mse:.3g}. It must "
        "be less than {limit:.3g}. {cause} Choose the model again for each potion, by its error "
        "on held-out rows.",
        N=len(x),
        mse=distance,
        limit=noise**2,
        cause=cause,
    )


def against_the_truth(ax, yours, right, x, y, x_new):
    ax.scatter(x, y, color="black", s=12, zorder=3)
    ax.set(xlabel=tr("dose x"), ylabel=tr("healing y"))
    curves(ax, x_new, yours(x, y, x_new), POTIONS[len(x)][0](x_new))


@lesson.exercise(
    other_potions,
    hints=[
        "A model that is good for one potion may be bad for the next. So choose the model inside "
        "your function, with the data that it gets.",
        "Use `cross_validate` on polynomials of degree 1 to 12. Fit the best one to all the "
        "rows, and predict with it.",
    ],
    judge=near_the_truth,
    picture=against_the_truth,
)
def any_potion(x, y, x_new):
    candidates = [LinearRegression(Polynomial(degree)) for degree in range(1, 13)]
    best = min(candidates, key=lambda model: cross_validate(model, x, y))
    return best.fit(x, y).predict(x_new)


@any_potion.slip("A straight line underfits when the true curve bends. Try higher degrees too.")
def _(x, y, x_new):
    return np.polyval(np.polyfit(x, y, 1), x_new)


@any_potion.slip(
    "Degree 6 was right for the potion in the lesson, but it is not right for every potion. "
    "Choose the degree again for each one."
)
def _(x, y, x_new):
    return np.polyval(np.polyfit(x, y, 6), x_new)


@any_potion.slip(
    "You used degree 12 for every potion. Did you choose by the training error? That always "
    "chooses the highest degree. Choose by the error on held-out rows."
)
def _(x, y, x_new):
    return np.polyval(np.polyfit(x, y, 12), x_new)
