"""The values that a reader can give to an explorer's controls."""

import ipywidgets as widgets

from slimeml import Points, Turn


def edited(points, ax, rng):
    """Points after each kind of edit, including the most awkward that a hand can make."""
    first = points.value
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    for _ in range(3):
        points.add(rng.uniform(left, right), rng.uniform(bottom, top))
        yield points.value
    for corner in (left, top), (right, bottom):
        points.move(0, *corner)
        yield points.value
    for index in reversed(range(len(points.value.x))):
        points.remove(index)
    yield points.value
    for index in range(len(points.value.x)):
        points.move(index, left, top)
    yield points.value
    points.value = first


def positions(control, explorer, rng):
    """Values that a reader can give the control: both ends, and some between."""
    if isinstance(control, Points):
        return list(edited(control, explorer.canvas.axes[control.panel], rng))
    if isinstance(control, Turn):
        return [(0, -180), (90, 180), (40, 35)]
    if hasattr(control, "options"):
        return list(control._options_values)
    if isinstance(control.value, bool):
        return [False, True]
    steps = round((control.max - control.min) / control.step)
    places = [control.min + control.step * k for k in rng.integers(0, steps, 3).tolist()]
    places = [control.min, control.max, *places]
    logarithmic = isinstance(control, widgets.FloatLogSlider)
    return [control.base**place for place in places] if logarithmic else places
