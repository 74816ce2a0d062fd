"""A stored picture, as a figure that leads to the live one."""

import base64
import io
import re
from hashlib import sha256
from itertools import pairwise

from PIL import Image

import panels
from markup import inline, parts
from slimeml.languages import tr

FOLDER = "_figures"


def figure(output, readout, address, moves, site):
    """The HTML of an output with a picture, which is written to a file in the folder `site`."""
    png = base64.b64decode(output.data["image/png"])
    file = f"{FOLDER}/{sha256(png).hexdigest()[:16]}.png"
    (site / FOLDER).mkdir(parents=True, exist_ok=True)
    (site / file).write_bytes(png)

    image = Image.open(io.BytesIO(png)).convert("RGB")
    stored = output.metadata["image/png"]
    picture = {
        "src": f"../{file}",
        "alt": stored["alt"],
        "size": image.size,
        "scale": stored.get("width", image.width) / image.width,
        "panels": list(pairwise(panels.edges(image))),
    }
    if moves:
        label = tr("This is a still picture. Move it in the live lesson")
    else:
        label = tr("Open this figure in the live lesson")
    order = tr("This screen is narrow, so the left part of the figure is shown first.")
    return parts.figure(picture, readout, address, label, order)


def readout(output):
    """The numbers that are stored with an explorer's picture."""
    numbers = output.data.get("text/plain", "")
    if re.search(r"\\[a-z]{2,}", numbers):  # a Math readout is stored as its LaTeX
        return inline(f"${numbers}$")
    return "" if numbers.startswith("<Figure") else numbers
