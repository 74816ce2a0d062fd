"""Controls that ipywidgets lacks: points to drag, a 3-D view to turn, and play with steps."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import ipywidgets as widgets
import numpy as np
import traitlets
from numpy.typing import ArrayLike

from slimeml.languages import phrase, tr
from slimeml.numerics.inputs import is_missing, whole_number

MOST_POINTS = 500
HOW_TO_EDIT = phrase(
    "Drag a point to move it. Click to add a point. Double-click a point to remove it."
)

_first_states: WeakKeyDictionary[widgets.Widget, dict[str, Any]] = WeakKeyDictionary()


class PointSet(NamedTuple):
    """The value of `Points`: arrays of shape (N,). `labels` is None if there are no classes."""

    x: np.ndarray
    y: np.ndarray
    labels: Any = None

    @property
    def xy(self) -> np.ndarray:
        """The points as rows, shape (N, 2)."""
        return np.column_stack([self.x, self.y])


class Points(widgets.HBox):
    """Points that the reader drags, adds and removes. The drawing function draws them.

    labels: a class for each point; buttons then choose the class of new points.
    names: what those buttons call each class, such as {0: "defend", 1: "attack"}.
    panel: the number (from 0) of the panel that they lie in.
    fewest: removing stops at this many points, of each class if there are classes.
    """

    value = traitlets.Any()

    def __init__(
        self,
        x: ArrayLike = (),
        y: ArrayLike = (),
        labels: ArrayLike | None = None,
        *,
        names: dict[Any, str] | None = None,
        panel: int = 0,
        fewest: int | None = None,
    ) -> None:
        x, y = np.array(x, dtype=float), np.array(y, dtype=float)
        labels = None if labels is None else np.array(labels)
        shapes = [column.shape for column in (x, y, labels) if column is not None]
        if x.ndim != 1 or len(set(shapes)) > 1:
            raise ValueError(
                tr(
                    "Points needs 1-D columns that all have one length, "
                    "but their shapes are {shapes}.",
                    shapes=shapes,
                )
            )
        if not np.isfinite([x, y]).all():
            raise ValueError(tr("Points needs finite numbers, but x or y holds NaN or infinity."))
        if len(x) > MOST_POINTS:
            raise ValueError(
                tr(
                    "Points takes at most {most} points, but there are {count}.",
                    most=MOST_POINTS,
                    count=len(x),
                )
            )
        if labels is not None and not len(labels):
            raise ValueError(tr("Points with labels needs at least one point of each class."))
        if labels is not None and any(map(is_missing, labels)):
            raise ValueError(
                tr("Points needs a class for every point, but a label is missing (NaN).")
            )
        if fewest is None:
            fewest = min(len(x), 2 if labels is None else 1)
        self.panel, self.fewest = panel, whole_number("fewest", fewest, least=0)
        children = [widgets.Label(tr(HOW_TO_EDIT))]
        if labels is not None:
            options = [((names or {}).get(c, str(c)), c) for c in np.unique(labels).tolist()]
            children.append(widgets.ToggleButtons(options=options, description=tr("new points")))
        super().__init__(children, value=PointSet(x, y, labels))
        self.add_class("slimeml-points")

    def move(self, index: int, x: float, y: float) -> None:
        """Put point `index` at (x, y)."""
        xs, ys = self.value.x.copy(), self.value.y.copy()
        xs[index], ys[index] = x, y
        self.value = PointSet(xs, ys, self.value.labels)

    def add(self, x: float, y: float) -> None:
        """Add a point, of the class that the buttons choose."""
        xs, ys, labels = self.value
        if len(xs) < MOST_POINTS:
            labels = None if labels is None else np.append(labels, self.children[1].value)
            self.value = PointSet(np.append(xs, x), np.append(ys, y), labels)

    def remove(self, index: int) -> None:
        """Remove point `index`, unless too few would be left."""
        xs, ys, labels = self.value
        if (len(xs) if labels is None else np.sum(labels == labels[index])) > self.fewest:
            labels = None if labels is None else np.delete(labels, index)
            self.value = PointSet(np.delete(xs, index), np.delete(ys, index), labels)


class Turn(widgets.HBox):
    """The angles of a 3-D view, for `ax.view_init(*view)`. Drag the panel or use the sliders."""

    def __init__(self, tilt: int = 25, turn: int = -60) -> None:
        self.tilt = widgets.IntSlider(tilt, min=0, max=90, description=tr("tilt the view"))
        self.turn = widgets.IntSlider(turn, min=-180, max=180, description=tr("turn the view"))
        super().__init__([self.turn, self.tilt])
        self.add_class("slimeml-turn")

    @property
    def value(self) -> tuple[int, int]:
        """(tilt, turn) in degrees: matplotlib's elevation and azimuth."""
        return self.tilt.value, self.turn.value

    @value.setter
    def value(self, angles: tuple[int, int]) -> None:
        self.tilt.value, self.turn.value = angles


def with_steps(play: widgets.Play) -> widgets.HBox:
    """A `Play` control beside a slider that follows it, and buttons for one step each way."""
    slider = widgets.IntSlider(
        play.value, min=play.min, max=play.max, step=play.step, description=play.description
    )
    buttons = []
    for text, sign in (tr("◂ back"), -1), (tr("step ▸"), 1):

        def step(_button: widgets.Button, sign: int = sign) -> None:
            play.value += sign * play.step

        buttons.append(widgets.Button(description=text))
        buttons[-1].on_click(step)
    row = widgets.HBox([slider, play, *buttons]).add_class("slimeml-play")
    row.link = widgets.jslink((play, "value"), (slider, "value"))
    return row


def as_control(name: str, given: Any) -> widgets.Widget:
    """A labelled control, from a widget or from shorthand that `interact` knows, like (0, 10)."""
    control = given
    if not isinstance(given, widgets.Widget):
        control = widgets.interactive.widget_from_abbrev(given)
    if not isinstance(control, widgets.Widget) or not hasattr(control, "value"):
        raise TypeError(
            tr(
                "{name}={given!r} is not a control. Give a widget that has a value, such as "
                "IntSlider(3, min=1, max=9). To set the size of the picture, use Panels(size=...).",
                name=name,
                given=given,
            )
        )
    if getattr(control, "description", None) == "":
        control.description = name.replace("_", " ")
    if isinstance(control, widgets.FloatLogSlider) and control.readout_format == ".3g":
        # That is ipywidgets' default, which writes 1000 as 1.00e+3 and 0.001 as 0.00100.
        digits = len(f"{control.base**control.max:.0f}")
        control.readout_format = f".{min(max(digits, 3), 7)}"
    for part in control, *inputs(control):
        part.tooltip = getattr(part, "tooltip", None) or ""  # ipywidgets would show "null"
        state = {n: getattr(part, n) for n in ("value", "repeat") if hasattr(part, n)}
        _first_states.setdefault(part, state)
    return control


def inputs(control: widgets.Widget) -> list[widgets.Widget]:
    """The widgets that hold what the reader has set on a control."""
    if isinstance(control, Turn):
        return list(control.children)
    return [control, *control.children[1:]] if isinstance(control, Points) else [control]


def first_value(control: widgets.Widget) -> Any:
    """The value that a control had when an explorer first got it, even in an earlier run."""
    return _first_states[control]["value"]


def reset(control: widgets.Widget, value: Any) -> None:
    """Give a control this value, stop it if it is playing, and put its buttons back."""
    if control.has_trait("playing"):
        control.playing, control.repeat = False, _first_states[control]["repeat"]
    if isinstance(control, Points):
        for buttons in control.children[1:]:
            buttons.value = first_value(buttons)
    control.value = value


def describe(control: widgets.Widget) -> list[str]:
    """A control's labels and values, such as "degree = 3", to go under a saved picture."""
    lines = []
    for part in [] if isinstance(control, Points) else inputs(control):
        value = getattr(part, "label", part.value)
        if isinstance(value, bool):
            value = tr("yes") if value else tr("no")
        numbers = value if isinstance(value, tuple) else [value]
        shown = ", ".join(f"{n:g}" if isinstance(n, float) else str(n) for n in numbers)
        lines.append(f"{getattr(part, 'description', tr('value'))} = {shown}")
    return lines
