"""# Week 1: The price of bread

You and your slime have become known in the market, and people now bring you their questions about
bread. This homework uses lessons 00 and 01, and takes about 75 minutes.

Arrays are NumPy arrays, and their positions count from 0. Do not round your results.
"""

from itertools import combinations

import numpy as np

from slimeml.homework import Homework

homework = Homework()


def loaves(rng, N, w=0.1, b=15.0):
    """The grams and prices of N loaves."""
    x = rng.choice(np.arange(50.0, 400.0), N, replace=False)
    return x, (w * x + b + rng.normal(0, 3, N)).round(1)


def lines_and_loaves(rng):
    yield 0.5, 2.0, np.array([10.0]), np.array([4.0])
    yield 2.0, -1.0, np.array([1.0, 4.0, 2.0, 3.0]), np.array([3.0, 17.0, 13.0, 12.0])
    yield 0.25, 10.0, np.array([40.0, 80.0, 120.0]), np.array([15.0, 29.0, 32.0])
    for N, b in (6, 17.0), (9, 16.0), (15, 15.0), (30, 19.0):
        yield 0.1003, b, *loaves(rng, N)  # with this slope, no two residuals are equal


@homework.exercise(
    lines_and_loaves,
    points=2,
    title="Who paid too much?",
    statement=r"""
    The baker agrees to give money back to one customer. The slime's fair price is $f(x) = wx + b$.
    The arrays `x` and `y` have the shape $(N,)$, and hold the grams and the price of each loaf.

    Find the loaf with the largest residual. The sign matters: a residual of $+1$ is larger than a
    residual of $-5$. If several loaves have the largest residual, take the first of them. Return
    two numbers: the position of that loaf, and then its residual. Do this even if every residual
    is negative.

    **Example.** Let $w = 2$ and $b = 1$. Three loaves have $x = (1, 2, 3)$ and $y = (3, 1, 9)$.
    The fair prices are 3, 5 and 7, so the residuals are 0, −4 and 2. Return `(2, 2.0)`.
    """,
    examples=[
        (2.0, 1.0, np.array([1.0, 2.0, 3.0]), np.array([3.0, 1.0, 9.0])),
        (0.5, 10.0, np.array([20.0, 40.0, 60.0]), np.array([23.0, 33.0, 39.0])),
    ],
)
def largest_residual(w, b, x, y):
    residuals = y - (w * x + b)
    i = np.argmax(residuals)
    return i, residuals[i]


@largest_residual.slip(
    "You chose the loaf that is furthest from the line, on either side. A customer who paid much "
    "too little should not get money back."
)
def _(w, b, x, y):
    residuals = y - (w * x + b)
    i = np.argmax(np.abs(residuals))
    return i, residuals[i]


@largest_residual.slip(
    "Your residuals have the wrong sign, so you found the customer who paid too little."
)
def _(w, b, x, y):
    residuals = w * x + b - y
    return np.argmax(residuals), residuals.max()


@largest_residual.slip("When several loaves have the largest residual, you take the last of them.")
def _(w, b, x, y):
    residuals = y - (w * x + b)
    return np.flatnonzero(residuals == residuals.max())[-1], residuals.max()


@largest_residual.slip("You found the right loaf, but your positions count from 1.")
def _(w, b, x, y):
    residuals = y - (w * x + b)
    return np.argmax(residuals) + 1, residuals.max()


def two_markets(rng):
    for N, N_new in (3, 2), (4, 4), (6, 9), (12, 5), (20, 30), (40, 25):
        yield *loaves(rng, N), *loaves(rng, N_new, rng.uniform(-0.02, 0.15), rng.uniform(15, 30))
    yield *loaves(rng, 10), *loaves(rng, 10, -0.1, 60)


@homework.exercise(
    two_markets,
    points=4,
    title="An exam in another town",
    statement=r"""
    Your slime learns the least-squares line from the grams `x` and the prices `y`. The lazy slime
    learns from the same loaves, so it always answers with the mean of `y`. Then both slimes travel
    to another town. There they predict the prices `y_new` of loaves with the grams `x_new`. Neither
    slime learns anything from the new loaves.

    Return one number, which may be negative:

    $$1 - \frac{\text{SSE}_1}{\text{SSE}_0}.$$

    Here $\text{SSE}_1$ is your slime's SSE on the new loaves, and $\text{SSE}_0$ is the lazy
    slime's SSE on the new loaves. All four arrays have one dimension, and the two towns may have
    different numbers of loaves. The values in `x` are not all equal, and $\text{SSE}_0$ is not 0.

    **Example.** From $x = (1, 2, 3)$ and $y = (2, 4, 6)$, your slime learns $f(x) = 2x$, and the
    lazy slime learns to answer 4. The new loaves weigh 2 and 4, and cost 5 and 7. Your slime's SSE
    is 2, and the lazy slime's is 10. Return `0.8`.
    """,
    examples=[
        (
            np.array([1.0, 2.0, 3.0]),
            np.array([2.0, 4.0, 6.0]),
            np.array([2.0, 4.0]),
            np.array([5.0, 7.0]),
        ),
        (
            np.array([100.0, 200.0]),
            np.array([25.0, 35.0]),
            np.array([50.0, 150.0, 300.0]),
            np.array([30.0, 32.0, 35.0]),
        ),
    ],
)
def exam_score(x, y, x_new, y_new):
    w, b = np.polyfit(x, y, 1)
    return 1 - np.sum((y_new - (w * x_new + b)) ** 2) / np.sum((y_new - y.mean()) ** 2)


def line_sse(x, y, x_new, y_new):
    """The SSE on the new loaves of the line that is fitted to the old ones."""
    return np.sum((y_new - np.polyval(np.polyfit(x, y, 1), x_new)) ** 2)


@exam_score.slip(
    "Your lazy slime has seen the new prices. It should know only the loaves of the first town."
)
def _(x, y, x_new, y_new):
    return 1 - line_sse(x, y, x_new, y_new) / np.sum((y_new - y_new.mean()) ** 2)


@exam_score.slip("You fitted the line to the new loaves, so it has seen the answers to its exam.")
def _(x, y, x_new, y_new):
    return 1 - line_sse(x_new, y_new, x_new, y_new) / np.sum((y_new - y.mean()) ** 2)


@exam_score.slip(
    "You tested the lazy slime on the old loaves. Both slimes must take the same exam."
)
def _(x, y, x_new, y_new):
    return 1 - line_sse(x, y, x_new, y_new) / np.sum((y - y.mean()) ** 2)


@exam_score.slip("That is $R^2$ on the training data. You did not use the new loaves.")
def _(x, y, x_new, y_new):
    return 1 - line_sse(x, y, x, y) / np.sum((y - y.mean()) ** 2)


def loaves_and_a_law(rng):
    yield np.array([200.0]), np.array([38.0]), 100.0, 24.0
    for N, x0 in (3, 150.0), (4, 0.0), (7, 250.0), (15, 500.0), (50, 100.0):
        yield *loaves(rng, N), x0, round(rng.uniform(10, 80), 1)
    yield *loaves(rng, 8, 0.4, -5), 100.0, 30.0


@homework.exercise(
    loaves_and_a_law,
    points=5,
    title="The town's law",
    statement=r"""
    A new law says that a loaf of `x0` grams costs exactly `y0` coins. So the slime's line
    $f(x) = wx + b$ must pass through the point $(x_0, y_0)$. Many lines do that. You want the one
    with the smallest SSE on the loaves in `x` and `y`, which have the shape $(N,)$.

    On paper, use the law to remove $b$ from the SSE. Then find the best $w$. Return `w, b`. At
    least one loaf does not weigh `x0` grams.

    **Example.** The law's point is $(1, 3)$, and the loaves have $x = (2, 3)$ and $y = (7, 6)$.
    The best line is $f(x) = 2x + 1$. Its residuals are 2 and −1, so its SSE is 5. Return
    `(2.0, 1.0)`.
    """,
    examples=[
        (np.array([2.0, 3.0]), np.array([7.0, 6.0]), 1.0, 3.0),
        (np.array([100.0, 200.0, 400.0]), np.array([24.0, 37.0, 55.0]), 200.0, 30.0),
    ],
)
def line_through_point(x, y, x0, y0):
    w = np.sum((x - x0) * (y - y0)) / np.sum((x - x0) ** 2)
    return w, y0 - w * x0


@line_through_point.slip(
    "You added the law's point as one more loaf. That pulls the line towards the point, but the "
    "line does not pass through it."
)
def _(x, y, x0, y0):
    return np.polyfit(np.append(x, x0), np.append(y, y0), 1)


@line_through_point.slip(
    "Your slope is right, but your intercept is the law's price. The intercept is the height of "
    "the line at 0 grams."
)
def _(x, y, x0, y0):
    return np.sum((x - x0) * (y - y0)) / np.sum((x - x0) ** 2), y0


@line_through_point.slip(
    "Your slope is right, but your line passes through the mean of the loaves, and not through "
    "the law's point."
)
def _(x, y, x0, y0):
    w = np.sum((x - x0) * (y - y0)) / np.sum((x - x0) ** 2)
    return w, y.mean() - w * x.mean()


@line_through_point.slip(
    "Your line joins the law's point to the mean of the loaves. Its residuals add up to 0, but "
    "another line has a smaller SSE."
)
def _(x, y, x0, y0):
    w = (y.mean() - y0) / (x.mean() - x0)
    return w, y0 - w * x0


def loaves_with_outliers(rng):
    yield np.array([300.0, 100.0]), np.array([44.0, 26.0])
    yield np.array([100.0, 200.0, 100.0, 300.0, 100.0]), np.array([24.0, 33.0, 27.0, 47.0, 24.0])
    for N in 4, 6, 7, 10, 12, 30:
        x, y = loaves(rng, N, 0.4, rng.uniform(-12, 12))
        x[1], y[1] = x[0], y[0] + 2
        y[-1] += 40
        yield x, y


@homework.exercise(
    loaves_with_outliers,
    points=6,
    title="A line that ignores outliers",
    statement=r"""
    One outlier can turn the least-squares line. An old summoner shows you another way to choose
    the herbs. It uses the *median*: sort some numbers, and take the one in the middle. If two are
    in the middle, take their mean. `np.median` does this.

    1. Take every pair of loaves once. Leave out a pair if its two loaves weigh the same.
    2. For each pair, find the slope of the line through its two points. Let $w$ be the median of
       these slopes. If a slope appears several times, count it each time.
    3. For each of the $N$ loaves, find the intercept of the line that has the slope $w$ and passes
       through that loaf. Let $b$ be the median of these intercepts.

    Return `w, b`. The arrays `x` and `y` have the shape $(N,)$, and are not sorted. The values in
    `x` are not all equal.

    **Example.** Let $x = (1, 2, 3)$ and $y = (3, 4, 11)$. The three slopes are 1, 4 and 7, so
    $w = 4$. The three intercepts are −1, −4 and −1. Return `(4.0, -1.0)`.
    """,
    examples=[
        (np.array([1.0, 2.0, 3.0]), np.array([3.0, 4.0, 11.0])),
        (np.array([2.0, 1.0, 2.0, 4.0, 5.0]), np.array([5.0, 3.0, 6.0, 9.0, 30.0])),
    ],
)
def line_of_medians(x, y):
    pairs = combinations(range(len(x)), 2)
    w = np.median([(y[j] - y[i]) / (x[j] - x[i]) for i, j in pairs if x[i] != x[j]])
    return w, np.median(y - w * x)


def slopes(x, y, pairs=None):
    """The slope of each of these pairs of loaves, or else of every pair."""
    pairs = pairs or combinations(range(len(x)), 2)
    return [(y[j] - y[i]) / (x[j] - x[i]) for i, j in pairs if x[i] != x[j]]


@line_of_medians.slip("You took the mean of the slopes. One outlier can change a mean very much.")
def _(x, y):
    w = np.mean(slopes(x, y))
    return w, np.median(y - w * x)


@line_of_medians.slip(
    "You used only pairs of loaves that are next to each other in the arrays. There are more pairs."
)
def _(x, y):
    w = np.median(slopes(x, y, [(i, i + 1) for i in range(len(x) - 1)]))
    return w, np.median(y - w * x)


@line_of_medians.slip(
    "Your slope is right, but your intercept comes from means, so an outlier can still move it."
)
def _(x, y):
    w = np.median(slopes(x, y))
    return w, np.mean(y - w * x)


@line_of_medians.slip(
    "Your slope is right. For the intercept, you took the medians of the grams and of the prices "
    "separately. In step 3, each loaf has its own intercept."
)
def _(x, y):
    w = np.median(slopes(x, y))
    return w, np.median(y) - w * np.median(x)


homework.written(
    "Two slimes disagree",
    """
    Five loaves weigh 100, 150, 200, 250 and 300 g. They cost 25, 30, 35, 40 and 75 coins. Two
    slimes learn from them.

    | slime | line | residuals | SSE |
    |:--|:--|:--|--:|
    | A, least squares | $0.22x - 3$ | 6, 0, −6, −12, 12 | 360 |
    | B, the line of medians | $0.1x + 15$ | 0, 0, 0, 0, 30 | 900 |

    The baker says: "Slime A has the smaller SSE, so it will predict new loaves better." Is that a
    good reason? Which slime would you trust for a loaf of 280 g, and what price does it give? What
    would you like to find out before you decide? Write four to six sentences.
    """,
    points=3,
    guide="""
    Give one point for each of these.

    - The reason is not good. Least squares always has the smallest SSE of all lines on its own
      training data, so this says nothing about new loaves.
    - A choice with its price and a reason from the residuals. B gives 43 coins, and A gives 58.6.
      Four loaves lie exactly on B's line, and the 300 g loaf looks like an outlier that has turned
      A's line. Accept A if the student argues that large loaves may really cost more.
    - A useful check: ask whether the price of 75 coins was a mistake, or test both slimes on new
      loaves, most of all on heavy ones.
    """,
)
