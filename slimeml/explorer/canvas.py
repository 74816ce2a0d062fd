"""Turn a drawing function's axes into pixels, quickly, and just as a new figure would."""

import io
import math
import warnings
from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.legend import Legend
from matplotlib.transforms import Bbox
from PIL import Image

from slimeml.explorer.matplotlib_internals import avoids_the_data, has_grid, spine_position
from slimeml.explorer.panels import DPI, Margins, Panels, check_size
from slimeml.explorer.recording import RecordingRenderer
from slimeml.explorer.rewind import Snapshot
from slimeml.explorer.ticks import put_off_ticks
from slimeml.languages import tr
from slimeml.plots.fonts import NO_FONT, match_language

SHARP = 2  # the picture at rest has this many pixels to a CSS pixel, each way


class Canvas:
    """One figure, rewound for each picture. An unchanged axis is not laid out again."""

    def __init__(self, panels: Panels) -> None:
        self.panels = panels
        self._new_figure()

    def _new_figure(self) -> None:
        self.figure, self._axes = self.panels.subplots()
        FigureCanvasAgg(self.figure)
        self.axes: list[Any] = list(self.figure.axes)
        for ax in self.axes:
            for axis in _axis_list(ax):
                axis.get_major_ticks(3 if ax.name == "3d" else 1)  # a turn draws them again
                axis.get_minor_ticks(1)
                put_off_ticks(axis)
        self._usual_size = self.size
        self._style = dict(dict.items(mpl.rcParams))
        self._snapshot = Snapshot(self.figure)
        self._renderers: dict[int, RecordingRenderer] = {}

    @property
    def size(self) -> tuple[int, ...]:
        """Width and height in CSS pixels. The drawing function may have changed them."""
        return tuple(round(side * DPI) for side in self.figure.get_size_inches())

    def clear(self) -> Any:
        """Empty axes, for the drawing function."""
        # matplotlib keeps who shares an axis with whom outside the figure, beyond a rewind.
        shared = any(
            len(group.get_siblings(ax)) > 1
            for ax in self.axes
            for group in (ax.get_shared_x_axes(), ax.get_shared_y_axes())
        )
        if shared or not dict.__eq__(self._style, mpl.rcParams):
            self._new_figure()
        self._snapshot.rewind()
        self._laid_out = False
        self.margins = Margins()
        return self._axes.copy() if isinstance(self._axes, np.ndarray) else self._axes

    def pixels(self, scale: int = SHARP) -> np.ndarray:
        """What has been drawn, as RGBA rows. The next call overwrites them."""
        width, height = (side * scale for side in self.size)
        renderer = self._renderers.get(scale)
        if renderer is None or (renderer.width, renderer.height) != (width, height):
            check_size(tuple(self.figure.get_size_inches().tolist()))
            renderer = self._renderers[scale] = RecordingRenderer(width, height, DPI * scale)
        self.figure.dpi = DPI * scale
        if self._laid_out:
            self._draw(renderer)
        else:
            if self.size != self._usual_size:
                self.margins.apply(self.figure, self.panels.rows, self.panels.columns)
            match_language(self.figure)
            self._record_axes_and_legends()
            self._draw(renderer)
            if (needed := self._margins_needed(renderer)) != self.margins:
                self.margins = needed
                needed.apply(self.figure, self.panels.rows, self.panels.columns)
                self._draw(renderer)
        return np.asarray(renderer.buffer_rgba())

    def image(self, sharp: bool) -> bytes:
        """A PNG at full density, or a JPEG that is quick to make and send."""
        pixels = self.pixels(SHARP if sharp else 1)
        file = io.BytesIO()
        if sharp:
            Image.fromarray(pixels).convert("RGB").save(file, "png", compress_level=1)
        else:
            image = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)
            image.save(file, "jpeg", quality=88, subsampling=0)
        return file.getvalue()

    def _record_axes_and_legends(self) -> None:
        """Route the drawing of each axis and legend through the renderer's recordings."""
        self._laid_out = True
        for ax in self.figure.axes:
            if legend := ax.get_legend():
                fingerprint = (
                    object() if avoids_the_data(legend) else self._snapshot.fingerprint(legend)
                )
                self._record(legend, "draw", fingerprint)
            if ax.name in ("rectilinear", "3d"):
                spines = tuple(str(spine_position(spine)) for spine in ax.spines.values())
                follows_data = any("data" in place or place == "zero" for place in spines)
                steps = ("draw_pane", "draw_grid", "draw") if ax.name == "3d" else ("draw",)
                for axis in _axis_list(ax):
                    fingerprint = (
                        object() if follows_data else (spines, self._snapshot.fingerprint(axis))
                    )
                    for step in steps:
                        self._record(axis, step, fingerprint)

    def _record(self, part: Any, step: str, fingerprint: Hashable) -> None:
        """Replace one drawing method of an axis or legend, until the next rewind."""
        original = getattr(part, step)

        def draw_and_measure(renderer: Any) -> Bbox | None:
            original(renderer)
            if isinstance(part, Legend):
                return part.legendPatch.get_window_extent(renderer).frozen()
            if part.axes.name != "3d":
                return part.get_tightbbox(renderer, for_layout_only=True)
            return None

        def draw(renderer: Any) -> None:
            if not isinstance(renderer, RecordingRenderer):  # the reader is saving the figure
                original(renderer)
                return
            key = type(part).__name__, step, fingerprint, _geometry(part)
            box = renderer.replay_or_draw(key, partial(draw_and_measure, renderer))
            if box and part.get_visible():
                self._labels.append((part.axes, box))

        setattr(part, step, draw)

    def _draw(self, renderer: RecordingRenderer) -> None:
        self._labels: list[tuple[Any, Bbox]] = []
        renderer.clear()
        with warnings.catch_warnings(record=True) as caught:
            warnings.filterwarnings("always", "Glyph .* missing")  # one for every letter
            self.figure.draw(renderer)
        others = [w for w in caught if not str(w.message).startswith("Glyph")]
        for other in others:
            warnings.warn_explicit(other.message, other.category, other.filename, other.lineno)
        if others != caught:
            warnings.warn(tr(NO_FONT), stacklevel=1)

    def _margins_needed(self, renderer: RecordingRenderer) -> Margins:
        """The usual margins, widened for any label or legend that they cut off."""
        figure, usual = self.figure, Margins()
        tall_titles = [ax for ax in figure.axes if "\n" in ax.get_title()]
        labels = self._labels + [(ax, ax.title.get_window_extent(renderer)) for ax in tall_titles]
        over = dict.fromkeys(vars(usual), 0.0)
        boxes = {ax: ax.bbox.extents for ax in figure.axes if ax.name != "3d" and ax.axison}
        for ax, label in labels:
            left, bottom, right, top = label.extents
            spills = [("left", -left), ("right", right - renderer.width)]
            spills += [("bottom", -bottom), ("top", top - renderer.height)]
            for x0, y0, x1, y1 in boxes.values() if ax in boxes else ():
                beside = x0 > boxes[ax][2] or x1 < boxes[ax][0]
                if beside and bottom < y1 and top > y0:
                    spills.append(("between", min(right - x0, x1 - left)))
            for side, pixels in spills:
                over[side] = max(over[side], pixels / figure.dpi)
        over["top"] += 0.3 * bool(figure.get_suptitle())
        over["bottom"] += 0.3 * bool(figure.get_supxlabel())
        over["left"] += 0.3 * bool(figure.get_supylabel())
        wider = {
            side: getattr(usual, side) + math.ceil(5 * inches + 0.25) / 5
            for side, inches in over.items()
            if inches > 0.01
        }
        return replace(usual, **wider)


def _axis_list(ax: Any) -> list[Any]:
    return [ax.xaxis, ax.yaxis, ax.zaxis] if ax.name == "3d" else [ax.xaxis, ax.yaxis]


def _geometry(part: Any) -> Hashable:
    """What an axis or legend depends on, besides its own settings."""
    ax = part.axes
    if isinstance(part, Legend):
        return part.get_bbox_to_anchor().bounds
    if ax.name == "3d":
        return ax.bbox.bounds, ax.M.tobytes(), ax.get_w_lims(), ax.elev, ax.azim, has_grid(ax)
    return ax.bbox.bounds, part.get_view_interval().tobytes()
