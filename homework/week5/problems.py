"""# Week 5: Maps and forecasts

The guild has two kinds of work for your slime: its miners need maps, and its clerks need forecasts.
This homework uses lessons 08 and 09, and takes about 80 minutes.

Arrays are NumPy arrays, and their positions count from 0. Do not round your results.
"""

import numpy as np

from slimeml.homework import Homework

homework = Homework()


def distances(places, others):
    """The distance from each place to each of the others."""
    return np.linalg.norm(places[:, None] - others, axis=2)


def counts_and_targets(rng):
    for N, w in (2, 0.5), (4, 0.3), (5, -0.3), (8, 0.2), (12, -0.1), (25, 0.08):
        x = 3 + np.cumsum(rng.integers(1, 4, N)).astype(float)
        yield x, (40 * np.exp(w * x + rng.normal(0, 0.1, N))).round(3), round(rng.uniform(2, 900))


@homework.exercise(
    counts_and_targets,
    points=2,
    title="When will the town be full?",
    statement=r"""
    The clerks have counted the town's people. The arrays `x` and `y` have the shape $(N,)$, and
    hold the years and the counts. Every count is larger than 0, and there are at least two years.

    Fit the exponential trendline $f(x) = a\,e^{wx}$ of lesson 09, which is least squares on
    $\ln y$. Return the year $x$ at which the trendline is exactly `target`, a number larger than 0.
    That year may be in the past, and does not have to be a whole number. The town may grow or
    become smaller, but $w$ is never 0.

    **Example.** In the years 0, 1 and 2, the counts were 100, 200 and 400. The trendline doubles
    every year, and `target` is 1600. Return `4.0`.
    """,
    examples=[
        (np.array([0.0, 1.0, 2.0]), np.array([100.0, 200.0, 400.0]), 1600.0),
        (np.array([10.0, 20.0, 30.0, 40.0]), np.array([900.0, 700.0, 400.0, 350.0]), 100.0),
    ],
)
def year_reached(x, y, target):
    w, b = np.polyfit(x, np.log(y), 1)
    return (np.log(target) - b) / w


@year_reached.slip("You used the linear trendline, and not the exponential one.")
def _(x, y, target):
    w, b = np.polyfit(x, y, 1)
    return (target - b) / w


@year_reached.slip(
    r"Your line predicts $\ln y$, but you compared it with `target`, which is a number of people."
)
def _(x, y, target):
    w, b = np.polyfit(x, np.log(y), 1)
    return (target - b) / w


@year_reached.slip(
    "You fitted a line that predicts the year from the count. That makes other residuals small, "
    "so it is a different line."
)
def _(x, y, target):
    return np.polyval(np.polyfit(np.log(y), x, 1), np.log(target))


@year_reached.slip(
    "You started from the last count. The trendline does not pass exactly through that point."
)
def _(x, y, target):
    return x[-1] + np.log(target / y[-1]) / np.polyfit(x, np.log(y), 1)[0]


def maps_and_holes(rng):
    line = np.array([[9.0], [2.0], [5.0], [3.0]])
    yield line, np.array([8.0, 6.0, 1.0, 6.0]), np.array([[4.0]]), 2.0
    yield line, np.array([-1.0, -5.0, -3.0, -4.0]), np.array([[4.0], [1.0]]), 1.5
    yield np.array([[0.0, 0.0], [1.0, 1.0]]), np.array([3.0, 4.0]), np.array([[0.5, 0.5]]), 0.6
    for P, N, D in (12, 3, 2), (20, 4, 2), (30, 4, 3), (40, 5, 2), (80, 10, 4):
        places, holes, reach = rng.random((P, D)), rng.random((N, D)), D / 10
        yield places, 10 * distances(places, holes).min(axis=1) + rng.random(P), holes, reach


@homework.exercise(
    maps_and_holes,
    points=4,
    title="A mine that you can trust",
    statement=r"""
    Far from every test hole, the slime's map is only a guess. So the guild makes a rule. You may
    open a mine at a place only if its distance from the nearest test hole is at most `reach`. The
    distance is the straight distance of lesson 08.

    The array `places` has the shape $(P, D)$, with one place in each row. The array `richness` has
    the shape $(P,)$, and holds the slime's prediction for each place. A prediction may be negative.
    The array `holes` has the shape $(N, D)$, with at least one row.

    Among the places that the rule allows, find the one with the largest prediction. Return its
    position in `places`. If several have that prediction, take the first of them. If the rule
    allows no place, return −1.

    **Example.** There is one hole, at $(0, 0)$, and `reach` is 5. The places $(6, 8)$, $(1, 0)$ and
    $(3, 4)$ have the predictions 9, 4 and 7. Their distances are 10, 1 and 5, so the first place is
    not allowed. Return `2`.
    """,
    examples=[
        (
            np.array([[6.0, 8.0], [1.0, 0.0], [3.0, 4.0]]),
            np.array([9.0, 4.0, 7.0]),
            np.array([[0.0, 0.0]]),
            5.0,
        ),
        (
            np.array([[0.5, 0.5], [0.9, 0.8], [0.1, 0.1]]),
            np.array([8.0, 5.0, 2.0]),
            np.array([[0.0, 0.0], [1.0, 1.0]]),
            0.3,
        ),
    ],
)
def trusted_mine(places, richness, holes, reach):
    nearest = np.linalg.norm(places[:, None] - holes, axis=2).min(axis=1)
    allowed = np.flatnonzero(nearest <= reach)
    return allowed[np.argmax(richness[allowed])] if len(allowed) else -1


def richest(richness, allowed):
    """The position of the richest allowed place, or -1."""
    return np.argmax(np.where(allowed, richness, -np.inf)) if allowed.any() else -1


@trusted_mine.slip("You compared the square of the distance with `reach`.")
def _(places, richness, holes, reach):
    return richest(richness, distances(places, holes).min(axis=1) ** 2 <= reach)


@trusted_mine.slip("You allow a place only if it is near every hole. One near hole is enough.")
def _(places, richness, holes, reach):
    return richest(richness, distances(places, holes).max(axis=1) <= reach)


@trusted_mine.slip("You do not allow a place whose distance is exactly `reach`.")
def _(places, richness, holes, reach):
    return richest(richness, distances(places, holes).min(axis=1) < reach)


@trusted_mine.slip(
    "You returned a position in the list of allowed places, and not a position in `places`."
)
def _(places, richness, holes, reach):
    allowed = distances(places, holes).min(axis=1) <= reach
    return np.argmax(richness[allowed]) if allowed.any() else -1


def histories(rng):
    for N, window in (4, 3), (6, 2), (10, 4), (15, 3), (25, 6), (40, 12):
        x = np.cumsum(rng.integers(1, 4, N)).astype(float)
        yield x, (50 + x + 8 * np.sin(x / 5) + rng.normal(0, 1, N)).round(1), window


@homework.exercise(
    histories,
    points=5,
    title="A forecast every morning",
    statement=r"""
    Old prices of iron say little about today's price. So the clerks fit a least-squares line to
    only their newest `window` rows, and use it to forecast the next row. Test their method on the
    whole record.

    The days `x` and the prices `y` have the shape $(N,)$, and are in order of time. The days are
    all different, and some days have no row. The number `window` is at least 2, and less than $N$.

    Take each row that has at least `window` rows before it. Fit a line to the `window` rows just
    before it, and predict the price on that row's day. Return the mean of the squared errors of
    these forecasts.

    **Example.** Let $x = (1, 2, 3, 5)$ and $y = (10, 12, 13, 18)$, and let `window` be 2. The line
    through the first two rows forecasts 14 for day 3. The line through the second and third rows
    forecasts 15 for day 5. The squared errors are 1 and 9. Return `5.0`.
    """,
    examples=[
        (np.array([1.0, 2.0, 3.0, 5.0]), np.array([10.0, 12.0, 13.0, 18.0]), 2),
        (np.array([1.0, 2.0, 4.0, 5.0, 6.0, 8.0]), np.array([5.0, 6.0, 9.0, 8.0, 8.0, 5.0]), 3),
    ],
)
def rolling_error(x, y, window):
    errors = []
    for i in range(window, len(x)):
        w, b = np.polyfit(x[i - window : i], y[i - window : i], 1)
        errors.append(y[i] - (w * x[i] + b))
    return np.mean(np.square(errors))


def squared_error(x, y, i, start, stop):
    """The squared error at row i of the line that is fitted to the rows from start to stop."""
    return (y[i] - np.polyval(np.polyfit(x[start:stop], y[start:stop], 1), x[i])) ** 2


@rolling_error.slip("Each of your lines has already seen the row that it should forecast.")
def _(x, y, window):
    return np.mean([squared_error(x, y, i, i - window + 1, i + 1) for i in range(window, len(x))])


@rolling_error.slip("Your lines learn from all the earlier rows, and not only from the newest.")
def _(x, y, window):
    return np.mean([squared_error(x, y, i, 0, i) for i in range(window, len(x))])


@rolling_error.slip("You divided by the number of rows. The first rows have no forecast.")
def _(x, y, window):
    return sum(squared_error(x, y, i, i - window, i) for i in range(window, len(x))) / len(x)


@rolling_error.slip(
    "You used the positions of the rows in place of their days. Some days have no row."
)
def _(x, y, window):
    rows = np.arange(len(x))
    return np.mean([squared_error(rows, y, i, i - window, i) for i in rows[window:]])


def holes_and_centres(rng):
    yield np.array([[0.0], [4.0], [8.0]]), np.array([[6.0], [2.0], [50.0]]), 1
    yield rng.random((5, 2)), rng.random((2, 2)), 0
    for M, D, rounds in (1, 2, 2), (3, 2, 2), (4, 3, 3), (4, 2, 2), (5, 4, 3), (6, 2, 4):
        yield rng.random((12 * M, D)), rng.random((M, D)), rounds


@homework.exercise(
    holes_and_centres,
    points=6,
    title="Move the bumps to the holes",
    statement=r"""
    A grid puts many bumps where nobody has dug. One bump on each hole may be too many. So start
    with a few centres, and let them move towards the holes. This method is called *k-means*. One
    round has two steps.

    1. Give each hole to its nearest centre, by the straight distance of lesson 08. If several
       centres are equally near, give it to the first of them.
    2. When every hole has a centre, move each centre to the mean of its holes. A centre with no
       holes stays where it is.

    The holes `X` have the shape $(N, D)$, and the starting `centres` have the shape $(M, D)$. Do
    exactly `rounds` rounds, which may be 0. Return the centres in their original order, with the
    shape $(M, D)$. Remember not to change the array `centres` itself.

    **Example.** With $D = 1$, the holes are at 0, 2 and 10, and the centres start at 0 and 3. In
    the first round, the second centre gets the holes at 2 and 10, so it moves to 6. In the second
    round, the hole at 2 goes to the first centre. After these two rounds, return `[[1.0], [10.0]]`.
    """,
    examples=[
        (np.array([[0.0], [2.0], [10.0]]), np.array([[0.0], [3.0]]), 2),
        (
            np.array([[0.0, 0.0], [0.0, 2.0], [4.0, 1.0], [6.0, 3.0]]),
            np.array([[1.0, 1.0], [9.0, 9.0], [4.0, 2.0]]),
            1,
        ),
    ],
)
def move_centres(X, centres, rounds):
    centres = centres.copy()
    for _ in range(rounds):
        owners = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
        for j in np.unique(owners):
            centres[j] = X[owners == j].mean(axis=0)
    return centres


def moved(X, centres, rounds, order=2, axis=0, empty=1):
    """k-means, with this norm and axis. It multiplies a centre with no holes by `empty`."""
    for _ in range(rounds):
        owners = np.linalg.norm(X[:, None] - centres, order, axis=2).argmin(axis=1)
        centres = empty * centres
        for j in np.unique(owners):
            centres[j] = X[owners == j].mean(axis=axis)
    return centres


@move_centres.slip(
    "Your centres move only in the first round. After they move, a hole may have a different "
    "nearest centre."
)
def _(X, centres, rounds):
    return moved(X, centres, min(rounds, 1))


@move_centres.slip("A centre with no holes jumps to 0 in your function.")
def _(X, centres, rounds):
    return moved(X, centres, rounds, empty=0)


@move_centres.slip("A centre with no holes becomes `nan`, because an empty array has no mean.")
def _(X, centres, rounds):
    return moved(X, centres, rounds, empty=np.nan)


@move_centres.slip(
    "Your mean mixes all the coordinates into one number. Each coordinate needs its own mean."
)
def _(X, centres, rounds):
    return moved(X, centres, rounds, axis=None)


@move_centres.slip(
    "You added up the sizes of the differences in the coordinates, and did not use the straight "
    "distance."
)
def _(X, centres, rounds):
    return moved(X, centres, rounds, order=1)


homework.written(
    "Should the miners dig deeper?",
    """
    The guild has six test holes in two caves. The richness is in coins for one bag of rock.

    | cave | depths (m) | richness |
    |:--|:--|:--|
    | east | 1, 2, 3 | 9, 10, 11 |
    | west | 7, 8, 9 | 2, 3, 4 |

    One clerk fits a line to all six holes, and gets the slope −1.02. He says: "Deeper rock is
    poorer." Another clerk adds a one-hot code for the cave. She gets the slope 1, with $R^2 = 1$.
    She says: "My fit is perfect, so at a depth of 50 m the east cave has the richness 58."

    Why do the two slopes have opposite signs? Which slope is more useful to a miner in the east
    cave who wants to dig from 2 m to 3 m? Would you trust the number 58, and why? Write four to six
    sentences.
    """,
    points=3,
    guide="""
    Give one point for each of these.

    - The west cave is poorer, and its holes are also deeper. The first line mixes the effect of the
      cave with the effect of depth. This is Simpson's paradox, but the name alone is not enough.
    - The slope 1 is more useful, because it compares depths inside one cave, and the miner stays in
      one cave.
    - The number 58 is an extrapolation far outside the data: the east cave has no hole deeper than
      3 m. $R^2$ measures only the fit to the training rows, so it cannot support this prediction.
    """,
)
