"""The learner's working folder: their own copies of the lessons.

Its record, `.slimeml.json`, says what was last copied under each name. docs/install.md gives
the format. A copy is replaced only while it holds nothing that the learner wrote or answered.
"""

import json
from hashlib import sha256
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

from slimeml import languages
from slimeml.jupyter import first_release
from slimeml.jupyter.content import content_digest
from slimeml.jupyter.record import answered, write_whole
from slimeml.languages import tr

RECORD = ".slimeml.json"
RECORD_VERSION = 2


def place(language: str) -> str:
    """Where a language's lessons are, in the package and in the folder: English is at the top."""
    return "" if language == "en" else f"{language}/"


def shipped_lessons(language: str | None = None) -> dict[str, bytes]:
    """The package's notebooks in one language, or in all, by their paths in the folder."""
    top = Path(str(files("slimeml.notebooks")))
    wanted = [language] if language else languages.available()
    paths = [path for one in wanted for path in sorted(top.glob(f"{place(one)}*.ipynb"))]
    return {path.relative_to(top).as_posix(): path.read_bytes() for path in paths}


def read_record(folder: Path) -> dict[str, Any]:
    """The folder's record. With no usable one, nothing is known, and so nothing is replaced."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        version = record["version"]
        if version in (1, RECORD_VERSION):
            content = {} if version == 1 else dict(record["content"])
            known = {"sha256": dict(record["sha256"]), "content": content}
            return {"version": version, "language": record.get("language", "en"), **known}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        pass
    return {"version": None, "language": None, "sha256": {}, "content": {}}


def language_of(folder: Path) -> str:
    """The language that was last asked for in this folder, or else that of the system."""
    language = read_record(folder)["language"]
    return language if language in languages.available() else languages.of_system()


def copy_lessons(folder: Path, asked: str | None = None) -> list[str]:
    """Add missing lessons and update those that hold no work. Return what to tell the learner.

    `asked` is a language, which the folder then remembers. Other languages are left as they are.
    """
    language = asked or language_of(folder)
    (folder / place(language)).mkdir(parents=True, exist_ok=True)
    record = read_record(folder)
    record["language"] = asked or record["language"]
    news = []
    for name, lesson in shipped_lessons(language).items():
        path, latest = folder / name, sha256(lesson).hexdigest()
        if not path.exists():
            write_whole(path, lesson)
        elif record["sha256"].get(name) != latest and (copy := path.read_bytes()) != lesson:
            if _unedited(copy, name, record) and not answered(path):
                write_whole(path, lesson)
                news.append(
                    tr("{name} is now the newest version. You had not changed it.", name=name)
                )
            elif content_digest(lesson) not in (content_digest(copy), record["content"].get(name)):
                news.append(
                    tr(
                        "Your {name} was kept as it is. The course now has another version of it. "
                        "To have both, rename yours to {other} and start slimeml again.",
                        name=name,
                        other=_free_name(path),
                    )
                )
                continue
        record["sha256"][name], record["content"][name] = latest, content_digest(lesson)
    record["version"] = RECORD_VERSION
    write_whole(folder / RECORD, json.dumps(record, indent=1).encode("utf-8"))
    return news


def _unedited(copy: bytes, name: str, record: dict[str, Any]) -> bool:
    if name not in record["sha256"]:
        return False
    content = content_digest(copy)
    return (
        sha256(copy).hexdigest() == record["sha256"][name]
        or content == record["content"].get(name)
        or content in first_release.CONTENT_DIGESTS
    )


def _free_name(path: Path) -> str:
    names = (f"{path.stem}_mine{f'_{n}' if n > 1 else ''}.ipynb" for n in count(1))
    return next(name for name in names if not path.with_name(name).exists())
