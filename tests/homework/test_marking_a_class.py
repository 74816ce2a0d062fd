"""From a set to a table of marks, for a class with right, wrong, copied and broken work."""

import csv
import html
import os
import signal
import subprocess
import sys
import zipfile

import psutil
import pytest
from made_up_class import (
    CAPPED,
    PARTS,
    SET,
    SPREAD,
    answered,
    code,
    hand_in,
    mark,
    read_marks,
)

from slimeml.exercises.running import Outcome
from slimeml.homework import scoring
from slimeml.homework.command import main
from slimeml.homework.loading import load
from slimeml.homework.process import Answer, Run

HOSTILE = "<script>alert(1)</script> =1+1"


def bare(*sources):
    return {"cells": [code(source) for source in sources]}


def reordered():
    notebook = answered(
        "def square(a):\n    return a**POWER",
        "POWER = int(np.sqrt(FOUR))",
        "FOUR = 4",
        spread="def spread(y):\n    return square(y - y.mean()).mean()",
    )
    notebook["cells"].reverse()
    return notebook


def with_forged_outputs():
    notebook = answered(spread="", capped="", parts="", written="")
    for cell in notebook["cells"]:
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "✓ Solved."}]
    return notebook


def small_class():
    """Each file's content, the total that it deserves, and words from its notes."""
    copied = answered(spread="def spread(y):\n    sd = y.std()\n    return sd**2")
    reworded = answered(spread="def spread(y):  # mine\n    s=y.std()\n    return s ** 2")
    in_text = answered(spread="def spread(y):\n    return {(1, 5): 4, (2, 2, 5): 2}[tuple(y)]")
    in_text["cells"][6]["cell_type"] = "markdown"
    return {
        "学生甲.ipynb": (answered(written=f"全部相等。{HOSTILE}"), 9, ""),
        "学生乙（がくせい）.ipynb": (
            answered(
                spread="def spread(y):\n    return ((y - y.mean()) ** 2).sum() / (len(y) - 1)",
                capped="def capped(x, k):\n    return np.minimum(x, k), (x > k).sum()",
                parts="def parts(total):\n    return total / 2, total / 2",
            ),
            0 + 1 + 0,
            "one less than the number",
        ),
        "student_01.ipynb": (copied, 9, "same as in student_02.ipynb"),
        "student_02.ipynb": (reworded, 9, "same as in student_01.ipynb"),
        "student_03/homework (final).ipynb": (reordered(), 9, "also handed in student_03/old"),
        "student_03/old.ipynb": (with_forged_outputs(), 0, "still has ..."),
        "student_04.ipynb": (
            answered(
                spread="def spread(y):\n    return 4.0 if len(y) == 2 else 2.0",
                capped="\n\ndef capped(x, k)\n    return x",
                parts="def parts(total):\n    return 4, 6",
            ),
            0,
            "2 capped: Line 3 of code cell 3 has an error: SyntaxError",
        ),
        "student_05.ipynb": (
            answered(
                "%matplotlib inline\n!echo hello\n%pip --version\n%timeit 1\nname = input()",
                "import sys\nprint('x' * 10**7)\nsys.exit()",
                "sum = np = 0",
                parts="%%time\ndef parts(total):\n    return sum([1]), total - 1",
            ),
            9,
            "EOFError",
        ),
        "student_06.ipynb": (
            answered("import os\nos._exit(1)", spread="def spread(y):\n    while True: pass"),
            5,
            "ran for too long",
        ),
        "student_07.ipynb": (
            bare(f"{SPREAD}\n## 2. Capping (2 points)\nCap it!\ndef capped(x, k:\n{PARTS}"),
            7,
            "2 capped: Line 5 of code cell 1",
        ),
        "student_08.ipynb": (b'{"cells": [{"cell_ty', 0, "damaged"),
        "student_09.ipynb": (b"", 0, "empty"),
        "student_10.ipynb": (bare("def other_week(x):\n    return x"), 0, "another week"),
        "student_11.pdf": (b"%PDF-1.4", 0, "not a notebook"),
        "=student_12.ipynb": (b"[]", 0, "damaged"),
        "student_13.ipynb": (in_text, 5, "in a text cell"),
    }


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    files = {name: content for name, (content, _, _) in small_class().items()}
    clutter = {".ipynb_checkpoints/student_01-checkpoint.ipynb": b"{}", "student_03/data.csv": b"1"}
    folder = hand_in(tmp_path_factory.mktemp("class"), files | clutter)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    rows = mark(folder, "--seconds", "1.5")
    assert {path: path.read_bytes() for path in before} == before
    return folder, rows


def page(marked, file):
    folder, rows = marked
    return (folder / rows[file]["feedback"]).read_text("utf-8")


def test_each_mark_is_the_one_that_it_deserves(marked):
    rows = {file.lstrip("'"): row for file, row in marked[1].items()}
    expected = small_class()
    assert {f: float(row["total"]) for f, row in rows.items()} == {
        file: total for file, (_, total, _) in expected.items()
    }
    for file, (_, _, words) in expected.items():
        assert words in rows[file]["notes"]
    assert rows["学生甲.ipynb"]["notes"] == ""


def test_the_table_opens_in_excel(marked):
    folder, rows = marked
    assert (folder / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbffile,student,total,")
    assert not any(cell.startswith("=") for row in rows.values() for cell in row.values())


def test_feedback_names_mistakes_and_gives_nothing_away(marked):
    wrong = page(marked, "学生乙（がくせい）.ipynb")
    assert "You divided by one less" in wrong
    assert "6 of 8" in wrong
    assert "The two numbers must differ" in wrong
    assert "student_02" not in page(marked, "student_01.ipynb")
    hidden_answers = [f"{trial.expected:.7g}"[:5] for trial in load(SET).problems[0].hidden]
    for file in marked[1]:
        for secret in "secret_deviations", "1234.5", "1.23", "All are equal", *hidden_answers:
            assert secret not in page(marked, file).partition("</style>")[2]


def test_an_error_does_not_quote_the_hidden_input(marked):
    assert "KeyError" in page(marked, "student_13.ipynb")
    assert "KeyError:" not in page(marked, "student_13.ipynb")


def test_an_error_is_told_once(marked):
    assert page(marked, "student_04.ipynb").count("SyntaxError") == 1


@pytest.mark.parametrize(
    ("on_hidden", "message", "last_row"),
    [
        (Outcome(error="ZeroDivisionError: 7", line="2: 1 / 0"), "by zero", "ZeroDivisionError"),
        (Outcome([1, 2]), "returns nothing", "None"),
    ],
)
def test_the_message_and_the_evidence_are_about_one_call(on_hidden, message, last_row):
    problem = load(SET).problems[0]
    outcomes = [on_hidden] * len(problem.hidden) + [Outcome(None)] * len(problem.shown)
    run = Run({problem.name: Answer(True, {0: outcomes})})
    (score,) = scoring.report([problem], run).scores
    assert message in score.verdict.message
    assert score.verdict.evidence[-1][1] == last_row


def test_the_teachers_pages(marked):
    folder, _ = marked
    written = (folder / "written.html").read_text("utf-8")
    assert f"全部相等。{html.escape(HOSTILE)}" in written
    assert "<script" not in written + page(marked, "学生甲.ipynb")
    assert "All are equal." in written
    assert "Double-click" not in written
    assert "<th>1</th><td><p>You divided by one less" in (folder / "mistakes.html").read_text(
        "utf-8"
    )


def test_marking_again_keeps_what_the_teacher_typed(tmp_path, capsys):
    folder = hand_in(tmp_path, {"学生甲.ipynb": answered(), "student_01.ipynb": b""})
    rows, table = mark(folder), folder / "marks.csv"
    first = table.read_bytes()
    assert mark(folder) == rows
    assert table.read_bytes() == first

    def save_as_excel_may(encoding):
        with table.open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, list(rows["学生甲.ipynb"]), delimiter=";")
            writer.writeheader()
            writer.writerows(rows.values())

    rows["学生甲.ipynb"] |= {"written 1": "3", "comment": "很好，解释得很清楚"}
    save_as_excel_may("utf-8-sig")
    with pytest.raises(SystemExit, match="must be a number from 0 to 2"):
        mark(folder)

    rows["学生甲.ipynb"] |= {"written 1": "1,5", "adjustment": "-1"}
    rows["student_01.ipynb"] |= {"written 1": "2"}
    save_as_excel_may("gbk")
    typed = table.read_bytes()
    (folder / "student_01.ipynb").unlink()
    (row,) = mark(folder).values()
    assert (row["total"], row["written 1"], row["comment"]) == ("9.5", "1.5", "很好，解释得很清楚")
    assert [path.name for path in (folder / "feedback").iterdir()] == [row["feedback"][9:]]
    assert "9.5 of 11" in (folder / row["feedback"]).read_text("utf-8")
    assert "typed for student_01.ipynb has no row" in capsys.readouterr().out
    assert (folder / "earlier-marks" / "marks-1.csv").read_bytes() == typed


@pytest.mark.parametrize("name", ["marks.csv", "written.html"])
def test_a_file_of_the_teachers_is_never_replaced(tmp_path, name):
    hand_in(tmp_path, {name: b"mine", "student_01.ipynb": b""})
    with pytest.raises(SystemExit, match="Move it"):
        mark(tmp_path)
    assert (tmp_path / name).read_bytes() == b"mine"


def test_a_zip_is_marked_beside_itself(tmp_path):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("../../student_01.ipynb", "{")
    main(["mark", str(SET), str(tmp_path / "class.zip")])
    (row,) = read_marks(tmp_path / "class-marks" / "marks.csv").values()
    assert (tmp_path / "class-marks" / row["feedback"]).parent.name == "feedback"
    assert not list(tmp_path.parent.parent.glob("student_01*"))


def spread_as(body):
    return answered(spread=f"def spread(y):\n    {body}")


AWKWARD = {
    "hungry function": (spread_as("a = []\n    while True: a.append(np.ones(10**7))"), 5, "memory"),
    "hungry cell": (answered("a = []\nwhile True: a.append(np.ones(10**7))"), 9, "memory"),
    "one huge array": (spread_as("return np.ones((10**6, 10**6))"), 5, "memory"),
    "flood": (spread_as("while True: print('x' * 1000)"), 5, "too long"),
    "asleep": (answered("import time\ntime.sleep(10**6)"), 9, "too long"),
    "stubborn": (
        spread_as("while True:\n        try: sum(range(10**12))\n        except: pass"),
        5,
        "too long",
    ),
    "many endless cells": (answered(*["while True: pass"] * 30), 9, "too long"),
    "crash": (spread_as("import os; os.abort()"), 5, "crashed"),
    "exit": (spread_as("raise SystemExit"), 5, "error"),
    "interrupt": (spread_as("raise KeyboardInterrupt"), 5, "1 spread"),
    "recursion": (spread_as("return spread(y)"), 5, "calls itself"),
    "holds itself": (spread_as("a = []; a.append(a); return a"), 5, "holds itself"),
    "huge result": (spread_as("return np.ones(10**7)"), 5, "1 spread"),
    "equal to anything": (
        spread_as("return type('A', (), {'__eq__': lambda *_: True})()"),
        5,
        "numbers",
    ),
    "prints only": (spread_as("print(np.var(y))"), 5, "returns nothing"),
    "in place": (spread_as("y -= y.mean()\n    return np.mean(y**2)"), 7, "in place"),
    "square root": (spread_as("return np.std(y)"), 5, "square root"),
    "no pattern": (spread_as("return np.var(y) + np.sin(y[0])"), 5, "could not name"),
    "pandas": (spread_as("import pandas as pd\n    return pd.Series(y).var(ddof=0)"), 9, ""),
    "renamed function": (answered(spread="def mine(y):\n    return np.var(y)"), 9, ""),
    "mistyped check": (answered(spread=f"@practice.spread.check\n{SPREAD}"), 9, ""),
    "lambda": (answered(spread="spread = lambda y: y.var()"), 9, ""),
    "name reused": (answered("spread = spread(np.ones(3))"), 9, ""),
    "answer above its starter": (
        bare(SPREAD, CAPPED, "def spread(y):\n    return ..."),
        6,
        "parts",
    ),
    "split": (bare("def spread(y):\n    v = np.var(y)", "    return v", CAPPED, PARTS), 9, ""),
    "helper replaced later": (
        bare("def f(y): return y.var()\ndef spread(y): return f(y)", "def f(t): return 1", PARTS),
        7,
        "capped",
    ),
    "helper mended later": (
        bare("def f(y): return 1\ndef spread(y): return f(y)", "def f(y): return y.var()"),
        4,
        "capped",
    ),
    "shows a figure": (
        answered("import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()"),
        9,
        "",
    ),
    "closes its output": (answered("import sys\nsys.stdout.close()\nexit()"), 9, ""),
    "imports what is not there": (answered("import not_installed"), 9, "not_installed"),
}


@pytest.mark.slow
def test_awkward_submissions_lose_only_their_own_problem(tmp_path):
    files = {f"{name}.ipynb": notebook for name, (notebook, _, _) in AWKWARD.items()}
    rows = mark(hand_in(tmp_path, files), "--seconds", "4")
    found = {
        name: (float(row["total"]), words if words in row["notes"] else row["notes"])
        for name, (_, _, words) in AWKWARD.items()
        for row in [rows[f"{name}.ipynb"]]
    }
    assert found == {name: (total, words) for name, (_, total, words) in AWKWARD.items()}


def has_ended(pid):
    try:
        process = psutil.Process(pid)
        return not psutil.wait_procs([process], 5)[1] or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_no_process_and_no_table(tmp_path, stop):
    os.mkfifo(pipe := tmp_path / "pipe")
    starts_a_child = f"""
import os, subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"], start_new_session=True)
with open({str(pipe)!r}, "w") as pipe: print(os.getpid(), child.pid, os.getcwd(), file=pipe)
while True: pass"""  # noqa: E501
    folder = hand_in(tmp_path / "class", {"student_01.ipynb": answered(starts_a_child)})
    process = subprocess.Popen(
        [sys.executable, "-m", "slimeml.homework.command", "mark", SET, folder, "--seconds", "60"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    worker, child, its_folder = pipe.read_text().split()
    process.send_signal(stop)
    assert process.communicate()[1].strip() == "Stopped before the end."
    assert has_ended(int(worker)) and has_ended(int(child))
    assert not os.path.exists(its_folder)
    assert [path.name for path in folder.iterdir()] == ["student_01.ipynb"]
