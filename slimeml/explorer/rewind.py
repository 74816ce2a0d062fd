"""Put a figure back as it was, and tell whether a part of it would look the same as before.

Making axes takes far longer than drawing a curve on them. So the explorer makes them once and
rewinds them before each picture. Both tools walk matplotlib's objects without knowing what their
attributes mean, so they hold for any artist.
"""

from collections.abc import Hashable
from enum import Enum
from functools import partial
from itertools import count
from types import FunctionType, MethodType, NoneType
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cbook import CallbackRegistry
from matplotlib.figure import FigureBase
from matplotlib.legend import Legend
from matplotlib.markers import MarkerStyle
from matplotlib.scale import ScaleBase
from matplotlib.transforms import BboxBase, TransformNode

from slimeml.explorer.matplotlib_internals import transform_settings

_SCALARS = {NoneType, bool, int, float, str, bytes, np.float64, np.int64, np.bool_, np.str_}
_IGNORED = (Axes, Axis, FigureBase, CallbackRegistry, count)  # owners and bookkeeping


def _is_matplotlibs(thing: object) -> bool:
    home = thing.__module__ if isinstance(thing, FunctionType) else type(thing).__module__
    return home.startswith(("matplotlib", "mpl_toolkits"))


class Snapshot:
    """The contents of every dictionary, list and array that a figure is made of."""

    def __init__(self, figure: FigureBase) -> None:
        self._unordered: list[tuple[Any, Any]] = []
        self._ordered: list[tuple[Any, Any]] = []
        self._seen: dict[int, object] = {}
        waiting: list[Any] = [figure]
        while waiting:
            thing = waiting.pop()
            if type(thing) in _SCALARS or id(thing) in self._seen:
                continue
            self._seen[id(thing)] = thing
            if isinstance(thing, dict | set):
                self._unordered.append((thing, thing.copy()))
                waiting.extend(thing.values() if isinstance(thing, dict) else thing)
            elif isinstance(thing, list):
                self._ordered.append((thing, thing.copy()))
                waiting.extend(thing)
            elif isinstance(thing, tuple):
                waiting.extend(thing)
            elif isinstance(thing, np.ndarray) and thing.ndim and thing.flags.writeable:
                self._ordered.append((thing, thing.copy()))
            if _is_matplotlibs(thing) and hasattr(thing, "__dict__"):
                waiting.append(vars(thing))

    def rewind(self) -> None:
        """Undo all that has been done to the figure since the snapshot."""
        for container, contents in self._unordered:
            container.clear()
            container.update(contents)
        for container, contents in self._ordered:
            container[:] = contents

    def fingerprint(self, thing: object) -> Hashable:
        """A key that is equal for two things only if all their settings are equal."""
        try:
            return self._fingerprints(vars(thing).values())
        except RecursionError:
            return object()

    def _fingerprints(self, values: Any) -> Hashable:
        return tuple(
            [value if type(value) in _SCALARS else self._fingerprint(value) for value in values]
        )

    def _fingerprint(self, thing: Any) -> Any:
        kind = type(thing)
        if kind is list or isinstance(thing, tuple):
            return self._fingerprints(thing) if thing else ()
        if isinstance(thing, _IGNORED):
            return None
        if isinstance(thing, dict):
            return tuple(thing), self._fingerprints(thing.values())
        if isinstance(thing, np.ndarray) and thing.dtype != object:
            return thing.shape, thing.tobytes()
        if isinstance(thing, TransformNode):
            if id(thing) in self._seen:
                return id(thing)
            node: Any = thing
            return np.asarray(node if isinstance(node, BboxBase) else node.get_affine()).tobytes()
        if isinstance(thing, ScaleBase):  # how it bends the axis is kept in its transform
            return kind, self._fingerprints(
                [vars(thing), transform_settings(thing.get_transform())]
            )
        if kind is MarkerStyle:
            return self._fingerprints([thing.get_marker(), thing.get_fillstyle()])
        if isinstance(thing, Enum | np.ufunc):
            return thing
        if kind is MethodType and isinstance(thing.__self__, Axes | Legend):
            return thing.__func__
        if kind is partial:
            return self._fingerprints([thing.func, thing.args, thing.keywords])
        if _is_matplotlibs(thing):
            if kind is not FunctionType and hasattr(thing, "__dict__"):
                return kind, self._fingerprints(vars(thing).values())
            if kind is FunctionType and not thing.__closure__:
                return thing
        return object()  # say, the reader's own tick formatter: equal to nothing
