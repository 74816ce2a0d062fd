"""`explore`: a drawing function and its controls, as one live picture."""

import base64
import copy
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from slimeml.explorer.canvas import SHARP, Canvas
from slimeml.explorer.controls import Points, PointSet, as_control, first_value, reset, with_steps
from slimeml.explorer.drawing import Readout, call
from slimeml.explorer.errors import short_traceback
from slimeml.explorer.panels import DPI, Panels
from slimeml.explorer.variables import PinnedVariables
from slimeml.explorer.view import View
from slimeml.jupyter import cells
from slimeml.languages import tr
from slimeml.plots.fonts import match_language


def explore(panels: Panels | None = None, /, **controls: Any) -> Callable[..., "Explorer"]:
    """Show the decorated function as a live picture, with a control for each keyword.

        @explore(slope=FloatSlider(1, min=-3, max=3))
        def line(ax, slope):
            ax.plot([0, 1], [0, slope])
            return f"slope = {slope}"

    The function gets empty axes and the controls' values. It may return text or an
    `IPython.display.Math` to show under the picture. Its docstring is the alternative text.
    """
    if panels is not None and not isinstance(panels, Panels):
        raise TypeError(
            tr(
                "explore takes Panels(...) and then controls with names, as in "
                "@explore(Panels(2), w=slider). For a picture with no controls, write @explore(), "
                "with the brackets."
            )
        )

    def decorate(function: Callable[..., Any]) -> Explorer:
        explorer = Explorer(function, panels, controls)
        about = {"width": explorer.canvas.size[0], "alt": explorer.alt}
        cells.show(explorer.widget, explorer.bundle(), metadata={"image/png": about})
        return explorer

    return decorate


class Explorer:
    """A live picture. `explore` makes one and shows it; `widget` can also go in a larger app.

    `sketch` is a quicker version of `function`, for the pictures shown while a control moves.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        panels: Panels | None = None,
        controls: dict[str, Any] | None = None,
        sketch: Callable[..., Any] | None = None,
    ) -> None:
        panels = panels or Panels()
        self.name = getattr(function, "__name__", "picture")
        self.alt = " ".join((panels.alt or inspect.getdoc(function) or self.name).split())
        self.function, self._variables = function, PinnedVariables(function)
        self._sketch = sketch or function
        self.canvas = Canvas(panels)
        with short_traceback(function):
            self.controls = {name: as_control(name, c) for name, c in (controls or {}).items()}
            self._check_controls()
        self.start = {name: first_value(control) for name, control in self.controls.items()}
        self.draw()
        players = {c: with_steps(c) for c in self.controls.values() if isinstance(c, widgets.Play)}
        self.view = View(self, followers=[row.children[0] for row in players.values()])
        rows = [players.get(control, control) for control in self.controls.values()]
        self.widget = widgets.Box([self.view, *rows]).add_class("slimeml-explorer")

    def __repr__(self) -> str:
        return f"<explorer {self.name}({', '.join(self.controls)})>"

    @property
    def values(self) -> dict[str, Any]:
        """What the controls say now."""
        return {name: control.value for name, control in self.controls.items()}

    def draw(self, **values: Any) -> Readout:
        """Set any controls that are named, then call the function. Its errors are raised."""
        for name, value in values.items():
            self.controls[name].value = value
        return self._call(self.function)

    def sketch(self) -> Readout:
        """As `draw`, but by the quicker function if there is one."""
        return self._call(self._sketch)

    def image(self, sharp: bool) -> bytes:
        """What the function last drew: a sharp PNG, or a quick JPEG."""
        with self._running():  # matplotlib may call the notebook's code, such as a tick formatter
            return self.canvas.image(sharp)

    def reset(self) -> None:
        """Give every control its value in `start`."""
        for name, control in self.controls.items():
            reset(control, self.start[name])

    def refresh(self) -> None:
        """Draw again, after a change to something other than a control."""
        self.view.revision += 1

    def save(self, path: str | PathLike[str]) -> None:
        """Save the current picture as PNG, PDF or SVG, by the ending of `path`."""
        figure, axes = self.canvas.panels.subplots()
        with self._running():
            call(self.function, axes, self._arguments())
            match_language(figure)
            figure.savefig(Path(path), dpi=DPI * SHARP, bbox_inches="tight")

    def bundle(self) -> dict[str, str]:
        """The current picture and its readout, as a notebook stores them."""
        if self.view.is_up_to_date() and self.view.frame["scale"] == SHARP:
            png = self.view.frame["image"]
        else:
            self.draw()
            png = self.image(sharp=True)
        text = str(self.readout) or self.alt
        return {"image/png": base64.b64encode(png).decode("ascii"), "text/plain": text}

    def close(self) -> None:
        """Close the picture and its controls."""
        for part in list(cells.parts(self.widget)):
            part.close()

    def _call(self, function: Callable[..., Any]) -> Readout:
        self.is_sketch = function is not self.function
        self.readout = Readout()  # until the function succeeds
        with self._running():
            self.readout = call(function, self.canvas.clear(), self._arguments())
        return self.readout

    @contextmanager
    def _running(self) -> Iterator[None]:
        """Goes round anything that runs the reader's code."""
        with short_traceback(self.function), self._variables.in_use():
            yield

    def _arguments(self) -> dict[str, Any]:
        """The controls' values, with a copy of any points, which the function could change."""
        return {
            name: copy.deepcopy(value) if isinstance(value, PointSet) else value
            for name, value in self.values.items()
        }

    def _check_controls(self) -> None:
        try:
            inspect.signature(self.function).bind(None, **self.controls)
        except TypeError as error:
            wanted = ", ".join(["ax", *self.controls])
            raise TypeError(
                tr(
                    "The function {name} must take the axes first, and then each control by its "
                    "name. Write def {name}({wanted}). Python says: {error}.",
                    name=self.name,
                    wanted=wanted,
                    error=error,
                )
            ) from None
        flat = [number for number, ax in enumerate(self.canvas.axes) if ax.name != "3d"]
        for name, control in self.controls.items():
            if isinstance(control, Points) and control.panel not in flat:
                raise ValueError(
                    tr(
                        "The control {name} is in panel {panel}, but points must be in a "
                        "2-D panel. The 2-D panels are {flat}.",
                        name=name,
                        panel=control.panel,
                        flat=flat,
                    )
                )
