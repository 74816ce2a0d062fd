"""How the code that the workbench offers gets its table, today and after a restart."""

import hashlib
import re
import sys
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from slimeml.languages import tr
from slimeml.workbench.columns import as_labels

FOLDER = Path("uploads")
_nameless: dict[str, pd.DataFrame] = {}


@dataclass(frozen=True)
class Origin:
    """Pieces of `def fit(parameter): table = expression`, which is called as `fit(argument)`."""

    expression: str = ""
    parameter: str = ""
    argument: str = ""


def literal(value: Any, multiline: bool = False) -> str:
    """Python for a value. Text is put in whichever quotes let it appear as typed."""
    if isinstance(value, str) and not re.search(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]", value):
        for quote in ['"', "'", '"""', "'''"]:
            if quote in value or value.endswith((quote[0], "\\")):
                continue
            if "\n" not in value or (multiline and len(quote) == 3):
                return ("r" if "\\" in value else "") + quote + value + quote
    return repr(value)


def notebook_variables() -> dict[str, Any]:
    return vars(sys.modules["__main__"])


def of_text(source: str, options: dict[str, Any]) -> Origin:
    """For a file's path or pasted cells, and the options of `read_table` that were chosen."""
    arguments = ["source", *(f"{name}={literal(value)}" for name, value in options.items())]
    return Origin(f"read_table({', '.join(arguments)})", "source", literal(source, multiline=True))


def of_frame(table: pd.DataFrame) -> Origin:
    """For a DataFrame: a variable that holds it now, or else the workbench's own copy."""
    for name, value in notebook_variables().items():
        if isinstance(value, pd.DataFrame) and not name.startswith("_") and value.equals(table):
            return Origin(parameter="table", argument=name)
    key = next((key for key, kept in _nameless.items() if kept is table), None)
    if key is None:  # made from the cells, so that after a restart it cannot mean another table
        cells = pd.util.hash_pandas_object(table.apply(as_labels)).to_numpy().tobytes()
        key = hashlib.sha256(cells + repr(table.dtypes.to_dict()).encode()).hexdigest()[:8]
        _nameless[key] = table
    return Origin(f'shown_table("{key}")  # ' + tr("the DataFrame that the workbench was given"))


def shown_table(key: str) -> pd.DataFrame:
    """A copy of a DataFrame that a workbench has shown since the kernel started."""
    if key not in _nameless:
        raise LookupError(
            tr(
                "No workbench has shown this table since the kernel started. Run the workbench's "
                "cell first, or replace shown_table(...) with your own DataFrame."
            )
        )
    return _nameless[key].copy()


def save_copy(content: bytes, name: str) -> Path:
    """The path of a file with this content. A new one goes in FOLDER, under a name not taken."""
    file = Path(Path(name).name)
    if _holds(file, content):
        return file
    FOLDER.mkdir(exist_ok=True)
    paths = (FOLDER / (file if n == 1 else f"{file.stem}-{n}{file.suffix}") for n in count(1))
    path = next(path for path in paths if not path.exists() or _holds(path, content))
    if not path.exists():
        with path.open("xb") as new:
            new.write(content)
    return path


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
