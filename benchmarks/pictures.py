"""Time live pictures in real JupyterLab, in Chromium.

uv run --group benchmark benchmarks/pictures.py peers          one figure, made four ways
uv run --group benchmark benchmarks/pictures.py course [03]    each explorer's slowest control
uv run --group benchmark benchmarks/pictures.py opening [03]   to a lesson's first live picture

`peers` and `course` use a stock server, and `opening` uses the `slimeml` command.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tools"))
from tab import Tab, chromium  # noqa: E402

import lab  # noqa: E402

ROUNDS = 3
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
ALL_CELLS = {"@jupyterlab/notebook-extension:tracker": {"windowingMode": "defer"}}  # as `slimeml`
EVERY_THIRD_LESSON = ["01", "04", "07", "10", "13"]


def row(*cells):
    print("|", " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells), "|")


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def stopwatch(tab, how, **options):
    return tab.evaluate(f"stopwatch.{how}({json.dumps(options)})")


@contextmanager
def opened(browser, server, name):
    """A tab that shows this notebook, with the stopwatch in its page. Its kernels end with it."""
    with closing(Tab(browser)) as tab:
        tab.command("Page.navigate", url=f"{server.url}lab/tree/{name}?reset&token={server.token}")
        tab.evaluate((HERE / "stopwatch.js").read_text(encoding="utf-8"))
        stopwatch(tab, "settle", name=name)
        yield tab
    for session in json.loads(server.request("api/sessions")):
        server.request(f"api/sessions/{session['id']}", "DELETE")


@contextmanager
def running(browser, server, call, cells=()):
    """A new notebook that has run a function of peers.py, and then these cells."""
    shutil.copy(HERE / "peers.py", server.folder)
    cells = [new_code_cell(f"import peers\npeers.{call}()"), *cells]
    nbformat.write(new_notebook(cells=cells, metadata=KERNEL), server.folder / "timed.ipynb")
    with opened(browser, server, "timed.ipynb") as tab:
        stopwatch(tab, "runAll")
        stopwatch(tab, "settle", name="timed.ipynb")
        yield tab


def lessons(starts):
    folder = HERE.parent / "notebooks"
    return sorted(path for start in starts for path in folder.glob(f"{start}*.ipynb"))


def peers(browser, server, _starts):
    results = {method: [] for method in ("explore", "interact", "ipympl", "bqplot")}
    for method in list(results) * ROUNDS:
        with running(browser, server, f"with_{method}") as tab:
            stopwatch(tab, "drag", selector=".timed", count=15, quiet=600)  # warm up
            steps = stopwatch(tab, "steps", selector=".timed", count=9, pause=400)
            drag = stopwatch(tab, "drag", selector=".timed", count=120, quiet=1000)
        results[method].append([median(steps), drag["rate"], drag["late"], drag["lag"]])
    heading("method", "step, ms", "drag, pictures per s", "pictures after release", "lag, ms")
    for method, rounds in results.items():
        row(method, *map(median, zip(*rounds, strict=True)))


def course(browser, server, starts):
    steps, figures = {"turn": [], "points": [], "other": []}, []
    for path in lessons(starts or ["[0-9]"]):
        cells = nbformat.read(path, as_version=4).cells
        cells = [new_code_cell(c.source) if c.cell_type == "code" else c for c in cells]
        with running(browser, server, "mark_explorers", cells) as tab:
            count = sum(c.source.count("@explore(") for c in cells if c.cell_type == "code")
            explorers = {}
            for mark, kind in stopwatch(tab, "controls", explorers=count):
                ms = median(stopwatch(tab, "steps", selector=f".{mark}", count=3, pause=60))
                steps[kind].append(ms)
                explorers.setdefault(mark.split("-")[1], []).append((ms, mark))
            for ms, mark in map(max, explorers.values()):
                drag = stopwatch(tab, "drag", selector=f".{mark}", count=60, quiet=200)
                figures.append([path.name[:2], *mark.split("-")[1:], ms, drag["rate"]])
    names = {"turn": "turning a 3-D view", "points": "moving a point", "other": "other controls"}
    heading("step", "controls", "median, ms", "slowest, ms")
    for kind, ms in steps.items():
        if ms:
            row(names[kind], len(ms), median(ms), max(ms))
    *_, times, rates = zip(*figures, strict=True)
    heading("lesson", "explorer", "slowest control", "step, ms", "drag, pictures per s")
    row("all", "the median", "", median(times), median(rates))
    for figure in sorted(figures, key=lambda figure: figure[-1])[:6]:
        row(*figure)
    print(f"\n{sum(rate >= 30 for rate in rates)} of {len(rates)} reach 30 pictures a second.")


def opening(browser, server, starts):
    heading("lesson, opened from lesson 00", "first live picture, s")
    seconds = []
    for path in lessons(starts or EVERY_THIRD_LESSON):
        with opened(browser, server, "00_start_here.ipynb") as tab:
            seconds.append(stopwatch(tab, "open", name=path.name) / 1000)
        row(path.name[:2], seconds[-1])
    row("the median", median(seconds))


def main():
    parts = {part.__name__: part for part in (peers, course, opening)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("lessons", nargs="*", help="how their names start")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # a reader's Python compiles a library once
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.serve(folder, stock=options.part != "opening", settings=ALL_CELLS) as server,
        chromium() as browser,
    ):
        parts[options.part](browser, server, options.lessons)


if __name__ == "__main__":
    main()
