"""# Week 3: Small steps and locked doors

The slime now learns step by step, and the doors of the dungeon are getting harder. This homework
uses lessons 04 and 05, and takes about 90 minutes.

Arrays are NumPy arrays, and their positions count from 0. Do not round your results.
"""

import numpy as np

from slimeml.homework import Homework
from slimeml.losses import mse_gradient, sigmoid

homework = Homework()


def standardised_slimes(rng):
    for D in 1, 2, 3, 4, 5, 8:
        means, sds = rng.uniform(-20, 60, D).round(1), rng.uniform(0.5, 12, D).round(1)
        yield rng.normal(0, 3, D + 1).round(2), means, sds


@homework.exercise(
    standardised_slimes,
    points=2,
    title="Back to the old units",
    statement=r"""
    You standardised $D$ features before gradient descent. The arrays `means` and `sds` have the
    shape $(D,)$, and hold the mean and the standard deviation that you used for each feature. The
    slime then learnt the weights `w`, which have the shape $(D + 1,)$, with the intercept last.

    A friend wants to feed her slime the original features, without standardising them. Find the
    weights that give her slime the same predictions as yours, for every input. Return them in one
    array of the shape $(D + 1,)$, with the intercept last.

    **Example.** The grams have the mean 200 and the standard deviation 100. Your slime has the
    weight 10 and the intercept 35. So it says 35 coins for 200 g, and 45 coins for 300 g. Return
    `[0.1, 15.0]`, which gives the same prices.
    """,
    examples=[
        (np.array([10.0, 35.0]), np.array([200.0]), np.array([100.0])),
        (np.array([2.0, -3.0, 1.0]), np.array([10.0, 4.0]), np.array([5.0, 2.0])),
    ],
)
def original_units(w, means, sds):
    weights = w[:-1] / sds
    return np.append(weights, w[-1] - weights @ means)


@original_units.slip(
    "Your weights are right, but you kept the old intercept. Subtracting the means changed it too."
)
def _(w, means, sds):
    return np.append(w[:-1] / sds, w[-1])


@original_units.slip(
    "Your weights change the wrong way. When a feature's numbers become larger, its weight must "
    "become smaller."
)
def _(w, means, sds):
    return np.append(w[:-1] * sds, w[-1] - (w[:-1] * sds) @ means)


@original_units.slip(
    "Your weights are right, but your intercept mixes two units: it uses the weights of the "
    "standardised features with the means of the original features."
)
def _(w, means, sds):
    return np.append(w[:-1] / sds, w[-1] - w[:-1] @ means)


@original_units.slip("Your weights are right, but you moved the intercept the wrong way.")
def _(w, means, sds):
    return np.append(w[:-1] / sds, w[-1] + (w[:-1] / sds) @ means)


def round_doors(rng):
    yield (np.array([0.0, 0.0, -2.0, 18.0]),)
    for w3 in 1.0, -0.5, 3.0, -4.0, 0.25:
        w1, w2 = rng.uniform(-6, 6, 2).round(1)
        yield (np.array([w1, w2, w3, round(-w3 * rng.uniform(1, 9), 2)]),)


@homework.exercise(
    round_doors,
    points=4,
    title="The round door",
    statement=r"""
    A door has two levers, $x_1$ and $x_2$, which can stop at any position. You give the slime a
    third kind of pebble, $x_1^2 + x_2^2$. So its score is

    $$z = w_1x_1 + w_2x_2 + w_3\,(x_1^2 + x_2^2) + b.$$

    The array `w` holds $(w_1, w_2, w_3, b)$. In every test, the decision boundary is a circle, and
    $w_3$ is not 0. It may be positive or negative.

    A circle with the centre $(\mu_1, \mu_2)$ and the radius $R$ has the equation
    $(x_1 - \mu_1)^2 + (x_2 - \mu_2)^2 = R^2$. On paper, write the decision boundary in this form.
    Return three numbers: $\mu_1$, $\mu_2$ and $R$.

    **Example.** Let $\mathbf{w} = (2, 4, -1, 4)$. The score is then
    $9 - (x_1 - 1)^2 - (x_2 - 2)^2$. Return `(1.0, 2.0, 3.0)`.
    """,
    examples=[(np.array([2.0, 4.0, -1.0, 4.0]),), (np.array([12.0, 0.0, 2.0, -32.0]),)],
)
def boundary_circle(w):
    centre = -w[:2] / (2 * w[2])
    return centre[0], centre[1], np.sqrt(centre @ centre - w[3] / w[2])


@boundary_circle.slip("Your centre is right, but your third number is the square of the radius.")
def _(w):
    centre = -w[:2] / (2 * w[2])
    return *centre, centre @ centre - w[3] / w[2]


@boundary_circle.slip("Your radius is right, but both numbers of your centre have the wrong sign.")
def _(w):
    centre = w[:2] / (2 * w[2])
    return *centre, np.sqrt(centre @ centre - w[3] / w[2])


@boundary_circle.slip(
    "Your centre is twice as far from (0, 0) as it should be. Expand the squares in the circle's "
    "equation again."
)
def _(w):
    centre = -w[:2] / w[2]
    return *centre, np.sqrt(centre @ centre - w[3] / w[2])


@boundary_circle.slip(
    "Your centre is right, but your radius is right only for a circle whose centre is (0, 0)."
)
def _(w):
    return *(-w[:2] / (2 * w[2])), np.sqrt(-w[3] / w[2])


def runs(rng):
    for beta, steps in (0.5, 0), (0.7, 1), (0.6, 3), (0.0, 4), (0.9, 6), (0.3, 9), (0.8, 15):
        N, D = 4 + 2 * steps, 1 + steps // 4
        X = np.column_stack([rng.normal(0, 1, (N, D)).round(1), np.ones(N)])
        yield X, rng.normal(4, 2, N).round(1), round(rng.uniform(0.02, 0.1), 2), beta, steps


@homework.exercise(
    runs,
    points=5,
    title="A rolling slime",
    statement=r"""
    In a long, narrow valley, gradient descent is slow. But a slime is round, so it can roll: it
    keeps a part of its last move. This method is called *momentum*. Write $\mathbf{v}$ for the
    last move. Each step does these two things, in this order:

    $$\mathbf{v} \leftarrow \beta\,\mathbf{v} - \eta\,\nabla J(\mathbf{w}), \qquad
    \mathbf{w} \leftarrow \mathbf{w} + \mathbf{v}.$$

    The loss $J$ is the MSE of the predictions $X\mathbf{w}$, on all $N$ rows. The matrix `X` has
    the shape $(N, D + 1)$, and already has its constant column. The labels `y` have the shape
    $(N,)$. The number `learning_rate` is $\eta$, and `beta` is $\beta$.

    At the start, every number in $\mathbf{w}$ and in $\mathbf{v}$ is 0. Take exactly `steps` steps,
    and return $\mathbf{w}$, with the shape $(D + 1,)$. The number `steps` may be 0.

    **Example.** `X` has the rows $(-1, 1)$ and $(1, 1)$, and `y` is $(2, 6)$. Let $\eta = 0.125$
    and $\beta = 0.5$, and take 2 steps. The first gradient is $(-4, -8)$, so the first move is
    $(0.5, 1)$. The second gradient is $(-3, -6)$, so the second move is $(0.625, 1.25)$. Return
    `[1.125, 2.25]`.
    """,
    examples=[
        (np.array([[-1.0, 1.0], [1.0, 1.0]]), np.array([2.0, 6.0]), 0.125, 0.5, 2),
        (np.array([[0.0, 1.0], [1.0, 1.0], [2.0, 1.0]]), np.array([1.0, 3.0, 4.0]), 0.1, 0.9, 5),
    ],
)
def roll_down(X, y, learning_rate, beta, steps):
    w, move = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    for _ in range(steps):
        move = beta * move - learning_rate * 2 / len(y) * X.T @ (X @ w - y)
        w = w + move
    return w


def roll(X, y, learning_rate, beta, steps):
    """The weights after these steps of momentum."""
    w = move = np.zeros(X.shape[1])
    for _ in range(steps):
        move = beta * move - learning_rate * mse_gradient(w, X, y)
        w = w + move
    return w


@roll_down.slip("That is ordinary gradient descent. Your slime forgets its last move at each step.")
def _(X, y, learning_rate, beta, steps):
    return roll(X, y, learning_rate, 0, steps)


@roll_down.slip("You used the gradient of the SSE. The loss here is the MSE.")
def _(X, y, learning_rate, beta, steps):
    return roll(X, y, learning_rate * len(y), beta, steps)


@roll_down.slip("Your gradient is half as large as the gradient of the MSE.")
def _(X, y, learning_rate, beta, steps):
    return roll(X, y, learning_rate / 2, beta, steps)


@roll_down.slip(
    "Your weights are one step late. Either you take one step too few, or you change the weights "
    "before you have found the new move."
)
def _(X, y, learning_rate, beta, steps):
    return roll(X, y, learning_rate, beta, steps - 1)


def networks(rng):
    corners = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    for N, D, M in (4, 2, 2), (4, 2, 3), (5, 3, 3), (7, 3, 1), (12, 2, 4), (20, 4, 5):
        X = corners if N == 4 else rng.random((N, D)).round(2)
        V, offsets = rng.normal(0, 1, (M, D)).round(1), rng.normal(0, 1, M).round(1)
        y = ((X[:, 0] > 0.5) != (X[:, 1] > 0.5)).astype(float)
        yield X, y, V, offsets, rng.normal(0, 2, M + 1).round(2)


@homework.exercise(
    networks,
    points=6,
    title="The slime chooses its own pebbles",
    statement=r"""
    In lesson 05, you chose sigmoid features by hand. Gradient descent can learn them, if you can
    find the gradient. With $M$ sigmoid features, the model and its loss are

    $$f(\mathbf{x}) = \sum_{j=1}^{M} w_j\,\sigma(\mathbf{v}_j^\top\mathbf{x} + c_j) + b, \qquad
    J = \frac1N \sum_{i=1}^{N} \bigl(f(\mathbf{x}_i) - y_i\bigr)^2.$$

    - `X` has the shape $(N, D)$, with no constant column. The labels `y` have the shape $(N,)$.
    - `V` has the shape $(M, D)$, and its rows are the vectors $\mathbf{v}_j$.
    - `offsets` has the shape $(M,)$, and holds the numbers $c_j$.
    - `w` has the shape $(M + 1,)$, with the intercept $b$ last.

    Use the chain rule on paper. Return an array of the shape $(M, D)$, which holds the partial
    derivative of $J$ for each number in `V`, at the same position. You may use loops.

    **Example.** There is one row, with $x = 3$ and $y = 0$. There is one feature, with $v = 0$ and
    $c = 0$. Its weight is 2, and $b = 1$. So the feature is 0.5, $f = 2$ and $J = 4$. If $v$ grows
    by 0.001, then $J$ grows by about 0.006. Return `[[6.0]]`.
    """,
    examples=[
        (np.array([[3.0]]), np.array([0.0]), np.zeros((1, 1)), np.zeros(1), np.array([2.0, 1.0])),
        (
            np.array([[0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]),
            np.array([1.0, 1.0, 0.0]),
            np.array([[1.0, 2.0], [-1.0, 0.5]]),
            np.array([-1.0, 0.0]),
            np.array([1.0, -2.0, 0.5]),
        ),
    ],
    tolerance=1e-5,  # so that a careful finite difference passes too
)
def feature_gradient(X, y, V, offsets, w):
    Phi = 1 / (1 + np.exp(-(X @ V.T + offsets)))
    errors = Phi @ w[:-1] + w[-1] - y
    return 2 / len(y) * (errors[:, None] * w[:-1] * Phi * (1 - Phi)).T @ X


def links(X, y, V, offsets, w):
    """The chain rule's derivatives: J by f, f by each feature, and each feature by its score."""
    Phi = sigmoid(X @ V.T + offsets)
    return 2 / len(y) * (Phi @ w[:-1] + w[-1] - y)[:, None], w[:-1], Phi * (1 - Phi)


@feature_gradient.slip("Your chain rule leaves out the derivative of the sigmoid.")
def _(X, y, V, offsets, w):
    loss, weights, _ = links(X, y, V, offsets, w)
    return (loss * weights).T @ X


@feature_gradient.slip(
    "Your chain rule leaves out one step: how much the prediction changes when a feature changes."
)
def _(X, y, V, offsets, w):
    loss, _, slopes = links(X, y, V, offsets, w)
    return (loss * slopes).T @ X


@feature_gradient.slip("That is the gradient of the SSE. The loss here is the MSE.")
def _(X, y, V, offsets, w):
    loss, weights, slopes = links(X, y, V, offsets, w)
    return len(y) * (loss * weights * slopes).T @ X


@feature_gradient.slip("Every sign is wrong. Your array points to where the loss goes down.")
def _(X, y, V, offsets, w):
    loss, weights, slopes = links(X, y, V, offsets, w)
    return -(loss * weights * slopes).T @ X


homework.written(
    "Three runs",
    r"""
    A slime has two weights, and its loss is the MSE. The two curvatures are 50 and 0.5, and the
    smallest possible loss is 0. You run gradient descent three times, from the same start.

    | run | $\eta$ | loss at the start | after 10 steps | after 100 steps |
    |:--|--:|--:|--:|--:|
    | A | 0.001 | 50 | 33.7 | 22.6 |
    | B | 0.03 | 50 | 18.5 | 1.2 |
    | C | 0.05 | 50 | 83,146 | too large to write |

    Use the curvatures to explain why run C diverges and run B does not. A friend looks only at run
    A, and says: "The loss now falls very slowly, so these weights are almost the best." Why is that
    wrong? What could you change, other than $\eta$, so that the slime needs fewer steps? Write four
    to six sentences.
    """,
    points=3,
    guide=r"""
    Give one point for each of these.

    - The largest curvature sets the limit, $2/50 = 0.04$. Run C is over the limit, and run B is
      under it.
    - Run A's steps are short because $\eta$ and the smaller curvature are both small, and not
      because it has arrived. Each step removes only 0.05% of the distance along the valley. Its
      loss of 22.6 is far from 0. The student needs the idea, but not the percentage.
    - Standardise the features, which usually makes the valley rounder: its condition number is now
      100. Accept momentum or Newton's method, with a reason. Do not accept "take more steps".
    """,
)
