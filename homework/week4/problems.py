"""# Week 4: Potions and fair exams

The town's doctor has heard about your slime, and asks you to study her potions. This homework uses
lessons 06 and 07, and takes about 85 minutes.

Arrays are NumPy arrays, and their positions count from 0. Do not round your results.
"""

import numpy as np

from slimeml.homework import Homework

homework = Homework()


def bumps(x, centres, width):
    """The height of each bump at each dose."""
    return np.exp(-((x[:, None] - centres) ** 2) / (2 * width**2))


def tastings(rng, N, M):
    """The design matrix of M bumps at N doses, and the healing."""
    x = rng.permutation(np.linspace(0, 1, N))
    Phi = np.column_stack([bumps(x, np.linspace(0, 1, M), 0.4 / M).round(3), np.ones(N)])
    return Phi, (2 + np.sin(7 * x) + rng.normal(0, 0.3, N)).round(2)


def tables_of_errors(rng):
    yield np.array([[0.5, 0.25]]), 0.25
    yield np.array([[4.0, 4.0], [3.0, 2.0], [1.0, 3.0]]), 0.25
    yield np.array([[6.0, 8.0, 7.0], [1.0, 2.0, 9.0], [3.0, 3.0, 3.0], [2.0, 4.0, 3.0]]), 0.0
    for M, k, extra in (6, 5, 0.6), (7, 3, 0.3), (8, 4, 0.5), (10, 10, 0.2), (12, 5, 0.25):
        means = 0.02 + 0.03 * (np.arange(M) / (M - 2) - 1) ** 2
        yield means[:, None] * rng.uniform(0.95, 1.05, (M, k)), extra


@homework.exercise(
    tables_of_errors,
    points=2,
    title="The simplest good slime",
    statement=r"""
    You have tested polynomials of the degrees 1 to $M$ by cross-validation, with $k$ folds of the
    same size. The array `errors` has the shape $(M, k)$. Each row holds the MSE on each fold for
    one degree, and the first row is for degree 1. The mean of a row is that degree's CV.

    The smallest CV may be only luck, so the doctor prefers a simpler slime that is almost as good.
    She calls a degree *good* if its CV is at most `1 + extra` times the smallest CV. The number
    `extra` is 0 or larger. Return the smallest good degree.

    **Example.** The three rows are $(8, 10)$, $(4, 6)$ and $(5, 3)$, so the CVs are 9, 5 and 4. If
    `extra` is 0.5, a degree is good when its CV is at most 6. Return `2`.
    """,
    examples=[
        (np.array([[8.0, 10.0], [4.0, 6.0], [5.0, 3.0]]), 0.5),
        (np.array([[0.9, 0.7], [0.4, 0.2], [0.3, 0.2], [0.1, 0.3], [0.2, 0.6]]), 0.1),
    ],
)
def simplest_good_degree(errors, extra):
    cv = errors.mean(axis=1)
    return np.flatnonzero(cv <= (1 + extra) * cv.min())[0] + 1


@simplest_good_degree.slip("You returned the position of the row, and not its degree.")
def _(errors, extra):
    cv = errors.mean(axis=1)
    return np.argmax(cv <= (1 + extra) * cv.min())


@simplest_good_degree.slip(
    "That is the degree with the smallest CV. A smaller degree may be good too."
)
def _(errors, extra):
    return errors.mean(axis=1).argmin() + 1


@simplest_good_degree.slip(
    "You used `extra` as an amount of error. It is a fraction of the smallest CV."
)
def _(errors, extra):
    cv = errors.mean(axis=1)
    return np.argmax(cv <= cv.min() + extra) + 1


@simplest_good_degree.slip("That is the largest good degree. The doctor wants the simplest slime.")
def _(errors, extra):
    cv = errors.mean(axis=1)
    return np.flatnonzero(cv <= (1 + extra) * cv.min())[-1] + 1


def curves(rng):
    for N, M, width in (
        (3, 1, 0.5),
        (1, 3, 0.25),
        (2, 2, 2.0),
        (4, 4, 0.2),
        (8, 5, 0.3),
        (15, 6, 0.1),
    ):
        x, centres = rng.uniform(-0.1, 1.1, N).round(2), rng.random(M).round(2)
        yield x, centres, width, rng.normal(0, 2, M + 1).round(2)


@homework.exercise(
    curves,
    points=4,
    title="One more drop",
    statement=r"""
    The doctor asks: "If a patient drinks a little more, how fast does the healing change?" She
    wants the slope of the slime's curve. The slime eats $M$ bumps, so its curve is

    $$f(x) = \sum_{j=1}^{M} w_j \exp\left(-\frac{(x - \mu_j)^2}{2s^2}\right) + b.$$

    The array `centres` has the shape $(M,)$, and holds the $\mu_j$. The number `width` is $s$. The
    array `w` has the shape $(M + 1,)$, with the intercept $b$ last.

    On paper, find the derivative $f'(x)$. Return its value at each dose in `x`. Both `x` and your
    result have the shape $(N,)$.

    **Example.** One bump has the centre 0, the width 1 and the weight 2, and $b = 5$. The doses are
    −1, 0 and 1. The curve goes up at the first dose, is flat at the second, and goes down at the
    third. The slopes are $2e^{-1/2}$, 0 and $-2e^{-1/2}$. Return about `[1.213, 0.0, -1.213]`.
    """,
    examples=[
        (np.array([-1.0, 0.0, 1.0]), np.array([0.0]), 1.0, np.array([2.0, 5.0])),
        (np.array([0.1, 0.5, 0.7]), np.array([0.2, 0.6]), 0.2, np.array([1.0, -2.0, 3.0])),
    ],
    tolerance=1e-5,  # so that a careful finite difference passes too
)
def healing_slope(x, centres, width, w):
    distances = x[:, None] - centres
    heights = np.exp(-(distances**2) / (2 * width**2))
    return (-distances / width**2 * heights) @ w[:-1]


def bump_slopes(x, centres, width):
    """The slope of each bump at each dose."""
    return (centres - x[:, None]) / width**2 * bumps(x, centres, width)


@healing_slope.slip("Every sign is wrong. To the right of its centre, a bump goes down.")
def _(x, centres, width, w):
    return -bump_slopes(x, centres, width) @ w[:-1]


@healing_slope.slip(
    "Your slopes include the intercept. Moving a curve up does not change how steep it is."
)
def _(x, centres, width, w):
    return bump_slopes(x, centres, width) @ w[:-1] + w[-1]


@healing_slope.slip(
    "Your slopes are right only when the width is 1. Check where the width appears when you use "
    "the chain rule."
)
def _(x, centres, width, w):
    return width * bump_slopes(x, centres, width) @ w[:-1]


@healing_slope.slip("That is the height of the curve, and not its slope.")
def _(x, centres, width, w):
    return bumps(x, centres, width) @ w[:-1] + w[-1]


def patients(rng):
    for sizes in [5, 6], [1, 4, 5], [6, 6, 6], [2, 7, 4, 5], [9, 3, 8, 6], [3, 12, 7, 1, 9, 8]:
        numbers = rng.choice(50, len(sizes), replace=False)
        people = rng.permutation(np.repeat(numbers, sizes))
        Phi, y = tastings(rng, len(people), max(2, len(sizes) - 1))
        yield Phi, y + rng.normal(0, 1, 50).round(2)[people], people


@homework.exercise(
    patients,
    points=5,
    title="A patient that the slime has never met",
    statement=r"""
    Each of the doctor's patients tried one or more doses. Some people always heal faster than
    others. If we hold out random rows, the slime has often seen other rows from the same patient,
    and the exam is too easy. So hold out one *patient* at a time.

    The design matrix `Phi` has the shape $(N, M + 1)$, and already has its constant column. The
    healing `y` has the shape $(N,)$. The array `people` has the shape $(N,)$, and holds the
    patient's number for each row. These are any whole numbers, in any order.

    For each patient, fit least squares with no penalty to the rows of all the other patients. Those
    rows always have full rank. Use that fit to predict this patient's rows. Return the mean of all
    $N$ squared errors.

    **Example.** `Phi` has only its constant column, so each fit predicts a mean. Let `y` be
    $(1, 8, 3)$ and `people` be $(7, 4, 7)$. For patient 7, the slime predicts 8, and the squared
    errors are 49 and 25. For patient 4, it predicts 2, and the squared error is 36. Return their
    mean, which is about `36.667`.
    """,
    examples=[
        (np.ones((3, 1)), np.array([1.0, 8.0, 3.0]), np.array([7, 4, 7])),
        (
            np.array([[0.0, 1.0], [1.0, 1.0], [2.0, 1.0], [3.0, 1.0], [4.0, 1.0]]),
            np.array([1.0, 4.0, 3.0, 6.0, 4.0]),
            np.array([2, 5, 2, 5, 9]),
        ),
    ],
)
def new_patient_error(Phi, y, people):
    errors = np.zeros(len(y))
    for person in np.unique(people):
        hidden = people == person
        w = np.linalg.lstsq(Phi[~hidden], y[~hidden])[0]
        errors[hidden] = y[hidden] - Phi[hidden] @ w
    return np.mean(errors**2)


def squares_by_fold(Phi, y, folds):
    """The held-out squared errors of each fold."""
    masks = [folds == fold for fold in np.unique(folds)]
    return [(y[out] - Phi[out] @ np.linalg.lstsq(Phi[~out], y[~out])[0]) ** 2 for out in masks]


@new_patient_error.slip(
    "You gave each patient the same share of the result. Some patients have more rows than "
    "others, and every row should count equally."
)
def _(Phi, y, people):
    return np.mean([squares.mean() for squares in squares_by_fold(Phi, y, people)])


@new_patient_error.slip(
    "You held out one row at a time, so the slime still saw the patient's other rows."
)
def _(Phi, y, people):
    return np.mean(squares_by_fold(Phi, y, np.arange(len(y))))


@new_patient_error.slip("That is the training error. Your slime has seen the rows of its exam.")
def _(Phi, y, people):
    return np.mean((y - Phi @ np.linalg.lstsq(Phi, y)[0]) ** 2)


@new_patient_error.slip("You divided by the number of patients, and not by the number of rows.")
def _(Phi, y, people):
    return np.mean([squares.sum() for squares in squares_by_fold(Phi, y, people)])


def tastings_and_penalties(rng):
    for M, strength in (2, 3.0), (3, 0.25), (4, 0.5), (5, 2.0), (6, 0.1), (8, 10.0):
        yield *tastings(rng, 3 * M, M), strength


@homework.exercise(
    tastings_and_penalties,
    points=6,
    title="Neighbours should agree",
    statement=r"""
    Ridge pulls every weight towards 0. The doctor has another idea: "Similar doses heal by similar
    amounts. So two bumps that are next to each other should have similar weights." Her loss is

    $$J(\mathbf{w}) = (\mathbf{y} - \Phi\mathbf{w})^\top(\mathbf{y} - \Phi\mathbf{w})
    + \lambda \sum_{j=1}^{M-1} (w_{j+1} - w_j)^2.$$

    The design matrix `Phi` has the shape $(N, M + 1)$. It has one column for each of $M \ge 2$
    bumps, from left to right, and then the constant column. It has full rank. The intercept is not
    in the penalty. The healing `y` has the shape $(N,)$, and the number `strength` is $\lambda$.

    On paper, find a matrix $A$ so that the vector $A\mathbf{w}$ holds the $M - 1$ differences. Then
    follow the steps that gave ridge regression in lesson 07. Return the $M + 1$ numbers that make
    $J$ smallest, in one array, with the intercept last.

    **Example.** `Phi` has the rows $(1, 0, 1)$, $(0, 1, 1)$ and $(0, 0, 1)$, and `y` is
    $(4, 0, 1)$. With no penalty, the weights would be 3 and −1, and the intercept would be 1. With
    $\lambda = 0.5$, the two weights move towards each other. Return `[2.0, 0.0, 1.0]`.
    """,
    examples=[
        (
            np.array([[1.0, 0.0, 1.0], [0.0, 1.0, 1.0], [0.0, 0.0, 1.0]]),
            np.array([4.0, 0.0, 1.0]),
            0.5,
        ),
        (np.column_stack([np.eye(4, 3), np.ones(4)]), np.array([2.0, 7.0, 4.0, 1.0]), 1.0),
    ],
)
def smooth_weights(Phi, y, strength):
    M = Phi.shape[1] - 1
    A = np.diff(np.eye(M, M + 1), axis=0)
    return np.linalg.solve(Phi.T @ Phi + strength * A.T @ A, Phi.T @ y)


def penalised(Phi, y, strength, A):
    """The weights that minimise the SSE plus strength times the squares of A w."""
    return np.linalg.solve(Phi.T @ Phi + strength * A.T @ A, Phi.T @ y)


@smooth_weights.slip(
    "That is ridge regression. Your penalty is on the weights, and not on their differences."
)
def _(Phi, y, strength):
    return penalised(Phi, y, strength, np.eye(Phi.shape[1])[:-1])


@smooth_weights.slip(
    "Your penalty has one difference too many: it compares the intercept with the last weight."
)
def _(Phi, y, strength):
    return penalised(Phi, y, strength, np.diff(np.eye(Phi.shape[1]), axis=0))


@smooth_weights.slip(
    "A sign in your matrix is wrong. Your penalty is on the sums of neighbours, and not on their "
    "differences."
)
def _(Phi, y, strength):
    return penalised(Phi, y, strength, np.abs(np.diff(np.eye(Phi.shape[1])[:-1], axis=0)))


@smooth_weights.slip(r"Your penalty has the strength $\lambda^2$, and not $\lambda$.")
def _(Phi, y, strength):
    return penalised(Phi, y, strength**2, np.diff(np.eye(Phi.shape[1])[:-1], axis=0))


homework.written(
    "The doctor's four slimes",
    """
    The noise in a potion's healing has the standard deviation 0.2. The doctor trains slimes on 12
    examples, and tests them on a validation set of 10 other examples.

    | slime | training MSE | validation MSE |
    |:--|--:|--:|
    | A, a polynomial of degree 1 | 0.310 | 0.330 |
    | B, a polynomial of degree 4 | 0.028 | 0.052 |
    | C, a polynomial of degree 10 | 0.002 | 0.910 |
    | D, the best of 500 other slimes on this validation set | 0.030 | 0.021 |

    What is wrong with A, and what is wrong with C? Which of these two would gain more from 100 more
    training examples? The doctor wants to tell her patients that D has an MSE of 0.021. Why can
    that not be its MSE on many new examples, and what should she do? Write four to six sentences.
    """,
    points=3,
    guide="""
    Give one point for each of these.

    - A underfits, since both its errors are large. C overfits, since only its validation error is
      large. More examples would help C, but a line still could not follow the curve.
    - The noise alone gives an MSE of 0.04, and no model can do better on many new examples. So the
      0.021 is partly luck: D was chosen from 500 slimes, by only 10 examples.
    - She should measure the chosen slime once on a test set that played no part in the choice, and
      report that error.
    """,
)
