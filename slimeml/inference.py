"""How far can we trust a fit? Standard errors, tests and the bootstrap (lessons 13 and 14).

The formulas hold for a fit with no penalty. `textbook_fit` checks that, and finds the parts that
they need: the residuals, the rank of Φ, and the diagonal of (ΦᵀΦ)⁻¹.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from slimeml.languages import tr
from slimeml.numerics.inputs import Array, Table, whole_number
from slimeml.numerics.progress import progress
from slimeml.numerics.resampling import Refits
from slimeml.numerics.textbook import critical_value, nested_fits, textbook_fit, two_sided_p


def summary(model: Any, level: float = 0.95) -> Any:
    """A table of the weights, each with its standard error, confidence interval and p-value.

    For least squares, Cov(w) = s²(ΦᵀΦ)⁻¹, where s² = SSE / (N − rank). For logistic regression,
    Cov(w) is the inverse of the Hessian. With one-hot codes, the table shows how much each
    category differs from the first one, because only those differences can be learnt.
    """
    fit = textbook_fit(model, unique_weights=True)
    std_error = fit.s * fit.root_diagonal_of_inverse()
    margin = critical_value(level, fit.degrees_of_freedom) * std_error
    return fit.table_of_weights(
        weight=fit.w,
        std_error=std_error,
        low=fit.w - margin,
        high=fit.w + margin,
        p_value=two_sided_p(fit.w / std_error, fit.degrees_of_freedom),
    )


def interval(
    model: Any, X: Any, level: float = 0.95, of: str = "mean", sample_weight: Any = None
) -> tuple[Array, Array]:
    """The low and high ends of an interval for the mean y at each x, or for a "new" y there.

    The prediction has variance s²·φᵀ(ΦᵀΦ)⁻¹φ. A new y also has its own noise, which adds s².
    """
    if of not in ("mean", "new"):
        raise ValueError(tr('of must be "mean" or "new", not {of!r}.', of=of))
    fit = textbook_fit(model, unique_weights=True)
    variance = fit.s**2 * fit.leverage_at(X)
    if of == "new":
        variance += fit.s**2 / fit.weight_of_new_rows(sample_weight, len(variance))
    margin = critical_value(level, fit.degrees_of_freedom) * np.sqrt(variance)
    prediction = model.predict(X)
    return prediction - margin, prediction + margin


def diagnostics(model: Any) -> Any:
    """A table that shows, for each training row, how unusual it is and how much it moves the fit.

    The leverage hᵢ = φᵢᵀ(ΦᵀΦ)⁻¹φᵢ says how unusual the row's inputs are. The studentised residual
    is the residual divided by its own standard error, s√(1 − hᵢ). Cook's distance combines them.
    """
    fit = textbook_fit(model)
    h, one_minus_h = fit.leverages()
    studentised = fit.weighted_residuals / (fit.s * np.sqrt(one_minus_h))
    return fit.table_of_rows(
        fitted=fit.fitted,
        residual=fit.y - fit.fitted,
        studentised=studentised,
        leverage=h,
        cooks_distance=studentised**2 / fit.rank * h / one_minus_h,
    )


class FTest(NamedTuple):
    F: float
    degrees_of_freedom: tuple[int, int]
    p_value: float


def f_test(smaller: Any, larger: Any) -> FTest:
    """Do the extra columns of the larger model lower the SSE more than useless columns would?

    F is the fall in SSE for each extra column, divided by the larger model's s².
    """
    from scipy.special import fdtrc  # the upper tail of the F distribution

    small, large = nested_fits(smaller, larger)
    extra = large.rank - small.rank
    F = max(small.sse - large.sse, 0) / extra / large.s**2
    degrees = extra, int(large.degrees_of_freedom)
    return FTest(F, degrees, float(fdtrc(*degrees, F)))


def bootstrap(
    model: Any,
    X: Any,
    y: Any,
    count: int = 1000,
    *,
    statistic: Callable[[Any], Any] | None = None,
    seed: int = 0,
) -> Any:
    """Fit the model to `count` resamples, and return a table with the weights of each fit.

    A resample is N rows drawn at random from the N rows, so some come twice and some not at all.
    `statistic(fitted_model)` can choose other numbers to keep, such as a prediction.
    """
    rng, count = np.random.default_rng(seed), whole_number("count", count, least=2)
    refits = Refits(model, X, y, statistic)
    N = refits.N
    with progress() as report:
        while len(refits.results) < count:
            report(tr("resample {done:,} of {count:,}", done=len(refits.results) + 1, count=count))
            times_drawn = np.bincount(rng.integers(N, size=N), minlength=N)
            refits.add(sample_weight=times_drawn)
    return refits.table()


def vif(X: Any) -> Any:
    """The variance inflation factor of each column: 1 / (1 − R²), predicting it from the others.

    It says how many times larger the variance of that column's weight is because of the others.
    """
    import pandas as pd

    from slimeml.linear import LinearRegression

    table = Table(X)
    factors = []
    for j, column in enumerate(table.numbers.T):
        others = np.column_stack([np.delete(table.numbers, j, axis=1), np.ones(len(table))])
        unexplained = 1 - LinearRegression().fit(others, column).score(others, column)
        factors.append(1 / unexplained if unexplained > 0 else np.inf)
    return pd.Series(factors, index=table.labels, name="vif")
