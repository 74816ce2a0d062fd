"""The parts of the textbook formulas for standard errors, and the checks that they hold.

(ΦᵀΦ)⁻¹ is never formed. On whitened columns it is the identity, so each variance is a squared
length. SciPy and pandas are imported only when they are used.
"""

from numbers import Real
from typing import Any

import numpy as np

from slimeml.languages import phrase, tr
from slimeml.numerics.design import Design, all_weights
from slimeml.numerics.estimator import unfitted_copy
from slimeml.numerics.inputs import Array
from slimeml.numerics.newton import hessian_root
from slimeml.numerics.qr import lengths
from slimeml.numerics.targets import as_sample_weight
from slimeml.numerics.whitening import Whitened

NO_NOISE = 1e-13  # residuals below this fraction of y's size are only rounding
AT_MINIMUM = 1e-4  # the gradient left at a minimum, in standard errors, is below this
ALONE = 1e-10  # a row whose leverage is this near to 1 decides its own fitted value
GAUSSIAN = 1e16  # with so many degrees of freedom, Student's t is the Gaussian
OUTSIDE = 1e-6  # a unit column with more than this left over is not in another model's span
TRY_BOOTSTRAP = phrase(
    "To see how much the fit varies, use slimeml.inference.bootstrap(model, X, y)."
)


class Fit:
    """An unpenalised fit on its training rows. `w` has the intercept, if there is one, last.

    It holds no design matrix, since the model keeps it for the next call.
    """

    s = 1.0  # the standard deviation of the noise
    degrees_of_freedom = np.inf  # with no s to estimate, Student's t is the Gaussian

    def __init__(self, model: Any, reference: dict[Any, Any]) -> None:
        self.basis, self.reference = model.basis_, reference
        self.X, self.y, self.sample_weight = model.solution_.training
        self.weights = np.ones(len(self.y)) if self.sample_weight is None else self.sample_weight
        self.has_intercept = model.solution_.has_intercept
        design = Design(self.basis, self.X, self.y, self.sample_weight, self.has_intercept)
        white = Whitened(design)
        self.form, self.whiten = design.form, white.columns
        self.rank = white.rank + self.has_intercept
        self.dependent = np.delete(np.arange(design.M), white.problem.independent)
        each = white.solution(np.eye(white.rank + 1))
        self.to_w_and_b = np.vstack([each.weights.T, *[each.intercept] * self.has_intercept])
        self._measure(model, white.Phi)

    def _measure(self, model: Any, Phi: Array) -> None:
        """Find `w` and its doubt, given the whitened columns."""
        raise NotImplementedError

    def whitened(self, X: Any) -> Array:
        return self.whiten(self.form.columns(X))

    def _check_minimum(self, gradient: Array, allowed: float) -> None:
        if lengths(gradient.ravel()) > allowed:
            raise ValueError(
                tr(
                    "The weights are not the best ones for the training rows. Either the weights "
                    "or the rows have been changed since the fit. Fit the model again."
                )
            )

    def _names(self) -> list[str]:
        names = self.basis.names_
        if self.reference:
            names = _differences(self.basis, names)
        return [*names, *["intercept"] * self.has_intercept]

    def table_of_weights(self, **columns: Array) -> Any:
        import pandas as pd

        table = pd.DataFrame(columns, index=self._names())
        if self.reference:  # shown in the table's corner
            firsts = ", ".join(f"{name}={first}" for name, first in self.reference.items())
            table.columns.name = tr("reference: {firsts}", firsts=firsts)
        return table


class LeastSquaresFit(Fit):
    """A sample weight is a precision here: the row's noise has variance s² / weight."""

    def _measure(self, model: Any, Phi: Array) -> None:
        self.w = np.append(model.coef_, [model.intercept_] * self.has_intercept)
        self.fitted, roots = model.predict(self.X), np.sqrt(self.weights)
        self.weighted_residuals = roots * (self.y - self.fitted)
        N, length = int(np.count_nonzero(self.weights)), float(lengths(self.weighted_residuals))
        self.sse, self.degrees_of_freedom = length**2, N - self.rank
        if self.degrees_of_freedom < 1:
            raise ValueError(
                tr(
                    "The model needs all {N} rows to choose its weights, so no spare row shows "
                    "how large the noise is. Add rows, or use fewer columns. Or add a ridge. "
                    "{advice}",
                    N=N,
                    advice=tr(TRY_BOOTSTRAP),
                )
            )
        rounding = NO_NOISE * float(lengths(roots * self.y))
        if length <= rounding:
            raise ValueError(
                tr("The fit is exact, so the data show no noise, and no doubt to measure.")
            )
        self.s = length / self.degrees_of_freedom**0.5
        gradient = (roots * self.weighted_residuals) @ Phi
        self._check_minimum(gradient, AT_MINIMUM * length + rounding)

    def root_diagonal_of_inverse(self) -> Array:
        """The square roots of the diagonal of (ΦᵀΦ)⁻¹."""
        return lengths(self.to_w_and_b.T)

    def weighted_Phi(self) -> Array:
        return np.sqrt(self.weights[:, None]) * self.whitened(self.X)

    def leverage_at(self, X: Any) -> Array:
        """φᵀ(ΦᵀΦ)⁻¹φ for each row of X."""
        return np.sum(self.whitened(X) ** 2, axis=1)

    def leverages(self) -> tuple[Array, Array]:
        """h and 1 − h for the training rows. 1 − h is NaN where it is 0, since it is divided by."""
        h = np.minimum(np.sum(self.weighted_Phi() ** 2, axis=1), 1)
        return h, np.where(1 - h > ALONE, 1 - h, np.nan)

    def weight_of_new_rows(self, sample_weight: Any, N: int) -> Array | float:
        given = as_sample_weight(sample_weight, N)
        if given is None and self.sample_weight is not None:
            raise ValueError(
                tr(
                    "The fit had sample weights, so the noise of a new row depends on its weight. "
                    "Give sample_weight for the new rows too."
                )
            )
        return 1.0 if given is None else given

    def table_of_rows(self, **columns: Array) -> Any:
        import pandas as pd

        source = self.X.source
        return pd.DataFrame(columns, index=source.index if hasattr(source, "iloc") else None)


class LogisticFit(Fit):
    """Each class after the first, against the first. A sample weight is a count of rows here."""

    def _measure(self, model: Any, Phi: Array) -> None:
        self.classes, K = model.classes_, len(model.classes_)
        w = all_weights(model)
        self.w = (w if K == 2 else w[1:] - w[0]).ravel()
        P, size = model.predict_proba(self.X), (K - 1) * Phi.shape[1]
        against_first, roots = np.eye(K)[:, 1:], np.sqrt(self.weights[:, None])
        R = hessian_root(P, roots * Phi, np.zeros((size, size)), against_first)
        self.covariance_root = np.linalg.inv(R)
        errors = self.weights[:, None] * (P - np.eye(K)[self.y])
        gradient = (errors[:, 1:].T @ Phi).ravel() @ self.covariance_root
        self._check_minimum(gradient, AT_MINIMUM * self.weights.mean() ** 0.5)

    def root_diagonal_of_inverse(self) -> Array:
        """The square roots of the diagonal of H⁻¹."""
        to_w = np.kron(np.eye(len(self.classes) - 1), self.to_w_and_b)
        return lengths((to_w @ self.covariance_root).T)

    def _names(self) -> list[str]:
        (first, *others), names = self.classes, super()._names()
        if len(others) == 1:
            return names
        return [f"{other} against {first}: {name}" for other in others for name in names]


def textbook_fit(model: Any, unique_weights: bool = False) -> Any:
    """The model's `Fit`, or a ValueError that says why the formulas do not hold for it.

    With `unique_weights`, one-hot codes lose their first category if that makes Φ full rank.
    """
    if model.solution_.penalised:
        raise ValueError(
            tr(
                "A penalty pulls the weights towards 0, so the usual formulas for standard errors "
                "and intervals do not hold. Fit with no penalty. Or keep it. {advice}",
                advice=tr(TRY_BOOTSTRAP),
            )
        )
    if model.solution_.separated:
        raise ValueError(
            tr(
                "The classes are separated, so the weights have no best size and no standard "
                "errors. Add a penalty, such as ridge=0.1. {advice}",
                advice=tr(TRY_BOOTSTRAP),
            )
        )
    if not unique_weights:
        return LeastSquaresFit(model, {})
    kept, weights = model.solution_.textbook, all_weights(model).tobytes()
    if weights not in kept:
        kept[weights] = _with_unique_weights(model)
    return kept[weights]


def _with_unique_weights(model: Any) -> Fit:
    kind = LogisticFit if model.kind == "classifier" else LeastSquaresFit
    fit: Fit = kind(model, {})
    has_all_codes = getattr(model.basis_, "drop_first", None) is False
    if fit.dependent.size and has_all_codes and fit.has_intercept:
        reference = {name: known[0] for name, known in model.basis_.categories_.items()}
        labels = model.classes_[fit.y] if kind is LogisticFit else fit.y
        refit = unfitted_copy(model).set_params(basis=model.basis_)
        refit.set_params(basis__drop_first=True, basis__handle_unknown="error")
        fit = kind(refit.fit(fit.X, labels, fit.sample_weight), reference)
    if fit.dependent.size:
        names = np.take(fit.basis.names_, fit.dependent)
        raise ValueError(
            tr(
                "Some columns of Φ are constant or can be made from the others, so their "
                "weights cannot be told apart. Leave out these: {names}. Or add a ridge. "
                "{advice}",
                names=", ".join(names[:10]),
                advice=tr(TRY_BOOTSTRAP),
            )
        )
    return fit


def _differences(basis: Any, names: list[str]) -> list[str]:
    """The names of a `OneHot` with drop_first, where each category is compared with the first."""
    firsts: list[str] = []
    for column, known in basis.categories_.items():
        name = basis.input_names()[(basis.columns_ or range(basis.n_features_in_)).index(column)]
        firsts += [f"{name}={known[0]}"] * (len(known) - 1)
    shared = basis.others_.n_features_out_ if basis.others_ else 0
    firsts += [f"{x}·{first}" for first in firsts for x in names[:shared]] * basis.slopes
    return names[:shared] + [f"{a} − {b}" for a, b in zip(names[shared:], firsts, strict=True)]


def nested_fits(smaller: Any, larger: Any) -> tuple[LeastSquaresFit, LeastSquaresFit]:
    """Two fits to the same y, where the larger model can make every curve that the smaller can."""
    if not all(hasattr(model, "diagnostics") for model in (smaller, larger)):
        raise TypeError(tr("The F test compares two fitted LinearRegression models."))
    small, large = textbook_fit(smaller), textbook_fit(larger)
    if not (np.array_equal(small.y, large.y) and np.array_equal(small.weights, large.weights)):
        raise ValueError(tr("The two models must be fitted to the same rows, with the same y."))
    if small.rank >= large.rank:
        raise ValueError(
            tr(
                "Give the smaller model first. These have rank {first} and rank {second}.",
                first=small.rank,
                second=large.rank,
            )
        )
    inner, outer = small.weighted_Phi(), large.weighted_Phi()
    if lengths(inner - outer @ (outer.T @ inner)).max() > OUTSIDE:
        raise ValueError(
            tr(
                "The models are not nested: the larger one cannot make every fit that the smaller "
                "one can. Compare them with cross_validate."
            )
        )
    return small, large


def critical_value(level: float, degrees_of_freedom: float) -> float:
    """The t for which Student's distribution has this share between −t and t."""
    from scipy.special import stdtrit

    if not (isinstance(level, Real) and 0 < level < 1):
        raise ValueError(
            tr("level is a fraction between 0 and 1, such as 0.95, not {level!r}.", level=level)
        )
    return float(stdtrit(min(degrees_of_freedom, GAUSSIAN), (1 + level) / 2))


def two_sided_p(t: Array, degrees_of_freedom: float) -> Array:
    """The share of Student's distribution that is further from 0 than t."""
    from scipy.special import stdtr

    return 2 * stdtr(min(degrees_of_freedom, GAUSSIAN), -np.abs(t))
