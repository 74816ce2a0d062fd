"""Runs in Pyodide when the site is built: plays a lesson, then compiles all that was imported.

Compiling takes most of the time of an import, and a browser would do it again at every start.
"""

import importlib
import json
import pkgutil
import py_compile
import site
import sys
import zipfile
from pathlib import Path

UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH
STDLIB = sys.path[1]


def play(cells):
    importlib.invalidate_caches()
    for name in ("piplite", "pyodide_kernel", "slimeml.jupyter.in_browser"):
        importlib.import_module(name)
    sys.stderr = sys.__stderr__  # the kernel had taken it
    shell = sys.modules["pyodide_kernel"].ipython_shell
    shell.send_comm, shell.kernel._parent_header = lambda *_: None, {}
    for cell in cells:
        shell.run_cell(cell, store_history=True).raise_error()
    shell.run_cell("1 / 0")  # to show an error takes many more modules
    for part in ("exercises", "explorer", "numerics", "plots"):
        package = importlib.import_module(f"slimeml.{part}")
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)


def compile_packages(sources):
    for source in sources:
        if not source.startswith(STDLIB):
            py_compile.compile(source, doraise=True, invalidation_mode=UNCHECKED)


def compile_stdlib(sources):
    """A compiled module takes the place of its source. Unused ones move out of the zip file."""
    used = set(sys.modules)
    with zipfile.ZipFile(STDLIB) as old, zipfile.ZipFile("/work/python_stdlib.zip", "w") as new:
        for entry in old.infolist():
            if Path(entry.filename).parts[0].removesuffix(".py") not in used:
                old.extract(entry, site.getsitepackages()[0])
                continue
            content, source = old.read(entry), f"{STDLIB}/{entry.filename}"
            if source in sources:
                Path("/tmp/module.py").write_bytes(content)
                py_compile.compile("/tmp/module.py", "/tmp/module.pyc", source, True, -1, UNCHECKED)
                content, entry.filename = Path("/tmp/module.pyc").read_bytes(), f"{entry.filename}c"
            new.writestr(entry, content, zipfile.ZIP_DEFLATED)


play(json.loads(Path("/work/job.json").read_bytes())["cells"])
files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
imported = {file for file in files if file.endswith(".py")}
compile_packages(imported)
compile_stdlib(imported)
