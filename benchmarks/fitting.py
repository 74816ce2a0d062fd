"""Time slimeml's fits and measures beside scikit-learn's or statsmodels'.

    uv run benchmarks/fitting.py [--quick]

The two calls take turns, and each figure is a median. "Same fit" uses scikit-learn's fastest solver
at the loosest tolerance that shares seven digits with ours. Memory is the peak that tracemalloc
sees beyond the data, which leaves out LAPACK's own workspace.
"""

import argparse
import os
import platform
import statistics
import time
import tracemalloc
import warnings
from functools import partial

import numpy as np
import pandas as pd
import sklearn
import statsmodels.api as sm
from sklearn import datasets, linear_model, metrics, preprocessing

from slimeml import (
    Gaussian,
    LinearRegression,
    LogisticRegression,
    OneHot,
    Sigmoid,
    Spline,
    classification,
    cross_validate,
    inference,
)

DIGITS = 7
RIDGE = 0.5  # C = 1, scikit-learn's default


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def medians(calls, duration):
    """The median milliseconds of each call, over at least three turns after the first."""
    turns, end = [], time.perf_counter() + duration
    while len(turns) < 4 or time.perf_counter() < end:
        turns.append([seconds(call) for call in calls])
    return [1000 * statistics.median(times) for times in zip(*turns[1:], strict=True)]


def peak_megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def short(number):
    return f"{float(f'{number:.2g}'):,g}"


def fits(ours, theirs, X, y):
    return partial(ours.fit, X, y), partial(theirs.fit, X, y)


def same_fits(ours, peers, X, y):
    """Our fit, and the fastest peer's at the loosest tolerance that gives the same weights."""
    w, candidates = ours.fit(X, y).coef_, []
    for peer in peers:
        for tol in 10.0 ** -np.arange(4, 13):
            spent = seconds(partial(peer.set_params(tol=tol).fit, X, y))
            if np.abs(peer.coef_ - w).max() <= 10**-DIGITS * np.abs(w).max():
                candidates.append((spent, peer))
                break
    return fits(ours, min(candidates, key=lambda pair: pair[0])[1], X, y)


def default_fits(ours, X, y, design):
    """Each library's default. scikit-learn's has a ridge, and stops at a higher loss."""
    theirs = linear_model.LogisticRegression().fit(design, y)
    assert ours.fit(X, y).loss(X, y) <= metrics.log_loss(y, theirs.predict_proba(design))
    return partial(ours.fit, X, y), partial(theirs.fit, design, y)


def regression(N, D, correlation=0.0):
    """Each column has this correlation with the last one, and a fifth of the columns matter."""
    rng = np.random.default_rng([N, D])
    X = rng.normal(size=(N, D))
    for j in range(1, D if correlation else 0):
        X[:, j] = correlation * X[:, j - 1] + np.sqrt(1 - correlation**2) * X[:, j]
    return X, X[:, ::5] @ rng.normal(size=len(range(0, D, 5))) + rng.normal(size=N)


def two_classes(N, D):
    X, y = regression(N, D)
    return X, y / y.std() + np.random.default_rng(N).logistic(size=N) > 0


def linear(N, D):
    return fits(LinearRegression(), linear_model.LinearRegression(), *regression(N, D))


def logistic(N, D):
    solvers = "lbfgs", "newton-cholesky", "newton-cg"
    peers = [linear_model.LogisticRegression(solver=name, max_iter=1000) for name in solvers]
    return same_fits(LogisticRegression(ridge=RIDGE), peers, *two_classes(N, D))


def towns(K):
    rng = np.random.default_rng(K)
    town, size = rng.integers(50, size=2000), rng.normal(size=2000)
    scores = rng.normal(size=(50, K))[town] + np.outer(size, rng.normal(size=K))
    X = pd.DataFrame({"size": size, "town": [f"town {number}" for number in town]})
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    return default_fits(LogisticRegression(OneHot()), X, y, OneHot().fit_transform(X))


def digits():
    X, y = datasets.load_digits(return_X_y=True)
    return default_fits(LogisticRegression(), X, y, X)


def lasso(N, D, correlation=0.0, ridge=0.0):
    """The penalty is a hundredth of the one that makes every weight 0."""
    X, y = regression(N, D, correlation)
    half = np.abs((y - y.mean()) @ X).max() / 100
    peer = linear_model.ElasticNet(
        (half + ridge) / N, l1_ratio=half / (half + ridge), max_iter=100_000
    )
    return same_fits(LinearRegression(lasso=2 * half, ridge=ridge), [peer], X, y)


def leave_one_out(N):
    X, y = regression(N, 10)
    ours = partial(cross_validate, LinearRegression(ridge=1), X, y, k=N)
    return ours, partial(linear_model.RidgeCV([1]).fit, X, y)


def summary(N):
    X, y = regression(N, 10)

    def theirs():
        fit = sm.OLS(y, sm.add_constant(X)).fit()
        return fit.params, fit.bse, fit.conf_int(), fit.pvalues

    return lambda: LinearRegression().fit(X, y).summary(), theirs


def interval(N):
    X, y = regression(N, 10)
    design = sm.add_constant(X)
    ours, theirs = LinearRegression().fit(X, y), sm.OLS(y, design).fit()
    return partial(ours.interval, X[:200]), lambda: theirs.get_prediction(design[:200]).conf_int()


def bootstrap(N):
    X, y = regression(N, 10)
    design, rng = sm.add_constant(X), np.random.default_rng(0)

    def theirs():
        return [
            sm.OLS(y[rows], design[rows]).fit().params for rows in rng.integers(N, size=(50, N))
        ]

    return partial(inference.bootstrap, LinearRegression(), X, y, 50), theirs


def spline(N):
    x, theirs = regression(N, 1)[0], preprocessing.SplineTransformer(11, knots="quantile")
    return partial(Spline(12).fit_transform, x), partial(theirs.fit_transform, x)


def auc(N):
    X, y = two_classes(N, 1)
    return partial(classification.auc, y, X[:, 0]), partial(metrics.roc_auc_score, y, X[:, 0])


def jobs(quick):
    """Each row's title, its job, and the job's arguments at each size."""
    rows = [(2000,), (20_000,)]
    long = [(15_000, 20), (70_000 if quick else 700_000, 20)]
    return [
        ("least squares, 30 × 12", linear, [(30, 12)]),
        (f"least squares, 15,000 and {long[1][0]:,} × 20", linear, long),
        ("logistic, same sizes, same fit", logistic, long),
        ("default softmax, 2,000 × 50 towns, 20 and 40 classes", towns, [(20,), (40,)]),
        ("default softmax, `load_digits`", digits, [()]),
        ("lasso, 2,000 × 50 and 500, same fit", lasso, [(2000, 50), (2000, 500)]),
        ("the same, correlation 0.9", lasso, [(2000, 50, 0.9), (2000, 500, 0.9)]),
        ("elastic net, 50 × 2,000, same fit", lasso, [(50, 2000, 0, 1)]),
        ("leave-one-out (`RidgeCV`), 2,000 and 20,000 rows", leave_one_out, rows),
        ("`fit` and `summary` (statsmodels), same rows", summary, rows),
        ("`interval` at 200 points (statsmodels)", interval, rows),
        ("`bootstrap`, 50 resamples (statsmodels)", bootstrap, rows),
        ("`Spline(12)`", spline, rows),
        ("`auc`, with its `roc`", auc, rows),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="fewer turns, and shorter tables")
    quick = parser.parse_args().quick
    warnings.simplefilter("ignore")  # of separation, and of scikit-learn's limit on its steps
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, NumPy {np.__version__}, "
        f"scikit-learn {sklearn.__version__}\n"
    )
    print("| job | slimeml, ms | peer, ms | speed | slimeml, MB | peer, MB |\n" + "|---" * 6 + "|")
    for title, job, sizes in jobs(quick):
        figures = []
        for size in sizes:
            calls = job(*size)
            ours, theirs = medians(calls, 0.2 if quick else 2)
            memory = (short(peak_megabytes(call)) for call in calls)
            figures.append([short(ours), short(theirs), f"{short(theirs / ours)}×", *memory])
        print("|", title, "|", " | ".join(map("; ".join, zip(*figures, strict=True))), "|")
    x = regression(100_000, 1)[0]
    peaks = (peak_megabytes(partial(kind(30).fit_transform, x)) for kind in (Gaussian, Sigmoid))
    shares = " and ".join(f"{1e6 * peak / (30 * x.nbytes):.2f}" for peak in peaks)
    print(f"\n`Gaussian(30)` and `Sigmoid(30)` on 100,000 rows peak at {shares} design matrices.")


if __name__ == "__main__":
    main()
