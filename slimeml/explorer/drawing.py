"""Call the reader's drawing function, and turn what it says into a readout."""

import html
import io
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element

import matplotlib as mpl
import numpy as np
from IPython.display import Math

from slimeml.explorer.matplotlib_internals import pyplot_without_figures
from slimeml.languages import tr


@dataclass(frozen=True)
class Readout:
    """What is shown under a picture: text, a LaTeX formula, or both."""

    text: str = ""
    formula: str = ""

    def __str__(self) -> str:
        return "\n".join(part for part in (self.text, self.formula) if part)

    def mathml(self) -> list[Any] | None:
        """The formula as nested [tag, attributes, text, children], which a browser sets at once."""
        if not self.formula:
            return None
        from latex2mathml.converter import convert_to_element

        def nested(node: Element) -> list[Any]:
            return [node.tag, node.attrib, html.unescape(node.text or ""), [*map(nested, node)]]

        return nested(convert_to_element(self.formula, display="block"))


def call(function: Callable[..., Any], axes: Any, values: dict[str, Any]) -> Readout:
    """Draw on the axes. What the function prints and returns is its readout."""
    hooks = mpl.rcParams["figure.hooks"]  # pyplot calls these on each new figure
    mpl.rcParams["figure.hooks"] = [f"{__name__}:refuse_pyplot"]
    try:
        with pyplot_without_figures(), redirect_stdout(io.StringIO()) as printed:
            returned = function(axes, **values)
    finally:
        mpl.rcParams["figure.hooks"] = hooks
    if isinstance(returned, Math):
        return Readout(printed.getvalue().rstrip("\n"), str(returned.data).strip("$"))
    text = str(returned) if isinstance(returned, str | int | float | np.generic) else ""
    return Readout((printed.getvalue() + text).rstrip("\n"))


def refuse_pyplot(_figure: object) -> None:
    """Stop a drawing function at the line that makes pyplot open a figure of its own."""
    raise RuntimeError(
        tr(
            "Draw on the axes that the function is given, not with pyplot. Write ax.plot(...) "
            "instead of plt.plot(...), and ax.figure.colorbar(...) instead of plt.colorbar(...). "
            "With pandas, write column.plot(ax=ax) or column.plot.hist(ax=ax). You do not need "
            "plt.show()."
        )
    )
