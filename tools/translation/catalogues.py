"""The gettext catalogues: reading them, bringing them up to date, and compiling them."""

import io
import json
from datetime import UTC, datetime

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from slimeml import languages
from translation import checks
from translation.sources import PACKAGE, ROOT, sources

LAB_WORDS = PACKAGE / "jupyter" / "lab" / "slimeml" / "translations.js"
DATE = datetime(2027, 1, 1, tzinfo=UTC)  # a fixed one, so that only a real change changes a file


def path(language, name):
    """A homework set keeps its catalogues beside it, so that they stay out of the package."""
    homework = ROOT / "homework" / name
    if homework.is_dir():
        return homework / f"{language}.po"
    return ROOT / "translations" / language / f"{name}.po"


def compiled_path(language):
    return PACKAGE / "languages" / language / "LC_MESSAGES" / "slimeml.mo"


def _empty(language):
    return Catalog(
        language,
        header_comment="# docs/translating.md says how to edit this file.",
        project="slimeml",
        version="messages",
        msgid_bugs_address=" ",
        creation_date=DATE,
        revision_date=DATE,
        last_translator="see docs/translating.md",
        language_team=" ",
        fuzzy=False,
    )


def read(language, name, suggest=False):
    """The stored translations of today's English. `suggest` adds fuzzy ones, for reworded texts."""
    template = _empty(language)
    for text in sources()[name]:
        notes = [" ".join(text.note.split())] if text.note else []
        template.add(text.english, context=text.context, auto_comments=notes)
    catalogue = _empty(language)
    if path(language, name).exists():
        with path(language, name).open("rb") as file:
            for message in filter(lambda message: message.id, read_po(file, abort_invalid=True)):
                catalogue[message.id] = message
    catalogue.update(template, no_fuzzy_matching=not suggest, update_creation_date=False)
    for message in catalogue:
        message.flags &= {"fuzzy"}
    return catalogue


def write(language, name, catalogue):
    path(language, name).parent.mkdir(exist_ok=True)
    with path(language, name).open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_previous=True)


def messages(catalogue):
    return [message for message in catalogue if message.id]


def faults(message):
    """Why this message's translation cannot be used, a line each."""
    english = message.id[-1] if message.pluralizable else message.id
    forms = message.string if message.pluralizable else [message.string]
    if not all(forms):
        return ["It has no translation."]
    if message.fuzzy:
        return ["The English has changed. Check the translation, and delete its fuzzy mark."]
    return [f for form in forms for f in checks.faults(english, form, message.context == "text")]


def translator(language):
    """A function from the name of a source to the function that translates its texts."""

    def of_source(name):
        catalogue = read(language, name)

        def translate(text, context, note):
            message = catalogue.get(text, context)
            return text if faults(message) else message.string

        return translate

    return of_source


def compiled(language):
    """The file that `tr` reads: every sound translation of the package and the cards."""
    together = _empty(language)
    for name in sources():
        if path(language, name).parent.name == language:
            for message in messages(read(language, name)):
                if not message.context and not faults(message):
                    together.add(message.id, message.string)
    file = io.BytesIO()
    write_mo(file, together)
    return file.getvalue()


def lab_words():
    """The script that gives our JupyterLab extension its words, from the compiled files."""
    texts = [t.english for t in sources()["lab"]]
    words = {
        language: {text: languages.catalogue(language).gettext(text) for text in texts}
        for language in languages.available()[1:]
    }
    table = json.dumps(words, ensure_ascii=False, indent=1)
    return f"// Written by tools/translate.py.\nexport default {table};\n"
