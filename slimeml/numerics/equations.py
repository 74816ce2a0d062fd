"""A trendline's equation in writing, with enough digits to stay on its curve."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from slimeml.numerics.inputs import Array
from slimeml.numerics.placement import SUPERSCRIPTS

CELL_DIGITS = 15  # what a spreadsheet keeps of a number
FLOAT_DIGITS = 17
PRINTED_ERROR = 1e-6  # how far a printed equation may be from the curve, over the curve's rise
COEFFICIENT_ERROR = 1e-2  # the same for `coefficients` in plain x, before they get an origin
ROUNDING_ERROR = 1e-13  # of the curve's height: no equation can be nearer than this


@dataclass
class Equation:
    """A polynomial in u, or a·e^(m·u) if `ln_y`. u is x − origin, or ln(x / origin) if `ln_x`.

    An origin of 0 means plain x. `x` and `curve` are points that the equation should go through.
    """

    numbers: Array
    origin: float
    ln_x: bool
    ln_y: bool
    x: Array
    curve: Array

    def stays_on_curve(self, digits: int, error: float = PRINTED_ERROR) -> bool:
        numbers = [float(f"{number:.{digits}g}") for number in self.numbers]
        with np.errstate(all="ignore"):
            u = np.log(self.x / (self.origin or 1)) if self.ln_x else self.x - self.origin
            y = numbers[0] * np.exp(numbers[1] * u) if self.ln_y else np.polyval(numbers, u)
            allowed = error * np.ptp(self.curve) + ROUNDING_ERROR * np.abs(self.curve).max()
            return bool(np.abs(y - self.curve).max() <= allowed)

    def for_reading(self) -> str:
        digits = next(filter(self.stays_on_curve, range(6, CELL_DIGITS)), CELL_DIGITS)
        text = self._written("x", digits).replace("EXP", "e^").replace("LN", "ln")
        if not self.ln_y:
            text = re.sub(r"\^(\d+)", lambda power: power[1].translate(SUPERSCRIPTS), text)
        return "y = " + text.replace("*", "·")

    def for_spreadsheet(self, cell: str) -> str:
        return "=" + self._written(cell, CELL_DIGITS).replace(" ", "")

    def _written(self, x: str, digits: int) -> str:
        numbers = [f"{number + 0.0:.{digits}g}" for number in self.numbers]
        if self.origin:
            x = f"({x} {'/' if self.ln_x else '-'} {self.origin:.15g})".replace("- -", "+ ")
        if self.ln_y and self.ln_x:
            return f"{numbers[0]}*{x}^" + re.sub(r"(.*-.*)", r"(\1)", numbers[1])
        if self.ln_y:
            return f"{numbers[0]}*EXP({numbers[1]}*{x})"
        x = f"LN({x.strip('()')})" if self.ln_x else x
        factors = [f"*{x}^{power}" for power in range(len(numbers) - 1, 1, -1)] + [f"*{x}", ""]
        terms = [n + factor for n, factor in zip(numbers, factors, strict=True) if n != "0"]
        return " + ".join(terms).replace("+ -", "- ") or "0"


def _round_middle(x: Array) -> float:
    """A round number near the middle of x, to serve as an origin."""
    decimals = 1 - int(np.floor(np.log10(np.ptp(x)))) if np.ptp(x) else 0
    return float(np.round(x.mean(), decimals))


def best_forms(about: Callable[[float, Array], Equation], x: Array) -> tuple[Equation, Equation]:
    """The equation to print, and the one whose numbers are the coefficients.

    `about(origin, x)` makes one. Far from 0, as with years or dates, plain x needs more digits than
    a cell or a float has.
    """
    plain = about(0.0, x)
    if plain.stays_on_curve(CELL_DIGITS - 1):
        return plain, plain
    centred = about(_round_middle(x), x)
    return centred, plain if plain.stays_on_curve(FLOAT_DIGITS, COEFFICIENT_ERROR) else centred
