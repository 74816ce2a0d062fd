"""Bring a language's catalogues up to date with the English, check them, and build its edition.

    uv run tools/translate.py zh             everything in Chinese
    uv run tools/translate.py zh 06 checker  the sources whose names start so
    uv run tools/translate.py zh --check     list what needs a translator, and run no notebook

A notebook or page is built only when its catalogue has no fault. See docs/translating.md.
"""

import argparse
import sys

from nbclient.exceptions import CellExecutionError

import lessons
from translation import catalogues, editions
from translation.sources import ROOT, sources


def update(language, name):
    """Write one catalogue, print its faults, and return whether it has none."""
    catalogue = catalogues.read(language, name, suggest=True)
    catalogues.write(language, name, catalogue)
    messages = catalogues.messages(catalogue)
    faulty = [(message, found) for message in messages if (found := catalogues.faults(message))]
    print(f"{name}: {len(messages) - len(faulty)} of {len(messages)} texts are ready")
    for message, found in faulty:
        if any(message.string or ""):
            print(f"  {str(message.id)[:70]!r}", *found, sep="\n    ")
    return not faulty


def build(language, name):
    """Write the notebook or page of this name, if there is one."""
    translate, english = catalogues.translator(language), lessons.NOTEBOOKS / f"{name}.ipynb"
    if name in editions.PAGES:
        target = ROOT / "docs" / language / f"{name}.md"
        target.parent.mkdir(exist_ok=True)
        target.write_text(editions.page(name, language, translate), "utf-8", newline="\n")
    elif english.exists():
        target = lessons.NOTEBOOKS / language / english.name
        target.parent.mkdir(exist_ok=True)
        lessons.store(editions.edition(english, language, translate), target)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("language", help="a code such as zh or ja")
    parser.add_argument("names", nargs="*", help="how the names of sources start")
    parser.add_argument("--check", action="store_true", help="build no notebook or page")
    options = parser.parse_args()
    language = options.language
    names = [name for name in sources() if name.startswith(tuple(options.names) or "")]
    if not names:
        parser.error(f"no source has such a name. These exist: {', '.join(sources())}")

    ready = [name for name in names if update(language, name)]
    catalogues.compiled_path(language).parent.mkdir(parents=True, exist_ok=True)
    catalogues.compiled_path(language).write_bytes(catalogues.compiled(language))
    catalogues.LAB_WORDS.write_text(catalogues.lab_words(), "utf-8", newline="\n")
    failed = ready != names
    # Lesson 00 counts the tasks in the others, so it comes last.
    for name in [] if options.check else reversed(ready):
        try:
            build(language, name)
        except (CellExecutionError, ValueError) as error:
            print(f"{name}: FAILED, and left as it was\n{error}", file=sys.stderr)
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
