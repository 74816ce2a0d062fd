"""The package's messages in the reader's language, by gettext. They are English until `use`.

Each folder here holds one language. docs/translating.md says how they are made.
"""

import gettext
import locale
from collections.abc import Callable
from pathlib import Path

FOLDER = Path(__file__).parent

_catalogue = gettext.NullTranslations()
on_change: list[Callable[[], None]] = []  # `use` calls these: the figures change their font


def available() -> list[str]:
    """The codes of the course's languages, such as "en", "ja" and "zh"."""
    return ["en", *sorted(path.parent.name for path in FOLDER.glob("*/LC_MESSAGES"))]


def catalogue(language: str) -> gettext.NullTranslations:
    """The messages of one language."""
    if language not in available():
        known = ", ".join(available())
        raise ValueError(f"The course has no language {language!r}. It has these: {known}.")
    return gettext.translation("slimeml", FOLDER, [language], fallback=True)


def name(language: str) -> str:
    """A language's own name for itself."""
    # Translators: write the name of your own language here.
    return catalogue(language).gettext(phrase("English"))


def of_system() -> str:
    """The language of this computer's user, if the course has it. Otherwise English."""
    try:
        setting, _ = locale.getdefaultlocale(("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    except ValueError:  # the setting names no language
        return "en"
    language = str(setting).split("_")[0]
    return language if language in available() else "en"


def use(language: str) -> None:
    """From now on, write cards, labels and error messages in this language, such as "zh"."""
    global _catalogue
    _catalogue = catalogue(language)
    for function in on_change:
        function()


def current() -> str:
    """The code of the language in use."""
    return _catalogue.info().get("language", "en")


def tr(text: str, /, **values: object) -> str:
    """Translate the text, and then put each value in the {braces} that have its name."""
    translated = _catalogue.gettext(text) if text else text
    return translated.format(**values) if values else translated


def tr_count(one: str, many: str, count: int, /, **values: object) -> str:
    """As `tr`, for a text that depends on a number, which goes in {count}."""
    return _catalogue.ngettext(one, many, count).format(count=count, **values)


def phrase(text: str) -> str:
    """Mark a constant for the translators. Give it to `tr` at the moment when it is shown."""
    return text
