"""Time the live course in Chromium, from a plain file server that compresses nothing.

uv run tools/website.py --pyodide ARCHIVE
uv run benchmarks/website.py [SITE]         by default, site/html
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tools"))
from pictures import heading, row  # noqa: E402

import lab  # noqa: E402

ROUNDS = 3
STAGES = {
    "text": ".jp-Notebook h1",
    "first live figure": ".slimeml-picture[data-serial]",
    "whole lesson live": '[data-lesson="live"]',
}


def visit(browser, server):
    """Seconds to each stage of lesson 01, and the megabytes sent before its first live figure."""
    page = browser.new_page()
    server.sent.clear()
    began, seconds = time.perf_counter(), []
    page.goto(f"{server.url}live/lab/index.html?path=01_bread_price.ipynb", wait_until="commit")
    for stage, selector in STAGES.items():
        page.wait_for_function("s => document.querySelector(s)", arg=selector, polling=50)
        seconds.append(time.perf_counter() - began)
        if stage == "first live figure":
            megabytes = sum(file.size for file in server.sent) / 1e6
    page.close()
    return [*seconds, megabytes]


def steps(browser, server):
    """Milliseconds from one notch of each slider of lesson 06's main figure to the picture."""
    lesson = lab.LiveNotebook(browser.new_page(), f"{server.url}live/", "06_basis_functions.ipynb")
    lesson.page.evaluate((HERE / "stopwatch.js").read_text(encoding="utf-8"))
    explorer = lesson.explorer(code=r"(?s)count=\w*Slider.*width=\w*Slider")
    for number, slider in enumerate(explorer.locator(".widget-slider").all()):
        slider.evaluate(f"slider => slider.classList.add('timed-{number}')")
        options = {"selector": f".timed-{number}", "count": 9, "pause": 400}
        times = lesson.page.evaluate("options => stopwatch.steps(options)", options)
        row(slider.locator(".widget-label").inner_text(), f"{median(times):.0f}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("site", nargs="?", type=Path, default=HERE.parent / "site" / "html")
    visits = {"cold": [], "warm": []}
    with lab.serve_files(parser.parse_args().site) as server:
        for _ in range(ROUNDS):
            with tempfile.TemporaryDirectory() as profile, lab.chromium(profile) as browser:
                browser.set_default_timeout(lab.TIMEOUT * 1000)
                for results in visits.values():
                    results.append(visit(browser, server))
        heading("cache", *[f"{stage}, s" for stage in STAGES], "sent before that figure, MB")
        for cache, results in visits.items():
            row(cache, *[f"{median(column):.1f}" for column in zip(*results, strict=True)])
        heading("slider", "step, ms")
        with lab.chromium() as browser:
            steps(browser, server)


if __name__ == "__main__":
    main()
