"""The `slimeml` command: copy the lessons to a working folder and open them in JupyterLab."""

import argparse
import atexit
import json
import shutil
import sys
from functools import partial
from importlib.metadata import entry_points, version
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from slimeml import languages
from slimeml.jupyter.folder import copy_lessons, language_of, place, shipped_lessons
from slimeml.languages import phrase, tr

DEFAULT_FOLDER = "~/slimeml-lessons"
FIRST_LESSON = "00_start_here.ipynb"
LAB_FILES = Path(__file__).parent / "lab"  # JupyterLab's settings, styles and extension
# An upload crosses the websocket as one message, and Tornado hangs up on one over 10 MiB.
MAX_MESSAGE_BYTES = 256 * 2**20
# A new kernel imports these while the browser is still laying out the lesson. It makes no variable.
PRELOAD = "[*map(__import__, ['ipywidgets', 'matplotlib.figure', 'pandas'])];"

USAGE = phrase(
    """\
usage: slimeml [FOLDER] [--language CODE] [JupyterLab options]

Copy the lessons to FOLDER (by default {folder}) and open the first in JupyterLab.
A lesson that you have edited or answered is never replaced.

CODE is one of these: {codes}. The folder remembers it.
Without it, a new folder follows the language of your system.

FOLDER comes first. The other options go to JupyterLab: `jupyter lab --help` lists them.
For example: slimeml my-lessons --port 9000 --no-browser"""
)


def usage() -> str:
    codes = ", ".join(f"{code} ({languages.name(code)})" for code in languages.available())
    return tr(USAGE, folder=DEFAULT_FOLDER, codes=codes)


def read_language(arguments: list[str]) -> tuple[str | None, list[str]]:
    """The language that is asked for, if there is one, and the other arguments."""
    parser = argparse.ArgumentParser("slimeml", add_help=False, allow_abbrev=False)
    parser.add_argument("--language", choices=languages.available())
    known, others = parser.parse_known_args(arguments)
    return known.language, others


def read_arguments(arguments: list[str]) -> tuple[Path, list[str]]:
    """The working folder and JupyterLab's options. Only the first argument can be the folder."""
    from jupyter_server.serverapp import aliases, flags
    from jupyterlab.labapp import LabApp
    from traitlets.config.loader import KVArgParseConfigLoader

    has_folder = bool(arguments) and not arguments[0].startswith("-")
    folder, *options = arguments if has_folder else [DEFAULT_FOLDER, *arguments]

    # Jupyter's own parser knows which options take a value. It would serve a stray word
    # as a folder, and that one has no lessons in it.
    parser = KVArgParseConfigLoader(
        options, aliases=aliases | LabApp.aliases, flags=flags | LabApp.flags
    )
    server_options = parser.load_config().ServerApp
    strays = parser.extra_args + [
        server_options[name] for name in ("root_dir", "notebook_dir") if name in server_options
    ]
    if strays:
        fault = tr("slimeml: give one folder, before any option. Found: {word}", word=strays[0])
        sys.exit(f"{fault}\n\n{usage()}")
    return Path(folder).expanduser().resolve(), options


def listen_now(server: Any) -> None:
    """Take a port. Jupyter picks one now and listens later, when another server may have it."""
    while not server._bind_http_server_tcp():
        server._find_http_port()
    server._bind_http_server_tcp = lambda: True


def menu_locale(language: str) -> str:
    """The name of JupyterLab's language pack for this language, such as zh_CN, or else "en"."""
    packs = sorted(entry_points(group="jupyterlab.languagepack").names)
    return next((pack for pack in packs if pack.split("_")[0] == language), "en")


def lab_settings(language: str) -> Path:
    """A temporary folder with the course's defaults for JupyterLab, and the menus' language."""
    settings = Path(mkdtemp())
    atexit.register(shutil.rmtree, settings, ignore_errors=True)
    shutil.copy(LAB_FILES / "overrides.json5", settings)
    menus = {"@jupyterlab/translation-extension:plugin": {"locale": menu_locale(language)}}
    (settings / "overrides.json").write_text(json.dumps(menus), encoding="utf-8")
    return settings


def serve(folder: Path, options: list[str]) -> None:
    """Run JupyterLab on the folder until it is stopped. Token and address stay Jupyter's own."""
    from jupyterlab.labapp import LabApp
    from traitlets.config import Config

    from slimeml.jupyter.trust import LessonHandler, code_of

    language, defaults = language_of(folder), Config()
    defaults.ServerApp.allow_root = True  # containers
    defaults.LabApp.default_url = f"/lab/tree/{place(language)}{FIRST_LESSON}"
    defaults.LabApp.app_settings_dir = str(lab_settings(language))
    defaults.LabApp.custom_css = True
    defaults.LabApp.extra_labextensions_path = [str(LAB_FILES)]
    # The three things that JupyterLab would fetch from the internet.
    defaults.LabApp.news_url = None
    defaults.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
    defaults.LabApp.extension_manager = "readonly"

    server = LabApp.initialize_server([f"--ServerApp.root_dir={folder}", *options], config=defaults)
    server.web_app.settings.setdefault("websocket_max_message_size", MAX_MESSAGE_BYTES)
    server.web_app.settings["static_custom_path"].insert(0, str(LAB_FILES))
    # With nowhere to look for kernels, Jupyter offers this Python, which has slimeml.
    server.kernel_spec_manager.kernel_dirs = []
    kernels, preload = server.kernel_manager, [f"--IPKernelApp.exec_lines={PRELOAD}"]
    kernels.start_kernel = partial(kernels.start_kernel, extra_arguments=preload)
    lessons = {name: code_of(lesson) for name, lesson in shipped_lessons().items()}
    route = (f"{server.base_url}slimeml/lesson", LessonHandler, {"lessons": lessons})
    server.web_app.add_handlers(".*$", [route])
    if not server.sock:
        listen_now(server)
    server.start()


def main() -> None:
    """Run `slimeml [FOLDER] [--language CODE] [JupyterLab options]`."""
    asked, arguments = read_language(sys.argv[1:])
    languages.use(asked or languages.of_system())
    if {"-h", "--help", "--help-all"} & set(arguments):
        print(usage())
        return
    if "--version" in arguments:
        print("slimeml", version("slimeml"))
        return
    if int(version("ipywidgets").split(".")[0]) < 8:
        sys.exit(
            tr(
                "slimeml: JupyterLab cannot show the sliders of ipywidgets {version}.\n"
                'Get version 8, then start again: python -m pip install --upgrade "ipywidgets>=8"',
                version=version("ipywidgets"),
            )
        )

    folder, options = read_arguments(arguments)
    from slimeml.jupyter.trust import trust_lessons

    try:
        language = asked or language_of(folder)
        languages.use(language)
        trust_lessons(folder)
        news = copy_lessons(folder, asked)
    except OSError as error:
        sys.exit(
            tr(
                "slimeml: cannot keep the lessons in {folder}: {error}\n"
                "To use another folder, write its name after the command: slimeml my-lessons",
                folder=folder,
                error=error,
            )
        )
    where = tr("Your lessons are in {folder}", folder=folder / place(language))
    print(where, *news, sep="\n", flush=True)
    serve(folder, options)


if __name__ == "__main__":
    main()
