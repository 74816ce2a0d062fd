"""Choose an axis's ticks without making them, since a recording of that axis will not need them.

A tick is six artists. A few of them take longer to make than all the curves of a figure.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any


class _Ticks(Sequence[Any]):
    """What `set_xticks` returns. The ticks are made if someone looks at them."""

    def __init__(self, axis: Any) -> None:
        self._axis = axis

    def __getitem__(self, index: Any) -> Any:
        return self._axis.get_major_ticks()[index]

    def __len__(self) -> int:
        return len(self._axis.get_major_ticks())


def _set_ticks(axis: Any, ticks: Any, labels: Any = None, **options: Any) -> Sequence[Any]:
    if options:  # such as a colour, which is kept in each tick
        return axis.set_ticks(ticks, labels, **options)
    axis.get_major_ticks = lambda _count: []
    try:
        axis.set_ticks(ticks, labels)
    finally:
        del axis.get_major_ticks
    if labels is not None:  # for `match_language` to read; drawing writes each label again
        axis.majorTicks[0].label1.set_text(" ".join(map(str, labels)))
    return _Ticks(axis)


def put_off_ticks(axis: Any) -> None:
    """Make `ax.set_xticks`, or its like for this axis, leave the making of ticks to `draw`."""
    setattr(axis.axes, f"set_{axis.axis_name}ticks", partial(_set_ticks, axis))
