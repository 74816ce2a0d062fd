"""Basis functions (lessons 06 and 14), one-hot codes (lesson 02) and standardising (lesson 04).

Each turns the inputs X, shape (N, D), into M columns of the design matrix Φ. The model adds the
column of ones.

- `features` is the formula. `transform(X)` checks X and then calls it.
- `learn` looks at the training inputs, and finds what the formula needs. `fit(X)` calls it.
- A name that ends in an underscore, such as `centres_`, is something that `learn` has found.
- You can skip three helpers. `placement` checks the settings and spreads the centres evenly,
  `stable_form` keeps rounding errors small, and `placed_by` makes cross-validation faster.

`x[:, None]` turns x into a column. NumPy combines a column of N numbers and a row of M numbers
into an N × M matrix, with one entry for each pair.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from slimeml.languages import tr
from slimeml.losses import sigmoid
from slimeml.model import Basis, fitted_copy
from slimeml.numerics import categories, leave_one_out, placement, stable
from slimeml.numerics.inputs import Array, Table, true_or_false
from slimeml.numerics.splines import b_splines


class Polynomial(Basis):
    """x, x², …, x^degree. With D inputs, every product up to that degree: x₁, x₂, x₁², x₁x₂, x₂².

    `powers_`, shape (M, D), holds the power of each input in each column of Φ.
    """

    stable_form = stable.CentredPowers
    placed_by = leave_one_out.no_row

    def __init__(self, degree: int) -> None:
        self.degree = degree

    def features(self, X: Array) -> Array:
        """φⱼ(x) = x^j. With several inputs, we multiply their powers together."""
        Phi = np.ones((len(X), len(self.powers_)))
        for d in range(X.shape[1]):
            x, j = X[:, d], self.powers_[:, d]
            Phi *= x[:, None] ** j
        return Phi

    def learn(self, X: Array) -> None:
        self.powers_ = placement.powers_up_to(self.degree, X)

    def column_names(self, inputs: list[str]) -> list[str]:
        return [placement.product_name(inputs, powers) for powers in self.powers_]


class Gaussian(Basis):
    """Bumps: `count` of them along each input, or one at each of the given `centres`.

    `width` is s, in the units of x. Give one for all the bumps, or one for each. By default it is
    the distance between the centres. `centres_` has shape (M, D).
    """

    stable_form = stable.Bounded
    placed_by = leave_one_out.extreme_rows

    def __init__(
        self,
        count: int | None = None,
        width: ArrayLike | None = None,
        *,
        centres: ArrayLike | None = None,
    ) -> None:
        self.count = count
        self.width = width
        self.centres = centres

    def features(self, X: Array) -> Array:
        """φⱼ(x) = exp(−‖x − μⱼ‖² / 2s²), where μⱼ is centre j."""
        squared_distance, s = 0, self.width_
        for d in range(X.shape[1]):
            x, mu = X[:, d], self.centres_[:, d]
            squared_distance += (x[:, None] - mu) ** 2
        return np.exp(-squared_distance / (2 * s**2))

    def learn(self, X: Array) -> None:
        self.centres_, self.width_ = placement.centres_and_width(self, X)


class Sigmoid(Basis):
    """Smooth steps: `count` of them along each direction, or one at each of the given `centres`.

    `directions` has a row v for each direction, and the default is one direction for each input.
    With `centres`, give one direction for all the steps, or one for each. `width` is s.
    """

    stable_form = stable.Bounded
    placed_by = leave_one_out.extreme_rows

    def __init__(
        self,
        count: int | None = None,
        width: ArrayLike | None = None,
        *,
        centres: ArrayLike | None = None,
        directions: ArrayLike | None = None,
    ) -> None:
        self.count = count
        self.width = width
        self.centres = centres
        self.directions = directions

    def features(self, X: Array) -> Array:
        """φⱼ(x) = σ(vⱼᵀ(x − μⱼ) / s). With one input, v is 1, so this is σ((x − μⱼ) / s)."""
        v, mu, s = self.directions_, self.centres_, self.width_
        vT_x, vT_mu = X @ v.T, np.sum(v * mu, axis=1)
        return sigmoid((vT_x - vT_mu) / s)

    def learn(self, X: Array) -> None:
        self.directions_, self.centres_, self.width_ = placement.directions_centres_width(self, X)


class Fourier(Basis):
    """Waves: `count` pairs of a sine and a cosine along each input.

    `period` is P. Give one for all the inputs, or one for each. By default it is twice the range
    of the training inputs, so that the two ends of the curve do not have to meet.
    """

    stable_form = stable.Waves
    placed_by = leave_one_out.extreme_rows

    def __init__(self, count: int, period: ArrayLike | None = None) -> None:
        self.count = count
        self.period = period

    def features(self, X: Array) -> Array:
        """sin(2πjx/P) and cos(2πjx/P), for j = 1, …, count."""
        P, j = self.period_, np.arange(1, self.count + 1)
        x_over_P = np.fmod(X, P) / P  # only the remainder of x / P matters: the waves repeat
        angle = 2 * np.pi * x_over_P.ravel()[:, None] * j  # a row for each number in X
        pairs = np.dstack([np.sin(angle), np.cos(angle)])  # each sine beside its cosine
        return pairs.reshape(len(X), -1)

    def learn(self, X: Array) -> None:
        self.period_ = placement.period(self, X)

    def column_names(self, inputs: list[str]) -> list[str]:
        js = range(1, int(self.count) + 1)
        return [f"{wave}{j}({x})" for x in inputs for j in js for wave in ("sin", "cos")]


class Spline(Basis):
    """Pieces of polynomials, joined smoothly at knots: `count` B-splines along each input.

    Degree 1 gives straight pieces, and degree 3 gives cubic ones. There are count − degree knots,
    with the same share of the training values between each pair. `knots_` has a row for each input.
    """

    stable_form = stable.Bounded
    placed_by = leave_one_out.lone_values

    def __init__(self, count: int, degree: int = 3) -> None:
        self.count = count
        self.degree = degree

    def features(self, X: Array) -> Array:
        """Each column is a bump that is not 0 on only degree + 1 of the pieces (lesson 14).

        The bumps add up to 1, like one-hot codes, so we leave out the first.
        """
        columns = []
        for d in range(X.shape[1]):
            bumps = b_splines(X[:, d], self.knots_[d], self.ends_[d], int(self.degree))
            columns.append(bumps[:, 1:])
        return np.hstack(columns)

    def learn(self, X: Array) -> None:
        self.knots_, self.ends_ = placement.knots_and_ends(self, X)

    def column_names(self, inputs: list[str]) -> list[str]:
        return [f"spline{j + 1}({x})" for x in inputs for j in range(int(self.count))]


class OneHot(Basis):
    """One column of 0s and 1s for each category in the named columns, such as each shop.

    Name the columns, or give their positions if they have no names. The default is the columns
    that hold text or pandas categories. The other columns come first in Φ, as they are or through
    the basis `others`. `drop_first` leaves out the first category of each column. A category
    that the fit did not see is an error, or with `handle_unknown="ignore"` it gets only 0s.

    With `slopes=True`, each category also gets its own weights for the other columns (lesson 14).
    """

    reads_text = True
    stable_form = stable.WithIndicators
    placed_by = leave_one_out.lone_categories

    def __init__(
        self,
        *columns: Any,
        drop_first: bool = False,
        others: Basis | None = None,
        slopes: bool = False,
        handle_unknown: str = "error",
    ) -> None:
        self.columns = columns
        self.drop_first = drop_first
        self.others = others
        self.slopes = slopes
        self.handle_unknown = handle_unknown

    def features(self, X: Table) -> Array:
        """The other columns of X, and then the one-hot codes."""
        rest = self.others_.transform(X.without(self.categories_)) if self.others_ else None
        return self.joined(rest, self.codes(X))

    def joined(self, rest: Array | None, codes: Array) -> Array:
        """The other columns and the codes. With `slopes`, each code times each other column."""
        if rest is None:
            return codes
        if not self.slopes:
            return np.hstack([rest, codes])
        products = [code[:, None] * rest for code in codes.T]
        return np.hstack([rest, codes, *products] if self.drop_first else [codes, *products])

    def codes(self, X: Table) -> Array:
        """A column for each category, with a 1 in the rows that are in that category."""
        matrices = [np.zeros((len(X), 0))]
        for name, known in self.categories_.items():
            numbers = categories.numbered(X, name, known, self.handle_unknown)  # 0, 1, 2, …
            k = np.arange(1 if self.drop_first else 0, len(known))
            matrices.append(numbers[:, None] == k)  # True is 1, and False is 0
        return np.hstack(matrices)

    def learn(self, X: Table) -> None:
        true_or_false("drop_first", self.drop_first)
        self.categories_ = categories.found_in(X, self.columns)
        has_others = len(self.categories_) < self.n_features_in_
        if true_or_false("slopes", self.slopes) and not (has_others and self.categories_):
            raise ValueError(
                tr("slopes=True needs a column of categories, and a column of numbers.")
            )
        self.others_ = fitted_copy(self.others, X.without(self.categories_)) if has_others else None

    def column_names(self, inputs: list[str]) -> list[str]:
        return categories.column_names(self, inputs)


class Standardise(Basis):
    """Gives each input a mean of 0 and a standard deviation of 1 on the training rows.

    A constant input becomes 0. `then` is a basis to use after that.
    """

    stable_form = stable.Standardised
    placed_by = leave_one_out.rows_that_scale

    def __init__(self, then: Basis | None = None) -> None:
        self.then = then

    def features(self, X: Array) -> Array:
        return self.then_.transform(self.standardised(X))

    def standardised(self, X: Array) -> Table:
        """z = (x − mean) / standard deviation."""
        return Table((X - self.mean_) / self.scale_, names=self.columns_)

    def learn(self, X: Array) -> None:
        self.mean_, self.scale_ = placement.mean_and_standard_deviation(X)
        self.then_ = fitted_copy(self.then, self.standardised(X))

    def column_names(self, inputs: list[str]) -> list[str]:
        return self.then_.column_names(inputs)

    def fit(self, X: Any, y: Any = None) -> Self:
        if isinstance(self.then, OneHot):
            raise ValueError(
                tr(
                    "Categories cannot be standardised. Put OneHot on the outside, so that only "
                    "the other columns are: OneHot(others=Standardise())."
                )
            )
        return super().fit(X)
