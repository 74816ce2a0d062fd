"""Cut the package's Chinese and Japanese fonts out of Noto Sans CJK, which is 19 MB.

    uv run tools/fonts.py NotoSansCJK-Regular.ttc

Each keeps the characters of its country's everyday encoding. The licence is in each folder.
"""

import sys

from fontTools import subset
from fontTools.ttLib import TTCollection

from slimeml import languages

FONTS = {"zh": ("Noto Sans CJK SC", "gb2312"), "ja": ("Noto Sans CJK JP", "shift_jis")}
PUNCTUATION = [*range(0x3000, 0x3020), *range(0xFF01, 0xFF5F)]
FIRST_CJK = 0x2E80  # DejaVu Sans draws all that comes before


def cut(font, encoding, name):
    letters = [code for code in range(FIRST_CJK, 0xFFFF) if chr(code).encode(encoding, "ignore")]
    subsetter = subset.Subsetter(subset.Options(hinting=False, layout_features=[], name_IDs=["*"]))
    subsetter.populate(unicodes=letters + PUNCTUATION)
    subsetter.subset(font)
    for record in font["name"].names:  # its own name, so that it never hides the whole font
        if record.nameID in (1, 3, 4, 6, 16):
            record.string = name
    font["CFF "].cff.fontNames = [name]
    font.recalcTimestamp = False


if __name__ == "__main__":
    whole = {font["name"].getDebugName(1): font for font in TTCollection(sys.argv[1])}
    for language, (family, encoding) in FONTS.items():
        cut(whole[family], encoding, f"slimeml-{language}")
        (languages.FOLDER / language).mkdir(exist_ok=True)
        whole[family].save(languages.FOLDER / language / "font.otf")
