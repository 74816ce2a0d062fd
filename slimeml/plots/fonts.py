"""Fonts for Chinese and Japanese, which share many characters but draw them differently.

Each language's folder in slimeml/languages has a font, with the characters in everyday use.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.category import StrCategoryFormatter
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from slimeml import languages
from slimeml.languages import phrase

NO_FONT = phrase(
    "No font on this computer has some of the letters in this picture. For rare Chinese or "
    "Japanese characters, install Noto Sans CJK (apt install fonts-noto-cjk). Then delete the "
    "folder that matplotlib.get_cachedir() names, and restart the kernel."
)
_LARGE_FONTS = [
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Noto Sans JP", "Source Han Sans SC"),
    *("Hiragino Sans GB", "Microsoft YaHei", "Yu Gothic", "WenQuanYi Zen Hei", "Arial Unicode MS"),
]
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]")
_HAN = re.compile("[\u4e00-\u9fff]")


@cache
def _add(font: Path) -> str:
    """Give a font file to matplotlib, and return the font's name."""
    fontManager.addfont(font)
    return fontManager.ttflist[-1].name


@cache
def families(language: str) -> list[str]:
    """The fonts for a text in this language. Each letter comes from the first one that has it."""
    fonts = sorted(languages.FOLDER.glob("*/*.otf"), reverse=True)  # Chinese, if nothing is known
    fonts.sort(key=lambda font: font.parent.name != language)
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *map(_add, fonts), *[n for n in _LARGE_FONTS if n in installed][:1]]


def choose() -> None:
    """Draw new figures in the font of the language in use."""
    mpl.rcParams["font.family"] = families(languages.current())


languages.on_change.append(choose)


def is_japanese(text: str) -> bool:
    """Whether text has kana, or a character in a form that only Japan uses, such as 価 or 気."""
    return bool(_KANA.search(text)) or any(
        han.encode("shift_jis", "ignore")
        and not (han.encode("gb2312", "ignore") or han.encode("big5", "ignore"))
        for han in _HAN.findall(text)
    )


def match_language(figure: Figure) -> None:
    """If any of the figure's text is Japanese, put the Japanese font first for all of it."""
    texts = [] if languages.current() == "ja" else list(_texts(figure))  # it is first already
    if is_japanese("".join(text.get_text() for text in texts)):
        usual, japanese = families(languages.current()), families("ja")
        for text in texts:
            if text.get_fontfamily() == usual:
                text.set_fontfamily(japanese)


def _texts(part: Any) -> Iterator[Text]:
    """As `part.findobj(Text)`, but without working out the numbers on each axis, which is slow."""
    if isinstance(part, Text):
        yield part
    elif not hasattr(part, "majorTicks"):
        for child in part.get_children():
            yield from _texts(child)
    else:
        if isinstance(part.get_major_formatter(), StrCategoryFormatter):
            part.get_ticklabels()  # writes the categories on the ticks
        yield part.label
        yield from (label for tick in part.majorTicks for label in (tick.label1, tick.label2))
