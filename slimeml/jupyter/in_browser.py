"""Python's side of the website, where the kernel is Pyodide. lab/slimeml/site/ calls it."""

import builtins
import json
import os
import re
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder
from typing import Any

from slimeml import languages
from slimeml.languages import tr

# Pyodide fetches what a cell imports, but these are also imported inside calls. It cannot be
# every package: libraries try many imports that they do not need.
ON_DEMAND = {
    "fontTools": "fonttools",
    "python_calamine": "python-calamine",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
    "statsmodels": "statsmodels",
    "tzdata": "tzdata",
}
# Code that may draw Chinese or Japanese: it has such letters, or a language, or the learner's data.
NEEDS_FONTS = re.compile(r"[\u3000-\uffef]|languages|workbench\(|read_\w+\(")
WRITES_AT_ONCE = 1000  # then a cell's text waits for its end, so that the page keeps answering
WRITES_KEPT = 20_000


def start() -> None:
    """Prepare a new kernel."""
    import pyodide_kernel

    shell = pyodide_kernel.ipython_shell
    shell.Completer.use_jedi = False  # it is large, and completion works without it
    shell.events.register("pre_run_cell", _refuse_input)
    for stream in (pyodide_kernel.stdout_stream, pyodide_kernel.stderr_stream):
        stream.write = limited = LimitedWrites(stream.write)
        shell.events.register("post_execute", limited.finish)
    sys.meta_path.append(OnDemand())
    _put_off_fonts(shell)
    for part in ("datasets", "exercises", "explorer", "plots"):  # while the page is still loading
        import_module(f"slimeml.{part}")


def _put_off_fonts(shell: Any) -> None:
    """Hide the large fonts until a cell needs them. A figure would download all that it sees."""
    fonts = list(languages.FOLDER.glob("*/*.otf"))
    hidden = {font.rename(font.with_suffix(".hidden")): font for font in fonts}

    def reveal(cell: Any) -> None:
        if hidden and NEEDS_FONTS.search(cell.raw_cell):
            while hidden:
                os.rename(*hidden.popitem())
            languages.use(languages.current())

    shell.events.register("pre_run_cell", reveal)


def enter(notebook: str) -> None:
    """Before the first cell, go to the notebook's folder and name the notebook, as Jupyter does."""
    if "JPY_SESSION_NAME" not in os.environ:
        os.environ["JPY_SESSION_NAME"] = notebook
        os.chdir(os.path.dirname(notebook))


def _refuse_input(_: object) -> None:
    def refuse(*_: object) -> str:
        raise EOFError(tr("input() does not work on the website. Write the value in the cell."))

    builtins.input = refuse


class LimitedWrites:
    """Stands for a stream's `write`. A loop that prints for ever would freeze the page."""

    def __init__(self, write: Callable[[str], object]) -> None:
        self.write = write
        self.count = 0
        self.held: deque[str] = deque(maxlen=WRITES_KEPT)

    def __call__(self, text: str) -> int:
        self.count += 1
        (self.write if self.count <= WRITES_AT_ONCE else self.held.append)(text)
        return len(text)

    def finish(self) -> None:
        """Write what was held back."""
        if self.count > WRITES_AT_ONCE + WRITES_KEPT:
            self.write("\n" + tr("[This text is too long, so its middle is left out.]") + "\n")
        if self.held:
            self.write("".join(self.held))
        self.count = 0
        self.held.clear()


class OnDemand:
    """The last place where `import` looks. It downloads the package, while Python waits."""

    def find_spec(self, module: str, *_: object) -> Any:
        if module not in ON_DEMAND:
            return None
        _install(ON_DEMAND[module])
        invalidate_caches()
        return PathFinder.find_spec(module)


@cache
def _packages() -> dict[str, Any]:
    import pyodide_js
    from js import JSON

    return json.loads(JSON.stringify(pyodide_js.lockfile.packages))


def _install(name: str) -> None:
    """Unpack one of Pyodide's packages, after those that it needs."""
    import pyodide_js
    from js import XMLHttpRequest
    from pyodide._package_loader import get_install_dir, unpack_buffer
    from pyodide.ffi import JsException

    if name not in _packages():
        raise ModuleNotFoundError(
            tr(
                "This needs the package {name}, and this copy of the website does not have it. "
                "Tell the person who made the copy, or install the course on your computer.",
                name=name,
            )
        )
    package = _packages()[name]
    if hasattr(pyodide_js.loadedPackages, package["name"]):
        return
    for needed in package["depends"]:
        _install(needed.lower().replace("_", "-"))
    request = XMLHttpRequest.new()
    request.open("GET", pyodide_js.lockfileBaseUrl + package["file_name"], False)
    request.responseType = "arraybuffer"
    with suppress(JsException):
        request.send()
    if request.status != 200:
        raise ImportError(
            tr("The package {name} could not be downloaded. Check your connection.", name=name)
        )
    folder = get_install_dir(package["install_dir"])
    unpack_buffer(request.response, filename=package["file_name"], extract_dir=folder)
    setattr(pyodide_js.loadedPackages, package["name"], "default channel")
