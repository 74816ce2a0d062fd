"""Finding what each student handed in, in a folder or a zip. Nothing is unpacked or changed."""

import io
import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from zipfile import ZipFile

import nbformat

from slimeml import languages
from slimeml.languages import phrase
from slimeml.tables.encoding import guess_encoding

LARGEST = 50 * 2**20  # bytes in one file
ROOM = 200 * 2**20  # bytes in all the files of a zip that is inside a zip
DEPTH = 3  # zips inside each other
FEW = 3  # a folder with more notebooks than this is a class's, and not one student's

DAMAGED = phrase("The file is damaged, so it could not be opened.")
EMPTY = phrase("The file or folder is empty.")
LINK = phrase("This is a link to a file, and not the file itself.")
NOT_A_NOTEBOOK = phrase("The file is not a notebook. Hand in the file that ends with .ipynb.")
TOO_LARGE = phrase("The file is too large. Clear the outputs of the notebook, and save it again.")
TOO_DEEP = phrase("The file is inside too many zip files. Hand in the notebook itself.")

CLUTTER = re.compile(
    r"""(^|/)(
        \.[^./][^/]*/ | \._ | \.(?!.*ipynb$)[^./] | ~\$  # hidden, unless it is a student's notebook
        | (__MACOSX|__pycache__|Thumbs\.db|desktop\.ini)(/|$)
    )""",
    re.VERBOSE,
)
PLATFORMS = [
    r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_",  # Moodle
    r"[^_]+_(?P<name>.+)_attempt_\d{4}(-\d\d){5}",  # Blackboard
    r"(?P<name>.+?)(_(?i:late))?_(?P<id>\d{3,})_\d{3,}_.*\.\w+$",  # Canvas
]


class Cell(NamedTuple):
    is_code: bool
    source: str
    id: str


@dataclass
class Submission:
    file: str  # its path in the folder or the zip
    fault: str = ""  # why it cannot be marked, to give to `tr`
    cells: list[Cell] = field(default_factory=list)
    language: str = "en"
    student: str = ""

    @property
    def is_notebook(self) -> bool:
        """Whether it is one, or may have been meant as one."""
        return self.fault != NOT_A_NOTEBOOK and not self.file.lower().endswith(".py")

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.is_code]


def collect(source: Path, is_output: Callable[[Path], bool]) -> list[Submission]:
    """Each notebook, and one entry for each student who handed in something else."""
    if source.is_dir():
        found = list(_in_folder(source, is_output))
    else:
        try:
            found = list(_in_zip(ZipFile(source), ""))
        except Exception as error:  # zipfile's errors have no base class of their own
            raise ValueError(
                f"{source} is neither a folder nor a zip that opens: {error}"
            ) from None
    found.sort(key=lambda submission: submission.file)
    _name_students(found)
    by_student = defaultdict(list)
    for submission in found:
        by_student[submission.student].append(submission)
    kept = []
    for _, files in sorted(by_student.items()):
        notebooks = [s for s in files if s.is_notebook]
        kept += notebooks or [s for s in files if not s.fault] or files[:1]
    seen: Counter[str] = Counter()
    for submission in kept:  # a zip can hold one name twice
        seen[submission.file] += 1
        if seen[submission.file] > 1:
            submission.file += f" ({seen[submission.file]})"
    return kept


def _in_folder(root: Path, is_output: Callable[[Path], bool]) -> Iterator[Submission]:
    paths = [p for p in root.rglob("*") if not CLUTTER.search(p.relative_to(root).as_posix())]
    names = _decoded([path.relative_to(root).as_posix() for path in paths])
    for path, name in zip(paths, names, strict=True):
        if is_output(path):
            continue
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            yield Submission(name, LINK)
        elif path.is_file():
            yield from _in_file(name, path.stat().st_size, lambda p=path: p.open("rb"))
        elif path.parent == root and not any(path in other.parents for other in paths):
            yield Submission(name, EMPTY)


def _in_zip(
    archive: ZipFile, prefix: str, depth: int = 1, room: int = ROOM
) -> Iterator[Submission]:
    with archive:
        members = archive.infolist()
        # zipfile reads a name that is not flagged as UTF-8 as code page 437.
        names = _decoded(
            [
                m.orig_filename
                if m.flag_bits & 0x800
                else m.orig_filename.encode("cp437").decode("ascii", "surrogateescape")
                for m in members
            ]
        )
        if depth > 1:
            if len(members) > 5000 or sum(member.file_size for member in members) > room:
                yield Submission(prefix.rstrip("/"), TOO_LARGE)
                return
            room //= max(1, sum(name.lower().endswith(".zip") for name in names))
        for member, name in zip(members, names, strict=True):
            name = name.replace("\\", "/")
            if not name.endswith("/") and not CLUTTER.search(name):
                size, path = member.file_size, prefix + name
                yield from _in_file(path, size, lambda m=member: archive.open(m), depth, room)


def _in_file(
    name: str, size: int, opener: Callable[..., IO[bytes]], depth: int = 0, room: int = ROOM
) -> list[Submission]:
    suffix = PurePosixPath(name).suffix.lower()
    is_known = re.search(r"\.(ipynb(\.json|\.txt)?|py|zip)$", name, re.IGNORECASE)
    try:
        with opener() as file:
            start = file.read(1000)
            if not is_known and not re.match(rb'\W*"(cells|nbformat)"', start):
                return [Submission(name, NOT_A_NOTEBOOK)]
            if not size:
                return [Submission(name, EMPTY)]
            if size > LARGEST and (depth or suffix != ".zip"):
                return [Submission(name, TOO_LARGE)]
            if suffix != ".zip":
                return [_read(name, start + file.read(LARGEST))]
            if depth == DEPTH:
                return [Submission(name, TOO_DEEP)]
            archive = ZipFile(io.BytesIO(start + file.read(LARGEST)) if depth else file)
            return list(_in_zip(archive, f"{name}/", depth + 1, room)) or [Submission(name, EMPTY)]
    except Exception:  # whatever is wrong with one file, the others are still marked
        return [Submission(name, DAMAGED)]


def _read(name: str, content: bytes) -> Submission:
    if name.lower().endswith(".py"):
        return Submission(name, cells=[Cell(True, content.decode("utf-8-sig", "replace"), "")])
    notebook = json.loads(content)
    if "worksheets" in notebook:  # format 3 or older, which Jupyter opens too
        notebook = nbformat.reads(json.dumps(notebook), as_version=4)
    cells = [
        Cell(
            cell.get("cell_type") == "code", "".join(cell.get("source") or ""), str(cell.get("id"))
        )
        for cell in notebook["cells"]
    ]
    if not any(cell.source.strip() for cell in cells):
        return Submission(name, EMPTY)
    # The first cell of code names the language, and so does the metadata. Either may be lost.
    clues = f"{[cell.source for cell in cells]} {notebook.get('metadata')}"
    named = re.findall(r"""(?:\}, language="|'language': ')(\w+)""", clues)
    language = next((code for code in named if code in languages.available()), "en")
    return Submission(name, cells=cells, language=language)


def _decoded(names: list[str]) -> list[str]:
    """The names, with those that hold undecoded bytes read in the encoding that fits them best."""
    raw = {
        name: name.encode("utf-8", "surrogateescape")
        for name in names
        if re.search("[\udc80-\udcff]", name)
    }
    encoding = guess_encoding(b"\n".join(raw.values())) if raw else ""
    names = [raw[name].decode(encoding, "replace") if name in raw else name for name in names]
    return [unicodedata.normalize("NFC", name) for name in names]


def _name_students(found: list[Submission]) -> None:
    """Name each student as the platform does, or else by their own folder, or by the file."""
    sizes = Counter(
        folder
        for submission in found
        if submission.is_notebook
        for folder in PurePosixPath(submission.file).parents
    )
    for submission in found:
        path = PurePosixPath(submission.file)
        folders = [
            folder
            for folder in reversed(path.parents)
            if folder.name not in ("", "..")
            and sizes[folder] <= FEW
            and not 1 < sizes[folder] == max(sizes.values())  # it wraps the whole class
        ]
        own = folders[0].name.removesuffix(".zip") if folders else path.stem.removesuffix(".ipynb")
        own = re.sub(r"( ?\(\d+\)|-Copy\d+)+$", "", own)  # a second download, or Jupyter's copy
        submission.student = _named_by_platform(path) or own or submission.file


def _named_by_platform(path: PurePosixPath) -> str:
    for pattern in PLATFORMS:
        for part in path.parts:
            if found := re.match(pattern, part):
                return " ".join(filter(None, found.groupdict().values()))
    return ""
