"""The kernel's half of the picture on screen; the .js files, joined, are the browser's.

The browser sends a request with what the reader has moved, and the kernel answers with a frame:
the picture, its readout and the values that it shows. The next request waits for that answer. So
no queue builds up, the last value wins, and an idle page costs nothing. A request that gets no
answer is sent again with the same id, and is carried out only once.
"""

import warnings
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import numpy as np
import traitlets

from slimeml.explorer.canvas import SHARP
from slimeml.explorer.controls import Points, Turn, describe, inputs
from slimeml.explorer.errors import explain
from slimeml.jupyter.widget_internals import BrowserWidget, set_from_browser
from slimeml.languages import tr

if TYPE_CHECKING:
    from slimeml.explorer.live import Explorer

_HERE = Path(__file__).parent


def _browser_attribute(control: widgets.Widget) -> str | None:
    """The attribute that holds a control's value in the browser, if that is plain JSON."""
    for name in "index", "value":
        if name in control.keys and not control.trait_metadata(name, "to_json"):
            return name
    return None


def _words() -> dict[str, str]:
    """All that the browser's half says."""
    return {
        "reset": tr("Reset"),
        "save": tr("Save picture"),
        "waiting": tr("Waiting for the kernel. This picture shows the earlier settings."),
        "stopped": tr("The kernel has stopped, so this picture cannot change. Run its cell again."),
        "point": tr("A point. The arrow keys move it, + adds a point, and Delete removes it."),
    }


class View(BrowserWidget):
    """The picture, its readout, and the buttons to reset and save it."""

    _esm = "".join(path.read_text(encoding="utf-8") for path in sorted(_HERE.glob("*.js")))
    _css = (_HERE / "view.css").read_text(encoding="utf-8")

    setup = traitlets.Dict().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)
    revision = traitlets.Int().tag(sync=True)  # counts changes that the browser cannot see

    def __init__(self, explorer: "Explorer", followers: list[widgets.Widget]) -> None:
        """`followers` are sliders that the browser links to a control."""
        self._explorer = explorer
        controls = list(explorer.controls.values())
        attributes = {part: _browser_attribute(part) for c in controls for part in inputs(c)}
        self._browser_inputs = {part: name for part, name in attributes.items() if name}
        self._kernel_inputs = [part for part, name in attributes.items() if not name]
        self._points = [c for c in controls if isinstance(c, Points)]
        self._handled: deque[str] = deque(maxlen=64)  # the ids of the latest requests
        setup = {
            "name": explorer.name,
            "alt": explorer.alt,
            "inputs": [(part.model_id, name) for part, name in self._browser_inputs.items()],
            "followers": [slider.model_id for slider in followers],
            "has_controls": bool(controls),
            "words": _words(),
        }
        if turn := next((c for c in controls if isinstance(c, Turn)), None):
            setup["turn"] = [slider.model_id for slider in turn.children]
        first = {"serial": 0, "revision": 0, "values": self._values(), "problem": ""}
        self._frame_readout = explorer.readout
        super().__init__(setup=setup, frame=first | self._picture(sharp=True) | self._handles())
        self.on_msg(self._answer)
        for control in self._kernel_inputs:
            control.observe(self._count_revision, "value")

    def close(self) -> None:
        """Close the view, and let go of controls that outlive it."""
        while self._kernel_inputs:
            self._kernel_inputs.pop().unobserve(self._count_revision, "value")
        super().close()

    def is_up_to_date(self) -> bool:
        """Whether the frame shows the controls as they are, and the canvas still holds it."""
        drawn_for = self.frame["revision"], self.frame["values"]
        untouched = self._explorer.readout is self._frame_readout
        return untouched and drawn_for == (self.revision, self._values())

    def _values(self) -> list[Any]:
        return [getattr(control, name) for control, name in self._browser_inputs.items()]

    def _count_revision(self, _change: object) -> None:
        self.revision += 1

    def _answer(self, _view: object, request: dict[str, Any], _buffers: object) -> None:
        explorer, sharp = self._explorer, request["sharp"]
        with self.hold_sync(), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            frame = self.frame | {"serial": self.frame["serial"] + 1, "request": request["id"]}
            try:
                if request["id"] not in self._handled:
                    self._handled.append(request["id"])
                    self._apply(request)
                if not self.is_up_to_date() or (sharp and explorer.is_sketch):
                    (explorer.draw if sharp else explorer.sketch)()
                    frame |= self._picture(sharp) | {"problem": ""}
                elif sharp and not frame["sharp"]:  # the function need not run again
                    frame |= self._picture(sharp=True)
                if caught:
                    said = [*frame["problem"].splitlines(), *(str(w.message) for w in caught)]
                    frame["problem"] = "\n".join(dict.fromkeys(said))
            except BaseException as error:  # an interrupt or exit() too: the browser is waiting
                problem = explain(error, explorer.function)
                frame |= {"failed": True, "problem": problem, "text": "", "formula": None}
                frame["sharp"] = True  # there is no better picture to ask for
            self._frame_readout = explorer.readout
            drawn_for = {"revision": self.revision, "values": self._values()}
            self.frame = frame | drawn_for | self._handles()

    def _apply(self, request: dict[str, Any]) -> None:
        for number, value in request["moves"].items():
            control, name = list(self._browser_inputs.items())[int(number)]
            with suppress(traitlets.TraitError):  # the frame then gives the browser the real value
                set_from_browser(control, name, value)
        if request["reset"]:
            self._explorer.reset()
        for number, action, index, *place in request["edits"]:
            points = self._points[number]
            xy = self._to_picture[points.panel].inverted().transform(place) if place else []
            if action == "add":
                points.add(*xy)
            elif index < len(points.value.x):  # Reset, or another window, may have removed it
                getattr(points, action)(index, *xy)

    def _picture(self, sharp: bool) -> dict[str, Any]:
        explorer, canvas = self._explorer, self._explorer.canvas
        picture = {
            "image": explorer.image(sharp),
            "size": canvas.size,
            "scale": SHARP if sharp else 1,
            "sharp": sharp,
            "failed": False,
            "text": explorer.readout.text,
            "formula": explorer.readout.mathml(),
            "settings": [line for c in explorer.controls.values() for line in describe(c)],
        }
        # Where the panels lie, in fractions of the picture. An error leaves these as they were.
        to_fractions = canvas.figure.transFigure.inverted().frozen()
        in_use = {points.panel for points in self._points}
        self._to_picture = {n: canvas.axes[n].transData.frozen() + to_fractions for n in in_use}
        self._boxes = [ax.get_position().extents.tolist() for ax in canvas.axes]
        return picture

    def _handles(self) -> dict[str, Any]:
        """Where the reader can drag: on points, and on 3-D panels."""
        layers = []
        for points in self._points:
            places = self._to_picture[points.panel].transform(points.value.xy)
            places = np.nan_to_num(places, nan=-1, posinf=-1, neginf=-1).round(4)
            layers.append({"box": self._boxes[points.panel], "places": places.tolist()})
        panels = zip(self._explorer.canvas.axes, self._boxes, strict=True)
        return {"points": layers, "solids": [box for ax, box in panels if ax.name == "3d"]}
