"""The site's python/ folder, which site/python.js loads. Its index.json has these keys:

runtime, stdlib   the addresses of Pyodide and of its standard library
wasm              the address of its WebAssembly, gzipped, if the site has its own Pyodide
wheels            the packages that Pyodide is to install at the start
unpacked          those of its packages that are among `files` instead
files             [name, size] of each file in `pack`, in order, or [name, size, address] of one
                  that is downloaded when Python first reads it; they all go in `folder`
pack              the address of the files that every lesson needs, joined and gzipped
lessons           [size, address] of each lesson
env               Python's environment variables
"""

import gzip
import json
import shutil
import subprocess
import tarfile
import zipfile
from hashlib import sha256
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath

import playwright
from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_CDN_URL,
    PYODIDE_PYTHON_VERSION,
    PYODIDE_VERSION,
)
from packaging.utils import canonicalize_name

import slimeml
from slimeml.jupyter.in_browser import ON_DEMAND
from slimeml.jupyter.trust import code_of

AT_START = ["ipython", "matplotlib", "micropip", "pandas", "typing-extensions"]  # from Pyodide
# Pyodide lacks these. They are copied from this Python, so the widgets match their extensions.
FROM_HERE = ["anywidget", "chardet", "comm", "ipywidgets", "latex2mathml", "mistune", "psygnal"]
SCRIPTS = ["pyodide.mjs", "pyodide.asm.mjs"]
WASM, STDLIB, LOCK = "pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"
FOLDER = f"/lib/python{PYODIDE_PYTHON_VERSION}/site-packages"
ENV = {"MPLCONFIGDIR": f"{FOLDER}/.matplotlib"}  # so that the list of fonts is among the files
REHEARSAL = "01_bread_price.ipynb"


class BadArchive(Exception):
    """The file is not a release of Pyodide that the site can use."""


def digest(content):
    return sha256(content).hexdigest()[:16]


def _gzip(content):
    return gzip.compress(content, mtime=0)  # with no date, the same content has the same address


def read_files(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def write_json(path, value):
    write_files(path.parent, {path.name: json.dumps(value, separators=(",", ":")).encode()})


def build(work, lessons, kernel_wheels, archive):
    """Write `work`/python."""

    def publish(content):
        address = f"python/files/{digest(content)}"
        write_files(work, {address: content})
        return address

    files = _course_files(kernel_wheels)
    if archive:
        release = _extract(archive, work / "release")
        index, files, needed = _bundle(work, release, files, lessons[REHEARSAL])
        index["wasm"] = publish(_gzip((release / WASM).read_bytes()))
        index["stdlib"] = publish((work / STDLIB).read_bytes())
    else:
        runtime = f"{PYODIDE_CDN_URL}/"
        index = {"runtime": runtime, "stdlib": runtime + STDLIB, "wheels": AT_START, "unpacked": []}
        needed = {name for name in files if not name.startswith("chardet/")}
    needed = {name for name in needed if not name.endswith(".otf")}  # see in_browser.py
    index["pack"] = publish(_gzip(b"".join(files[name] for name in files if name in needed)))
    index["files"] = [
        [name, len(content), *([] if name in needed else [publish(content)])]
        for name, content in files.items()
    ]
    index["lessons"] = {
        name: [len(lesson), f"files/{name}?{digest(lesson)}"] for name, lesson in lessons.items()
    }
    index["files"] += [[f"slimeml/notebooks/{name}", *at] for name, at in index["lessons"].items()]
    write_json(work / "python" / "index.json", index | {"folder": FOLDER, "env": ENV})


def _course_files(kernel_wheels):
    """slimeml, the pure Python that it needs, and JupyterLite's kernel."""
    package = read_files(Path(slimeml.__file__).parent) | {"notebooks/__init__.py": b""}
    files = {f"slimeml/{name}": content for name, content in package.items()}
    for name in FROM_HERE:
        files |= {path.as_posix(): path.read_binary() for path in distribution(name).files}
    files = {name: files[name] for name in files if not name.endswith((".so", ".pyd", ".pyc"))}
    for wheel in kernel_wheels.glob("*.whl"):
        if not wheel.name.startswith("widgetsnbextension"):
            files |= _read_zip(wheel)
    return _without_extras(files)


def _read_zip(path):
    with zipfile.ZipFile(path) as file:
        return {name: file.read(name) for name in file.namelist() if not name.endswith("/")}


def _without_extras(files):
    def is_extra(path):
        is_for_developers = path.suffix in (".pyi", ".h", ".a", ".pxd", ".pyx", ".map")
        return is_for_developers or {"..", "tests", "lab"} & set(path.parts)

    return {name: content for name, content in files.items() if not is_extra(PurePosixPath(name))}


def _bundle(work, release, files, lesson):
    """Take what the course needs from a release. Return the index, files, and needed files."""
    lock = json.loads((release / LOCK).read_bytes())
    at_start = _with_dependencies(AT_START, lock["packages"])
    later = [name for name in ON_DEMAND.values() if name in lock["packages"]]
    if missing := sorted(set(ON_DEMAND.values()) - set(later)):
        print(f"This Pyodide lacks {', '.join(missing)}. The cells that need them will say so.")
    kept = at_start | _with_dependencies(later, lock["packages"])
    lock["packages"] = {name: lock["packages"][name] for name in sorted(kept)}

    runtime = {name: (release / name).read_bytes() for name in SCRIPTS}
    unpacked = []
    for name, package in lock["packages"].items():
        if name in at_start and package["install_dir"] == "site":
            files = _without_extras(_read_zip(release / package["file_name"])) | files
            unpacked.append(package["name"])
        else:
            runtime[package["file_name"]] = (release / package["file_name"]).read_bytes()
    runtime[LOCK] = json.dumps(lock).encode()
    address = f"python/{digest(runtime[LOCK])}/"
    write_files(work / address, runtime)

    wheels = [name for name in sorted(at_start) if lock["packages"][name]["name"] not in unpacked]
    index = {"runtime": address, "wheels": wheels, "unpacked": unpacked}
    return index, *_rehearse(work, release, wheels, files, lesson)


def _extract(archive, folder):
    try:
        with tarfile.open(archive) as file:
            file.extractall(folder, filter="data")
    except (OSError, EOFError, tarfile.TarError) as error:
        raise BadArchive(f"{archive} cannot be read as a .tar.bz2 archive: {error}") from error
    release = folder / "pyodide"
    wanted = f"Use pyodide-{PYODIDE_VERSION}.tar.bz2, from Pyodide's releases."
    if not all((release / name).exists() for name in [*SCRIPTS, WASM, STDLIB, LOCK]):
        raise BadArchive(f"{archive} is not a release of Pyodide. {wanted}")
    lock = json.loads((release / LOCK).read_bytes())
    if not lock["info"]["python"].startswith(f"{PYODIDE_PYTHON_VERSION}."):
        raise BadArchive(f"{archive} has Python {lock['info']['python']}. {wanted}")
    for name in AT_START:
        if not (release / lock["packages"].get(name, {}).get("file_name", name)).exists():
            raise BadArchive(f"{archive} lacks the package {name}. {wanted}")
    return release


def _with_dependencies(names, packages):
    names = {canonicalize_name(name) for name in names}
    return names.union(*(_with_dependencies(packages[n]["depends"], packages) for n in names))


def _rehearse(work, release, wheels, files, lesson):
    """Run a lesson in this Pyodide, which compiles what it imports and notes what it reads."""
    write_files(work / "packages", files)
    shutil.copy(release / STDLIB, work)
    job = {"release": release.as_posix(), "wheels": wheels, "folder": FOLDER, "env": ENV}
    write_json(work / "job.json", job | {"cells": code_of(lesson)})
    node = shutil.which("node", path=Path(playwright.__file__).with_name("driver"))
    subprocess.run([node, Path(__file__).with_name("rehearse.mjs")], cwd=work, check=True)
    files = read_files(work / "packages")
    opened = json.loads((work / "opened.json").read_bytes())
    # With its compiled form at hand, a module's source is read only to be shown.
    needed = {name for name in opened if not name.endswith(".py")}
    return files, needed | {name for name in files if name.endswith((".pyc", "entry_points.txt"))}
