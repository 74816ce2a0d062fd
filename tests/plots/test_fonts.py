"""Chinese labels get the package's Chinese font, and Japanese labels its Japanese one."""

import matplotlib as mpl
import numpy as np
import pytest

from slimeml import Panels, languages
from slimeml.explorer.canvas import Canvas
from slimeml.plots import fonts

CHINESE, JAPANESE = "slimeml-zh", "slimeml-ja"
WAYS = {
    "label": lambda ax, text: ax.set_xlabel(text),
    "legend": lambda ax, text: ax.legend(ax.plot([0, 1]), [text]),
    "ticks": lambda ax, text: ax.set_xticks([0.5], [text]),
    "categories": lambda ax, text: ax.bar(["a", text], [1, 2]),
}


def pixels(draw, text):
    canvas = Canvas(Panels(size=(3, 2)))
    draw(canvas.clear(), text)
    return canvas.pixels(1)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("language", "text", "font"),
    [
        ("en", "直径之差", CHINESE),
        ("en", "直径の差", JAPANESE),
        ("zh", "直径", CHINESE),
        ("ja", "直径", JAPANESE),
    ],
)
def test_each_language_is_drawn_in_its_own_font(way, language, text, font):
    try:
        languages.use(language)
        drawn = pixels(WAYS[way], text)
        for family in CHINESE, JAPANESE:
            with mpl.rc_context({"font.family": ["DejaVu Sans", family]}):
                assert np.array_equal(drawn, pixels(WAYS[way], text)) == (family == font)
    finally:
        languages.use("en")


def test_japanese_is_told_by_its_kana_or_its_own_characters():
    assert all(map(fonts.is_japanese, ["パン", "重さ", "価格", "気温"]))
    assert not any(
        map(fonts.is_japanese, ["价格", "價格", "气温", "重量", "约翰・史密斯", "price"])
    )
