"""In each other language, no text in a figure is cut off, overlaps another or stays English."""

import re
from itertools import combinations
from unittest import mock

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.text import Text

import lessons
from controls import positions
from run_all import run_lesson
from slimeml import languages
from slimeml.explorer import Explorer

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error")]
SLACK = 2  # pixels: a text's box is a little larger than its letters
ENGLISH_WORD = re.compile(r"(?<![A-Za-z_\\])[a-z]{4,}(?![A-Za-z_(])")


def written(figure):
    """Each text that the figure draws, with its box."""
    renderer, texts, draw = RendererAgg(*figure.bbox.size, figure.dpi), [], Text.draw

    def draw_and_measure(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            texts.append((text.get_text(), Text.get_window_extent(text, renderer).padded(-SLACK)))

    with mock.patch.object(Text, "draw", draw_and_measure):
        figure.draw(renderer)
    return texts


def is_translated(text):
    return any(letter.isalpha() and ord(letter) > 0x2FFF for letter in text)


def faults(explorer, values):
    explorer.draw(**values)
    explorer.canvas.pixels(1)
    whole, texts = explorer.canvas.figure.bbox, written(explorer.canvas.figure)
    for text, box in texts:
        if is_translated(text) and not (whole.contains(*box.min) and whole.contains(*box.max)):
            yield f"{explorer.name}: {text!r} is cut off"
        if ENGLISH_WORD.search(text) and not is_translated(text):
            yield f"{explorer.name}: {text!r} is in English"
    for (one, box), (other, other_box) in combinations(texts, 2):
        if is_translated(one + other) and box.overlaps(other_box):
            yield f"{explorer.name}: {one!r} overlaps {other!r}"


@pytest.mark.parametrize("language", languages.available()[1:])
@pytest.mark.parametrize("name", [path.stem for path in lessons.find("[0-9]")])
def test_the_text_fits_at_every_setting(language, name):
    try:
        variables, found = vars(run_lesson(f"{language}/{name}")), set()
        for explorer in [value for value in variables.values() if isinstance(value, Explorer)]:
            for key, control in explorer.controls.items():
                choices = positions(control, explorer, np.random.default_rng(0))
                for value in choices if hasattr(control, "options") else choices[:2]:
                    found.update(faults(explorer, {key: value}))
    finally:
        languages.use("en")
    assert sorted(found) == []
