# mypy: allow-untyped-defs
"""Exercises of lesson 01, the price of bread. Solutions are here: try them in the lesson first."""

import numpy as np

from slimeml.exercises import Lesson, curves, right, wrong
from slimeml.languages import tr

lesson = Lesson()


def loaves(rng):
    """Weights x and prices y: few enough to work by hand, then larger markets."""
    yield np.array([1.0, 2.0, 3.0]), np.array([4.0, 5.0, 9.0])
    yield np.array([4.0, 1.0, 1.0, 2.0]), np.array([1.0, 6.0, 8.0, 5.0])
    for N, w, b in (7, 0.1, 20), (12, 0.4, -10), (40, 0.05, 30):
        x = rng.uniform(50, 400, N).round(1)
        yield x, (w * x + rng.normal(b, 4, N)).round(1)


def lines_and_loaves(rng):
    for (w, b), (x, y) in zip(
        [(2.0, 1.0), (-1.5, 8.0), (0.1, 15.0), (0.0, 40.0), (0.25, -3.0)], loaves(rng), strict=True
    ):
        yield w, b, x, y


def fitted_lines(ax, yours, right, x, y):
    ends = np.array([0, 1.1 * x.max()])
    w, b = yours(x, y)
    right_w, right_b = right(x, y)
    ax.scatter(x, y, color="black", zorder=3)
    ax.set(xlabel=tr("grams x"), ylabel=tr("price y"))
    curves(ax, ends, w * ends + b, right_w * ends + right_b)


def lines_from_origin(ax, yours, right, x, y):
    fitted_lines(ax, lambda x, y: (yours(x, y), 0), lambda x, y: (right(x, y), 0), x, y)


no_pebbles = lesson.prediction(
    "No pebbles",
    "You give the slime no pebbles. Which herbs can still change its answer?",
    wrong("The bitter herbs"),
    right("The sweet herbs"),
    wrong("Both"),
    wrong("Neither"),
    seen="The bitter herbs multiply the pebbles, and any number times 0 is 0. The sweet herbs "
    "add pebbles, so they always change the answer.",
)

which_is_regression = lesson.question(
    "Regression or classification",
    "The slime could learn any of these tasks. Which one is regression?",
    wrong(
        "Use the price of a loaf to predict which shop made it: 1, 2 or 3.",
        "The shops have numbers, but these numbers are only names: there is no shop 2.4. The "
        "label is a choice from a list, so this is classification.",
    ),
    wrong(
        "Use the size and age of a loaf to predict whether it is still fresh.",
        "The features are amounts, but only the label decides the kind of task. This label is "
        "a choice between yes and no, so this is classification.",
    ),
    right(
        "Use the colour of a loaf, light or dark, to predict how many minutes it was baked.",
        "The label is an amount of time, so this is regression. The feature is a choice from a "
        "list, but only the label decides the kind of task.",
    ),
)


@lesson.exercise(
    lines_and_loaves,
    hints=[
        "`predictions` has one number for each loaf. Subtract it from `y` to get the residuals.",
        "Square each residual first, then take `np.mean` of the squares.",
    ],
)
def mean_squared_error(w, b, x, y):
    predictions = w * x + b
    return np.mean((y - predictions) ** 2)


@mean_squared_error.slip("That is the SSE, the sum of the squares. The MSE is their mean.")
def _(w, b, x, y):
    return np.sum((y - (w * x + b)) ** 2)


@mean_squared_error.slip(
    "You took the mean first and then squared it, so errors of +10 and −10 add up to 0. "
    "Square each residual first."
)
def _(w, b, x, y):
    return np.mean(y - (w * x + b)) ** 2


@mean_squared_error.slip("That is the mean of the residuals. Square each residual first.")
def _(w, b, x, y):
    return np.mean(y - (w * x + b))


@mean_squared_error.slip(
    "You used `abs`, the absolute value, of each residual. Use its square instead."
)
def _(w, b, x, y):
    return np.mean(np.abs(y - (w * x + b)))


@mean_squared_error.slip(
    "`y - w * x + b` adds the intercept. Subtract the whole prediction: `y - (w * x + b)`."
)
def _(w, b, x, y):
    return np.mean((y - w * x + b) ** 2)


@mean_squared_error.slip(
    "You compared every price with every prediction, because arrays of shapes (N, 1) and (N,) "
    "give a result of shape (N, N). Keep both arrays in the shape (N,)."
)
def _(w, b, x, y):
    return np.mean((y[:, None] - (w * x + b)) ** 2)


one_turn_each = lesson.prediction(
    "One move for each slider",
    "You move $w$ until the SSE is smallest. Then you do the same with $b$. Do you now have the "
    "best line?",
    wrong("Yes"),
    right("No, I must move $w$ again"),
    seen="After one move each, the SSE is still over 70. The contours show a long, narrow "
    "valley, and one slider alone cannot move the dot along it. When you change $b$, the "
    "best value of $w$ changes too. So you must move the two sliders many times. Try to "
    "make the SSE less than 10.",
)


@lesson.exercise(
    loaves,
    hints=[
        r"You need the two means, $\bar x$ and $\bar y$. Find $w$ first, because $b$ needs it.",
        r"`x - x.mean()` is the array of all the $x_i - \bar x$. "
        r"`np.sum(a * c)` is $\sum_i a_i c_i$.",
        r"The best line passes through $(\bar x, \bar y)$. Solve $\bar y = w \bar x + b$ for $b$.",
    ],
    picture=fitted_lines,
)
def least_squares(x, y):
    x_centred, y_centred = x - x.mean(), y - y.mean()
    w = np.sum(y_centred * x) / np.sum(x_centred * x)
    b = y.mean() - w * x.mean()
    return w, b


@least_squares.slip("The two numbers are right, but in the other order. Return `w, b`.")
def _(x, y):
    return np.polyfit(x, y, 1)[::-1]


@least_squares.slip(
    r"You did not subtract the means. Subtract $\bar y$ in the top of the fraction, and "
    r"$\bar x$ in the bottom."
)
def _(x, y):
    w = (x @ y) / (x @ x)
    return w, y.mean() - w * x.mean()


@least_squares.slip(r"The top of your fraction is right. In the bottom, subtract $\bar x$.")
def _(x, y):
    w = (y - y.mean()) @ x / (x @ x)
    return w, y.mean() - w * x.mean()


@least_squares.slip(r"The slope is right. For $b$, subtract $w \bar x$. You added it.")
def _(x, y):
    w = np.polyfit(x, y, 1)[0]
    return w, y.mean() + w * x.mean()


@least_squares.slip(
    r"The slope is right, but $b$ is not $\bar y$. The line has the height $\bar y$ at "
    r"$x = \bar x$, and the height $b$ at $x = 0$."
)
def _(x, y):
    return np.polyfit(x, y, 1)[0], y.mean()


@least_squares.slip(
    "Exchange the top and the bottom of your fraction. A slope is in coins per gram, so the "
    "prices belong in the top."
)
def _(x, y):
    w = 1 / np.polyfit(x, y, 1)[0]
    return w, y.mean() - w * x.mean()


too_steep = lesson.prediction(
    "Too many bitter herbs",
    "You make the slope too large: $w = 0.2$. What do the residuals do, from left to right?",
    wrong("They go up faster"),
    right("They go down"),
    wrong("They stay near 0"),
    seen="Now the price is too low for light loaves and too high for heavy loaves, so the "
    "residuals go down. $R^2$ is negative: this slime is worse than the lazy slime. The "
    "pattern disappears only when the slope is near the least-squares slope.",
)


def left_out_residuals(x, y):
    """How far each price lies above the line fitted to the other loaves."""
    lines = [np.polyfit(np.delete(x, i), np.delete(y, i), 1) for i in range(len(x))]
    return np.array([y[i] - np.polyval(line, x[i]) for i, line in enumerate(lines)])


@lesson.exercise(
    loaves,
    hints=[
        "Use a loop. For each `i`, fit a line without loaf `i`. Then use that line to predict "
        "the price of loaf `i`.",
        "`np.delete(x, i)` is `x` without `x[i]`. Do the same to `y`.",
        "Fit with your own `least_squares`, or with `w, b = np.polyfit(x, y, 1)`. Keep one "
        "squared error for each loaf, and return their mean at the end.",
    ],
)
def leave_one_out_error(x, y):
    squared_errors = []
    for i in range(len(x)):
        other_x, other_y = np.delete(x, i), np.delete(y, i)
        w, b = np.polyfit(other_x, other_y, 1)  # or your least_squares
        squared_errors.append((y[i] - (w * x[i] + b)) ** 2)
    return np.mean(squared_errors)


@leave_one_out_error.slip(
    "That is the error on the training data: your line has already seen every loaf. Fit a new "
    "line for each loaf, without that loaf."
)
def _(x, y):
    return np.mean((y - np.polyval(np.polyfit(x, y, 1), x)) ** 2)


@leave_one_out_error.slip(
    "You tested each line on the loaves that it learnt from. Test it on the loaf that you held out."
)
def _(x, y):
    kept = [(np.delete(x, i), np.delete(y, i)) for i in range(len(x))]
    return np.mean([(y - np.polyval(np.polyfit(x, y, 1), x)) ** 2 for x, y in kept])


@leave_one_out_error.slip(
    "Two loaves here weigh the same, so `x != x[i]` holds out both. Choose the loaf by its "
    "position instead: `np.arange(len(x)) != i`."
)
def _(x, y):
    lines = [np.polyfit(x[x != grams], y[x != grams], 1) for grams in x]
    return np.mean([(y[i] - np.polyval(line, x[i])) ** 2 for i, line in enumerate(lines)])


@leave_one_out_error.slip("That is the sum of the squared errors. Return their mean.")
def _(x, y):
    return np.sum(left_out_residuals(x, y) ** 2)


@leave_one_out_error.slip(
    "That is only the error of the first loaf. Is your `return` inside the loop?"
)
def _(x, y):
    return left_out_residuals(x, y)[0] ** 2


@leave_one_out_error.slip(
    "You tested each line on all the loaves. Test it only on the loaf that you held out."
)
def _(x, y):
    lines = [np.polyfit(np.delete(x, i), np.delete(y, i), 1) for i in range(len(x))]
    return np.mean([(w * x + b - y) ** 2 for w, b in lines])


@leave_one_out_error.slip("That is only the error of the last loaf. Keep the error of every loaf.")
def _(x, y):
    return left_out_residuals(x, y)[-1] ** 2


outlier_place = lesson.prediction(
    "The place of an outlier",
    "You drag one loaf up by 20 coins. Which loaf changes the slope more?",
    right("The 50 g loaf"),
    wrong("The 200 g loaf"),
    wrong("Both change it equally"),
    seen="An outlier near the middle lifts the whole line a little. An outlier near one end "
    "turns the line, so the slope changes much more.",
)

outlier_pull = lesson.question(
    "The pull of an outlier",
    r"One loaf weighs exactly the mean, $\bar x$. Its price goes up by 20 coins, and the slime "
    "learns again. What happens to the line?",
    wrong(
        "The slope grows, and the intercept stays the same.",
        r"In the top of the formula for $w$, this price adds $20 x_i$. But $\bar y$ grows too, "
        r"and that takes away $20 \bar x$. Here the two are equal.",
    ),
    right(
        "The intercept grows, and the slope stays the same.",
        r"The slope changes by $20 (x_i - \bar x) / \sum_j (x_j - \bar x)^2$, which is 0 for "
        r"this loaf. The mean price $\bar y$ grows by $20/N$, and so $b$ grows by $20/N$ too.",
    ),
    wrong(
        "Nothing changes.",
        r"The line passes through $(\bar x, \bar y)$. The mean price $\bar y$ has grown, so "
        "the line must move.",
    ),
)


@lesson.exercise(
    loaves,
    hints=[
        r"With $b = 0$, the SSE is $\sum_i (y_i - w x_i)^2$. Find how fast it changes with $w$, "
        "as in step 1.",
        r"The derivative is $-2 \sum_i (y_i - w x_i) x_i$. Set it to zero, split it into two "
        "sums, and solve for $w$.",
    ],
    picture=lines_from_origin,
)
def line_through_origin(x, y):
    # The derivative of Σ(y − wx)² is −2 Σ(y − wx)x.
    # It is zero when Σxy = w Σx².
    return np.sum(x * y) / np.sum(x**2)


@line_through_origin.slip(
    "That is the best slope when $b$ can have any value. The means in that formula came from $b$. "
    "Here $b$ is 0, so you need no means."
)
def _(x, y):
    return np.polyfit(x, y, 1)[0]


@line_through_origin.slip(
    r"With $w = \bar y / \bar x$ the residuals add up to zero, but the SSE can be smaller. "
    "In the derivative, the chain rule multiplies each residual by $x_i$."
)
def _(x, y):
    return y.mean() / x.mean()


@line_through_origin.slip(
    "That is the mean of the prices per gram. Least squares gives a different formula, which "
    "divides one sum by another sum."
)
def _(x, y):
    return np.mean(y / x)


@line_through_origin.slip(
    r"You divided by $(\sum_i x_i)^2$. Square each $x_i$ first, and then add up the squares."
)
def _(x, y):
    return np.sum(x * y) / np.sum(x) ** 2
