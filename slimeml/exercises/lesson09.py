# mypy: allow-untyped-defs
"""Exercises of lesson 09, trendlines. Solutions are here: try them in the lesson first."""

import numpy as np

from slimeml import LinearRegression, datasets, trendline
from slimeml.exercises import Lesson, curves, right, wrong
from slimeml.languages import tr

lesson = Lesson()

better_than_the_line = lesson.prediction(
    "Better than the line",
    "The straight line has $R^2 = 0.992633$. Which other kinds will get a higher $R^2$?",
    wrong("None"),
    right("Only the polynomial"),
    wrong("All except the moving average"),
    seen="Only the polynomial does better. It can never do worse on the training data, because a "
    "line is a polynomial whose other weights are 0. Now compare the curves at 500 g. They are "
    "close together where there are loaves, but they disagree where there are none. The moving "
    "average stops at the last loaf.",
)

longest_residual = lesson.prediction(
    "The longest residual",
    r"In $\ln y$, the lightest loaf has the longest residual. Which loaf has the longest in coins?",
    wrong("The same loaf"),
    wrong("A loaf in the middle"),
    right("The heaviest loaf"),
    seen="In coins, the error on the heaviest loaf is more than twice the error on the lightest "
    r"loaf. But the slime learns from $\ln y$, so it cares more about the lightest loaf. When we "
    "took the logarithm of the label, we changed the loss.",
)


def powers(rng):
    """Positive x in order, and positive y that is near a power of x."""
    yield np.array([1.0, 2.0, 4.0]), np.array([3.0, 12.0, 48.0])
    yield np.array([1.0, 4.0, 16.0]), np.array([0.8, 0.4, 0.2])
    for N in (5, 9, 30):
        x = np.sort(rng.uniform(0.5, 8, N)).round(2)
        yield (
            x,
            (rng.uniform(2, 6) * x ** rng.uniform(0.4, 1.6) * rng.lognormal(0, 0.1, N)).round(2),
        )


def power_curves(ax, yours, right, x, y):
    (a, w), (right_a, right_w) = yours(x, y), right(x, y)
    grid = np.linspace(x.min(), x.max())
    ax.scatter(x, y, color="black", zorder=3)
    curves(ax, grid, a * grid**w, right_a * grid**right_w)


@lesson.exercise(
    powers,
    hints=[
        r"Take the logarithm of both sides of $y = a\,x^w$. Remember that $\ln x^w = w \ln x$.",
        r"You get $\ln y = w \ln x + \ln a$. So fit a line to the points $(\ln x, \ln y)$. "
        r"Its intercept is $\ln a$.",
    ],
    picture=power_curves,
)
def power_trend(x, y):
    line = LinearRegression().fit(np.log(x), np.log(y))
    return np.exp(line.intercept_), line.coef_[0]


@power_trend.slip("Your w is right, but the line's intercept is ln a. Use `np.exp` to get a.")
def _(x, y):
    return np.polyfit(np.log(x), np.log(y), 1)[::-1]


@power_trend.slip("That is the exponential trendline. For a power, take the logarithm of x too.")
def _(x, y):
    w, b = np.polyfit(x, np.log(y), 1)
    return np.exp(b), w


@power_trend.slip("The two numbers are right, but in the other order. Return `a, w`.")
def _(x, y):
    w, b = np.polyfit(np.log(x), np.log(y), 1)
    return w, np.exp(b)


@power_trend.slip("`np.exp` is the inverse of `np.log`, not of `np.log10`. Use `np.log`.")
def _(x, y):
    w, b = np.polyfit(np.log10(x), np.log10(y), 1)
    return np.exp(b), w


@power_trend.slip("Your a is right, but x and y need the same logarithm. Use `np.log` for both.")
def _(x, y):
    w, b = np.polyfit(np.log10(x), np.log(y), 1)
    return np.exp(b), w


moving_average_lags = lesson.question(
    "A moving average of steady growth",
    "The guild gets exactly 10 new members every month. A clerk draws a point for the total number "
    "of members in each month. Where is the moving average with $P = 5$?",
    wrong(
        "Exactly on the points, because they have no noise.",
        "A linear trendline would be on the points. But each mean mixes this month with four "
        "earlier months, which had fewer members. There is no loss to correct this error.",
    ),
    right(
        "20 members lower than the points.",
        "The last five months have 0, 10, 20, 30 and 40 fewer members than this month. The mean "
        "of these numbers is 20. So the moving average is always two months late.",
    ),
    wrong(
        "50 members lower than the points.",
        "That was the number of members five months ago. The mean of the last five months is "
        "equal to the middle one, which was two months ago.",
    ),
)

four_digits = lesson.prediction(
    "Four digits",
    "The clerk copies four digits of each weight. How large will the error be, in people?",
    wrong("About 0.05 million"),
    wrong("About 1 million"),
    right("About 50 million"),
    seen="With four digits, the copy is wrong by up to 51 million people. The reason is that $x$ "
    r"is large: $2000^3 = 8 \times 10^9$. Each of the cubic's four terms is more than 20,000 in "
    "size. Two are positive and two are negative, and they almost cancel: in 2000, their sum is "
    "only about 280. So a very small change in one term is a large change in the sum.",
)

best_forecast = lesson.prediction(
    "The best forecast",
    "Degree 8 has the highest $R^2$. Which degree will come closest to the two diamonds?",
    right("Degree 2"),
    wrong("Degree 4"),
    wrong("Degree 6"),
    wrong("Degree 8"),
    seen="Degree 2 is the best. Degree 3 is good too: it says 312.7 million for 2010, and the "
    "count was 308.7 million. Degree 6, the highest that Excel offers, says 597.8 million for "
    "2020. Degree 8 has $R^2 = 0.9997$, but it says that in 2020 there will be −762.7 million "
    "people. The clerks made this kind of mistake.",
)


def histories(rng):
    yield np.arange(5.0), np.array([1.0, 3.0, 5.0, 8.0, 12.0]), 1, 2
    for N, degree, last in (6, 1, 1), (7, 2, 2), (11, 3, 3), (30, 2, 8):
        x = np.sort(rng.choice(4 * N, N, replace=False)) / 4
        yield x, (10 + x + 3 * np.sin(x) + rng.normal(0, 1, N)).round(1), degree, last


@lesson.exercise(
    histories,
    hints=[
        "`x[:-last]` gives the earlier rows, and `x[-last:]` gives the rows to hold out.",
        'Fit `trendline(..., ..., "polynomial", order=degree)` to the earlier rows. '
        "Then its `predict` gives the forecasts for the held-out rows.",
    ],
)
def forecast_error(x, y, degree, last):
    trend = trendline(x[:-last], y[:-last], "polynomial", order=degree)
    return np.mean((y[-last:] - trend.predict(x[-last:])) ** 2)


def squared_errors(x, y, degree, fitted, scored):
    return (y[scored] - np.polyval(np.polyfit(x[fitted], y[fitted], degree), x[scored])) ** 2


@forecast_error.slip("Your fit learnt from every row. Hold out the last rows when you fit.")
def _(x, y, degree, last):
    return squared_errors(x, y, degree, np.s_[:], np.s_[-last:]).mean()


@forecast_error.slip("That is the MSE on the training rows. Measure it on the held-out rows.")
def _(x, y, degree, last):
    return squared_errors(x, y, degree, np.s_[:-last], np.s_[:-last]).mean()


@forecast_error.slip("Your fit is right, but that is the MSE on all rows. Use only the last rows.")
def _(x, y, degree, last):
    return squared_errors(x, y, degree, np.s_[:-last], np.s_[:]).mean()


@forecast_error.slip("That is the sum of the squared errors. Return their mean.")
def _(x, y, degree, last):
    return squared_errors(x, y, degree, np.s_[:-last], np.s_[-last:]).sum()


what_is_left = lesson.prediction(
    "What the line misses",
    "The straight line has $R^2 = 0.97$, and a held-out MSE of 7.6. What MSE will the search get?",
    wrong("About 7"),
    wrong("About 4"),
    right("Less than 1"),
    seen="The line's residuals have the shape of a U, because the CO₂ rises faster and faster. "
    "Degree 2 removes most of the U, and the held-out MSE falls from 7.6 to 4.9. The residuals "
    "that are left look like noise, but they are mostly a wave that repeats every year. Plants in "
    "the north take CO₂ from the air in summer, and it returns in winter. The search chooses 100 "
    "narrow Gaussians, which follow this wave and get an MSE of less than 1. So a high $R^2$ can "
    "hide a clear pattern.",
)

what_folds_measure = lesson.question(
    "What the folds measure",
    "A slime learns the CO₂ of 1958 to 2001 with 100 narrow Gaussians. On random folds, its "
    "held-out error is much lower than the straight line's. What can you trust it to do?",
    wrong(
        "Forecast the year 2010, because the error was measured on held-out rows.",
        "The held-out rows were chosen at random, so each had training rows only a week or two "
        "away. In 2010 every Gaussian is almost zero, and only the intercept is left. To test a "
        "forecast, hold out the last years.",
    ),
    wrong(
        "Nothing, because 100 basis functions must overfit.",
        "There are more than 2,000 rows, and overfitting would make the held-out error high. The "
        "small waves that the slime follows are real seasons.",
    ),
    right(
        "Estimate the CO₂ in a week of 1975 that nobody measured.",
        "Random folds test exactly this job: to predict a missing row from the rows near it. "
        "Cross-validation tells you only about new rows that are like the held-out rows.",
    ),
)


def weeks(rng):
    """The dates of more and more of the CO₂ record, each spanning all of it."""
    for step in (37, 11, 1):
        yield (datasets.co2().year.to_numpy()[::step],)


def follows_the_record(answer, year):
    Phi = np.asarray(answer, dtype=float)
    if Phi.ndim != 2 or len(Phi) != len(year):
        return tr(
            "Return one row for each of the {N} dates. Your shape is {shape}.",
            N=len(year),
            shape=Phi.shape,
        )
    if Phi.shape[1] > 6:
        return tr("You have {columns} columns, and at most 6 are allowed.", columns=Phi.shape[1])
    co2 = datasets.co2().set_index("year").co2.loc[year]
    residuals = co2 - LinearRegression().fit(Phi, co2).predict(Phi)
    if (error := np.mean(residuals**2)) < 1.2:
        return None
    angle = 2 * np.pi * year
    rise, wave = [year, year**2], [np.sin(angle), np.cos(angle)]
    sentences = [tr("The MSE is {mse:.2f}, and it must be less than 1.2.", mse=error)]
    for columns, sentence in (
        (rise, tr("Your columns miss some of the slow, curved rise.")),
        (wave, tr("Your columns miss some of the wave that repeats every year.")),
    ):
        pattern = np.column_stack(columns)
        if np.var(LinearRegression().fit(pattern, residuals).predict(pattern)) > 0.2:
            sentences.append(sentence)
    return " ".join(sentences)


@lesson.exercise(
    weeks,
    hints=[
        "There are two patterns: a rise that bends upwards, and a wave that repeats every year.",
        "`np.sin(2 * np.pi * year)` repeats once a year. `np.column_stack` joins columns.",
        "A weight can make a sine taller, but cannot move it left or right. If you use a sine and "
        "a cosine, each with its own weight, the top of the wave can be in any month.",
    ],
    judge=follows_the_record,
)
def co2_features(year):
    since, angle = year - 1980, 2 * np.pi * year
    return np.column_stack([since, since**2, np.sin(angle), np.cos(angle)])


@co2_features.slip("`np.sin(year)` repeats every 2π years. For once a year, multiply by 2π.")
def _(year):
    return np.column_stack([year, year**2, np.sin(year), np.cos(year)])


@co2_features.slip("That follows the seasons, but the rise is curved. Add a column for the curve.")
def _(year):
    return np.column_stack([year, np.sin(2 * np.pi * year), np.cos(2 * np.pi * year)])


@co2_features.slip("One sine is always highest in April. Add a cosine, so that the top can move.")
def _(year):
    return np.column_stack([year, year**2, np.sin(2 * np.pi * year)])


slope_with_species = lesson.prediction(
    "The slope with the species",
    "The first slime learns a negative slope for the length. What slope will the second learn?",
    right("Positive"),
    wrong("Almost 0"),
    wrong("Still negative"),
    seen="The slope changes from −0.085 to 0.200. Inside each species, a longer bill is a deeper "
    "bill. The single line went down only because the species differ. Gentoo penguins have long, "
    "thin bills, and Adelie penguins have short, deep bills.",
)
