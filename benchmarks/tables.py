"""Time read_table, and the workbench in real JupyterLab in Chromium, as the rows grow tenfold.

Run `python benchmarks/tables.py [rows ...]`. It prints a Markdown table. Memory is the peak that
tracemalloc sees in a second run, so it leaves out what the workbook library holds in Rust.

The workbench is timed in the page, until its picture is painted. A step is the median of seven
moves of width and ridge, each to settings that it has not fitted before. The basis is Gaussian.
"""

import io
import sys
import tempfile
import time
import tracemalloc
from statistics import median

import nbformat
import numpy as np
import openpyxl
import pandas as pd
from nbformat.v4 import new_code_cell, new_notebook
from pictures import HERE, KERNEL, chromium, heading, lab, opened, row, stopwatch

from slimeml import datasets, read_table

SIZES = [2_000, 20_000]
NOTEBOOK = "workbench.ipynb"
PAUSE = 600  # milliseconds between steps, in which the workbench finishes its picture
FITS = {  # the inputs, the target, and the count of bumps along each numeric input
    "a number from one input": (["age"], "score", 10),
    "a number from four": (["age", "sleep", "study", "town"], "score", 3),
    "two classes from one input": (["age"], "passed", 10),
    "three classes from two": (["age", "sleep"], "level", 4),
    "five classes from four": (["age", "sleep", "study", "town"], "grade", 3),
}
START = """
from slimeml import workbench
from slimeml.workbench.fitting import Settings
from slimeml.workbench.selection import Choice

bench = workbench()
for name, control in bench.controls.items():
    control.add_class(name)
"""


def pupils(rows):
    """Three numbers and a town, with a curved score that is also cut into classes."""
    rng = np.random.default_rng(1)
    age, sleep, study = rng.normal(size=(3, rows)).round(5)
    town = rng.choice(["Ash", "Elm", "Fir", "Oak", "Yew"], rows)
    score = np.tanh(2 * age) - sleep**2 / 3 + study / 2 + (town == "Elm") + rng.normal(0, 0.5, rows)
    cuts = {"passed": ["no", "yes"], "level": ["low", "middle", "high"], "grade": list("EDCBA")}
    classes = {name: pd.qcut(score, len(labels), labels) for name, labels in cuts.items()}
    inputs = {"age": age, "sleep": sleep, "study": study, "town": town}
    return pd.DataFrame(inputs | classes | {"score": score.round(5)})


def sales(rows):
    """A date, a whole number, a name and a number that hardly ever repeats."""
    table = datasets.market(rows)
    table["price"] += np.random.default_rng(0).uniform(0, 0.1, rows).round(6)
    days = pd.to_timedelta(np.arange(rows) % 3000, unit="D")
    return table.assign(day=pd.Timestamp("2015-01-01") + days)


def as_workbook(table):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in [list(table), *table.itertuples(index=False)]:
        sheet.append(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def reading(rows):
    table = sales(rows)
    european = table.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y")
    yield "`read_table`, CSV", measure(table.to_csv(index=False).encode())
    yield "`read_table`, decimal commas", measure(european.encode())
    yield "`read_table`, xlsx", measure(as_workbook(table))


def measure(content):
    start = time.perf_counter()
    read_table(content)
    seconds = time.perf_counter() - start
    tracemalloc.start()
    read_table(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{1000 * seconds:,.0f} ms, {peak / 2**20:,.0f} MB"


def in_the_browser(tab, rows):
    def timed(how, **options):
        stopwatch(tab, "settle", name=NOTEBOOK)
        return stopwatch(tab, how, **options)

    text = pupils(rows).to_csv(index=False)
    yield (
        "upload to first picture",
        timed("upload", text=text, name="pupils.csv", words=f" {rows:,} "),
    )
    for name, (inputs, target, count) in FITS.items():
        stopwatch(tab, "execute", code=f"bench.choose(Choice({inputs}, {target!r}))")
        stopwatch(tab, "execute", code=f"bench.settings = Settings('Gaussian', {count}, 0.3, 0.01)")
        steps = timed("steps", selector=".width", count=4, pause=PAUSE)
        steps += stopwatch(tab, "steps", selector=".ridge", count=3, pause=PAUSE)
        yield f"slider step, {name}", median(steps)
        yield f"search, {name}", stopwatch(tab, "search")


def main():
    sizes, results = [int(rows) for rows in sys.argv[1:]] or SIZES, {}
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.serve(folder, stock=True) as server,
        chromium() as browser,
    ):
        notebook = new_notebook(cells=[new_code_cell(START)], metadata=KERNEL)
        nbformat.write(notebook, server.folder / NOTEBOOK)
        with opened(browser, server, NOTEBOOK) as tab:
            tab.evaluate((HERE / "workbench.js").read_text(encoding="utf-8"))
            stopwatch(tab, "runAll")
            for rows in sizes:
                timings = [(name, f"{ms:,.0f} ms") for name, ms in in_the_browser(tab, rows)]
                for name, cell in [*reading(rows), *timings]:
                    results.setdefault(name, []).append(cell)
    heading("job", *(f"{rows:,} rows" for rows in sizes))
    for name in sorted(results):
        row(name, *results[name])


if __name__ == "__main__":
    main()
