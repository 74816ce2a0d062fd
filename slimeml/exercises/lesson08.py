# mypy: allow-untyped-defs
"""Exercises of lesson 08, surfaces. Solutions are here: try them in the lesson first."""

import numpy as np

from slimeml.exercises import Lesson, right, wrong
from slimeml.languages import tr

lesson = Lesson()


def distances(X, centres):
    """‖xᵢ − μⱼ‖, shape (N, M)."""
    return np.linalg.norm(X[:, None] - centres, axis=2)


richest_on_a_plane = lesson.prediction(
    "The richest place on a plane",
    "The slime fits a plane to the holes. Where will it predict the most gold?",
    wrong("At the richest hole"),
    wrong("Between the two rich areas"),
    right("In a corner"),
    seen="A plane goes up in one direction until it reaches the walls. So its highest point is in "
    "a corner, even if there is little gold there. Here it is the north-west corner. The holes "
    "show two rich areas, and the plane misses both. Its $R^2$ is only 0.14.",
)

double_width = lesson.prediction(
    "A wider bump",
    "You change the width from 0.15 to 0.3. How many times larger does the area inside the black "
    "circle become?",
    answer=4,
    within=0.1,
    seen="The bump reaches twice as far from west to east, and also twice as far from south to "
    "north. So it covers 2 × 2 = 4 times the area. It does not become higher: its top is "
    "always 1.",
)


def places_and_a_bump(rng):
    yield np.array([[3.0, 4.0], [0.0, 0.0], [1.0, -1.0]]), np.zeros(2), 5.0
    for N, D in (4, 2), (5, 3), (9, 6):
        yield rng.uniform(size=(N, D)).round(2), rng.uniform(size=D).round(2), 0.2 * D


@lesson.exercise(
    places_and_a_bump,
    hints=[
        "`X - centre` has one row for each place. That row holds the difference in each of the D "
        "coordinates.",
        "Square the differences. Then add up each row, with `np.sum(…, axis=1)`.",
    ],
)
def bump_heights(X, centre, width):
    squared_distance = np.sum((X - centre) ** 2, axis=1)
    return np.exp(-squared_distance / (2 * width**2))


@bump_heights.slip(
    "You used the distance itself. The formula needs the squared distance, so do not take "
    "the square root."
)
def _(X, centre, width):
    return np.exp(-np.linalg.norm(X - centre, axis=1) / (2 * width**2))


@bump_heights.slip(
    "You added the differences and then squared the sum, so differences of +1 and −1 add up "
    "to 0. Square each difference first."
)
def _(X, centre, width):
    return np.exp(-(np.sum(X - centre, axis=1) ** 2) / (2 * width**2))


@bump_heights.slip(
    "You added the numbers of all the places together. Add up each row separately, with `axis=1`."
)
def _(X, centre, width):
    return np.exp(-np.sum((X - centre) ** 2) / (2 * width**2))


@bump_heights.slip(
    "You added up each column. Each place is a row, so add up each row, with `axis=1`."
)
def _(X, centre, width):
    return np.exp(-np.sum((X - centre) ** 2, axis=0) / (2 * width**2))


shape_of_phi = lesson.question(
    "The shape of Φ",
    "There are 200 holes, and each has three inputs: east, north and depth. Your grid has 5 "
    "centres along each input. What is the shape of Φ, with its constant column?",
    wrong(
        "200 × 16",
        "That is 5 + 5 + 5 bumps, and the constant. But each centre has an east, a north and a "
        "depth. The grid has a centre for every way to combine them.",
    ),
    wrong(
        "200 × 3 × 125",
        "A bump turns the three inputs into one distance. So each bump gives one number for each "
        "hole, and Φ is still a matrix.",
    ),
    right(
        "200 × 126",
        "There is one row for each hole. There is one column for each of the 5 × 5 × 5 = 125 "
        "bumps, and then the constant column.",
    ),
)


many_narrow_bumps = lesson.prediction(
    "Many narrow bumps",
    "You set the count to 10 and the width to 0.04. What happens to the two errors?",
    wrong("Both go down"),
    right("Only the training error goes down"),
    wrong("Both go up"),
    seen="The 100 narrow bumps make sharp hills and deep valleys between the holes. The training "
    "MSE goes down from 0.092 to 0.030, but CV goes up from 0.186 to 0.814. This is the "
    "overfitting of lesson 07, now in two dimensions.",
)

better_than_the_holes = lesson.prediction(
    "Better than the holes",
    "The best test hole had a richness of 8.4. What richness will your mine have?",
    wrong("Less than 8"),
    wrong("From 8 to 8.4"),
    right("More than 8.4"),
    seen="Your mine has a richness of 8.9, and the best place on the whole floor has 8.9 too. "
    "Nobody had dug at the top of the hill. But the holes around it showed how the richness "
    "goes up, so the slime could find the top.",
)

where_to_test = lesson.prediction(
    "Where to dig a test hole",
    "Which lowers the MSE more: five new holes between the old ones, or one hole at the place of "
    "your mine, (0.7, 0.7)?",
    right("The one hole"),
    wrong("The five holes"),
    wrong("Both help about equally"),
    seen="One hole on the top of the hill lowers the MSE from 2.10 to about 0.4. Five holes "
    "between the old ones help much less, because the map is already good there. In the "
    "north-east, every old bump is almost zero. The slime gets no pebbles there, so its map "
    "shows only the intercept $b$.",
)


def scattered_centres(rng):
    yield np.array([[0.0, 0.0], [3.0, 4.0], [0.0, 1.0]]), 1
    yield np.array([[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [5.0, 0.0]]), 2  # two neighbours tie
    for M, D, rank in (4, 2, 2), (7, 3, 1), (15, 2, 3):
        yield rng.uniform(size=(M, D)).round(2), rank


@lesson.exercise(
    scattered_centres,
    hints=[
        "For each centre, find its distances to all the centres, and sort them.",
        "The smallest distance is 0, from the centre to itself. So which position in the sorted "
        "array do you need?",
    ],
)
def own_widths(centres, rank):
    widths = []
    for centre in centres:
        to_all = np.sqrt(np.sum((centres - centre) ** 2, axis=1))
        widths.append(np.sort(to_all)[rank])  # index 0 is the centre itself
    return np.array(widths)


@own_widths.slip(
    "You counted each centre as the nearest centre to itself, at distance 0. Leave that "
    "distance out."
)
def _(centres, rank):
    return np.sort(distances(centres, centres))[:, rank - 1]


@own_widths.slip("Those are squared distances. A width is a length, so take the square root.")
def _(centres, rank):
    return np.sort(distances(centres, centres))[:, rank] ** 2


@own_widths.slip(
    "That is always the distance to the nearest other centre. Use `rank` to choose which one."
)
def _(centres, rank):
    return np.sort(distances(centres, centres))[:, 1]


@own_widths.slip("That is the distance to centre number `rank`. Sort each row of distances first.")
def _(centres, rank):
    return distances(centres, centres)[:, rank]


@own_widths.slip(
    "You added the absolute differences. The distance is the square root of the sum of their "
    "squares."
)
def _(centres, rank):
    return np.sort(np.abs(centres[:, None] - centres).sum(axis=2))[:, rank]


@own_widths.slip(
    "Two centres may be equally far away, and you must count both. `np.unique` and `set` "
    "keep only one of them."
)
def _(centres, rank):
    return [np.unique(row)[rank] for row in distances(centres, centres)]


mixed_units = lesson.question(
    "Mixed units",
    "Someone changes the units of east, so that it goes from 0 to 1000. North still goes "
    "from 0 to 1. The centres use the new units too, and the width changes from 0.2 to 200. "
    "What happens to the map?",
    wrong(
        "Nothing. The weights change to match, as the slope of a line does.",
        "A weight changes only the height of a bump. It cannot change the shape of the bump, "
        "which comes from the distance and the width.",
    ),
    right(
        "The predicted richness now depends only on east.",
        "The width is 200, so a difference of 1 in north has almost no effect. Each bump now "
        "depends only on east. To prevent this, give the inputs the same scale first: "
        "`Standardise(Gaussian(4))`.",
    ),
    wrong(
        "The predicted richness now depends only on north.",
        "That would mean that east has no effect. But the distances in east and the width both "
        "became 1000 times larger. So east has the same effect as before.",
    ),
)


def dug_floors(rng):
    yield (np.array([[0.2, 0.1]]),)
    yield (np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]),)
    for N in (6, 15, 40):
        yield (rng.uniform(size=(N, 2)).round(2),)


def floor_places(steps=101):
    line = np.linspace(0, 1, steps)
    return np.array(np.meshgrid(line, line)).reshape(2, -1).T


def is_far_enough(answer, X):
    place = np.asarray(answer, dtype=float).reshape(1, 2)
    if place.min() < 0 or place.max() > 1:
        return tr("That place is outside the floor. Keep east and north between 0 and 1.")
    gap, widest = distances(place, X).min(), distances(floor_places(), X).min(axis=1).max()
    if gap >= 0.8 * widest:
        return None
    return tr(
        "The distance from your place to its nearest hole is {gap:.2f}. For the best place, "
        "that distance is {widest:.2f}. Try places on the whole floor, from 0 to 1. Give each "
        "place its smallest distance to a hole, and choose the place where that number is largest.",
        gap=gap,
        widest=widest,
    )


@lesson.exercise(
    dug_floors,
    judge=is_far_enough,
    hints=[
        "Try many places. You can use a grid with small steps, or a few thousand random places.",
        "For each place, find the distance to its nearest hole. Keep the place where that "
        "distance is largest.",
    ],
)
def next_dig(X):
    line = np.linspace(0, 1, 51)
    candidates = np.array([(east, north) for east in line for north in line])
    gaps = np.linalg.norm(candidates[:, None] - X, axis=2).min(axis=1)
    return candidates[np.argmax(gaps)]


@next_dig.slip(
    "That is the mean of the old holes, which is often close to one of them. Look for an "
    "empty area."
)
def _(X):
    return X.mean(axis=0)


@next_dig.slip("That is the place of an old hole. You need the largest distance, not the smallest.")
def _(X):
    return X[0]
