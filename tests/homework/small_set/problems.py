"""# Week 9: a small set

It has one problem of each kind, for $N$ numbers.
"""

import numpy as np

from slimeml.homework import Homework

homework = Homework()


def prices(rng):
    yield (np.array([1234.5, 6789.25]),)
    for N in (3, 4, 5, 6, 7, 8, 9):
        yield (rng.uniform(10, 60, N),)


@homework.exercise(
    prices,
    points=4,
    title="Spread",
    statement="Return the variance of `y`.",
    examples=[(np.array([1.0, 5.0]),), (np.array([2.0, 2.0, 5.0]),)],
    hints=["Start from the mean."],
)
def spread(y):
    secret_deviations = y - y.mean()
    return np.mean(secret_deviations**2)


@spread.slip("You divided by one less than the number of values.")
def _(y):
    return np.var(y, ddof=1)


def limits(rng):
    for k in (2, 3, 4, 5, 6, 7, -1, -2):
        yield rng.uniform(1, 9, 6), k


@homework.exercise(limits, points=2, title="Capping", statement="Cap `x` at the size of `k`.")
def capped(x, k=2):
    return np.minimum(x, abs(k)), int((x > abs(k)).sum())


def is_a_pair(answer, total):
    return None if len(answer) == 2 else "Return two numbers."


def adds_up(answer, total):
    if not np.isclose(sum(answer), total) or answer[0] == answer[1]:
        return "The two numbers must differ, and add up to the total."


@homework.exercise(
    lambda rng: [(float(total),) for total in rng.uniform(5, 9, 4)],
    points=3,
    title="Two parts",
    statement="Split `total` into two different numbers.",
    examples=[(10.0,)],
    judge=adds_up,
    visible_judge=is_a_pair,
)
def parts(total):
    return 0.123 * total, 0.877 * total


homework.written("Meaning", "What does a variance of 0 mean?", points=2, guide="All are equal.")
