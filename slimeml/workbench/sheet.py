"""The workbench's panels of the reader's own text: table, weights and code (see sheet.js)."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import traitlets

from slimeml.jupyter.widget_internals import BrowserWidget
from slimeml.languages import phrase, tr
from slimeml.tables.cells import MAX_BYTES, SEPARATORS, check_size
from slimeml.tables.dates import ORDERS
from slimeml.workbench.columns import shown
from slimeml.workbench.source import EXAMPLES, File

if TYPE_CHECKING:
    from slimeml.workbench.app import Workbench

PREVIEW_ROWS = 5
_HERE = Path(__file__).parent
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "gb18030": "简体中文 (GBK)",
    "big5hkscs": "繁體中文 (Big5)",
    "cp932": "日本語 (Shift JIS)",
    "cp949": "한국어",
    "cp1252": phrase("Western European"),
    "cp1250": phrase("Central European"),
    "cp1251": phrase("Cyrillic"),
}
_WORDS = {  # all that sheet.js says by itself; it fills in the {fields}
    "upload": phrase("Upload a file"),
    "pasteHint": phrase("or paste cells here, or type rows with commas"),
    "paste": phrase("Paste cells from a spreadsheet"),
    "exampleHint": phrase("or try an example…"),
    "example": phrase("Example"),
    "fileTooLarge": phrase(
        "{name} is {size} MB, over the limit of {limit} MB. "
        "Keep only the rows and columns that you need."
    ),
    "textTooLarge": phrase(
        "The pasted text is {size} MB, over the limit of {limit} MB. "
        "Keep only the rows and columns that you need."
    ),
    "readingFile": phrase("Reading {name}…"),
    "readingText": phrase("Reading the pasted cells…"),
    "unreadable": phrase("The browser could not read {name}: {why}"),
    "howToRead": phrase("How to read it"),
    "readWith": phrase("Read with {notes}"),
    "useTheMenus": phrase("The menus above set how the file is read."),
    "encodings": phrase("Encodings"),
    "encodingGuess": phrase("The encoding is a guess. Choose the text that looks right:"),
    "row": phrase("row"),
    "useOf": phrase("Use of {name}"),
    "unused": phrase("unused"),
    "input": phrase("input"),
    "target": phrase("target"),
    "categories": phrase("categories"),
    "holdsCategories": phrase("{name} holds categories"),
    "search": phrase("Search for the best settings"),
    "stop": phrase("Stop the search"),
    "weights": phrase("The weights, with their intervals"),
    "pending": phrase("Being worked out…"),
    "code": phrase("The same fit in Python"),
    "copy": phrase("Copy"),
    "copied": phrase("Copied"),
}


def _reading(file: File) -> dict[str, Any]:
    """How a file was read, and the other ways to read it."""
    encoding = file.options.get("encoding", next(iter(file.encodings), None))  # the guess is first
    return {
        "notes": file.table.attrs.get("reading", ""),
        "failed": bool(file.problem),
        "overrides": _overrides(file),
        "encodings": [
            {
                "name": name,
                "label": tr(_ENCODINGS.get(name, name)),
                "header": header,
                "chosen": name == encoding,
            }
            for name, header in file.encodings.items()
        ],
    }


def _overrides(source: File) -> list[Any]:
    """A menu for each of `read_table`'s options that applies to this file."""
    menus: dict[str, tuple[str, dict[Any, str]]] = {}
    if source.sheets:
        menus["sheet"] = tr("sheet"), {name: name for name in source.sheets}
    else:
        if isinstance(source.content, bytes):
            menus["encoding"] = tr("encoding"), _translated(_ENCODINGS)
        menus["separator"] = tr("separator"), _translated(SEPARATORS)
    menus["header_row"] = (
        tr("header row"),
        {0: tr("no header")} | {n: str(n) for n in range(1, 101)},
    )
    menus["decimal"] = tr("decimal"), {".": tr("point: 1,234.5"), ",": tr("comma: 1.234,5")}
    menus["dates"] = tr("dates"), _translated(ORDERS)
    return [
        {
            "name": name,
            "label": label,
            "choices": [
                (tr("automatic"), None),
                *((text, value) for value, text in choices.items()),
            ],
            "chosen": source.options.get(name),
        }
        for name, (label, choices) in menus.items()
    ]


def _translated(labels: dict[str, str]) -> dict[str, str]:
    return {value: tr(label) for value, label in labels.items()}


class Panel(BrowserWidget):
    """A part of the workbench that sheet.js draws."""

    _esm = (_HERE / "sheet.js").read_text(encoding="utf-8")
    _css = (_HERE / "sheet.css").read_text(encoding="utf-8")

    words = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        super().__init__(words=_translated(_WORDS))


class Code(Panel):
    """A program, with a button to copy it."""

    code = traitlets.Unicode().tag(sync=True)


class WeightsTable(Panel):
    """The weights with their intervals, or the reason why there are none."""

    weights = traitlets.Dict().tag(sync=True)


class Sheet(Panel):
    """Upload, paste, the preview and each column's role. It calls the workbench's methods."""

    state = traitlets.Dict().tag(sync=True)
    examples = traitlets.List(traitlets.Tuple()).tag(sync=True)
    limit = traitlets.Int(MAX_BYTES).tag(sync=True)

    def __init__(self, bench: "Workbench") -> None:
        super().__init__()
        self.examples = [(tr(name), name) for name in EXAMPLES]
        self._bench, self._received = bench, bytearray()
        self.on_msg(lambda _, message, buffers: self.attempt(self._act, buffers, **message))

    def show(self, problem: str, left_out: list[str]) -> None:
        """Send the page the workbench's table and columns as they are now."""
        source, choice = self._bench.source, self._bench.choice
        N, D = source.table.shape
        title = tr(
            "{name}: {rows:,} rows, {columns:,} columns", name=source.title, rows=N, columns=D
        )
        head = source.table.head(PREVIEW_ROWS).astype(object).itertuples(name=None)
        self.state = {
            "serial": self.state.get("serial", 0) + 1,  # the page waits for a change
            "title": source.title if source.problem else title,
            "reading": _reading(source) if isinstance(source, File) else None,
            "columns": [
                {
                    "name": str(name),
                    "kind": kind,
                    "role": choice.role(name),
                    "category": name in choice.categories,
                }
                for name, kind in source.kinds.items()
            ],
            "saved": source.saved,
            "rows": [list(map(shown, row)) for row in head],
            "problem": problem,
            "left_out": left_out,
        }

    def attempt(self, action: Callable[..., None], /, *arguments: Any, **keywords: Any) -> None:
        """Show an action's error. Raised in a callback, it would go to a log that nobody opens."""
        try:
            action(*arguments, **keywords)
        except Exception as error:
            self.show(str(error) or repr(error), self.state["left_out"])

    def _act(self, buffers: list[Any], action: str, **message: Any) -> None:
        bench = self._bench
        if action == "piece":
            self._collect(b"".join(buffers), **message)
        elif action == "example":
            bench.load_example(message["name"])
        elif action == "option":
            bench.reread(**{message["name"]: message["value"]})
        elif action == "column":
            name = list(bench.source.kinds)[message["column"]]
            bench.choose(bench.choice.changed(name, message["role"], message["category"]))

    def _collect(self, piece: bytes, name: str | None, start: int, size: int) -> None:
        """Join the pieces of a file, or of pasted text if there is no name."""
        check_size(size)
        if start == 0:
            self._received = bytearray()
        if start != len(self._received):
            raise ValueError(tr("A piece of the file was lost on the way. Upload it again."))
        self._received += piece
        if len(self._received) >= size:
            content, self._received = bytes(self._received), bytearray()
            self._bench.load(content if name else content.decode("utf-8") + "\n", name)
