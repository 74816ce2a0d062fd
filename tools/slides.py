"""Check that a lesson's slides fit 1280 × 720, in Chromium, and save pictures to look at.

    uv run tools/slides.py 03           slides and the notebook's page, in build/slides/03_x/
    uv run tools/slides.py zh/03        the Chinese edition
    uv run tools/slides.py 03 --dark    in the dark theme

Each sheet-N.png holds twelve slides, and each page-N.png two long parts of the page.
"""

import argparse
import io
import shutil
import sys
import tempfile
from itertools import count
from pathlib import Path

from PIL import Image

import lab
import lessons

SCREEN = {"width": 1280, "height": 720}
SMALLEST_SCALE = 0.85  # a tall slide is shrunk to fit: any more is hard to read in a room
PAGE_HEIGHT = 1800
DARK = {"@jupyterlab/apputils-extension:themes": {"theme": "JupyterLab Dark"}}
# MathJax marks a broken formula with merror, and prints an unknown command in red.
BROKEN_MATHEMATICS = 'mjx-merror, mjx-mtext[style*="red"]'
MEASURE = """async sheet => {
    await new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    const shown = selector => [...sheet.querySelectorAll(selector)].filter(e => e.offsetHeight);
    const parts = shown(
        ".jp-RenderedMarkdown, .jp-OutputArea-output, .cm-scroller, mjx-container[display]"
    );
    return {
        headings: shown(".jp-MarkdownCell :is(h1, h2, h3)").length,
        height: sheet.offsetHeight,
        hidden: Math.max(0, ...parts.map(part => part.scrollWidth - part.clientWidth - 2)),
    };
}"""


class Show:
    """The slide show of a `lab.Notebook`, started at the cell of this number."""

    def __init__(self, lesson, cell=0):
        self.page = lesson.page
        self.sheet = self.page.locator(".slimeml-slides .jp-WindowedPanel-viewport")
        self.page.evaluate("n => jupyterapp.shell.currentWidget.content.activeCellIndex = n", cell)
        self.page.locator('.jp-NotebookPanel [data-command="slimeml:slides"]').click()
        self.sheet.wait_for()

    @property
    def number(self):
        """The number of the slide on screen, from 1."""
        return int(self.page.locator(".slimeml-remote span").inner_text().split("/")[0])

    def __iter__(self):
        """Go to the end with a clicker, and yield each slide's number as it shows."""
        shown = None
        while (number := self.number) != shown:
            yield (shown := number)
            self.page.keyboard.press("PageDown")

    def faults(self):
        """What is wrong with the slide on screen, a line each."""
        slide = self.sheet.evaluate(MEASURE)
        excess = slide["height"] - int(SCREEN["height"] / SMALLEST_SCALE)
        checks = {
            "has no heading": not slide["headings"],
            f"is {excess} pixels too tall": excess > 0,
            f"is {slide['hidden']} pixels too wide": slide["hidden"],
        }
        return [
            f"Slide {self.number} {fault}: {' '.join(self.sheet.inner_text().split())[:120]}"
            for fault, found in checks.items()
            if found
        ]


def broken_formulas(page):
    """A line for each formula of the notebook that could not be typeset."""
    broken = page.locator("mjx-container", has=page.locator(BROKEN_MATHEMATICS))
    return [f"A formula is broken: {text}" for text in broken.all_text_contents()]


def screenshot(target):
    return Image.open(io.BytesIO(target.screenshot()))


def page_pictures(lesson):
    """Pictures of the notebook, from its top to its end."""
    lesson.page.set_viewport_size({"width": 1000, "height": PAGE_HEIGHT})
    scroller = lesson.page.locator(".jp-Notebook .jp-WindowedPanel-outer")
    for top in count(0, PAGE_HEIGHT - 200):
        if top >= scroller.locator(".jp-WindowedPanel-viewport").bounding_box()["height"]:
            break
        scroller.evaluate("(node, top) => node.scrollTop = top", top)
        yield screenshot(scroller)


def save_sheets(pictures, folder, name, columns, rows):
    """Save pictures of one size side by side, so many to a file."""
    width, height = (side + 6 for side in pictures[0].size)
    for number, first in enumerate(range(0, len(pictures), columns * rows), 1):
        sheet = Image.new("RGB", (columns * width, rows * height), "grey")
        for place, picture in enumerate(pictures[first : first + columns * rows]):
            sheet.paste(picture, (place % columns * width, place // columns * height))
        sheet.save(folder / f"{name}-{number}.png")


def check(lesson, folder):
    """Save the pictures of a live lesson in `folder`, and return its faults."""
    save_sheets(list(page_pictures(lesson)), folder, "page", columns=2, rows=1)
    lesson.page.set_viewport_size(SCREEN)
    show, faults, pictures = Show(lesson), lesson.errors() + broken_formulas(lesson.page), []
    for number in show:
        faults += show.faults()
        picture = screenshot(lesson.page)
        picture.save(folder / f"slide-{number:02}.png")
        pictures.append(picture.reduce(2))
    save_sheets(pictures, folder, "sheet", columns=3, rows=4)
    return faults


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("name", type=lessons.find, help="how the lesson's name starts")
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    options = parser.parse_args()

    faults, home = [], options.name[0].parent
    language = "en" if home == lessons.NOTEBOOKS else home.name
    with (
        tempfile.TemporaryDirectory() as course,
        lab.serve(
            Path(course), f"--language={language}", settings=DARK if options.dark else None
        ) as server,
        lab.chromium() as browser,
    ):
        for path in options.name:
            name = path.relative_to(lessons.NOTEBOOKS)
            folder = lessons.ROOT / "build" / "slides" / name.with_suffix("")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            lesson = lab.Notebook(browser.new_page(viewport=SCREEN), server, name.as_posix())
            found = check(lesson, folder)
            lesson.close()
            print(*found or ["Every slide fits."], f"The pictures are in {folder}", sep="\n")
            faults += found
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
