"""Where a stored figure can be cut, so that a phone can show its panels one under another."""

from itertools import pairwise

import numpy as np

INK = 245  # a pixel is ink if one of its colours is darker than this
NARROWEST_PANEL = 0.14  # of the figure's width. Axis labels and colour bars are narrower


def edges(image):
    """The x of each panel's left edge, and then the image's width. No cut crosses any ink."""
    has_ink = (np.asarray(image).min(axis=2) < INK).any(axis=0)
    blocks = np.flatnonzero(np.diff(has_ink, prepend=False, append=False)).reshape(-1, 2)
    panels = np.flatnonzero(blocks[:, 1] - blocks[:, 0] >= NARROWEST_PANEL * image.width)
    gaps = list(zip(blocks[:-1, 1].tolist(), blocks[1:, 0].tolist(), strict=True))
    widest = [max(gaps[a:b], key=lambda gap: gap[1] - gap[0]) for a, b in pairwise(panels)]
    return [0, *(sum(gap) // 2 for gap in widest), image.width]
