"""In a made-up language that has no Latin letters, none may be left on the workbench's page."""

import gettext
import re
import string
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from driving import readout, send, upload
from matplotlib.text import Text

from slimeml import languages, read_table, workbench
from slimeml.jupyter import cells
from slimeml.workbench import sheet
from slimeml.workbench.fitting import Settings
from slimeml.workbench.selection import Choice

CYRILLIC = str.maketrans(string.ascii_letters, 2 * "абцдефгхийклмнопщрстувшжыз")


class MadeUp(gettext.NullTranslations):
    def gettext(self, message):
        pieces = re.split(r"(\{.*?\})", message)
        return "".join(p if p.startswith("{") else p.translate(CYRILLIC) for p in pieces)

    def ngettext(self, one, many, n):
        return self.gettext(one if n == 1 else many)


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(languages, "_catalogue", MadeUp())
    bench = workbench()
    yield bench
    bench.close()


def table():
    """Its names and cells have no Latin letters either."""
    rng = np.random.default_rng(0)
    x, z = rng.normal(size=(2, 60))
    columns = {"α": x, "β": z, "γ": x + z + rng.normal(size=60)}
    columns |= {"δ": rng.choice(["ά", "έ"], 60), "ε": rng.choice(["ή", "ί", "ό"], 60)}
    columns |= {"τ": pd.date_range("2020-01-01", periods=60), "ω": np.cumsum(x) + 9 * (z > 2)}
    frame = pd.DataFrame(columns)
    frame.loc[[3, 4], "β"] = np.nan
    return frame


def english(bench):
    """The words in Latin letters that the page shows, apart from the Python."""
    state = bench.sheet.state
    texts = [state["title"], state["saved"], state["problem"], *state["left_out"]]
    if reading := state["reading"]:
        texts += [reading["notes"], *(menu["label"] for menu in reading["overrides"])]
        texts += [text for menu in reading["overrides"] for text, _ in menu["choices"]]
    if bench.study:
        texts += [readout(bench), bench.explorer.alt]
        texts += [text.get_text() for text in bench.explorer.canvas.figure.findobj(Text)]
        texts += re.findall(r'#.*|(?<=")[^"]*:(?=")', bench.code)
    for part in cells.parts(bench.widget):
        texts += [getattr(part, "description", ""), *getattr(part, "_options_labels", [])]
        texts += [*getattr(part, "words", {}).values(), *dict(getattr(part, "examples", []))]
        texts += [part.search["note"]] if part is bench.search_bar else []
        if bench.study and (shown := getattr(part, "weights", None)):
            texts += [shown["note"], *shown["headings"], *np.ravel(shown["rows"])]
    return set(re.findall("[A-Za-z]{2,}", re.sub(r"\{\w+\}", "", " ".join(texts))))


@pytest.mark.parametrize(
    ("inputs", "target"),
    ["αγ", ("αβε", "γ"), "εγ", "τω", "αδ", ("αβ", "ε"), ("τδ", "ε"), "ατ", ("", "γ")],
)
def test_every_kind_of_fit_is_translated_and_its_code_runs(bench, inputs, target):
    bench.load(table())
    bench.choose(Choice(list(inputs), target))
    assert english(bench) == set()
    if bench.study:
        for settings in Settings("polynomial", 2), Settings():
            bench.settings = settings
            assert english(bench) == set()
        bench.explorer.controls["show"].value = "diagnostics"
        assert english(bench) == set()
        exec(bench.code, variables := {})
        assert variables["workbench_model"].coef_ == pytest.approx(
            bench.study.fit(settings)[0].coef_
        )


def test_the_search_and_the_examples_are_translated_and_values_stay_english(bench):
    bench.load(table())
    bench.choose(Choice(["α"], "γ"))
    assert list(bench.weights.index) == ["α", "intercept"]
    bench.search_bar._handle_custom_msg({"action": "start"}, [])
    assert english(bench) == set()
    bench.search()
    assert english(bench) == set()
    assert bench.settings.basis == "straight line"
    send(bench, "example", name=bench.sheet.examples[2][1])
    assert "datasets.bread()" in bench.code


@pytest.mark.parametrize(
    "text",
    [
        "Τίτλος\n\nα;β;γ\n1,5;2%;13.01.20\n2,5;3%;14.01.20\n4,5;;15.01.20\n7,5;ω;1.02.20\n9;8%;\n",
        "α\tβ\n1,234\t1\n2,234\t3\n",
        "α,β\n01/02/2020,1\n03/04/2020,3\n",
        "α,β\n1,2\n3,4\n5,6,7\n8,9\n",
        "α,β\n1,2\n2,2\n3,2\n",
    ],
)
def test_the_notes_and_errors_of_reading_are_translated(bench, text):
    upload(bench, text)
    assert english(bench) <= {"dmy", "mdy"}  # the values of an option


def test_the_table_that_is_read_does_not_depend_on_the_language(monkeypatch):
    text = "1:06.2,5%\n58.3,7%\n1:01.0,8%\n"
    in_english = read_table(text)
    monkeypatch.setattr(languages, "_catalogue", MadeUp())
    assert read_table(text).equals(in_english)


def test_the_script_takes_all_of_its_words_from_python(bench):
    script = Path(sheet.__file__).with_suffix(".js").read_text(encoding="utf-8")
    assert not re.search(r'(textContent|ariaLabel|placeholder)(:| =) ["`][A-Za-z]', script)
    assert all(f'"{key}"' in script for key in bench.sheet.words)
    assert set(re.findall(r'say\("(\w+)"', script)) <= set(bench.sheet.words)
