"""From bytes to text."""

import re

import chardet

from slimeml.languages import tr

REGIONAL = ["cp1252", "gb18030", "cp932", "big5hkscs", "cp949", "cp1251"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *REGIONAL]


def guess_encoding(content: bytes) -> str:
    """Ask chardet about the words that are not ASCII. Digits would hide their few letters."""
    if b"\0" not in content:  # UTF-16, which has zero bytes, cannot be cut at single bytes
        lines = [line for line in content.splitlines() if not line.isascii()][:2000]
        cells = re.split(rb'[\t,;"]', re.sub(rb"[0-9.]", b"", b",".join(lines)))
        content = b" ".join(cell for cell in dict.fromkeys(cells) if not cell.isascii())
    found = chardet.detect(content, include_encodings=ENCODINGS, compat_names=False)
    return found["encoding"] or "utf-8"


def decode(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        found = tr("The file is not text in {encoding} ({error}).", encoding=encoding, error=error)
        advice = tr("Save it as CSV UTF-8, or name its encoding, as in encoding='cp1250'.")
        raise ValueError(f"{found} {advice}") from None
