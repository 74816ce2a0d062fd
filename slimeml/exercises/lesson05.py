# mypy: allow-untyped-defs
"""Exercises of lesson 05, the XOR puzzle. Solutions are here: try them in the lesson first."""

import numpy as np

from slimeml.exercises import Lesson, right, wrong
from slimeml.languages import phrase, tr

lesson = Lesson()

CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
XOR = np.array([0.0, 1.0, 1.0, 0.0])

how_many_corners = lesson.prediction(
    "How many corners",
    "You may choose any values for the three sliders. How many corners can be correct at the "
    "same time?",
    wrong("Only two"),
    right("Three"),
    wrong("All four"),
    seen="You can get three, for example with $w_1 = 4$, $w_2 = 4$ and $b = -2$. But when you "
    "move the line to correct the last corner, another corner becomes wrong.",
)

another_door = lesson.question(
    "Another door",
    "Here are the rules of three other doors with two levers. Which rule is impossible for a "
    "straight line?",
    wrong(
        "The door opens only when you pull both levers.",
        "A line can separate one corner from the other three. The score $x_1 + x_2 - 1.5$ is "
        "positive only at $(1, 1)$.",
    ),
    right(
        "The door opens when you pull both levers, or no lever.",
        "This is XOR, with “opens” and “shut” exchanged. Each class still has two opposite "
        "corners, so the two ropes still cross.",
    ),
    wrong(
        "The door opens only when you pull the left lever and not the right lever.",
        "This door opens at only one corner, so a line can do it. The score $x_1 - x_2 - 0.5$ is "
        "positive only at $(1, 0)$.",
    ),
)

which_corners_rise = lesson.prediction(
    "Which corners rise",
    r"The slider gives each corner the height $\text{lift} \times x_1x_2$. Which corners will "
    "rise?",
    wrong("All four"),
    wrong("The two “opens” corners"),
    wrong("All except $(0, 0)$"),
    right("Only $(1, 1)$"),
    seen="Only $(1, 1)$ rises, because the product is 0 at the other three corners. At the "
    "height 0.75 it passes through the plane, and then all four answers are correct. Now look at "
    "the right picture. The boundary is flat in three dimensions, but it is *curved* on the "
    "floor. When the lift is 1, its two curves meet and make a cross.",
)

from_the_edge = lesson.prediction(
    "From the edge of the plane",
    "When the plane looks like a line, how many separate corners will you see?",
    wrong("Two"),
    right("Three"),
    wrong("Four"),
    seen="You see only three. Both “shut” corners are over the line. The two “opens” corners "
    "are under it, and one is exactly behind the other. They look the same from here, because "
    "the plane gives the same weight to both levers.",
)

useless_feature = lesson.question(
    "A different third feature",
    "You use a different third feature, instead of $x_1x_2$. With which one can a plane separate "
    "XOR?",
    wrong(
        "$x_1 + x_2$",
        "The sum $w_1x_1 + w_2x_2 + w_3(x_1 + x_2)$ equals $(w_1 + w_3)x_1 + (w_2 + w_3)x_2$. "
        "The slime could already make this score with its first two features.",
    ),
    wrong(
        "$x_1^2 + x_2^2$",
        "This feature looks new, but $0^2 = 0$ and $1^2 = 1$. So at the four corners it equals "
        "$x_1 + x_2$, which the slime could already make.",
    ),
    right(
        "$(x_1 + x_2)^2$",
        "This feature equals $x_1^2 + 2x_1x_2 + x_2^2$, so it contains the product $x_1x_2$. The "
        "heights are 0, 1, 1 and 4, and $2(x_1 + x_2) - (x_1 + x_2)^2$ gives exactly the labels.",
    ),
)


def doors(rng):
    yield (np.array([0.0, 1.0, 1.0, 1.0]),)
    yield (np.array([1.0, 1.0, 0.0, 1.0]),)
    for _ in range(3):
        yield (rng.integers(-19, 20, 4) / 2,)


@lesson.exercise(
    doors,
    hints=[
        "Write $f$ at each corner. At $(0, 0)$, all three features are 0, so $f(0, 0) = b$.",
        "You have $f(0, 1) = w_2 + b$ and $f(1, 0) = w_1 + b$. At $(1, 1)$, you add all three "
        "weights and $b$.",
    ],
)
def any_door(y):
    b = y[0]
    w1 = y[2] - b  # f(1, 0) = w₁ + b
    w2 = y[1] - b  # f(0, 1) = w₂ + b
    w3 = y[3] - w1 - w2 - b
    return w1, w2, w3, b


@any_door.slip(
    "Exchange $w_1$ and $w_2$. The value `y[1]` belongs to the corner $(0, 1)$, where only $x_2$ "
    "is 1."
)
def _(y):
    return y[1] - y[0], y[2] - y[0], y[3] - y[2] - y[1] + y[0], y[0]


@any_door.slip(
    "Only $w_3$ is wrong. It is not `y[3]`, because $f(1, 1) = w_1 + w_2 + w_3 + b$. Subtract "
    "the other three numbers."
)
def _(y):
    return y[2] - y[0], y[1] - y[0], y[3], y[0]


@any_door.slip(
    "Only $w_3$ is wrong. Remember that $f(1, 1) = w_1 + w_2 + w_3 + b$. You did not subtract "
    "$w_1$ and $w_2$."
)
def _(y):
    return y[2] - y[0], y[1] - y[0], y[3] - y[0], y[0]


@any_door.slip("The model adds $b$ at every corner, so subtract $b$ when you find $w_1$ and $w_2$.")
def _(y):
    return y[2], y[1], y[3] - y[2] - y[1], y[0]


@any_door.slip(
    "Only $w_3$ is wrong. Remember that $f(1, 1) = w_1 + w_2 + w_3 + b$. You did not subtract $b$."
)
def _(y):
    return y[2] - y[0], y[1] - y[0], y[3] - y[2] - y[1] + 2 * y[0], y[0]


sigmoid_contours = lesson.prediction(
    "The contours of a sigmoid feature",
    "The figure starts with the product. What shape will the contours of the sigmoid feature have?",
    right("Straight lines"),
    wrong("Circles"),
    wrong("Curves like the letter S"),
    seen=r"The sigmoid feature has the same value wherever $\mathbf{v}^\top\mathbf{x} + c$ has "
    "the same value, and those places make a straight line. So this feature tells the slime "
    "which side of a line it is on. The radial feature depends only on the distance from its "
    "centre, so its contours are circles.",
)


def levers(rng):
    yield (np.array([[2.0, 3.0]]),)
    yield (np.array([[1.0, -2.0], [0.5, 4.0], [3.0, 0.0]]),)
    for N in (6, 20):
        yield (rng.normal(size=(N, 2)).round(2),)


@lesson.exercise(
    levers,
    hints=[
        "Each feature is one array of $N$ numbers. $x_1$ is `X[:, 0]`, and $x_2$ is `X[:, 1]`.",
        "`np.column_stack([a, b, c])` makes a matrix whose columns are `a`, `b` and `c`.",
    ],
)
def quadratic_features(X):
    x1, x2 = X[:, 0], X[:, 1]
    return np.column_stack([x1, x2, x1**2, x1 * x2, x2**2])


@quadratic_features.slip("The cross term $x_1x_2$ is missing. XOR needs that feature.")
def _(X):
    return np.column_stack([X, X**2])


@quadratic_features.slip(
    "The columns are right, but their order is not. Put $x_1x_2$ between $x_1^2$ and $x_2^2$."
)
def _(X):
    return np.column_stack([X, X**2, X.prod(axis=1)])


@quadratic_features.slip("You also need $x_1$ and $x_2$, as the first two columns.")
def _(X):
    return np.column_stack([X[:, 0] ** 2, X.prod(axis=1), X[:, 1] ** 2])


@quadratic_features.slip("Do not add a column of ones here. The model adds it for you.")
def _(X):
    return np.column_stack([X, X[:, 0] ** 2, X.prod(axis=1), X[:, 1] ** 2, np.ones(len(X))])


hardest_door = lesson.prediction(
    "The hardest door",
    "Degree 2 helps at two of the doors. At which door does it not help?",
    wrong("XOR clouds"),
    wrong("Rings"),
    right("Moons"),
    seen="On the XOR clouds and the rings, a straight line is right only about half of the time. "
    "Degree 2 gets 93.8% with a hyperbola, and 93.3% with an ellipse. No model can get 100%, "
    "because the two classes are mixed in some places. The moons need a boundary like the letter "
    "S, which degree 2 cannot make: it gets only 86.7%. Degree 3 can make an S, and gets 97.6%.",
)

ONE_LEVER_EACH = phrase(
    "Each of your features depends on only one lever, so the slime learns nothing that is not in "
    "$x_1$ and $x_2$. Make each feature depend on both levers."
)


def nothing(rng):
    yield ()


def steps_and_fit(V, offsets):
    """The two features at the four corners, and the least-squares fit that they give."""
    steps = (1 + np.tanh((CORNERS @ V.T + offsets) / 2)) / 2  # σ, without overflow
    Phi = np.column_stack([steps, np.ones(4)])
    return steps, Phi @ np.linalg.lstsq(Phi, XOR, rcond=1e-9)[0]


def opens_the_door(answer):
    V, offsets = (np.asarray(part, dtype=float) for part in answer)
    if V.shape != (2, 2) or offsets.shape != (2,):
        return tr(
            "Return `V` and then `offsets`. `V` needs two rows of two numbers, and `offsets` "
            "needs two numbers."
        )
    steps, fitted = steps_and_fit(V, offsets)
    if np.abs(fitted - XOR).max() <= 0.1:
        return None
    if np.abs(steps_and_fit(100 * V, 100 * offsets)[1] - XOR).max() <= 0.1:
        return tr(
            "Your sigmoids are in good places, but they rise too slowly. Multiply `V` and the "
            "offsets by 10."
        )
    if (flat := np.ptp(steps, axis=0) < 0.02).any():
        return tr(
            "Feature {number} has almost the same value at all four corners. It rises where "
            "{product} plus the offset is 0, and that line must cross the square.",
            number=flat.argmax() + 1,
            product=r"$\mathbf{v}^\top\mathbf{x}$",
        )
    if np.allclose(steps[:, 0], steps[:, 1]) or np.allclose(steps.sum(axis=1), 1):
        return tr("Both of your sigmoids rise at the same line. XOR needs two different lines.")
    if (V == 0).any(axis=1).all():
        return tr(ONE_LEVER_EACH)
    values = ", ".join(f"{value:z.2f}" for value in fitted)
    first, second = (", ".join(f"{value:.2f}" for value in step) for step in steps.T)
    return tr(
        "At the four corners your first feature is {first}, and your second is {second}. "
        "With these, least squares predicts {values}, but the labels are 0, 1, 1, 0.",
        first=first,
        second=second,
        values=values,
    )


@lesson.exercise(
    nothing,
    judge=opens_the_door,
    hints=[
        "One line cannot separate the two “opens” corners from the others. Where would you draw "
        "two lines?",
        "XOR is “at least one lever” minus “both levers”. Each of these two rules needs only one "
        "line.",
        r"The feature $\sigma(x_1 - 0.5)$ rises slowly. To make a feature rise quickly, multiply "
        r"both $\mathbf{v}$ and the offset by 10.",
    ],
)
def two_steps():
    # Feature 1 rises where x₁ + x₂ passes 0.5, and feature 2 where it passes 1.5.
    # XOR is the first minus the second.
    V = [[10, 10], [10, 10]]
    offsets = [-5, -15]
    return V, offsets


@two_steps.slip(ONE_LEVER_EACH)
def _():
    return [[10, 0], [0, 10]], [-5, -5]


@two_steps.slip(
    "The directions are good, but both sigmoids rise outside the square. A sigmoid rises where "
    r"$\mathbf{v}^\top\mathbf{x}$ plus the offset is 0, so these offsets must be negative."
)
def _():
    return [[10, 10], [10, 10]], [5, 15]
