"""The tiles of a 3-D surface, drawn as `Poly3DCollection` draws them, but without a loop."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.path import Path
from mpl_toolkits.mplot3d.proj3d import proj_transform


@lru_cache(maxsize=8)
def _outlines(count: int) -> tuple[np.ndarray, list[Path]]:
    """Room for the outlines of so many tiles, and paths that show whatever is put there."""
    room = np.zeros((count, 5, 2))
    return room, [Path(outline, closed=True) for outline in room]


class Tiles(PolyCollection):
    """Four-sided tiles, with corners of shape (tiles, 4, 3). Near ones are drawn over far ones."""

    def __init__(self, corners: np.ndarray, **style: Any) -> None:
        super().__init__([], **style)
        self._in_space, self._on_screen = corners, corners[..., :2]
        self._tile_colours: Any = self.get_facecolor(), self.get_edgecolor()

    def do_3d_projection(self) -> float:
        """3-D axes call this before they draw. It returns the depth of the nearest corner."""
        ax: Any = self.axes
        columns = zip((ax.xaxis, ax.yaxis, ax.zaxis), self._in_space.reshape(-1, 3).T, strict=True)
        scaled = [axis.get_transform().transform(column) for axis, column in columns]
        x, y, depth = np.reshape(proj_transform(*scaled, ax.M), (3, -1, 4))
        order = np.argsort(depth.mean(axis=1))[::-1]
        self._on_screen = np.stack([x, y], axis=-1)[order]
        faces, edges = self._tile_colours
        self.set_facecolor(faces[order] if len(faces) == len(order) else faces)
        self.set_edgecolor(edges[order] if len(edges) == len(order) else edges)
        return depth.min()

    def get_paths(self) -> list[Path]:
        room, paths = _outlines(len(self._on_screen))
        room[:] = self._on_screen[:, [0, 1, 2, 3, 0]]
        return paths
