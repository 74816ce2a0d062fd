"""The six problem sets in homework/: their solutions, slips and quoted numbers."""

import ast
import re
import runpy
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, spatial, special, stats
from scipy.cluster.vq import kmeans2
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import confusion_matrix, log_loss, mean_squared_error
from sklearn.model_selection import LeaveOneGroupOut, TimeSeriesSplit, cross_val_predict

from quoting import quotes
from slimeml.exercises.marking import SOLVED
from slimeml.exercises.markup import to_html, to_markdown
from slimeml.exercises.values import agree, describe

HERE = Path(__file__).parent
SETS = {
    path.parent.name: runpy.run_path(str(path))["homework"]
    for path in sorted((HERE.parents[1] / "homework").glob("week*/problems.py"))
}
PROBLEMS = {problem.name: problem for homework in SETS.values() for problem in homework.problems}
SEEDS = range(3)

each_problem = pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)


def line(x, y):
    """scikit-learn's least-squares fit, for one feature or for several."""
    return LinearRegression().fit(np.reshape(x, (len(y), -1)), y)


def slopes_of(function, at):
    """The gradient, by central differences."""
    steps = 1e-6 * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([function(at + h) - function(at - h) for h in steps], at.shape) / 2e-6


def smallest_squares(residuals, size):
    """Where the sum of the squares of these linear residuals is smallest, by a search."""
    return optimize.least_squares(residuals, np.zeros(size), "3-point", gtol=1e-13).x


class Independent:
    """Each problem's answer from another library, from exact arithmetic or from a search."""

    def largest_residual(w, b, x, y):
        w, b = Fraction(str(w)), Fraction(str(b))
        exact = [Fraction(str(y[i])) - w * Fraction(str(x[i])) - b for i in range(len(x))]
        return exact.index(max(exact)), float(max(exact))

    def exam_score(x, y, x_new, y_new):
        lazy = mean_squared_error(y_new, np.full(len(y_new), y.mean()))
        return 1 - mean_squared_error(y_new, line(x, y).predict(x_new[:, None])) / lazy

    def line_through_point(x, y, x0, y0):
        very_heavy = np.append(np.ones(len(x)), 1e6)
        return np.polyfit(np.append(x, x0), np.append(y, y0), 1, w=very_heavy)

    def line_of_medians(x, y):
        return stats.theilslopes(y, x, method="joint")[:2]

    def compare_with_shop(c, b, shop):
        others = np.delete(np.eye(len(c)), shop - 1, axis=1)
        *weights, intercept = np.linalg.solve(np.column_stack([others, np.ones(len(c))]), c + b)
        return np.insert(weights, shop - 1, 0), intercept

    def cheapest_threshold(p, y, thresholds, rash, missed):
        prices = [[0, rash], [missed, 0]]
        costs = [
            (np.sum(confusion_matrix(y, p > t, labels=[0, 1]) * prices), t) for t in thresholds
        ]
        return min(costs)[::-1]

    def value_needed(w, x, d, p):
        def too_high(value):
            features = np.append(x, 1)
            features[d] = value
            return special.expit(w @ features) - p

        return optimize.brentq(too_high, -1e4, 1e4)

    def remembering_weights(inputs, y, old, ridge):
        change = Ridge(ridge).fit(inputs, y - inputs @ old)
        return [*(old + change.coef_), change.intercept_]

    def original_units(w, means, sds):
        X = np.random.default_rng(0).normal(0, 10, (20, len(means)))
        fit = line(X, (X - means) / sds @ w[:-1] + w[-1])
        return [*fit.coef_, fit.intercept_]

    def boundary_circle(w):
        def bowl(x):
            return np.sign(w[2]) * (w @ [*x, x @ x, 1])

        centre = optimize.root(lambda x: slopes_of(bowl, x), np.ones(2)).x
        return *centre, optimize.brentq(lambda r: bowl(centre + np.array([r, 0])), 0, 100)

    def roll_down(X, y, learning_rate, beta, steps):
        """A step is one matrix, which acts on the weights' error and the move together."""
        best, one = np.linalg.lstsq(X, y)[0], np.eye(X.shape[1])
        pull = learning_rate * 2 / len(y) * X.T @ X
        step = np.block([[one - pull, beta * one], [-pull, beta * one]])
        return best - np.linalg.matrix_power(step, steps)[: len(one), : len(one)] @ best

    def feature_gradient(X, y, V, offsets, w):
        return slopes_of(
            lambda V: np.mean((special.expit(X @ V.T + offsets) @ w[:-1] + w[-1] - y) ** 2), V
        )

    def simplest_good_degree(errors, extra):
        totals = [sum(map(Fraction, row)) for row in errors]
        return 1 + [total / min(totals) - 1 <= extra for total in totals].index(True)

    def healing_slope(x, centres, width, w):
        def total_healing(x):
            bumps = stats.norm.pdf(x[:, None], centres, width) / stats.norm.pdf(0, 0, width)
            return np.sum(bumps @ w[:-1] + w[-1])

        return slopes_of(total_healing, x)

    def new_patient_error(Phi, y, people):
        model = LinearRegression(fit_intercept=False)
        held_out = cross_val_predict(model, Phi, y, groups=people, cv=LeaveOneGroupOut())
        return mean_squared_error(y, held_out)

    def smooth_weights(Phi, y, strength):
        return smallest_squares(
            lambda w: np.append(y - Phi @ w, strength**0.5 * np.diff(w[:-1])), Phi.shape[1]
        )

    def year_reached(x, y, target):
        fit = stats.linregress(x, np.log(y))
        return optimize.brentq(lambda t: np.exp(fit.intercept + fit.slope * t) - target, -500, 500)

    def trusted_mine(places, richness, holes, reach):
        near = spatial.KDTree(holes).query_ball_point(places, reach)
        return min([(-richness[i], i) for i in range(len(places)) if near[i]], default=(0, -1))[1]

    def rolling_error(x, y, window):
        count = len(x) - window
        splits = TimeSeriesSplit(max(count, 2), max_train_size=window, test_size=1).split(x)
        forecasts = [line(x[old], y[old]).predict(x[new, None])[0] for old, new in splits]
        return mean_squared_error(y[window:], forecasts[-count:])

    def move_centres(X, centres, rounds):
        return kmeans2(X, centres, rounds, minit="matrix")[0] if rounds else centres

    def vote(choices, K):
        return stats.mode(choices).mode

    def promised_limits(y, predictions, new_predictions, percent):
        sizes = np.abs(y - predictions)
        margin = min(s for s in sizes if 100 * np.sum(sizes <= s) >= percent * (len(y) + 1))
        return new_predictions - margin, new_predictions + margin

    def update_trust(P, y, trust, p_next):
        losses = [log_loss(y, p, normalize=False, labels=[0, 1]) for p in P]
        new_trust = special.softmax(np.log(trust) - losses)
        return new_trust, np.average(p_next, weights=new_trust)

    def choose_ingredients(X, y, count):
        """Gram–Schmidt: remove each chosen column from the labels and from the other columns."""
        X, y, chosen = X - X.mean(axis=0), y - y.mean(), []
        for _ in range(count):
            others = np.setdiff1d(range(X.shape[1]), chosen)
            gains = (y @ X[:, others]) ** 2 / np.sum(X[:, others] ** 2, axis=0)
            assert np.sum(gains > gains.max() * (1 - 1e-6)) == 1, "one column is clearly the best"
            chosen.append(others[gains.argmax()])
            unit = X[:, chosen[-1]] / np.linalg.norm(X[:, chosen[-1]])
            X, y = X - np.outer(unit, unit @ X), y - unit * (unit @ y)
        return chosen


def test_there_are_six_sets_with_different_problems():
    assert list(SETS) == [f"week{number}" for number in range(1, 7)]
    assert len(PROBLEMS) == sum(len(homework.problems) for homework in SETS.values())


@pytest.mark.parametrize("homework", SETS.values(), ids=SETS)
def test_a_set_has_twenty_points_and_rises_in_difficulty(homework):
    points = [problem.points for problem in homework.problems]
    (question,) = homework.questions
    assert len(points) in (3, 4)
    assert points == sorted(points)
    assert sum(points) + question.points == 20
    assert question.guide.count("\n- ") == question.points


@pytest.mark.parametrize("homework", SETS.values(), ids=SETS)
def test_every_formula_is_typeset(homework):
    for text in homework.texts():
        assert not re.search(r"[$\\]", to_html(to_markdown(text))), text


@each_problem
@pytest.mark.filterwarnings("ignore:One of the clusters is empty")
def test_the_solution_agrees_with_an_independent_answer(problem):
    hidden = [case for seed in SEEDS for case in problem.scheme.cases(seed)]
    for case in problem.examples + hidden:
        expected = getattr(Independent, problem.name)(*case)
        assert agree(problem.scheme.solution(*case), expected, 1e-6), describe(case)


@pytest.mark.parametrize("week", SETS)
def test_differently_written_answers_pass(week):
    answers = runpy.run_path(str(HERE / "answers" / f"{week}.py"))
    for problem in SETS[week].problems:
        answer, scheme = answers[problem.name], problem.scheme
        assert scheme.mark(answer).status == SOLVED, problem.name
        for case in problem.examples:
            assert agree(answer(*case), scheme.solution(*case), scheme.tolerance), problem.name


@each_problem
def test_the_hidden_inputs_tell_the_solution_and_each_slip_apart(problem):
    scheme = problem.scheme
    assert len(scheme.slips) >= 3
    results = {
        message: [function(*case) for case in scheme.cases()]
        for message, function in [("the solution", scheme.solution), *scheme.slips]
    }
    for first, second in combinations(results, 2):
        assert not agree(results[second], results[first], scheme.tolerance), (first, second)


# The slips that go wrong only for a tie, at a limit or with nothing to average, by their position.
RARELY_WRONG = {
    "largest_residual": [2],
    "cheapest_threshold": [2],
    "trusted_mine": [2],
    "move_centres": [1, 2],
}


@each_problem
def test_a_wrong_method_fails_too_often_for_half_of_the_points(problem):
    scheme, cases = problem.scheme, problem.scheme.cases()
    assert len(cases) >= 6
    right = [
        sum(agree(slip(*case), scheme.solution(*case), scheme.tolerance) for case in cases)
        for _, slip in scheme.slips
    ]
    mostly_right = [i for i, count in enumerate(right) if count > len(cases) / 2]
    assert mostly_right == RARELY_WRONG.get(problem.name, [])


@each_problem
def test_the_examples_are_not_hidden_inputs(problem):
    assert len(problem.examples) in (2, 3)
    assert not set(map(describe, problem.examples)) & set(map(describe, problem.scheme.cases()))


def worked_example(problem):
    return problem.statement.partition("**Example.**")[2]


@each_problem
def test_the_statement_ends_with_the_result_of_the_first_example(problem):
    quoted = ast.literal_eval(re.findall("`([^`]+)`", worked_example(problem))[-1])
    assert agree(quoted, problem.scheme.solution(*problem.examples[0]), 1e-4)


def written(*values):
    """The values as a text gives them."""
    return " ".join(f"{value + 0.0:g}" for value in np.round(np.hstack(values), 9))


def sse(X, y):
    return np.sum((y - line(X, y).predict(np.reshape(X, (len(y), -1)))) ** 2)


def solve(name, *arguments):
    return PROBLEMS[name].scheme.solution(*arguments)


def network_steps(X, y, V, offsets, w):
    def prediction(v):
        return w[0] * special.expit(v * X[0, 0] + offsets[0]) + w[1]

    before, after = ((prediction(v) - y[0]) ** 2 for v in (V[0, 0], V[0, 0] + 0.001))
    return prediction(V[0, 0]), before, 0.001, round(after - before, 3)


def rolling_steps(X, y, learning_rate, beta, steps):
    path = [solve("roll_down", X, y, learning_rate, beta, step) for step in range(steps + 1)]
    return *(2 / len(y) * X.T @ (X @ w - y) for w in path[:-1]), *np.diff(path, axis=0)


# The numbers on the way to the result of each worked example, from its arguments.
WORKING = {
    "largest_residual": lambda w, b, x, y: (x, y, w * x + b, y - w * x - b),
    "exam_score": lambda x, y, x_new, y_new: (
        *(x, y, x_new, y_new, line(x, y).coef_, y.mean()),
        np.sum((y_new - line(x, y).predict(x_new[:, None])) ** 2),
        np.sum((y_new - y.mean()) ** 2),
    ),
    "line_through_point": lambda x, y, x0, y0: (x, y, x0, y0, r := y - 2 * x - 1, r @ r),
    "line_of_medians": lambda x, y: (x, y, np.diff(y), (y[2] - y[0]) / 2, y - 4 * x),
    "compare_with_shop": lambda c, b, shop: (c, b, shop, c + b),
    "cheapest_threshold": lambda p, y, thresholds, *costs: (
        *(p, y, thresholds, *costs),
        [solve("cheapest_threshold", p, y, [t], *costs)[1] for t in thresholds],
    ),
    "value_needed": lambda w, x, d, p: (w, x, d, p, w @ [*x, 1], w @ [4, x[1], 1]),
    "remembering_weights": lambda X, y, old, ridge: (X[:, 0], y, old, ridge, line(X, y).coef_),
    "original_units": lambda w, means, sds: (w, means, sds, means + sds, w.sum()),
    "boundary_circle": lambda w: (w, w @ [1, 2, 1 + 4, 1]),
    "roll_down": rolling_steps,
    "feature_gradient": network_steps,
    "simplest_good_degree": lambda errors, extra: (
        *(*errors, extra, cv := errors.mean(axis=1)),
        (1 + extra) * cv.min(),
    ),
    "healing_slope": lambda x, centres, width, w: (x, centres, width, w),
    "new_patient_error": lambda Phi, y, people: (
        *(y, people, y[1], mean := y[::2].mean()),
        (y - [y[1], mean, y[1]]) ** 2,
    ),
    "smooth_weights": lambda Phi, y, strength: (*Phi, y, strength, np.linalg.solve(Phi, y)),
    "year_reached": lambda x, y, target: (x, y, target),
    "trusted_mine": lambda places, richness, holes, reach: (
        *(*places, richness, *holes, reach),
        np.linalg.norm(places - holes, axis=1),
    ),
    "rolling_error": lambda x, y, window: (
        *(x, y, f := [line(x[i : i + 2], y[i : i + 2]).predict([[x[i + 2]]])[0] for i in (0, 1)]),
        (y[2:] - f) ** 2,
    ),
    "move_centres": lambda X, centres, _: (*X, *centres, solve("move_centres", X, centres, 1)[1]),
    "vote": lambda choices, K: (*choices, K),
    "promised_limits": lambda y, predictions, new, percent: (
        *(y, predictions, new, percent, np.abs(y - predictions)),
        (len(y) + 1) * percent / 100,
    ),
    "update_trust": lambda P, y, trust, p_next: (*P, y, p_next, P[:, 0] * (1 - P[:, 1])),
    "choose_ingredients": lambda X, y, count: (
        *(*X.T, y, count),
        np.round([sse(X[:, columns], y) for columns in ([0], [1], [2], [2, 0], [2, 1])], 2),
    ),
}


@each_problem
def test_the_working_of_the_example(problem):
    numbers = written(*WORKING[problem.name](*problem.examples[0]))
    assert quotes(worked_example(problem), numbers), numbers


def question(week):
    return SETS[week].questions[0]


def test_the_numbers_of_two_slimes_that_disagree():
    x, y = np.arange(100.0, 301, 50), np.array([25.0, 30, 35, 40, 75])
    prompt, guide = question("week1").prompt, question("week1").guide
    assert quotes(prompt, written(x, y))
    for w, b in np.polyfit(x, y, 1), stats.theilslopes(y, x, method="joint")[:2]:
        residuals = y - w * x - b
        assert quotes(prompt.replace("- ", "-"), written(w, b, residuals, residuals @ residuals))
        assert quotes(guide, written(w * 280 + b))


def test_the_numbers_of_the_seller_of_swords():
    prompt, guide = question("week2").prompt, question("week2").guide
    for p in 0.12, 0.5, 0.88:
        assert quotes(prompt, f"{p:.2f} {special.expit(special.logit(p) + 0.7):.2f}")
    assert quotes(prompt, written(round(np.exp(0.7), 1), 0.7 / 0.02))
    assert quotes(guide, written(0.7 / 0.02, 0.02 * (120 - 20)))


def test_the_numbers_of_three_runs():
    prompt, guide = question("week3").prompt, question("week3").guide
    curvatures, start = np.array([50, 0.5]), np.array([1, 10])

    def loss(rate, steps):
        return curvatures @ (start * (1 - rate * curvatures) ** steps) ** 2 / 2

    for rate in 0.001, 0.03:
        assert quotes(prompt, written(rate, np.round([loss(rate, n) for n in (0, 10, 100)], 1)))
    assert quotes(prompt, written(0.05, round(loss(0.05, 10))))
    assert quotes(guide, f"{2 / 50} {0.001 * 0.5:.2%} {50 / 0.5:g} {loss(0.001, 100):.1f}")


def test_the_numbers_of_the_doctors_slimes():
    assert quotes(question("week4").prompt, "0.2")
    assert quotes(question("week4").guide, written(0.2**2))


def test_the_numbers_of_the_two_caves():
    depth, richness = np.array([1.0, 2, 3, 7, 8, 9]), np.array([9.0, 10, 11, 2, 3, 4])
    with_cave = np.column_stack([depth, depth > 5])
    fit, prompt = line(with_cave, richness), question("week5").prompt
    assert quotes(prompt, written(depth, richness))
    pooled = line(depth, richness).coef_.round(2)
    perfect = fit.score(with_cave, richness)
    assert quotes(prompt, written(pooled, fit.coef_[0], perfect, fit.predict([[50, 0]])))


def test_the_numbers_of_the_promise():
    prompt, guide = question("week6").prompt, question("week6").guide
    assert quotes(prompt, "160 156 40 24")
    assert quotes(guide, f"{156 + 24} {160 + 40} {180 / 200:.0%} {156 / 160:.1%} {24 / 40:.0%}")
