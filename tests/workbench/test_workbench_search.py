"""The search: its race against trying everything, and its progress and Stop button."""

import numpy as np
import pandas as pd
import pytest

from slimeml import cross_validate, datasets
from slimeml.workbench import search_bar
from slimeml.workbench.fitting import Settings, Study
from slimeml.workbench.search import candidates, search, searching
from slimeml.workbench.selection import Choice, Selection


@pytest.mark.parametrize("shape", [np.abs, np.zeros_like, lambda x: np.sin(5 * x)])
def test_the_race_chooses_as_if_every_candidate_had_every_fold(shape):
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 600)
    table = pd.DataFrame({"x": x, "y": x + shape(x) + rng.normal(0, 0.4, 600)})
    study = Study(Selection(table, Choice(["x"], "y")))
    *_, last, found = searching(study)
    assert last.finalists < last.total / 2

    errors = {settings: study.fold_errors(settings) for settings in candidates(study)}
    best = min(errors.values(), key=np.mean)
    standard_error = np.std(best, ddof=1) / 5**0.5
    good = [s for s in errors if np.mean(errors[s]) <= np.mean(best) + standard_error]
    simplest = min(good, key=lambda s: (study.size(s.basis, s.count), np.mean(errors[s])))
    line_stays = np.mean(errors[study.line]) <= np.mean(best) + 2 * standard_error
    assert found.settings == (study.line if line_stays else simplest)
    assert study.error(simplest) == pytest.approx(cross_validate(study.model(simplest), x, table.y))


@pytest.fixture
def ask(bench, monkeypatch):
    """Send the search bar a message from its page. Each turn tries one candidate."""
    monkeypatch.setattr(search_bar, "TURN", 0)
    bench.load(datasets.cubic(20))

    def ask(action):
        bar = bench.search_bar
        turn = {"turn": bar.search["turn"]} if action == "continue" else {}
        bar._handle_custom_msg({"action": action, **turn}, [])
        return bar.search

    return ask


def test_the_page_runs_a_search_in_turns_while_the_picture_stays_live(bench, ask):
    ask("start")
    assert ask("continue")["note"].startswith("Tried 1 of ")
    assert "held-out" in bench.explorer.draw(ridge=1).text
    assert ask("continue")["note"].startswith("Tried 2 of ")
    while (state := ask("continue"))["turn"]:
        assert state["note"].endswith("…")
    assert state["note"].startswith("Chose")
    assert bench.settings == search(bench.study).settings == Settings("polynomial", 3)


def test_a_turn_that_two_windows_ask_for_is_taken_once(bench, ask):
    first = ask("start")["turn"]
    second = ask("continue")
    bench.search_bar._handle_custom_msg({"action": "continue", "turn": first}, [])
    assert bench.search_bar.search == second


@pytest.mark.parametrize("cause", ["stop", "interrupt", "error", "another table"])
def test_a_search_that_ends_early_changes_nothing(bench, ask, cause):
    def fail(settings, fold):
        raise KeyboardInterrupt if cause == "interrupt" else ValueError("No fit.")

    turn = ask("start")["turn"]
    if cause == "stop":
        ask("stop")
    elif cause == "another table":
        bench.load(datasets.bread())
    else:
        bench.study.test = fail
    bench.search_bar._handle_custom_msg({"action": "continue", "turn": turn}, [])
    assert (bench.search_bar.search["turn"], bench.settings) == (None, Settings())
    assert ("was stopped" in bench.search_bar.search["note"]) == (cause in ("stop", "interrupt"))
    assert bench.sheet.state["problem"] == ("No fit." if cause == "error" else "")
