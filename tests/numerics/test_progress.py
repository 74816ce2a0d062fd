import sys
from types import SimpleNamespace

import numpy as np
import pytest

from slimeml import LinearRegression, LogisticRegression, cross_validate, gradient_descent
from slimeml.inference import bootstrap
from slimeml.numerics import progress as module
from slimeml.numerics.progress import progress

X, Y = np.arange(12.0), [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1]


@pytest.fixture
def slow(monkeypatch):
    monkeypatch.setattr(module, "QUIET_SECONDS", -1)
    monkeypatch.setattr(module, "SECONDS_BETWEEN_REPORTS", -1)


def lines_of(call):
    lines = []
    with progress(lines.append):
        call()
    return lines


def test_a_quick_call_is_silent(monkeypatch):
    monkeypatch.setattr(module, "QUIET_SECONDS", 1e9)
    assert lines_of(lambda: cross_validate(LogisticRegression(ridge=1), X, Y)) == []


@pytest.mark.parametrize(
    ("call", "line"),
    [
        (lambda: cross_validate(LinearRegression(), X, Y), "fold 5 of 5"),
        (lambda: bootstrap(LinearRegression(), X, Y, 3), "resample 3 of 3"),
        (lambda: gradient_descent(np.square, lambda w: 5 * w, [8.0], steps=3), "step 3: loss 1"),
    ],
)
def test_a_long_call_reports_and_then_clears_its_line(slow, call, line):
    lines = lines_of(call)
    assert line in lines
    assert lines[-1] == ""


@pytest.mark.parametrize(("allow_stdin", "printed"), [(True, True), (False, False), (None, False)])
def test_only_a_cell_that_a_person_ran_prints(slow, monkeypatch, capsys, allow_stdin, printed):
    kernel = SimpleNamespace(get_parent=lambda: {"content": {"allow_stdin": allow_stdin}})
    ipython = SimpleNamespace(get_ipython=lambda: SimpleNamespace(kernel=kernel))
    monkeypatch.setitem(sys.modules, "IPython", ipython)
    cross_validate(LinearRegression(), X, Y)
    assert ("fold 5 of 5" in capsys.readouterr().out) == printed


def test_a_script_whose_output_goes_to_a_file_prints_nothing(slow, capsys):
    cross_validate(LinearRegression(), X, Y)
    assert capsys.readouterr() == ("", "")
