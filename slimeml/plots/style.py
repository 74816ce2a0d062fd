"""One palette, in which each colour keeps its meaning, and type for the back of a room.

Most of the colours are Okabe and Ito's, which stay apart under colour blindness.
"""

import matplotlib as mpl
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.rcsetup import cycler

from slimeml.plots import fonts

DATA = "#2b2b2b"  # what the model learns from
FIT = "#0072b2"  # what the model says
PART = "#56b4e9"  # a piece of a model, or one of many models
ERROR = "#d55e00"  # residuals, mistakes and dangers
TRUTH = "#009e73"  # the curve behind simulated data, or the best answer
HELD_OUT = "#cc79a7"  # rows kept back from the fit, and the error on them
GUIDE = "#8a8a8a"  # reference lines
CLASS_COLOURS = ["#5d3a9b", "#e69f00", "#44aa99", "#882255", "#999933", "#6699cc"]
CLASS_MARKERS = ["o", "^", "s", "D", "v", "P"]
SIGNED = LinearSegmentedColormap.from_list("signed", [ERROR, "white", FIT])  # −, 0, +

mpl.rcParams.update(
    {
        "font.size": 11,
        "text.hinting": "no_hinting",  # so text keeps its place when the picture sharpens
        "axes.labelsize": 12,
        "axes.titlesize": 12,
        "axes.titley": 1.0,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#555555",
        "axes.prop_cycle": cycler(color=[FIT, ERROR, TRUTH, HELD_OUT, PART, GUIDE]),
        "figure.facecolor": "white",
        "legend.fontsize": 11,
        "legend.edgecolor": "none",
        "lines.linewidth": 2.2,
    }
)
fonts.choose()
