"""Pictures of uncertainty: bands, bells and ovals."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from slimeml.bayes import BayesianRegression
from slimeml.languages import tr
from slimeml.plots.curves import broken_line, curve
from slimeml.plots.style import FIT, PART


def band(ax: Axes, model: BayesianRegression) -> None:
    """The predictive mean, and 1.96 standard deviations either side of it, noise included."""
    x = np.linspace(*ax.get_xlim(), 200)
    mean, half = model.predict(x), 1.96 * model.predict_sd(x)
    outline = np.append(x, x[::-1]), np.append(mean - half, (mean + half)[::-1])
    ax.fill(*outline, color=PART, alpha=0.3, linewidth=0, label=tr("95% band"))
    curve(ax, model.predict, label=tr("mean"))


def samples(ax: Axes, model: BayesianRegression, count: int, **style: Any) -> None:
    """Curves whose weights are drawn from the posterior."""
    x = np.linspace(*ax.get_xlim(), 150)
    broken_line(ax, x, model.sample(x, count).T, **{"linewidth": 1.2} | style)


def bells(ax: Axes, x: ArrayLike, y: ArrayLike, means: ArrayLike, density: Callable) -> None:
    """The density of the noise on its side about each mean, and a stick for its value at each y."""
    x, y, means = np.asarray(x), np.asarray(y), np.asarray(means)
    scale = np.ptp(ax.get_xlim()) / 45
    noise = np.linspace(-0.5, 0.5, 121) * np.ptp(ax.get_ylim())
    broken_line(ax, x[:, None] + scale * density(noise), means[:, None] + noise, linewidth=1.4)
    tips = x + scale * density(y - means)
    broken_line(ax, np.column_stack([x, tips]), y[:, None], color=FIT, linewidth=3)


def oval(ax: Axes, mean: ArrayLike, covariance: ArrayLike, **style: Any) -> None:
    """The contour that holds 95% of a Gaussian in two dimensions."""
    angle = np.linspace(0, 2 * np.pi, 120)
    circle = np.sqrt(-2 * np.log(0.05)) * np.array([np.cos(angle), np.sin(angle)])
    outline = np.reshape(mean, (2, 1)) + np.linalg.cholesky(np.asarray(covariance, float)) @ circle
    look: dict[str, Any] = {"color": FIT, "linewidth": 1.6}
    ax.plot(*outline, **look | style)
