"""The learner's curve, drawn against the right one."""

import base64
import html
import io
from typing import Any

from slimeml.exercises.namespace import protected
from slimeml.exercises.running import Function, run
from slimeml.languages import tr


def curves(ax: Any, x: Any, yours: Any, right: Any) -> None:
    """Draw the learner's values and the right ones over x: a curve for each column."""
    from slimeml.plots import FIT, TRUTH

    ax.plot(x, right, color=TRUTH)[0].set_label(tr("expected"))
    ax.plot(x, yours, color=FIT, linestyle="--")[0].set_label(tr("yours"))
    ax.legend()


def picture_html(picture: Function, yours: Function, right: Function, arguments: tuple) -> str:
    """The picture as an <img>, or nothing if the learner's function cannot be drawn."""
    from matplotlib.figure import Figure

    import slimeml.plots  # noqa: F401 (sets the course's style)

    def guarded(function: Function) -> Function:
        def call(*values: Any) -> Any:
            outcome = run(function, values)
            if outcome.error:
                raise ValueError(outcome.error)
            return outcome.value

        return call

    def draw(*values: Any) -> bytes:
        figure = Figure(figsize=(4.6, 2.9), layout="constrained")
        picture(figure.subplots(), guarded(yours), guarded(right), *values)
        figure.savefig(png := io.BytesIO(), format="png", dpi=200, facecolor="white")
        return png.getvalue()

    with protected(yours):
        drawn = run(draw, arguments, seconds=None)
    if drawn.error:
        return ""
    alt = html.escape(tr("Your result, dashed, drawn against the expected one"))
    return f'<img alt="{alt}" src="data:image/png;base64,{base64.b64encode(drawn.value).decode()}">'
