"""A lesson's cells, changed for a page on which no Python runs."""

import re
from importlib import import_module
from itertools import zip_longest
from pathlib import Path

import nbformat
from nbformat.v4 import new_output, new_raw_cell

import cards
import editions
import figures
import live_links
import roles
from markup import parts
from slimeml.languages import tr

MOVES = re.compile(r"@explore|\bworkbench\(")
# English that asks the reader to use a figure or to run code.
INSTRUCTION = re.compile(
    r"\*\*(Try it|Change the code)|\*(Reset|Upload a file)\*|Shift\b.*Enter|\bnew\s+cell"
    r"|\b[Rr]un\s+the\s+cell|\b(Drag|Press|Click)\b|\bsliders?\b"
)


def cells(notebook, lesson, site):
    """The cells of the page. Its pictures are written to the folder `site`."""
    english = {c.id: c for c in nbformat.read(editions.ROOT / lesson, as_version=4).cells}
    kept = without_progress(notebook.cells)
    figure = None  # the address of the last figure since the last prediction was asked
    for cell, following in zip_longest(kept, kept[1:]):
        address = live_links.address(lesson, cell)
        if cell.cell_type == "markdown":
            if cell is kept[0]:
                title, _, text = cell.source.partition("\n")
                cell.source = f"{title}\n\n{live_links.notice(lesson)}\n{text}"
            elif not has_link(following):
                cell.source = with_link(cell.source, english[cell.id].source, address)
            yield cell
        elif roles.card(cell):
            name = cell.source.split(".")[1]
            if roles.card(cell) == "ask":
                figure = None
                yield html_cell(cards.ask(declared(lesson, name), name))
            else:
                yield html_cell(cards.reveal(declared(lesson, name), name, figure))
        elif is_exercise(cell):
            cell.outputs = [html(parts.link(address, tr("Solve this in the live lesson")))]
            yield cell
        else:
            moves = bool(MOVES.search(cell.source))
            figure = address if has_picture(cell) else figure
            for i, output in enumerate(cell.outputs):
                if is_picture(output):
                    asks = INSTRUCTION.search(figures.readout(english[cell.id].outputs[i]))
                    readout = "" if asks else figures.readout(output)
                    cell.outputs[i] = html(figures.figure(output, readout, address, moves, site))
            yield folded(cell)


def without_progress(cells):
    """Leave out each list of progress, and the text before it, which introduces it."""
    lists = [i for i, cell in enumerate(cells) if re.fullmatch(r"[\w.]*progress\(\)", cell.source)]
    return [cell for i, cell in enumerate(cells) if i not in lists and i + 1 not in lists]


def is_exercise(cell):
    return "exercise" in cell.metadata.get("tags", [])


def is_picture(output):
    return "image/png" in output.get("data", {})


def has_picture(cell):
    return any(map(is_picture, cell.get("outputs", [])))


def has_link(cell):
    return cell is not None and (is_exercise(cell) or has_picture(cell))


def with_link(text, english, address):
    """The text, with a link after the last paragraph that asks for what only a live lesson can do.

    A translation has the same paragraphs as the English.
    """
    asking = [i for i, part in enumerate(english.split("\n\n")) if INSTRUCTION.search(part)]
    paragraphs = text.split("\n\n")
    if asking:
        paragraphs.insert(asking[-1] + 1, parts.link(address, tr("Do this in the live lesson")))
    return "\n\n".join(paragraphs)


def declared(lesson, name):
    """The exercise, question or prediction that a lesson calls `practice.name`."""
    return getattr(import_module(f"slimeml.exercises.lesson{Path(lesson).name[:2]}"), name)


def folded(cell):
    """Fold the code that JupyterLab folds, under the same line."""
    if caption := roles.caption(cell):
        cell.metadata.setdefault("tags", []).append("hide-input")
        cell.metadata["mystnb"] = {"code_prompt_show": f"{tr('Show code')} · {caption}"}
    return cell


def html(text):
    return new_output("display_data", {"text/html": str(text)})


def html_cell(text):
    return new_raw_cell(str(text), metadata={"format": "text/html"})
