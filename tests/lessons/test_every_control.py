"""After Run All, drive every control of every explorer. New lessons are found by themselves."""

import io
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from controls import positions
from slimeml.explorer import Explorer
from slimeml.explorer.panels import Margins

LESSONS = sorted(path.stem for path in Path(__file__).parents[2].glob("notebooks/[0-9]*.ipynb"))
COMBINATIONS = 8

pytestmark = pytest.mark.filterwarnings("error")


def picture(explorer, values):
    try:
        readout = explorer.draw(**values)
        pixels = explorer.canvas.pixels(1)
        readout.mathml()
        assert explorer.canvas.margins == Margins(), "a label does not fit, so the axes jump"
        assert "nan" not in str(readout).lower().split()
        for ax in explorer.canvas.axes:
            assert ax.has_data() or ax.texts, "a panel is blank"
    except Exception as error:
        error.add_note(f"{explorer!r} at {values}")
        raise
    return sha256(pixels).digest()


@pytest.mark.parametrize("name", LESSONS)
def test_every_control_changes_the_picture_and_nothing_raises(lesson, name):
    explorers = [value for value in vars(lesson(name)).values() if isinstance(value, Explorer)]
    assert explorers
    rng = np.random.default_rng(0)
    for explorer in explorers:
        assert explorer.alt != explorer.name, f"{explorer!r} needs a docstring"
        explorer.reset()
        first = explorer.values
        picture(explorer, first)
        choices = {key: positions(c, explorer, rng) for key, c in explorer.controls.items()}
        mixes = [
            {key: values[rng.integers(len(values))] for key, values in choices.items()}
            for _ in range(COMBINATIONS if len(choices) > 1 else 0)
        ]
        for mix in mixes:
            picture(explorer, mix)
        for key, values in choices.items():
            assert any(
                len({picture(explorer, others | {key: value}) for value in values}) > 1
                for others in [first, *mixes]
            ), f"{key} of {explorer!r} changes nothing"

        # Neither the cells below it nor all those moves have changed its first picture.
        explorer.reset()
        explorer.draw()
        shown = Image.open(io.BytesIO(explorer.view.frame["image"]))
        assert np.array_equal(explorer.canvas.pixels()[..., :3], shown), repr(explorer)
