"""JupyterLite with the lessons and the course's extension. docs/website.md describes the result."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import json5

from live import packages
from slimeml import languages
from slimeml.jupyter import content, folder, record, trust
from slimeml.jupyter.launcher import FIRST_LESSON, LAB_FILES, menu_locale

INSTALLED = Path(sys.prefix, "share", "jupyter", "labextensions")
KERNEL = INSTALLED / "@jupyterlite" / "pyodide-kernel-extension"
EXTENSIONS = [
    KERNEL,
    INSTALLED / "@jupyter-widgets" / "jupyterlab-manager",
    INSTALLED / "anywidget",
]
CONFIG = {
    "appName": "slimeml",
    "defaultKernelName": "python3",
    "exposeAppInBrowser": True,  # for the tests and the benchmark
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],  # a reload opens one notebook, not all
    "contentsStorageDrivers": ["asyncStorage"],  # IndexedDB or nothing: memory would lose the work
    "disabledExtensions": [
        "@jupyterlite/pyodide-kernel-extension:kernel",  # site/kernel.js takes its place
        "@jupyterlite/application-extension:service-worker-manager",
        "@jupyterlite/application-extension:clear-browser-data",  # erases work, warning in English
    ],
}
SETTINGS = {
    "@jupyterlab/notebook-extension:tracker": {"kernelShutdown": True},  # a Python is large
}
# A plain server does not say how long its files may be cached, so the browser would guess, and
# mix two versions of the site. Files that are not fetched have their content's digest as a name.
HEAD = """<script>
  const stockFetch = fetch;
  fetch = (address, options) => stockFetch(address, { cache: "no-cache", ...options });
</script>
<link rel="stylesheet" href="../{style}">
"""


def build(output, archive=None):
    """Write the live course in the folder `output`. A build that fails leaves it as it was."""
    lessons = folder.shipped_lessons()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        site = work / "site"
        packages.build(work, lessons, KERNEL / "static" / "pypi", archive)
        _build_jupyterlite(work, site, lessons, offline=bool(archive))
        shutil.move(work / "python", site)
        describe_lessons(site, lessons)
        _write_record(work, site)
        shutil.rmtree(output, ignore_errors=True)
        shutil.copytree(site, output, copy_function=shutil.copyfile)


def _build_jupyterlite(work, site, lessons, offline):
    source = work / "jupyterlite"
    packages.write_files(source / "files", lessons)
    extension, style = _copy_extension(work / "extension")
    settings = json5.loads((LAB_FILES / "overrides.json5").read_text("utf-8"))
    for plugin, values in SETTINGS.items():
        settings[plugin] = settings.get(plugin, {}) | values
    course = {"offline": offline, "firstLesson": FIRST_LESSON, "editions": _editions(lessons)}
    page = CONFIG | {"settingsOverrides": settings, "slimemlSite": course}
    options = {
        "apps": ["lab"],
        "federated_extensions": [str(path) for path in [*EXTENSIONS, extension]],
        "ignore_sys_prefix": ["federated_extensions"],  # this Python has more, for other uses
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "output_dir": str(site),
    }
    packages.write_json(source / "jupyter_lite_config.json", {"LiteBuildConfig": options})
    packages.write_json(
        source / "jupyter-lite.json",
        {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
    )
    command = [sys.executable, "-Wignore", "-m", "jupyterlite_core", "build", "--log-level=WARN"]
    subprocess.run(command, cwd=source, check=True, stdout=subprocess.DEVNULL)

    index = site / "lab" / "index.html"
    head = HEAD.replace("{style}", f"extensions/slimeml/{style}")
    html = index.read_text("utf-8").replace("<script>", f"{head}<script>", 1)
    index.write_text(html.replace("Loading JupyterLite...", "slimeml …"), "utf-8")  # no language


def _editions(lessons):
    """For site/language.js: the languages that have lessons, with English first."""
    return [
        {"code": code, "name": languages.name(code), "locale": menu_locale(code), "place": at}
        for code in languages.available()
        if (at := folder.place(code)) + FIRST_LESSON in lessons
    ]


def _copy_extension(target):
    """The extension of the `slimeml` command, in a folder named by its content, and its styles."""
    files = packages.read_files(LAB_FILES / "slimeml")
    (worker,) = (KERNEL / "static").glob("comlink.worker.*.js")
    files["site/jupyterlite-worker.js"] = worker.read_bytes()
    files["custom.css"] = (LAB_FILES / "custom.css").read_bytes()
    package = json.loads(files.pop("package.json"))
    version = packages.digest(b"".join(files.values()))
    package["jupyterlab"]["_build"]["load"] = f"{version}/extension.js"
    packages.write_files(target / version, files)
    packages.write_json(target / "package.json", package)
    return target, f"{version}/custom.css"


def describe_lessons(site, lessons):
    """Write what site/copies.js needs to know."""
    about = {
        name: {
            "version": packages.digest(lesson),
            "code": trust.code_of(lesson),
            "progress": record.path_for(Path(name)).as_posix(),
        }
        for name, lesson in lessons.items()
    }
    rules = {"notEdits": sorted(content.NOT_EDITS), "answersKey": record.METADATA_KEY}
    packages.write_json(site / "lessons.json", {"lessons": about, **rules})


def _write_record(work, site):
    """The record of a folder that has every lesson. It goes with the work that is downloaded."""
    for language in languages.available():
        folder.copy_lessons(work / "folder", language)
    shutil.copy(work / "folder" / folder.RECORD, site / "record.json")
