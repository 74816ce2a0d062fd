"""An endless, noisy or greedy answer gets a verdict, and no answer changes the notebook."""

import sys
import time
import tracemalloc

import numpy as np
import pytest

from slimeml import LinearRegression
from slimeml.exercises import lesson01, limits, marking
from slimeml.exercises.marking import NOT_YET, SOLVED
from slimeml.exercises.pictures import picture_html
from slimeml.exercises.running import run

SCHEME = lesson01.least_squares.scheme


def endless():
    while True:
        pass


def endless_on_one_line():
    while True: pass  # noqa: E701  # fmt: skip


def catches_everything():
    while True:
        try:
            while True:
                try:
                    endless()
                except BaseException:
                    continue
        except:  # noqa: E722
            pass


def answers_when_stopped():
    try:
        endless()
    except BaseException:
        return 1


def endless_in_a_library():
    while True:
        with np.errstate(all="raise"):
            np.polyfit([1, 2, 3], [1, 2, 4], 1)


@pytest.mark.parametrize(
    "function",
    [endless, endless_on_one_line, catches_everything, answers_when_stopped, endless_in_a_library],
)
def test_endless_call_is_stopped_and_leaves_no_trace(function):
    before = sys.gettrace(), np.geterr(), tracemalloc.is_tracing()
    assert run(function, (), seconds=0.05).exceeded == "time"
    assert (sys.gettrace(), np.geterr(), tracemalloc.is_tracing()) == before


def test_waiting_for_the_processor_does_not_count():
    def waits():
        for _ in range(4):
            time.sleep(0.1)
        return 1

    assert run(waits, (), seconds=0.2).value == 1


def test_growing_list_is_stopped(monkeypatch):
    def greedy(x, y):
        kept = []
        for _ in range(100_000):
            kept.append(np.empty(1000))

    monkeypatch.setattr(limits, "BYTES", 1_000_000)
    assert "too much memory" in SCHEME.mark(greedy).message


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can refuse the request")
def test_one_huge_array_is_refused_only_during_the_call():
    def huge(x, y):
        return np.empty((15_000, 15_000)).shape  # never written to, so harmless if it is allowed

    assert "too much memory" in SCHEME.mark(huge).message
    assert huge(0, 0) == (15_000, 15_000)


def test_noisy_endless_answer_gets_a_verdict_and_a_short_output(monkeypatch, capsys):
    def noisy(x, y):
        while True:
            print(x[0])

    monkeypatch.setattr(marking, "SECONDS", 0.1)
    verdict = SCHEME.mark(noisy)
    assert (verdict.status, verdict.arguments) == (NOT_YET, None)
    assert "too long" in verdict.message
    printed = capsys.readouterr().out
    assert len(printed.splitlines()) < 40
    assert "not shown" in printed


def test_list_that_holds_itself_gets_a_verdict():
    def circular(x, y):
        parts = []
        parts += [parts, parts]
        return parts

    assert "holds itself" in SCHEME.mark(circular).message


def test_no_edit_puts_a_list_inside_itself():
    def cubes(x, y):
        terms = []
        for price in y:
            terms.append(price)
        return np.mean(terms) ** 3

    assert lesson01.line_through_origin.scheme.mark(cubes).status == NOT_YET


def test_infinity_does_not_hang_least_squares():
    def infinite(x, y):
        return np.linalg.lstsq(np.column_stack([x / 0, x, y]), y)[0]

    assert "NaN or infinity" in SCHEME.mark(infinite).message


@pytest.mark.parametrize(
    "fit", ["model.fit(x, y)", "helper(x, y)", "Shop().fit(x, y)", "default(x, y)", "bound(x, y)"]
)
def test_notebook_is_left_as_it_was(fit):
    model = LinearRegression().fit([0, 1], [0, 7])
    notebook = {"model": model, "bound": model.fit, "calls": [], "np": np}
    cells = f"""
def helper(x, y): return model.fit(x, y)
def default(x, y, line=model): return line.fit(x, y)
class Shop:
    def fit(self, x, y): return model.fit(x, y)
def answer(x, y):
    global line
    calls.append(np.random.random())
    line = {fit}
    return line.coef_[0], line.intercept_
"""
    exec(cells, notebook)
    before, draws = dict(notebook), np.random.get_state()[2]  # noqa: NPY002
    assert SCHEME.mark(notebook["answer"]).status == SOLVED
    if fit == "model.fit(x, y)":
        case = SCHEME.cases()[0]
        assert picture_html(lesson01.fitted_lines, notebook["answer"], SCHEME.solution, case)
    assert notebook == before
    assert (model.coef_[0], notebook["calls"]) == (pytest.approx(7), [])
    assert np.random.get_state()[2] == draws  # noqa: NPY002
