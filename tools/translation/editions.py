"""A notebook or a page of the manual, in another language."""

import posixpath
from copy import deepcopy
from urllib.parse import urlsplit

import lessons
from translation import code, prose

ROOT = lessons.ROOT
PAGES = {"README": ROOT / "translations" / "README.md", "teaching": ROOT / "docs" / "teaching.md"}


def translate_notebook(english, translate):
    """The notebook with its words translated. Its outputs are still the English ones."""
    notebook = deepcopy(english)
    names = code.library_names(cell.source for cell in notebook.cells if cell.cell_type == "code")
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = prose.translate_prose(cell.source, translate)
        else:
            cell.source = code.translate_code(cell.source, translate, names)
        if "alt" in cell.metadata:
            cell.metadata.alt = translate(cell.metadata.alt, "text", "Describes a figure.")
    return notebook


def edition(path, language, translate):
    """The notebook to run and store for this language. `translate(name)` reads one catalogue."""

    def follow_heading(link):
        name, mark, heading = link[0].partition("#")
        if not mark or urlsplit(name).scheme:
            return link[0]
        target = path.with_name(name or path.name)
        cells = [cell.source for cell in lessons.read(target).cells if cell.cell_type == "markdown"]
        english = "\n\n".join(cells)
        anchors = prose.anchors(english, prose.translate_prose(english, translate(target.stem)))
        return f"{name}#{anchors[heading]}"

    notebook = translate_notebook(lessons.read(path), translate(path.stem))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = prose.LINK_TARGET.sub(follow_heading, cell.source)
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    first.source = code.in_language(first.source, language)
    with_sorted_imports = lessons.ruff(notebook, "check", "--quiet", "--select", "I", "--fix")
    return lessons.ruff(with_sorted_imports, "format")


def page(name, language, translate):
    """The text of docs/LANGUAGE/NAME.md. Its links lead to that language wherever they can."""
    source, home = PAGES[name], ROOT / "docs" / language

    def move(link):
        if urlsplit(link[0]).scheme:
            return link[0]
        path, mark, heading = link[0].partition("#")
        target = (source.parent / path).resolve()
        if target.parent == lessons.NOTEBOOKS:
            target = target.parent / language / target.name
        elif target in PAGES.values():
            target = home / target.name
        return posixpath.relpath(target.as_posix(), home.as_posix()) + mark + heading

    translated = prose.translate_prose(source.read_text(encoding="utf-8"), translate(name))
    return prose.LINK_TARGET.sub(move, translated).replace("LANGUAGE", language)
