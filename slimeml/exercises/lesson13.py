# mypy: allow-untyped-defs
"""Exercises of lesson 13, is it real? Solutions are here: try them in the lesson first."""

import numpy as np

from slimeml.exercises import Lesson, right, wrong

lesson = Lesson()


similar_loaves = lesson.prediction(
    "Loaves of similar size",
    "Suppose that all eleven loaves have almost the same size. What happens to the histogram?",
    wrong("It gets narrower"),
    wrong("It stays the same"),
    right("It gets wider"),
    wrong("It moves left"),
    seen="When the loaves are close together, a little noise can turn the line a long way. So "
    "the slopes differ much more. More markets make the histogram taller and smoother, but they "
    "do not make it narrower. Its centre stays at the true slope.",
)


def grams_and_noise(rng):
    yield np.array([1.0, 1.0, 3.0, 3.0]), 6.0
    for N, noise_sd in (3, 0.5), (11, 3.0), (40, 1.5):
        yield rng.uniform(50, 400, N).round(), noise_sd


@lesson.exercise(
    grams_and_noise,
    hints=[
        "Step 3 gives the variance of the slope. The standard error is its square root.",
        "Subtract `x.mean()` from `x`, square each difference, and add up the squares. Then "
        "divide `noise_sd` by the square root of that sum.",
    ],
)
def slope_error(x, noise_sd):
    sum_of_squares = np.sum((x - x.mean()) ** 2)
    return noise_sd / np.sqrt(sum_of_squares)


@slope_error.slip("That is the variance of the slope. Take its square root.")
def _(x, noise_sd):
    return noise_sd**2 / (len(x) * np.var(x))


@slope_error.slip(r"Subtract the mean $\bar x$ from each $x_i$ before you square it.")
def _(x, noise_sd):
    return noise_sd / np.linalg.norm(x)


@slope_error.slip(
    "You used the mean of the squares, so more loaves would not help. Use their sum instead."
)
def _(x, noise_sd):
    return noise_sd / np.std(x)


@slope_error.slip(
    r"`noise_sd` is $s_\varepsilon$, but the formula for the variance has $s_\varepsilon^2$. "
    "Square it before you take the square root."
)
def _(x, noise_sd):
    return np.sqrt(noise_sd / (len(x) * np.var(x)))


@slope_error.slip("That is the standard error of a mean. For a slope, the grams matter too.")
def _(x, noise_sd):
    return noise_sd / np.sqrt(len(x))


more_loaves = lesson.prediction(
    "More loaves at each market",
    "Each slime now learns from 100 loaves, and not 11. How many of the 95% intervals miss?",
    wrong("None of the intervals"),
    right("About 5"),
    wrong("About 15"),
    wrong("About 50"),
    seen="The estimates come closer to the truth, but the intervals get narrower at the same "
    "rate. So about 5 in 100 still miss. The 95% describes the method: it works in 95% of "
    "markets, and you never know whether your own market is one of them. To miss less often, "
    "raise the confidence, and accept wider intervals.",
)


def weights_and_pairs(rng):
    yield np.array([5.0, 2.0]), np.array([[4.0, 1.0], [1.0, 7.0]]), 0, 1, 2.0
    for count, j, k, critical in (3, 2, 0, 2.262), (4, 2, 1, 2.365), (5, 1, 3, 1.96):
        root = rng.normal(size=(count, count)).round(1)
        yield rng.normal(0, 3, count).round(1), root @ root.T, j, k, critical


@lesson.exercise(
    weights_and_pairs,
    hints=[
        "Start with `c = np.zeros(len(w))`. Then put 1 in place `j`, and −1 in place `k`.",
        "The difference is `c @ w`, and its variance is `c @ covariance @ c`.",
        "The standard error is the square root of the variance. Go `critical` standard errors "
        "down from the difference, and the same distance up.",
    ],
)
def difference_interval(w, covariance, j, k, critical):
    c = np.zeros(len(w))
    c[j] = 1
    c[k] = -1
    margin = critical * np.sqrt(c @ covariance @ c)
    low = c @ w - margin
    high = c @ w + margin
    return low, high


def around(middle, margin):
    return middle - margin, middle + margin


def variance_of_difference(covariance, j, k):
    return covariance[j, j] + covariance[k, k] - 2 * covariance[j, k]


@difference_interval.slip(
    "You added the two variances, which is right only for independent weights. These weights "
    "come from the same loaves, so you need `covariance[j, k]` too."
)
def _(w, covariance, j, k, critical):
    return around(w[j] - w[k], critical * np.sqrt(covariance[j, j] + covariance[k, k]))


@difference_interval.slip(
    "You multiplied `critical` by the variance. Multiply it by the standard error, which is the "
    "square root of the variance."
)
def _(w, covariance, j, k, critical):
    return around(w[j] - w[k], critical * variance_of_difference(covariance, j, k))


@difference_interval.slip(
    "Your interval goes only one standard error to each side. Multiply that by `critical`."
)
def _(w, covariance, j, k, critical):
    return around(w[j] - w[k], np.sqrt(variance_of_difference(covariance, j, k)))


@difference_interval.slip("That is the interval for `w[k] - w[j]`. Exchange `j` and `k`.")
def _(w, covariance, j, k, critical):
    return around(w[k] - w[j], critical * np.sqrt(variance_of_difference(covariance, j, k)))


@difference_interval.slip(
    "You used the variance of the *sum* of the two weights. For their difference, the "
    "covariance is subtracted."
)
def _(w, covariance, j, k, critical):
    return around(w[j] - w[k], critical * np.sqrt(covariance[np.ix_([j, k], [j, k])].sum()))


paint_the_door = lesson.question(
    "Reading an interval",
    "A year later, you have 400 loaves. The 95% interval for shop 3 minus shop 1 is now from "
    "−0.7 to −0.3 coins. What can the baker of shop 3 honestly paint on her door?",
    wrong(
        "95% of my loaves are cheaper than the loaves of shop 1.",
        "The interval is for the difference between the *mean* prices. Each loaf has its own "
        "noise, so many of her loaves can still cost more.",
    ),
    wrong(
        "Nothing, because the estimate is still only half a coin.",
        "The estimate is the same as before, but its standard error is much smaller. This "
        "interval does not contain 0.",
    ),
    right(
        "On average, a loaf of the same size costs about half a coin less here than in shop 1.",
        "The whole interval is less than 0, so the data show that her shop is cheaper. They also "
        "show that the difference is small.",
    ),
)

large_enough = lesson.prediction(
    "A significant difference",
    "The standard error stays 0.76. How large must the difference be, in coins, for $p < 0.05$?",
    answer=1.8,
    within=0.3,
    seen="The p-value passes 0.05 at 1.80 coins, where $t$ reaches the critical value 2.365. "
    "That is also the distance from the middle of the 95% interval to its ends. So the two "
    "methods always agree: $p < 0.05$ exactly when the 95% interval does not contain 0.",
)

small_p = lesson.question(
    "What a p-value says",
    "In another town, a test of the difference between two shops gives $p = 0.01$. What does "
    "this mean?",
    wrong(
        "The probability that the two shops have equal prices is 1%.",
        "The test starts by assuming that the prices are equal, so it cannot give a probability "
        "for that. You would need a prior, as in lesson 11.",
    ),
    right(
        "If the prices were equal, only 1% of markets would give a $t$ at least this far from 0.",
        "A p-value is a probability for the data, when the null hypothesis is true.",
    ),
    wrong(
        "The difference between the shops is large.",
        "A very small difference also has a small p-value, if there are enough loaves. Look at "
        "the interval to see the size.",
    ),
)


def observed_and_simulated(rng):
    yield 2.0, np.array([-3.0, -1.0, 0.0, 2.0, 4.0])
    yield -1.0, np.array([-2.0, -1.0, -0.5, 0.0, 0.5, 0.5, 1.5, 3.0])
    for observed, count in (-0.51, 40), (1.25, 200):
        yield observed, rng.normal(0, 0.76, count).round(3)


@lesson.exercise(
    observed_and_simulated,
    hints=[
        "The distance from 0 is the absolute value, `np.abs`. You need it for both arguments.",
        "A comparison gives an array of `True` and `False`. The mean of that array is the "
        "fraction that is `True`.",
    ],
)
def p_by_counting(observed, simulated):
    at_least_as_far = np.abs(simulated) >= np.abs(observed)
    return np.mean(at_least_as_far)


@p_by_counting.slip("You counted only one side of 0. Compare the absolute values.")
def _(observed, simulated):
    return np.mean(simulated >= observed)


@p_by_counting.slip("The observed difference can be negative. Take its absolute value too.")
def _(observed, simulated):
    return np.mean(np.abs(simulated) >= observed)


@p_by_counting.slip("A difference that is exactly as far from 0 counts too. Use `>=`.")
def _(observed, simulated):
    return np.mean(np.abs(simulated) > abs(observed))


@p_by_counting.slip("That is the number of markets. Divide it by the number of all markets.")
def _(observed, simulated):
    return np.sum(np.abs(simulated) >= abs(observed))


@p_by_counting.slip("You counted the differences that are nearer to 0. Count the others.")
def _(observed, simulated):
    return np.mean(np.abs(simulated) < abs(observed))


one_high_price = lesson.prediction(
    "One high price",
    "You drag one loaf in the middle up by 15 coins. Where do the bands get wider?",
    wrong("Nowhere"),
    wrong("Only near that loaf"),
    right("Everywhere"),
    seen="One large residual raises $s$, and at every place the width of a band is a fixed "
    r"number times $s$. Notice also that the bands are narrowest at $\bar x$. Now press "
    "*Reset*, and click to add many loaves, a little above and below the line. The band for the "
    "mean gets narrow, but the band for a new loaf must still cover the noise.",
)

left_in_the_bag = lesson.prediction(
    "Loaves that are left out",
    "On average, how many of the eleven loaves are missing from a resample?",
    answer=3.9,
    within=1,
    seen="Think of one loaf. Each time, you take a different loaf with probability 10/11. This "
    "happens all eleven times with probability $(10/11)^{11} = 0.35$. So 35% of the loaves, or "
    "about 3.9, are missing. Different resamples give different slopes, as different markets did. "
    "But this histogram has its centre near our estimate, and not at the true slope.",
)


def loaves_and_resamples(rng):
    yield np.array([1.0, 2, 3]), np.array([2.0, 2, 6]), np.array([[0, 1, 1], [1, 2, 2]])
    for N, count in (8, 4), (11, 6), (20, 30):
        x = rng.uniform(50, 400, N).round(1)
        yield x, (0.1 * x + rng.normal(15, 3, N)).round(1), rng.integers(N, size=(count, N))


@lesson.exercise(
    loaves_and_resamples,
    hints=[
        "Loop with `for rows in resamples`. Then `x[rows]` holds the grams of one resample.",
        "Take the same rows of `y`. `np.polyfit` with degree 1 returns the slope and the "
        "intercept. Keep each slope in a list.",
    ],
)
def bootstrap_error(x, y, resamples):
    slopes = []
    for rows in resamples:
        slope, _ = np.polyfit(x[rows], y[rows], 1)
        slopes.append(slope)
    return np.std(slopes)


def fitted_lines(x, y, resamples):
    """The slopes of all the resamples, and then their intercepts."""
    return np.transpose([np.polyfit(x[rows], y[rows], 1) for rows in resamples])


@bootstrap_error.slip(
    "Do not divide by the square root of the number of resamples. More resamples are not more "
    "data. The standard deviation of the slopes is already the standard error."
)
def _(x, y, resamples):
    return fitted_lines(x, y, resamples)[0].std() / np.sqrt(len(resamples))


@bootstrap_error.slip("That is the variance of the slopes. Return their standard deviation.")
def _(x, y, resamples):
    return fitted_lines(x, y, resamples)[0].var()


@bootstrap_error.slip("You kept the intercepts. `np.polyfit` returns the slope first.")
def _(x, y, resamples):
    return fitted_lines(x, y, resamples)[1].std()


@bootstrap_error.slip(
    "You resampled the grams but not the prices. Each loaf must keep its own price, so take the "
    "same rows of `x` and `y`."
)
def _(x, y, resamples):
    return np.std([np.polyfit(x[rows], y, 1)[0] for rows in resamples])


@bootstrap_error.slip(
    "You used `ddof=1`. With many resamples that makes almost no difference, but here use plain "
    "`np.std`."
)
def _(x, y, resamples):
    return fitted_lines(x, y, resamples)[0].std(ddof=1)


lucky_herb = lesson.prediction(
    "A lucky herb",
    "All twenty herbs are useless. What is the chance that at least one gets $p < 0.05$?",
    wrong("About 5%"),
    wrong("About 25%"),
    right("About 65%"),
    wrong("100%"),
    seen="Here, herb 14 has $p = 0.014$. A useless herb gets $p < 0.05$ in 5% of tests, because "
    "that is what a p-value means. The chance that none of twenty independent tests does so is "
    "$0.95^{20}$, or 36%. Our tests are almost independent, so the seller finds a significant "
    "herb about 64% of the time.",
)
