"""Declaring a set, and the copy that students get."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import nbformat
import numpy as np
import pytest
from made_up_class import CAPPED, PARTS, SET, SPREAD, answered, code, hand_in, mark

from slimeml import languages
from slimeml.homework import examples, handout, plain
from slimeml.homework.command import main
from slimeml.homework.loading import load
from slimeml.homework.submissions import Cell
from slimeml.homework.written import ELSEWHERE, Reader

ROOT = Path(__file__).parents[2]
START = "import numpy as np\nfrom slimeml.homework import Homework\nhomework = Homework()\n"


def assign(out, *options, folder=SET):
    main(["assign", str(folder), str(out), *options])
    (file,) = out.glob("*.ipynb")
    return file


def declared(tmp_path, source):
    (tmp_path / "problems.py").write_text(START + source, "utf-8")
    return load(tmp_path)


def test_the_copy_holds_no_secret(tmp_path):
    text = assign(tmp_path).read_text("utf-8")
    nbformat.validate(json.loads(text))
    arrays = [t.case[0] for problem in load(SET).problems for t in problem.hidden]
    numbers = [str(number)[:7] for array in arrays for number in np.ravel(array)]
    for secret in "secret_dev", "one less", "All are equal", "must differ", "8.77", *numbers:
        assert secret not in text
    assert "def capped(x, k=2):" in text


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({}, ["Right on the examples"] * 3),
        ({"spread": "", "capped": "", "parts": ""}, ["Not started"] * 3),
        (
            {
                "spread": "def spread(y):\n    return y.std()",
                "capped": "def capped(x, k):\n    return x ^ 2",
                "parts": "def parts(total):\n    return [total]",
            },
            ["Expected      4", "Your line", "Return two numbers."],
        ),
    ],
)
def test_the_visible_check(tmp_path, monkeypatch, answer, words):
    shown = []
    monkeypatch.setattr(examples, "display", lambda data, raw: shown.append(data["text/plain"]))
    cells = [cell["source"] for cell in answered(**answer)["cells"] if cell["cell_type"] == "code"]
    (script := tmp_path / "copy.py").write_text("\n".join(cells), "utf-8")
    exec(compile(script.read_text("utf-8"), str(script), "exec"), {})
    assert [word for word, text in zip(words, shown, strict=True) if word in text] == words


def test_the_check_needs_nothing_that_a_browser_lacks():
    script = "import sys, slimeml.homework; print({'babel', 'nbformat', 'psutil'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_judge_with_no_visible_judge_promises_nothing(tmp_path, monkeypatch):
    shown = []
    monkeypatch.setattr(examples, "display", lambda data, raw: shown.append(data["text/plain"]))
    source = "@homework.exercise(lambda rng: [()], judge=lambda a: None)\ndef f(): return 31337"
    (problem,) = declared(tmp_path, source).problems
    assert "31337" not in problem.visible()
    examples.Check(problem.visible()).check(lambda: 0)
    assert "cannot tell" in shown[0]


def test_no_example_is_a_hidden_input_or_a_part_of_one(tmp_path):
    source = """
def inputs(rng):
    yield np.ones(2), 1
    yield np.arange(3), int(rng.integers(1000))
    yield rng.normal(size=4), 2
@homework.exercise(inputs)
def f(x, k): return x * k
@homework.exercise(inputs, examples=[(np.ones(2), 1)])
def g(x, k): return x * k
"""
    by_default, by_teacher = declared(tmp_path, source).problems
    assert [len(trial.case[0]) for trial in by_default.shown] == [4]
    assert [len(trial.case[0]) for trial in by_teacher.hidden] == [3, 4]


@pytest.mark.parametrize(
    ("arguments", "body", "words"),
    [
        ("lambda rng: [(1,)]", "1 / 0", "ZeroDivisionError"),
        ("lambda rng: [1]", "x", "tuple of arguments"),
        ("lambda rng: [(1,)], examples=[2]", "x", "tuple of arguments"),
        ("lambda rng: [(1,)], examples=[(1,)]", "x", "none is hidden"),
        ("lambda rng: [(np.sin,)]", "x(1)", "must be numbers"),
        ("lambda rng: [(1,)], points=-1", "x", "points"),
        ("lambda rng: [(1,)], judge=lambda a, x: 'Too small.'", "x", "Too small"),
        ("lambda rng: [(1,)], examples=[(2,)], judge=j, visible_judge=j", "x", "no name from"),
        ("undefined", "x", "NameError"),
    ],
)
def test_a_faulty_set_is_refused(tmp_path, arguments, body, words):
    judge = "LOW = 0\ndef j(a, x): return None if a > LOW else 'No.'\n"
    with pytest.raises(ValueError, match=words):
        declared(tmp_path, f"{judge}@homework.exercise({arguments})\ndef f(x): return {body}")


def test_an_edited_copy_is_never_replaced(tmp_path):
    file = assign(tmp_path)
    assert assign(tmp_path) == file
    for edited in file.read_text("utf-8").replace("return ...", "return 1", 1), "notes":
        file.write_text(edited, "utf-8")
        with pytest.raises(SystemExit, match="has been edited"):
            assign(tmp_path)
        assert file.read_text("utf-8") == edited


def test_a_set_in_another_language(tmp_path):
    folder = shutil.copytree(SET, tmp_path / "week9")
    chinese = {
        "Spread": "离散程度",
        "You divided by one less than the number of values.": "你除以了个数减一。",
        "Return two numbers.": "请返回两个数。",
        "The two numbers must differ, and add up to the total.": "两个数必须不同。",
    }
    assert set(chinese) < set(load(folder).texts())
    entries = [f'msgid "{english}"\nmsgstr "{text}"\n' for english, text in chinese.items()]
    (folder / "zh.po").write_text("\n".join(entries), "utf-8")
    text = assign(tmp_path / "out", "--language", "zh", folder=folder).read_text("utf-8")
    assert "离散程度" in text and "请返回两个数。" in text and "Capping" in text
    assert "你除以" not in text and "必须不同" not in text

    notebook = answered(
        spread="def spread(y):\n    return y.var(ddof=1)",
        parts="def parts(total):\n    return 1, 1",
        language="zh",
        folder=folder,
    )
    class_ = hand_in(tmp_path / "class", {"学生甲.ipynb": notebook})
    (row,) = mark(class_, folder=folder).values()
    page = (class_ / row["feedback"]).read_text("utf-8")
    assert "你除以了个数减一。" in page and "两个数必须不同。" in page and 'lang="zh"' in page
    assert "You divided by" in row["notes"]
    mark(class_, "--language", "en", folder=folder)
    assert "You divided by" in (class_ / row["feedback"]).read_text("utf-8")
    assert languages.current() == "en"


def test_a_written_answer_is_found_wherever_it_is():
    def answers(cells):
        return Reader(load(SET)).answers(
            [Cell(c["cell_type"] == "code", c["source"], c.get("id", "")) for c in cells]
        )

    *before, question, answer = answered(written="Mine.")["cells"]
    blank = answered(written="")["cells"]
    no_ids = [cell | {"id": ""} for cell in (*before, question, answer)]
    assert answers(blank) == {}
    assert answers(no_ids[::-1]) == {ELSEWHERE: "Mine."}
    for cells in [
        no_ids,
        [answer, question, *before],
        [*before, question | {"source": question["source"] + "\n\nMine."}],
        [*blank[:-1], answer | {"source": blank[-1]["source"] + "Mine."}],
        [*blank, code("Mine."), code(SPREAD), code(CAPPED + PARTS)],
    ]:
        assert answers(cells) == {4: "Mine."}


def test_plain_data_comes_back_as_it_was():
    rng = np.random.default_rng(0)
    arrays = [
        rng.normal(size=shape).astype(kind) for shape in (0, 3, (2, 0), (2, 3)) for kind in "fd?iU"
    ]
    scalars = [None, True, 10**30, np.float32(0.1), np.int64(3), float("nan"), -np.inf, "学生"]
    value = (arrays, scalars, {(1, 2): ["array"], "k": ()})
    assert plain.is_plain(value)
    assert repr(plain.loads(plain.dumps(value))) == repr(value)
    assert plain.loads(plain.dumps([len, {1}])) == [
        plain.Other("builtin_function_or_method"),
        plain.Other("set"),
    ]


def test_the_manuals_set_can_be_assigned(tmp_path):
    manual = (ROOT / "docs" / "homework.md").read_text("utf-8")
    (tmp_path / "problems.py").write_text(
        re.search(r"```python\n(.*?)```", manual, re.S)[1], "utf-8"
    )
    assert "def spread(y):" in handout.notebook(load(tmp_path)).cells[4].source


def test_no_package_holds_the_sets():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    assert {name.partition(".")[0] for name in settings["packages"]} == {"slimeml"}
    assert not any("homework" in folder for folder in settings["package-dir"].values())


@pytest.mark.slow
@pytest.mark.skipif("UV" not in os.environ, reason="builds with uv, so needs uv run")
def test_the_sets_are_in_no_sdist_and_no_wheel(tmp_path):
    clutter = shutil.ignore_patterns(".*", "*.egg-info", "build", "dist", "site")
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=clutter)
    for options in [], ["--wheel"]:  # with no option, the wheel is built from the sdist
        subprocess.run(
            [os.environ["UV"], "build", "-q", "-o", tmp_path / f"dist{len(options)}", *options],
            cwd=source,
            check=True,
        )
    archives = [*tmp_path.glob("dist*/*.whl"), *tmp_path.glob("dist*/*.tar.gz")]
    assert len(archives) == 3
    for number, archive in enumerate(archives):
        shutil.unpack_archive(
            archive, out := tmp_path / str(number), "zip" if archive.suffix == ".whl" else None
        )
        assert list(out.rglob("homework/pages.css"))
        assert not [*out.rglob("problems.py"), *out.rglob("week*")]
