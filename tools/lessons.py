"""Re-run lessons and store them in their normal form. Nothing changes if nothing changed.

    uv run tools/lessons.py                   every notebook
    uv run tools/lessons.py 03 refresher      those whose names start so
    uv run tools/lessons.py projects/*.ipynb  other notebooks, where they are
    uv run tools/lessons.py --draft 03        write lesson 03 out as text, to drafts/03_x.py
    uv run tools/lessons.py drafts/03_x.py    build that draft back, to notebooks/03_x.ipynb

A cell that draws a still figure gives its alternative text as cell metadata: `# %% alt="…"`.
"""

import argparse
import base64
import io
import re
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from PIL import Image

import drafts
import roles
from slimeml.jupyter import WIDGET_VIEW

ROOT = Path(__file__).resolve().parent.parent
NOTEBOOKS = ROOT / "notebooks"
DRAFTS = ROOT / "drafts"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
MACHINE_NOISE = re.compile(
    r"\bat 0x[0-9a-fA-F]+|(?<![\w.])/(?:home|Users|root|tmp)/\S+|\b[A-Z]:\\\w+\\|site-packages"
    f"|{re.escape(str(NOTEBOOKS))}|{re.escape(str(ROOT / 'slimeml'))}"
)


def read(path):
    """A notebook, from its own file or from a draft."""
    text = path.read_text(encoding="utf-8")
    return drafts.from_text(text) if path.suffix == ".py" else nbformat.reads(text, as_version=4)


def outputs(notebook):
    """Every (cell, output) pair."""
    return [(cell, output) for cell in notebook.cells for output in cell.get("outputs", [])]


def pictures(notebook):
    """The bundle of every output that holds a PNG."""
    return [output.data for _, output in outputs(notebook) if "image/png" in output.get("data", {})]


def drop_widgets(notebook):
    """Remove what needs a live kernel, leaving each widget's stored picture and text."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            if output.get("data", {}).pop(WIDGET_VIEW, None) and not output["data"]:
                cell["outputs"].remove(output)


def normalise(notebook):
    """Leave only what the source decides: no timings, versions or widgets."""
    drop_widgets(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    notebook.nbformat_minor = 5
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    for cell, slide_type in zip(notebook.cells, roles.slide_types(notebook.cells), strict=True):
        cell.metadata = drafts.written_metadata(cell) | {"slideshow": {"slide_type": slide_type}}
        if roles.is_folded(cell):
            cell.metadata["jupyter"] = {"source_hidden": True}
    for cell, output in outputs(notebook):
        if "alt" in cell.metadata and "image/png" in output.get("data", {}):
            output.metadata["image/png"] = output.metadata.get("image/png", {}) | {
                "alt": cell.metadata.alt
            }


def faults(notebook):
    """Why these outputs are not fit to store, a line each."""
    found = []
    for cell, output in outputs(notebook):
        where = f"in the cell that starts {cell.source.splitlines()[0]!r}"
        data = output.get("data", {})
        text = output.get("text", "") + "".join(data[k] for k in data if k.startswith("text/"))
        if output.output_type == "error":
            found.append(f"{output.ename} {where}")
        if output.get("name") == "stderr":
            found.append(f"output on stderr {where}:\n{text}")
        elif noise := MACHINE_NOISE.search(text):
            found.append(f"{noise[0]!r}, which differs between machines, {where}")
        if "image/png" in data and not output.metadata.get("image/png", {}).get("alt"):
            found.append(f'a picture with no alternative text {where}: add alt="…" to its metadata')
    return found


def decode(png):
    """A stored PNG as an RGB image on white, which also reads in a dark theme."""
    image = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def shrink_pictures(notebook, old_pngs):
    """Store each picture with 256 colours, as its old bytes if the pixels are the same."""

    def pixels(image):
        return image.size, sha256(image.convert("RGB").tobytes()).digest()

    known = {pixels(decode(png)): png for png in old_pngs}
    for bundle in pictures(notebook):
        image = decode(bundle["image/png"]).quantize(256, Image.Quantize.MAXCOVERAGE)
        file = io.BytesIO()
        image.save(file, "png", optimize=True)
        bundle["image/png"] = known.get(pixels(image), base64.b64encode(file.getvalue()).decode())


def ruff(notebook, *options):
    """The notebook as ruff leaves it, after `ruff format` for example."""
    command = [sys.executable, "-m", "ruff", *options, "--stdin-filename", "lesson.ipynb"]
    text = subprocess.check_output(
        command, input=nbformat.writes(notebook), encoding="utf-8", cwd=ROOT
    )
    return nbformat.reads(text, as_version=4)


def execute(notebook, folder):
    """Run every cell in a fresh kernel of this Python, in this folder."""
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        km=kernel,
        coalesce_streams=True,
        resources={"metadata": {"path": folder}},
    )
    client.execute(cleanup_kc=True, stderr=subprocess.DEVNULL)


def refresh(source, target):
    """Run `source` and store it as `target`. Return whether that changed; raise if it is unfit."""
    return store(ruff(read(source), "format"), target)


def store(notebook, target):
    """As `refresh`, for a notebook that has been read."""
    old = target.read_bytes() if target.exists() else b""
    execute(notebook, target.parent)
    normalise(notebook)
    if found := faults(notebook):
        raise ValueError("\n".join(found))
    old_pictures = pictures(read(target)) if old else []
    shrink_pictures(notebook, [bundle["image/png"] for bundle in old_pictures])
    new = (nbformat.writes(notebook) + "\n").encode("utf-8")
    if new != old:
        target.write_bytes(new)
    return new != old


def write_draft(source, target):
    """Write a notebook out as text. Return whether that is new; never replace other text."""
    text = drafts.to_text(read(source))
    if target.exists():
        if target.read_text(encoding="utf-8") != text:
            raise ValueError("This draft differs from the lesson. Build it or delete it first.")
        return False
    target.parent.mkdir(exist_ok=True)
    target.write_text(text, encoding="utf-8", newline="\n")
    return True


def find(name):
    """The file of this name, or else the lessons whose names start so."""
    path = Path(name)
    if found := [path] if path.is_file() else sorted(NOTEBOOKS.glob(f"{name}*.ipynb")):
        return found
    raise argparse.ArgumentTypeError(f"no file or lesson is called {name!r}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", type=find, help="a file, or how a name starts")
    parser.add_argument("--draft", action="store_true", help="write text drafts, and run nothing")
    options = parser.parse_args()
    write, folder, suffix = (
        (write_draft, DRAFTS, ".py") if options.draft else (refresh, NOTEBOOKS, ".ipynb")
    )

    failed = False
    for source in [path for found in options.names for path in found] or find(""):
        target = source.resolve() if source.suffix == suffix else folder / f"{source.stem}{suffix}"
        name = target.relative_to(ROOT)
        try:
            print(f"{name}: {'written' if write(source, target) else 'unchanged'}")
        except (CellExecutionError, ValueError, subprocess.CalledProcessError) as error:
            print(f"{name}: FAILED, and left as it was\n{error}", file=sys.stderr)
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
