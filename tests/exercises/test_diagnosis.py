"""Mistakes that no slip declares are named."""

import linecache
from dataclasses import replace

import numpy as np
import pytest

from slimeml.exercises import (
    causes,
    lesson01,
    lesson03,
    lesson04,
    lesson06,
    lesson08,
    lesson10,
    lesson11,
    lesson12,
)
from slimeml.exercises.marking import NOT_YET, SOLVED, Scheme

MSE, LINE = lesson01.mean_squared_error, lesson01.least_squares
SQUARES = "r = (y - w * x - b) ** 2\n"
SLOPE = "w = np.polyfit(x, y, 1)[0]\n"
LOOP = "w = start\nfor _ in range({}):\n    w = w - learning_rate * gradient(w)\n{}return w"


def message(exercise, body):
    scheme = replace(exercise.scheme, slips=[])
    code = f"def answer({', '.join(scheme.parameters)}):\n    " + body.replace("\n", "\n    ")
    linecache.cache["<cell>"] = (len(code), None, code.splitlines(True), "<cell>")
    notebook = {"np": np, "N": 11}
    exec(compile(code, "<cell>", "exec"), notebook)
    verdict = scheme.mark(notebook["answer"])
    assert verdict.status == NOT_YET
    return verdict.message


@pytest.mark.parametrize(
    ("exercise", "body", "told"),
    [
        (MSE, SQUARES + "return r.mean() ** 0.5", "square root of the expected"),
        (MSE, SQUARES + "return r.mean() / 2", "divided by 2"),
        (MSE, SQUARES + "return np.log(r.mean())", "logarithm of the expected"),
        (MSE, SQUARES + "return -r.mean()", "wrong sign"),
        (MSE, SQUARES + "return 1 / r.mean()", "1 divided by"),
        (MSE, SQUARES + "return r.sum()", "`r.sum()` on line 3. `sum` is used where `mean`"),
        (MSE, SQUARES + "return r.sum() / (len(x) - 1)", "N / (N − 1)"),
        (MSE, SQUARES + "return r.sum() // len(x)", "`//` rounds down"),
        (MSE, SQUARES + "return r.sum() / N", "`N` in `r.sum() / N` on line 3. The length of"),
        (MSE, "return np.mean((y - w * x - b) ^ 2)", "`^` is not a power"),
        (MSE, "return np.mean((y - w * x + b) ** 2)", "Brackets"),
        (MSE, "return np.mean(np.sin(y * x * w))", "never uses `b`"),
        (LINE, "w = (y - y.mean()) / (x - x.mean())\nreturn w, w", "is an array of shape (3,)"),
        (LINE, SLOPE + "return w, x.mean() - w * y.mean()", "`x` and `y` are swapped"),
        (LINE, SLOPE + "return w, np.sin(w)", "Only value 2 of your 2 is wrong"),
        (MSE, SQUARES + "return -r.mean() / 2", "divided by 2. It also has the wrong sign"),
        (lesson01.line_through_origin, "return np.mean(x * y) / (x @ x)", "`mean` is used where"),
        (
            lesson11.difference_sd,
            "d = phi_1 - phi_2\nreturn np.sqrt(d @ S @ d) + 2 * noise_sd",
            "right when `noise_sd` is 0",
        ),
        (
            lesson10.elastic_weight,
            "return (a - np.sign(a) * lasso / 2) / (1 + ridge)",
            "the expected result is 0",
        ),
        (lesson04.descend, LOOP.format("steps + 1", ""), "off by one"),
        (lesson04.descend, LOOP.format("steps", "    "), "line 5. A line is inside the loop"),
        (lesson12.cheapest_choices, "return (P @ costs).min(axis=1)", "`argmin` is needed"),
        (lesson12.cheapest_choices, "return (P @ costs).argmin(axis=0)", "wrong axis"),
        (
            lesson08.own_widths,
            "return [np.unique(np.linalg.norm(centres - c, axis=1))[rank] for c in centres]",
            "`unique` is used where `sort`",
        ),
        (
            lesson10.elastic_weight,
            "return (abs(a) > lasso) * (a - np.sign(a) * lasso / 2) / (1 + ridge)",
            "`lasso` should be halved",
        ),
        (
            lesson11.one_more_sip,
            "A = np.linalg.inv(S)\nreturn A @ m, A + np.outer(phi, phi) / noise_sd**2",
            "value 2 of your 2. Your result is the inverse",
        ),
    ],
)
def test_mistake_is_named(exercise, body, told, monkeypatch):
    monkeypatch.setattr(causes, "SEARCH_SECONDS", 60)
    assert told in message(exercise, body)


def test_first_wrong_step_is_shown_with_the_value_that_it_needs(monkeypatch):
    monkeypatch.setattr(causes, "SEARCH_SECONDS", 60)
    z = lesson03.squash.scheme.cases()[0][0]
    told = message(lesson03.squash, "bottom = np.cosh(z) + 3\nreturn 1 / bottom")
    assert "`np.cosh(z) + 3` on line 2" in told
    assert f"it gives `[{np.cosh(z[0]) + 3:.7g}," in told
    assert f"If it gave `[{1 + np.exp(-z[0]):.7g}," in told


def test_two_mistakes_are_both_named(monkeypatch):
    monkeypatch.setattr(causes, "SEARCH_SECONDS", 60)
    monkeypatch.setattr(causes, "two_mends", lambda *_: "")  # with so much time, it is slow
    bumps = "[np.exp(-(x - c) ** 2 / (2 * width)) for c in centres]"
    told = message(lesson06.design_matrix, f"return np.column_stack([x ** 0] + {bumps})")
    assert "A square is missing" in told
    assert "in the wrong order" in told


def test_error_inside_a_library_is_not_explained_as_if_it_were_on_the_line():
    inside = message(MSE, "from collections import UserDict\nreturn UserDict([w, b])")
    own = message(MSE, "first, second = w\nreturn first")
    assert "inside a function that your line calls" in inside
    assert "names on the left" in own


def test_missing_import_is_not_blamed_on_another_line():
    told = message(lesson04.one_step, "return w - learning_rate * mse_gradient(w, X, y)")
    assert "`mse_gradient` has no value" in told
    assert "Look at" not in told


def test_result_near_zero_is_not_called_a_fraction_of_the_expected_one():
    body = "w = np.sum(x - x.mean()) * np.sum(y - y.mean())\nreturn w, y.mean()"
    assert "divided by" not in message(LINE, body)


@pytest.mark.parametrize("wrap", [lambda v: v[None, :], lambda v: [v], lambda v: v[None, None]])
def test_right_values_in_a_row_of_a_matrix_are_not_called_its_first_value(wrap):
    scheme = Scheme(lambda x: 2 * x, lambda rng: ((rng.normal(size=n),) for n in (3, 4, 5)))
    assert "extra pair of brackets" in scheme.mark(lambda x: wrap(2 * x)).message


def test_swapped_pair_of_different_shapes():
    scheme = lesson11.one_more_sip.scheme
    assert "swapped" in scheme.mark(lambda *a: scheme.solution(*a)[::-1]).message


def test_mistake_is_found_without_the_learners_source():
    mark = lesson01.line_through_origin.scheme.mark
    assert "swapped" in mark(lambda x, y: x @ y / (y @ y)).message
    assert "square is missing" in mark(lambda x, y: x @ y / x.sum()).message


def test_relation_that_holds_on_some_inputs_only_is_not_claimed():
    body = SQUARES + "return r.mean() * (2 if len(x) < 20 else 3)"
    assert "multiplied by" not in message(MSE, body)


@pytest.mark.parametrize("answers", [(0.05, 0.1, 0.15), (0.095, 0.1, 0.105), (1e-8, 2e-8, 4e-8)])
def test_wide_tolerance_accepts_a_near_answer_but_no_constant(answers):
    scheme = Scheme(lambda p: p, lambda rng: [(p,) for p in answers], tolerance=0.2)
    assert scheme.mark(lambda p: 1.1 * p).status == SOLVED
    assert scheme.mark(lambda p: answers[1]).status == NOT_YET
    assert scheme.mark(lambda p: 2 * p).status == NOT_YET
