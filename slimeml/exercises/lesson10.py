# mypy: allow-untyped-defs
"""Exercises of lesson 10, bias and variance. Solutions are here: try them in the lesson first."""

import numpy as np

from slimeml import LinearRegression
from slimeml.exercises import Lesson, right, wrong
from slimeml.languages import tr

lesson = Lesson()


average_curve = lesson.prediction(
    "The average slime",
    "You raise the degree to 12. What happens to the *average* of the 500 curves?",
    wrong("It stays far from the true curve"),
    wrong("It jumps up and down"),
    right("It follows the true curve"),
    seen="At degree 1, the slimes agree with each other, but they all miss the true curve. At "
    "degree 12, they disagree a lot, most of all near the ends. But some are too high and "
    "others are too low, so their average is very close to the true curve.",
)


def halls(rng):
    """Predictions with a row for each slime, and the truth at each dose."""
    yield np.array([[1.0, 2.0, 6.0], [3.0, 6.0, 6.0]]), np.array([1.0, 5.0, 3.0])
    for slimes, doses in (4, 4), (10, 5), (50, 20):
        truth = rng.normal(0, 1, doses).round(1)
        yield (0.5 * truth + rng.normal(0, 0.5, (slimes, doses))).round(1), truth


@lesson.exercise(
    halls,
    hints=[
        "The average slime has one prediction for each dose. So take the mean over the rows, "
        "with `axis=0`.",
        "For bias², compare the average slime with `truth`. For the variance, compare every "
        "slime with the average slime. In both, square the differences before you take the "
        "mean.",
    ],
)
def bias_and_variance(curves, truth):
    average_slime = curves.mean(axis=0)
    bias_squared = np.mean((average_slime - truth) ** 2)
    variance = np.mean((curves - average_slime) ** 2)
    return bias_squared, variance


@bias_and_variance.slip(
    "Your first number compares each slime with the true curve, which gives bias² + "
    "variance. For bias², compare only the average slime with the true curve."
)
def _(curves, truth):
    return np.mean((curves - truth) ** 2), curves.var(axis=0).mean()


@bias_and_variance.slip(
    "Your variance compares the slimes with the true curve. Compare them with the average slime."
)
def _(curves, truth):
    return np.mean((curves.mean(axis=0) - truth) ** 2), np.mean((curves - truth) ** 2)


@bias_and_variance.slip(
    "You took the mean over the doses first, so a bias of +1 and a bias of −1 add up to "
    "0. Square the bias at each dose first."
)
def _(curves, truth):
    return np.mean(curves - truth) ** 2, curves.var(axis=0).mean()


@bias_and_variance.slip(
    "Your average slime is only one number. It needs one number for each dose, so use `axis=0`."
)
def _(curves, truth):
    return np.mean((curves.mean() - truth) ** 2), curves.var()


@bias_and_variance.slip(
    "Your variance mixes all the doses, so it also counts how the curve goes up and down. "
    "Find the variance at each dose, with `axis=0`, and then take the mean."
)
def _(curves, truth):
    return np.mean((curves.mean(axis=0) - truth) ** 2), curves.var()


@bias_and_variance.slip(
    "You divided by the number of slimes minus 1. Divide by the number of slimes."
)
def _(curves, truth):
    return np.mean((curves.mean(axis=0) - truth) ** 2), curves.var(axis=0, ddof=1).mean()


more_noise = lesson.prediction(
    "More noise",
    "You raise the size of the noise from 0.2 to 0.4. What happens to the best degree?",
    right("It goes down"),
    wrong("It stays the same"),
    wrong("It goes up"),
    seen="More noise also means more variance, because the slimes have more noise to learn. "
    "The bias does not change. So a simpler slime becomes the best. With 15 tastings, the "
    "best degree is 5 when the noise is 0.05 or 0.2, and 3 when it is 0.4.",
)


pooling = lesson.question(
    "Asking ten slimes",
    "Ten summoners have each trained a slime on their own tastings. They decide to use "
    "the average of the ten predictions. What happens to the three parts of the error?",
    wrong(
        "All three parts are divided by 10.",
        "The noise is in the new tasting, and no slime can predict it. Also, if all ten "
        "slimes make the same mistake, then their average makes it too.",
    ),
    wrong(
        "The bias becomes smaller, and the other two parts stay the same.",
        "Bias is already the error of the average slime. The average of ten straight lines is "
        "another straight line, which still cannot follow a curve.",
    ),
    right(
        "The variance is divided by 10, and the other two parts stay the same.",
        "The ten slimes have learnt independent noise, so their own mistakes partly cancel. "
        "The expected prediction does not change. So an average helps most when the variance "
        "is high.",
    ),
)


exactly_zero = lesson.prediction(
    "A weight of zero",
    r"You keep $a = 0.4$, and raise $\lambda$ to 2. Which penalty makes the weight exactly "
    "0?",
    wrong("Ridge"),
    right("The lasso"),
    wrong("Both"),
    wrong("Neither"),
    seen=r"The lasso's loss has a corner at $w = 0$. When $\lambda$ is 0.8 or more, the "
    "minimum is in this corner. The ridge weight never reaches 0. Near zero, $w^2$ is almost "
    "flat, so a very small weight costs almost nothing. But $|w|$ has the same slope for small "
    "weights as for large weights.",
)


def weights_and_penalties(rng):
    yield from [(3.0, 1.0, 2.0), (-3.0, 1.0, 2.0), (0.5, 1.0, 2.0), (2.0, 0.0, 1.0)]
    yield from [(-0.2, 3.0, 1.0), (2.0, 3.0, 0.0), (0.0, 0.5, 1.0), (-4.5, 0.25, 3.0)]
    for a in 0.9, 1.0, 1.1, 1.5:  # just below the threshold, on it, and above it
        yield from [(a, 0.5, 2.0), (-a, 0.5, 2.0)]


@lesson.exercise(
    weights_and_penalties,
    hints=[
        "Start with $w > 0$, where $|w| = w$. Find the derivative of all three terms, set it "
        "to zero, and solve for $w$.",
        "For $w > 0$, the derivative is `2 * (w - a) + 2 * ridge * w + lasso`. For which $a$ "
        "is your $w$ really positive? Do the same for $w < 0$. For any other $a$, the minimum "
        "is at $w = 0$.",
    ],
)
def elastic_weight(a, ridge, lasso):
    # For w > 0 the slope is zero when (1 + ridge) w = a − lasso/2. The other side mirrors it.
    return np.sign(a) * max(abs(a) - lasso / 2, 0) / (1 + ridge)


@elastic_weight.slip(
    "You divided by `1 + ridge` before the soft thresholding. Solve for $w$ again: `lasso "
    "/ 2` must be divided by `1 + ridge` too."
)
def _(a, ridge, lasso):
    return np.sign(a) * max(abs(a) / (1 + ridge) - lasso / 2, 0)


@elastic_weight.slip(
    "Move $a$ towards zero by `lasso / 2`, and not by `lasso`. The 2 comes from the "
    "derivative of $(w - a)^2$."
)
def _(a, ridge, lasso):
    return np.sign(a) * max(abs(a) - lasso, 0) / (1 + ridge)


@elastic_weight.slip(
    "When $a$ is small, your weight goes past zero and changes its sign. It must stop at zero."
)
def _(a, ridge, lasso):
    return (a - np.sign(a) * lasso / 2) / (1 + ridge)


@elastic_weight.slip(
    "That is right for a positive $a$. But for a negative $a$, the weight can be negative."
)
def _(a, ridge, lasso):
    return max(a - lasso / 2, 0) / (1 + ridge)


@elastic_weight.slip(
    "That formula is right only when the best $w$ is positive. There are two more cases: $w$ is "
    "negative, and $w$ is exactly 0."
)
def _(a, ridge, lasso):
    return (a - lasso / 2) / (1 + ridge)


@elastic_weight.slip(
    "Your weight is 0 until $|a|$ reaches `lasso`. It should be 0 only until $|a|$ "
    "reaches `lasso / 2`."
)
def _(a, ridge, lasso):
    return (abs(a) > lasso) * (a - np.sign(a) * lasso / 2) / (1 + ridge)


kept_ingredients = lesson.prediction(
    "Ingredients that the lasso uses",
    r"You raise $\lambda$ to 10. How many of the 12 ingredients does the lasso still use?",
    answer=3,
    within=1,
    seen=r"At $\lambda = 10$, the lasso uses exactly the three ingredients that have an effect. "
    "But their bars do not reach the green marks: that is the bias from the penalty. "
    r"Ridge uses all twelve ingredients at every $\lambda$, although some bars are too "
    "short to see.",
)


def pots(rng):
    """Ingredients of clearly different strengths, so that each count has a range of penalties."""
    for N, D, count, scale in (8, 2, 1, 1), (30, 5, 2, 100), (40, 6, 4, 0.01), (60, 8, 3, 0.5):
        amounts = rng.normal(0, 1, (N, D))
        X = (np.sqrt(N) * np.linalg.qr(amounts - amounts.mean(axis=0))[0]).round(1)  # uncorrelated
        y = X @ rng.permutation((-0.3) ** np.arange(D)) + rng.normal(0, 0.002, N)
        yield X, scale * y.round(3), count


def keeps_that_many(answer, X, y, count):
    if np.ndim(answer) or answer < 0:
        return tr("Return λ itself: one number, which is not negative.")
    kept = np.count_nonzero(LinearRegression(lasso=float(answer)).fit(X, y).coef_)
    if kept == count:
        return None
    result = tr("That penalty keeps {kept} of the weights, not {count}.", kept=kept, count=count)
    advice = tr("It needs to be larger.") if kept > count else tr("It needs to be smaller.")
    return f"{result} {advice}"


@lesson.exercise(
    pots,
    hints=[
        "Search for λ. Fit with some λ, and count the weights with "
        "`np.count_nonzero(model.coef_)`. If there are too many, try a larger λ. If there are "
        "too few, try a smaller λ.",
        "The right λ may be 0.01 or 10,000, so multiply λ by a number at each step, instead "
        "of adding a number. For example, try each value of `np.logspace(-6, 6, 100)`.",
    ],
    judge=keeps_that_many,
)
def penalty_that_keeps(X, y, count):
    low, high = 1e-12, 1e12
    for _ in range(100):
        middle = np.sqrt(low * high)  # halfway between their logarithms
        kept = np.count_nonzero(LinearRegression(lasso=middle).fit(X, y).coef_)
        if kept == count:
            break
        low, high = (middle, high) if kept > count else (low, middle)
    return middle


@penalty_that_keeps.slip(
    "λ = 10 worked for the pots in the lesson, but the right penalty depends on the scale "
    "of the data. Search for it."
)
def _(X, y, count):
    return 10


@penalty_that_keeps.slip(
    "λ is the strength of the penalty. It is not the number of weights. Search for the λ "
    "that keeps `count` weights."
)
def _(X, y, count):
    return count


@penalty_that_keeps.slip(
    "Your function returned nothing. Perhaps `return` is missing. Or perhaps no λ that "
    "you tried keeps `count` weights: pass λ as `lasso=`, and try a wider range of "
    "values."
)
def _(X, y, count):
    return None


many_steps = lesson.prediction(
    "Two hundred steps",
    "With 14 steps, the slime fits all the noise. You raise $M$ to 200. How does the median "
    "error change?",
    wrong("It goes up a lot"),
    wrong("It stays about the same"),
    right("It goes down a lot"),
    seen="The median error first goes down, and then goes up to a very high peak at $M = N - 1 "
    "= 14$. After the peak it goes down again, although the slime still fits all the "
    "noise.",
)


at_the_peak = lesson.question(
    "A curve with huge errors",
    "A slime has 15 tastings, 14 sigmoid steps and no penalty. Its curve has huge errors. "
    "Which change will *not* help?",
    right(
        "Calculate the weights with more digits.",
        "This curve is already the exact answer, so rounding is not the problem. The slime "
        "has just enough weights to pass through every point, so it must follow all the "
        "noise.",
    ),
    wrong(
        "Add a small ridge penalty.",
        "That helps a lot. The huge errors come from huge weights, and even a small penalty "
        "makes such weights too expensive.",
    ),
    wrong(
        "Use 200 steps, and choose the smallest weights.",
        "That helps: it is the second descent. The slime still follows the noise, but now it "
        "can do so with small weights.",
    ),
    wrong(
        "Taste 100 more doses.",
        "That helps. With many more tastings than weights, the curve cannot pass through "
        "every point, and the variance becomes smaller.",
    ),
)
