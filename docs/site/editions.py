"""The site in each language. A page has the same path in every edition that has it.

Sphinx builds one language at a time, so the English build starts one more for each other language.
Importing this module puts the package in the language of the build.
"""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import babel.core
import sphinx
from sphinx.errors import ExtensionError

from slimeml import languages

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", "notebooks/*.ipynb", "docs/*.md", "docs/site/reference.md", "CHANGELOG.md"]
VARIABLE = "SLIMEML_SITE_EDITION"
CODE = os.environ.get(VARIABLE, "en")
IS_ENGLISH = CODE == "en"

languages.use(CODE)


def locale(code):
    """Sphinx's name for a language. It calls Chinese "zh_CN"."""
    if Path(sphinx.package_dir, "locale", code).exists() or code == "en":
        return code
    likely = babel.core.get_global("likely_subtags").get(code, code)
    return "_".join(filter(None, babel.core.parse_locale(likely)[:2]))


def folder(code):
    """What goes before the path of an edition's page or live lesson."""
    return "" if code == "en" else f"{code}/"


def translation(page, code):
    """Where the translation of a page is kept: docs/zh/x.md for docs/x.md."""
    return ROOT / (os.path.dirname(page) or "docs") / code / os.path.basename(page)


def source(page, code=CODE):
    """The file of a page in a language, or the English one if there is none."""
    return translation(page, code) if translation(page, code).exists() else ROOT / page


def showing(page, code=CODE):
    """The edition in which a reader of this language finds a page."""
    return code if page in pages(code) else "en"


@cache
def pages(code):
    """The pages of an edition, each named by its English file. Every edition has a front page."""
    found = [path.relative_to(ROOT).as_posix() for p in PAGES for path in sorted(ROOT.glob(p))]
    return [p for p in found if code == "en" or p == "README.md" or source(p, code) != ROOT / p]


def address(page, code):
    """The path of a page's HTML, from the site's top folder."""
    return folder(code) + Path(page).with_suffix(".html").as_posix()


def english_root(page):
    """The relative address of the site's top folder, from a page of this edition."""
    return "../" * (folder(CODE) + page).count("/")


def build_others(app, error):
    if error or not IS_ENGLISH:
        return
    work = {code: Path(app.doctreedir, code) for code in languages.available() if code != "en"}
    sphinx_build = [sys.executable, "-m", "sphinx", "-q", "-W", "-c", app.confdir, app.srcdir]
    builds = {
        code: subprocess.Popen(
            [*sphinx_build, path / "html", "-d", path / "doctrees"],
            env=os.environ | {VARIABLE: code},
        )
        for code, path in work.items()
    }
    if failed := [code for code, build in builds.items() if build.wait()]:
        raise ExtensionError(f"These editions have the errors above: {', '.join(failed)}.")
    for code, path in work.items():
        shutil.copytree(path / "html", Path(app.outdir, code), dirs_exist_ok=True)


def setup(app):
    app.connect("build-finished", build_others)
