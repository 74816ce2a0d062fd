"""A small set, and notebooks such as students hand in for it."""

import csv
import json
from pathlib import Path

from slimeml.homework import handout
from slimeml.homework.command import main
from slimeml.homework.loading import load

SET = Path(__file__).parent / "small_set"
SPREAD = "def spread(y):\n    return np.var(y)"
CAPPED = "def capped(x, k=2):\n    return np.clip(x, None, abs(k)), np.sum(x > abs(k))"
PARTS = "def parts(total):\n    return [1, total - 1]"
RIGHT = {"spread": SPREAD, "capped": CAPPED, "parts": PARTS}  # for 4, 2 and 3 points


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


def answered(*extra, written="They are all the same.", language="en", folder=SET, **changes):
    """The students' copy with the right answers, but for `changes`, and with further cells."""
    with handout.written_in(language):
        notebook = handout.notebook(load(folder))
    for number, (name, source) in enumerate((RIGHT | changes).items()):
        if source:
            check = f'@homework["{name}"].check\n' * source.startswith("def")
            notebook.cells[4 + 2 * number].source = check + source
    if written:
        notebook.cells[-1].source = written
    notebook.cells += map(code, extra)
    return json.loads(json.dumps(notebook))


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def mark(source, *options, folder=SET, out=None):
    """Run the command, and return the table's rows by file."""
    main(["mark", str(folder), str(source), "--jobs", "2", *options])
    return read_marks((out or source) / "marks.csv")


def read_marks(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}
