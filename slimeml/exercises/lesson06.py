# mypy: allow-untyped-defs
"""Exercises of lesson 06, basis functions. Solutions are here: try them in the lesson first."""

import numpy as np

from slimeml.exercises import Lesson, curves, right, wrong
from slimeml.languages import tr

lesson = Lesson()


line_residuals = lesson.prediction(
    "The residuals of a line",
    "The slime fits the best straight line to the points in the next figure. What shape will its "
    "residuals make?",
    wrong("No clear shape"),
    wrong("A line that goes up"),
    right("A wave"),
    seen="The residuals of a good model have no pattern. These make a wave, so the line has "
    "missed the shape of the data. Its $R^2$ is 0.041. So its SSE is only 4% smaller than the SSE "
    "of a slime that always answers with the mean.",
)


def doses_and_a_centre(rng):
    yield np.array([1.0, 3.0, 5.0]), 1.0, 2.0
    for N in (4, 9, 30):
        yield rng.uniform(0, 1, N).round(2), round(rng.uniform(0, 1), 2), round(1 / N + 0.1, 2)


def one_bump(ax, yours, right, x, centre, width):
    x = np.linspace(centre - 4 * width, centre + 4 * width, 200)
    ax.set(xlabel="x", ylabel="φ(x)", ylim=(-0.1, 1.5))
    curves(ax, x, yours(x, centre, width), right(x, centre, width))


@lesson.exercise(
    doses_and_a_centre,
    hints=[
        "`np.exp` works on a whole array, and `distance**2` squares each distance.",
        "You must divide by all of $2s^2$, so put it in its own brackets.",
    ],
    picture=one_bump,
)
def bump(x, centre, width):
    distance = x - centre
    return np.exp(-(distance**2) / (2 * width**2))


@bump.slip("Your bump is too narrow. You divided by $s^2$, but the formula has $2s^2$.")
def _(x, centre, width):
    return np.exp(-((x - centre) ** 2) / width**2)


@bump.slip(
    "Your bump is too wide, because $(2s)^2$ is $4s^2$. Square the width first, and then "
    "multiply by 2."
)
def _(x, centre, width):
    return np.exp(-((x - centre) ** 2) / (2 * width) ** 2)


@bump.slip("`/ 2 * width**2` divides by 2, and then multiplies by $s^2$. Put $2s^2$ in brackets.")
def _(x, centre, width):
    return np.exp(-((x - centre) ** 2) / 2 * width**2)


@bump.slip("You divided by $2s$. Square the width too, as you squared the distance.")
def _(x, centre, width):
    return np.exp(-((x - centre) ** 2) / (2 * width))


@bump.slip(
    "Your function grows when $x$ moves away from the centre. Put a minus sign outside the square."
)
def _(x, centre, width):
    return np.exp((x - centre) ** 2 / (2 * width**2))


middle_weight = lesson.prediction(
    "Making a valley",
    "Every bump is a hill, but the data has a valley near 0.6. What is the best middle "
    "weight $w_2$?",
    right("Less than 0"),
    wrong("Exactly 0"),
    wrong("A little more than 0"),
    seen="A negative weight turns a hill into a valley. Each weight changes the curve only near "
    "its own centre, and $b$ moves the whole curve up or down. Try $w_1 = 0.8$, $w_2 = -0.4$, "
    "$w_3 = 1.3$ and $b = 1.2$. With only three bumps, the SSE is already much smaller than the "
    "SSE of the line.",
)


still_linear = lesson.question(
    "Linear in the weights",
    "The slime must learn the numbers w₁, w₂ and b. Which model is *not* linear in these numbers?",
    wrong(
        "f(x) = w₁x² + w₂x³ + b",
        "Its graph is a curve, but we can calculate x² and x³ before the fit starts. The weights "
        "only multiply them, so this model is linear in its weights.",
    ),
    right(
        "f(x) = w₁ sin(w₂x) + b",
        "w₂ is inside the sine, so we cannot calculate sin(w₂x) before the fit. The centre and "
        "the width of a bump are inside a function too. To learn such numbers, we would need "
        "gradient descent.",
    ),
    wrong(
        "f(x) = w₁ sin(3x) + w₂ exp(−x²) + b",
        "Basis functions can have any shape, and we can mix different kinds. These two have no "
        "unknown number inside them, so this model is linear in its weights.",
    ),
)


def doses_and_centres(rng):
    yield np.array([0.0, 2.0]), np.array([0.0, 2.0, 4.0]), 2.0
    for N, M in (4, 2), (5, 5), (12, 1), (30, 6):
        yield rng.uniform(0, 1, N).round(2), rng.uniform(0, 1, M).round(2), 0.25


def columns_of_phi(ax, yours, right, x, centres, width):
    x = np.linspace(centres.min() - 3 * width, centres.max() + 3 * width, 200)
    your_columns = np.asarray(yours(x, centres, width))
    ax.set(xlabel="x", ylabel=tr("each column of Φ"), ylim=(-0.1, 1.6))
    curves(ax, x, your_columns, right(x, centres, width))


def bumps(x, centres, width):
    return np.exp(-((x[:, None] - centres) ** 2) / (2 * width**2))


@lesson.exercise(
    doses_and_centres,
    hints=[
        "Column `j` holds the heights of one bump at all the doses. Its centre is `centres[j]`.",
        "Use a loop over the centres, and make one column each time. Or use `x[:, None] - "
        "centres`, which is a table of shape (N, M) with every dose minus every centre.",
        "`np.column_stack` joins a list of columns into one matrix. The constant column is "
        "`np.ones(len(x))`.",
    ],
    picture=columns_of_phi,
)
def design_matrix(x, centres, width):
    columns = []
    for centre in centres:
        distance = x - centre
        columns.append(np.exp(-(distance**2) / (2 * width**2)))
    columns.append(np.ones(len(x)))  # the constant column
    return np.column_stack(columns)


@design_matrix.slip("Your bumps are too narrow. You divided by $s^2$, but the formula has $2s^2$.")
def _(x, centres, width):
    return np.column_stack([bumps(x, centres, width / np.sqrt(2)), np.ones(len(x))])


@design_matrix.slip(
    "That is the transpose of Φ. Each dose needs a row, and each basis function needs a column."
)
def _(x, centres, width):
    return np.vstack([bumps(x, centres, width).T, np.ones(len(x))])


@design_matrix.slip("The bumps are right. Add the constant column of ones, for the intercept.")
def _(x, centres, width):
    return bumps(x, centres, width)


@design_matrix.slip("Your constant column is first. In this course it comes last.")
def _(x, centres, width):
    return np.column_stack([np.ones(len(x)), bumps(x, centres, width)])


@design_matrix.slip(
    "You have a row for each bump, but Φ needs a row for each dose. The constant column is "
    "missing too."
)
def _(x, centres, width):
    return bumps(x, centres, width).T


local_families = lesson.prediction(
    "Local families",
    "The Gaussian family is local. Which other family is local too?",
    wrong("Polynomial"),
    wrong("Sigmoid"),
    wrong("Fourier"),
    right("None of them"),
    seen="Only the bumps are local. A sigmoid changes in only one place, but after that place it "
    "stays near 1. The powers of $x$ and the waves are far from zero at many doses.",
)

narrow_bumps = lesson.prediction(
    "Narrow bumps",
    "You make the bumps very narrow: $s = 0.02$. What does the curve do between two centres?",
    wrong("It falls to 0"),
    right("It is flat, at height $b$"),
    wrong("It still follows the points"),
    seen="Between two centres, every bump is almost zero, so only the intercept $b$ is left. You "
    "can see this in Φ too. In many rows, only the constant column is not white. All those "
    "doses give the slime the same pebbles, so it gives the same answer for all of them.",
)


what_changes_phi = lesson.question(
    "What Φ depends on",
    "One person wrote the wrong healing on the wall. You correct that number, and the slime "
    "learns again. What changes?",
    wrong(
        "One row of Φ, and the weights.",
        "A row of Φ holds the values of the basis functions at one dose. The healing is in "
        r"$\mathbf{y}$, and we do not use it to build Φ.",
    ),
    wrong(
        "The centre of the nearest bump, and its weight.",
        "The centres are hyperparameters, which you choose. Least squares cannot move a bump. It "
        "can only multiply the bump by a weight.",
    ),
    right(
        "The weights, but nothing in Φ.",
        "We build Φ from only the doses and the hyperparameters. In the normal equation, only "
        r"the right side $\Phi^\top\mathbf{y}$ changes. So the weights change too.",
    ),
)


def days_and_strengths(rng):
    yield np.array([0.0, 1.0, 2.0, 3.0]), np.array([13.0, 14.0, 7.0, 6.0]), 4.0
    for N, period in (6, 10.0), (12, 29.5), (40, 7.0):
        x = np.sort(rng.uniform(0, 1.3 * period, N)).round(1)
        wave = rng.uniform(1, 4) * np.sin(2 * np.pi * x / period + rng.uniform(0, 2 * np.pi))
        yield x, (wave + rng.normal(8, 0.3, N)).round(2), period


def wave_weights(angle, y):
    Phi = np.column_stack([np.sin(angle), np.cos(angle), np.ones(len(y))])
    return np.linalg.lstsq(Phi, y)[0][:2]


@lesson.exercise(
    days_and_strengths,
    hints=[
        r"Write $a$ for the angle $2\pi x/P$. Then use the rule $\sin(a + \theta) = \sin a "
        r"\cos\theta + \cos a \sin\theta$. Which of these parts can you calculate before the fit?",
        r"Build Φ from three columns: $\sin a$, $\cos a$ and the constant. The first two weights "
        r"are then $A\cos\theta$ and $A\sin\theta$.",
        r"Remember that $\cos^2\theta + \sin^2\theta = 1$. So the squares of the first two "
        "weights add up to $A^2$.",
    ],
)
def amplitude(x, y, period):
    # A sin(a + θ) = (A cos θ) sin a + (A sin θ) cos a, so the two brackets are the weights.
    angle = 2 * np.pi * x / period
    Phi = np.column_stack([np.sin(angle), np.cos(angle), np.ones(len(x))])
    w = np.linalg.solve(Phi.T @ Phi, Phi.T @ y)
    return np.sqrt(w[0] ** 2 + w[1] ** 2)


@amplitude.slip(
    "With only a sine column, the wave cannot move left or right. You need a cosine column too."
)
def _(x, y, period):
    return abs(np.polyfit(np.sin(2 * np.pi * x / period), y, 1)[0])


@amplitude.slip(
    "You have no constant column, so the middle of your wave is at height 0. It must be at "
    "height $b$."
)
def _(x, y, period):
    angle = 2 * np.pi * x / period
    return np.hypot(*np.linalg.lstsq(np.column_stack([np.sin(angle), np.cos(angle)]), y)[0])


@amplitude.slip(
    r"The weight of the sine is only $A\cos\theta$. To find $A$, you need the weight of the "
    "cosine too."
)
def _(x, y, period):
    return abs(wave_weights(2 * np.pi * x / period, y)[0])


@amplitude.slip(
    "The intercept $b$ is not a part of $A$. Use only the weights of the sine and the cosine."
)
def _(x, y, period):
    angle = 2 * np.pi * x / period
    Phi = np.column_stack([np.sin(angle), np.cos(angle), np.ones(len(y))])
    return np.linalg.norm(np.linalg.lstsq(Phi, y)[0])


@amplitude.slip("That is A². Take the square root.")
def _(x, y, period):
    return np.sum(wave_weights(2 * np.pi * x / period, y) ** 2)


@amplitude.slip(
    r"Your waves repeat too slowly. The angle is $2\pi x/P$, and you forgot the $2\pi$."
)
def _(x, y, period):
    return np.hypot(*wave_weights(x / period, y))


@amplitude.slip(
    "You used only the largest and the smallest strength. They have random errors, and they "
    "may not be at the top and the bottom of the wave. Fit a wave to all the points."
)
def _(x, y, period):
    return np.ptp(y) / 2


@amplitude.slip(
    "You added the sizes of the two weights. They are A cos θ and A sin θ, so add their squares "
    "and take the square root."
)
def _(x, y, period):
    return np.abs(wave_weights(2 * np.pi * x / period, y)).sum()


far_change = lesson.prediction(
    "One wrong example",
    "You drag up one point at a *small* dose. Which curve changes more at *large* doses?",
    wrong("The bumps"),
    right("The polynomial"),
    wrong("Neither curve changes there"),
    seen="Both curves go up near the point that you moved. With bumps, the change is very small "
    "far from that point, because each weight changes only a short piece of the curve. With the "
    "polynomial, the change reaches the largest doses, because each weight changes the curve "
    "everywhere. So with local basis functions, one mistake changes the curve mostly in one "
    "place. Try other points too.",
)

extra_powers = lesson.prediction(
    "More powers than we need",
    "You move the degree to 5. Which weights will the slime learn for $x^4$ and $x^5$?",
    right("Exactly 0"),
    wrong("Small, but not 0"),
    wrong("About as large as the others"),
    seen="With degree 1 or 2, the true polynomial is not in the space, so no weights can make it. "
    "With degree 3, least squares finds its coordinates exactly, and the SSE is 0. With degree 5, "
    "the same polynomial is still the only curve with an SSE of 0. It has no $x^4$ and no $x^5$, "
    "so their weights are 0.",
)

bumps_needed = lesson.prediction(
    "The wrong family",
    "The true curve is not made of bumps. How many bumps do you need for an MSE less than 0.01?",
    answer=3,
    within=1,
    seen="Three wide bumps are enough: their MSE is 0.0076. Three powers are not enough. Four "
    "powers give 0.0059, because $g$ is in their space. So a space can be useful even if the true "
    "curve is not in it. The space only needs to have a curve that is close to $g$. Now try $M = "
    "14$. Both MSEs are larger, because both curves start to follow the random errors.",
)


def places_and_knots(rng):
    yield np.arange(5.0), np.array([2.0])
    yield np.arange(-3.0, 6.0), np.array([-1.0, 2.5])
    for N, count in (15, 3), (40, 5):
        knots = np.linspace(0, 1, count + 2)[1:-1] + rng.uniform(-0.03, 0.03, count)
        yield np.linspace(0, 1, N), knots.round(2)


def hinges(x, knots):
    return np.maximum(x[:, None] - knots, 0)


def spans_broken_lines(answer, x, knots):
    Phi = np.asarray(answer, dtype=float)
    if Phi.ndim != 2 or len(Phi) != len(x):
        return tr(
            "Φ needs a row for each of the {N} values of x. Yours has shape {shape}.",
            N=len(x),
            shape=Phi.shape,
        )
    lines = np.column_stack([np.ones(len(x)), x, np.abs(x[:, None] - knots)])
    complaints = [
        tr("No weighted sum of your columns makes a constant."),
        tr("No weighted sum of your columns makes the straight line y = x."),
        *(tr("No weighted sum of your columns makes a bend at {knot:g}.", knot=k) for k in knots),
    ]
    for target, complaint in zip(lines.T, complaints, strict=True):
        if not np.allclose(Phi @ np.linalg.lstsq(Phi, target)[0], target, atol=1e-6):
            return complaint
    if not np.allclose(lines @ np.linalg.lstsq(lines, Phi)[0], Phi, atol=1e-6):
        return tr("One of your columns has a jump, or it bends at a place that is not a knot.")
    return None


@lesson.exercise(
    places_and_knots,
    hints=[
        "Start with the two columns that make a straight line. Then add one more column for each "
        "knot.",
        "The column for a knot must be a broken line too. It changes direction only once, at "
        "that knot.",
        "Try a function that is 0 before the knot, and goes up in a straight line after it. You "
        "can make it with `np.maximum`.",
    ],
    judge=spans_broken_lines,
)
def broken_line_basis(x, knots):
    # The weight of each bend is the change of slope at its knot.
    bends = [np.maximum(x - knot, 0) for knot in knots]
    return np.column_stack([x, *bends, np.ones(len(x))])


@broken_line_basis.slip("Your first piece is always flat. Add x itself as a column.")
def _(x, knots):
    return np.column_stack([hinges(x, knots), np.ones(len(x))])


@broken_line_basis.slip(
    "Your columns for the knots are right. Add the constant column, so that the whole line "
    "can move up or down."
)
def _(x, knots):
    return np.column_stack([x, hinges(x, knots)])


@broken_line_basis.slip(
    "Your column is a step, so the line jumps at the knot. You need a column that changes "
    "its slope there, with no jump."
)
def _(x, knots):
    return np.column_stack([x, x[:, None] > knots, np.ones(len(x))])


@broken_line_basis.slip(
    "Your column is 0 before the knot and $x$ after it, so it jumps at the knot. Make it "
    "start from 0 at the knot."
)
def _(x, knots):
    return np.column_stack([x, x[:, None] * (x[:, None] > knots), np.ones(len(x))])


network_change = lesson.prediction(
    "Inside the network",
    "You move the dose from 0 to 1. What changes in the network?",
    wrong("The weights"),
    right("The values of the units"),
    wrong("Both"),
    seen="The values of the units are the pebbles, so they change with the dose. At each dose, "
    "only one or two bumps have a large value, and the constant is always 1. The weights are the "
    "herbs. The slime has already learnt them, so they are the same for every dose.",
)

bump_in_a_gap = lesson.prediction(
    "A bump in a gap",
    "A bump in the middle of a gap is almost zero at every example. How large will its weight be?",
    wrong("Almost 0"),
    wrong("About 1"),
    wrong("About 100"),
    right("More than 10,000"),
    seen="The largest weight is more than 100,000, and the curve goes outside the picture at each "
    "▲ and ▼. Why? Look at the example that is nearest to this bump. There the bump is very low, "
    "but it is not zero. To change the prediction there by a little, the slime needs a very large "
    "weight. The SSE measures errors only at the examples, so a very bad prediction inside the "
    "gap does not make the SSE larger. That is why $R^2$ is still high.",
)
