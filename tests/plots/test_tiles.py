"""A surface's tiles come out as matplotlib's own 3-D polygons do."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from mpl_toolkits.mplot3d.art3d import Poly3DCollection

from slimeml import Panels
from slimeml.plots.tiles import Tiles


def pixels(kind, seed, style):
    """Two heaps of tiles, of the same number, seen from a random place."""
    rng = np.random.default_rng(seed)
    figure, ax = Panels(three_d=True, size=(3, 3)).subplots()
    ax.set(xlim=(0, 1), ylim=(0, 1), zlim=(0, 1), proj_type=["persp", "ortho"][seed % 2])
    ax.view_init(rng.uniform(0, 90), rng.uniform(-180, 180))
    for _ in range(2):
        corners = rng.uniform(0, 0.6, (20, 1, 3)) + rng.uniform(0, 0.4, (20, 4, 3))
        look = {"facecolors": rng.random((20, 3)), "edgecolors": rng.random((20, 3))}
        ax.add_collection(kind(corners, **look | style), autolim=False)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    canvas.draw()  # sorting twice must not mix up the colours
    return np.asarray(canvas.buffer_rgba())


@pytest.mark.parametrize(
    ("seed", "style"),
    list(enumerate([{}, {"linewidths": 3}, {"facecolors": "pink"}, {"edgecolors": "black"}])),
)
def test_tiles_have_the_pixels_of_poly3dcollection(seed, style):
    assert np.array_equal(pixels(Tiles, seed, style), pixels(Poly3DCollection, seed, style))
