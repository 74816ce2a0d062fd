"""What runs in the kernel for pictures.py: one figure made four ways, and marks on controls.

Each function imports its own libraries, so that a method pays only for what it uses.
"""

import numpy as np
from IPython.display import display
from ipywidgets import FloatSlider, VBox, interactive

X = np.linspace(0, 1, 30)
Y = np.sin(7 * X) + np.random.default_rng(0).normal(0, 0.1, 30)
GRID = np.linspace(0, 1, 200)


def curves(width):
    """Twelve Gaussian bumps, shape (12, 200), and the curve that they fit to the points."""

    def bumps(x):
        return np.exp(-((x - np.linspace(0, 1, 12)[:, None]) ** 2) / (2 * width**2))

    w = np.linalg.solve(bumps(X) @ bumps(X).T + 1e-3 * np.eye(12), bumps(X) @ Y)
    return bumps(GRID), w @ bumps(GRID)


def draw(axes, width):
    bumps, fitted = curves(width)
    for bump in bumps:
        axes[0].plot(GRID, bump)
    axes[1].plot(GRID, fitted)
    axes[1].scatter(X, Y)
    axes[0].set(xlim=(0, 1), ylim=(0, 1.1), xlabel="x", ylabel="basis functions")
    axes[1].set(xlim=(0, 1), ylim=(-1.5, 1.5), xlabel="x", ylabel="y")


def slider():
    return FloatSlider(0.02, min=0.02, max=0.32, step=0.0005).add_class("timed")


def with_explore():
    from slimeml import Panels, explore

    explore(Panels(2), width=slider())(draw)


def with_interact():
    import matplotlib.pyplot as plt

    def show(width):
        draw(plt.subplots(1, 2, figsize=(9.2, 3.8))[1], width)
        plt.show()

    display(interactive(show, width=slider()))


def with_ipympl():
    import matplotlib.pyplot as plt

    plt.switch_backend("module://ipympl.backend_nbagg")
    with plt.ioff():
        figure, axes = plt.subplots(1, 2, figsize=(9.2, 3.8))
    width = slider()
    draw(axes, width.value)

    def update(change):
        bumps, fitted = curves(change.new)
        for line, y in zip([*axes[0].lines, *axes[1].lines], [*bumps, fitted], strict=True):
            line.set_ydata(y)
        figure.canvas.draw_idle()

    width.observe(update, "value")
    display(VBox([figure.canvas, width]))


def with_bqplot():
    import bqplot as bq
    from ipywidgets import HBox

    width, lines, figures = slider(), [], []
    for y, (low, high) in zip(curves(width.value), [(0, 1.1), (-1.5, 1.5)], strict=True):
        scales = {"x": bq.LinearScale(min=0, max=1), "y": bq.LinearScale(min=low, max=high)}
        lines.append(bq.Lines(x=GRID, y=y, scales=scales))
        marks = [lines[-1], bq.Scatter(x=X, y=Y, scales=scales)] if figures else [lines[-1]]
        axes = [
            bq.Axis(scale=scales["x"], label="x"),
            bq.Axis(scale=scales["y"], label="y", orientation="vertical"),
        ]
        figures.append(
            bq.Figure(marks=marks, axes=axes, layout={"width": "460px", "height": "380px"})
        )

    def update(change):
        lines[0].y, lines[1].y = curves(change.new)

    width.observe(update, "value")
    display(VBox([HBox(figures), width]))


def mark_explorers():
    """Make `explore` give each control a CSS class by which the stopwatch finds it."""
    import slimeml

    original = slimeml.explore

    def explore(panels=None, /, **controls):
        def decorate(function):
            explorer = original(panels, **controls)(function)
            for name, row in zip(controls, explorer.widget.children[1:], strict=True):
                row.add_class("timed").add_class(f"timed-{function.__name__}-{name}")
            return explorer

        return decorate

    slimeml.explore = explore
