"""The solvers for many rows, classes or columns, against scikit-learn and exact conditions."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import datasets, linear_model

import exact
from slimeml import Fourier, Gaussian, LinearRegression, LogisticRegression, Sigmoid
from slimeml.logistic import SeparationWarning
from slimeml.numerics import least_squares, progress, separation

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore:'C' was deprecated"),  # by scikit-learn 1.10
]


def labels(rng, X, K):
    scores = (X - X.mean(axis=0)) / X.std(axis=0) @ rng.normal(size=(X.shape[1], K))
    return (scores / X.shape[1] ** 0.5 + rng.gumbel(size=scores.shape)).argmax(axis=1)


def scikit(X, y, ridge, weights=None):
    C = 1 / (2 * ridge) if ridge else np.inf
    model = linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12)
    return model.fit(X, y, weights)


def peak_bytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("ridge", [0, 30])
@pytest.mark.parametrize("kind", ["plain", "sorted", "heavy tails", "rare column", "weights"])
def test_a_long_table_has_scikit_learns_fit(kind, ridge, K):
    rng = np.random.default_rng(K)
    X = rng.standard_t(2 if kind == "heavy tails" else 30, (8000, 4)) * [1, 10, 0.1, 1] + 5
    y = labels(rng, X, K)
    weights = rng.exponential(size=8000) ** 2 if kind == "weights" else None
    if kind == "sorted":
        X, y = X[np.argsort(y)], np.sort(y)
    if kind == "rare column":
        X[:, 3], y[:6] = np.arange(8000) < 6, np.arange(6) % K
    model = LogisticRegression(ridge=ridge).fit(X, y, weights)
    assert_allclose(
        model.predict_proba(X), scikit(X, y, ridge, weights).predict_proba(X), atol=1e-6
    )


def test_a_long_table_is_not_copied_even_with_one_hot_codes():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=(60_000, 25)), np.eye(5)[rng.integers(5, size=60_000)]])
    y, model = labels(rng, X, 2), LogisticRegression()
    assert peak_bytes(lambda: model.fit(X, y)) < X.nbytes / 3
    assert_allclose(model.predict_proba(X), scikit(X[:, :-1], y, 0).predict_proba(X[:, :-1]), 1e-6)
    assert model.coef_[-5:].sum() == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_towns_that_lack_a_class_are_a_separation_and_keep_their_shares(seed, monkeypatch):
    monkeypatch.delattr(separation, "newton")  # it would be slow
    rng = np.random.default_rng(seed)
    town, y = rng.integers(25, size=600), rng.integers(12, size=600)
    with pytest.warns(SeparationWarning):
        model = LogisticRegression().fit(np.eye(25)[town], y)
    counts = np.eye(25)[town].T @ np.eye(12)[y]
    assert_allclose(model.predict_proba(np.eye(25)), counts / counts.sum(1)[:, None], atol=1e-7)


def test_two_groups_of_classes_that_never_meet_are_a_separation():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(500, 20))
    y = labels(rng, X, 3) + 3 * (X[:, 0] > 0)
    with pytest.warns(SeparationWarning):
        LogisticRegression().fit(X, y)
    model = LogisticRegression(ridge=0.01).fit(X, y)
    assert_allclose(model.predict_proba(X), scikit(X, y, 0.01).predict_proba(X), atol=1e-6)


def test_the_digits_are_separable():
    X, y = datasets.load_digits(return_X_y=True)
    with pytest.warns(SeparationWarning):
        assert LogisticRegression().fit(X, y).loss(X, y) < 0.01 / len(y)


@pytest.mark.parametrize(("N", "D"), [(300, 100), (40, 400), (3000, 30)])
@pytest.mark.parametrize("seed", range(6))
def test_a_wide_lasso_meets_the_conditions_for_a_minimum(N, D, seed, monkeypatch):
    monkeypatch.delattr(least_squares, "by_qr")  # it would be slow
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(N, D)) + rng.normal(size=(N, 1)) + 3) * rng.lognormal(size=D)
    y, weights = X[:, :9].sum(axis=1) + rng.normal(size=N), rng.random(N)
    lasso, ridge, intercept = 10 ** rng.uniform(0, 2), [0, 1, 300][seed % 3], seed < 4
    model = LinearRegression(lasso=lasso, ridge=ridge, intercept=intercept).fit(X, y, weights)
    w, residuals = model.coef_, weights * (y - model.predict(X))
    pull = 2 * (residuals @ X - ridge * w) / lasso
    assert_allclose(pull[w != 0], np.sign(w[w != 0]), atol=1e-7)
    assert np.abs(pull[w == 0]).max(initial=0) < 1
    assert (residuals.sum() if intercept else model.intercept_) == pytest.approx(0, abs=1e-8)
    assert model.rank_ == min(N, D + intercept)


@pytest.mark.parametrize("seed", range(8))
def test_a_tiny_ridge_on_columns_of_very_different_sizes(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(8, 20)) * 10 ** rng.uniform(-9, 9, 20), rng.normal(size=8)
    model = LinearRegression(lasso=1e-6, ridge=1e-6).fit(X, y)
    w, _ = exact.fit(X, y, 1e-6, 1e-6, np.sign(model.coef_))
    assert_allclose(model.coef_, w.astype(float), rtol=1e-6)


@pytest.mark.parametrize("basis", [Gaussian(30), Sigmoid(30), Fourier(15)], ids=repr)
def test_a_basis_needs_little_more_memory_than_its_design_matrix(basis):
    x = np.random.default_rng(0).random(40_000)
    basis.fit(x)
    assert peak_bytes(lambda: basis.transform(x)) < 1.25 * 30 * x.nbytes
    assert_allclose(basis.transform(x), basis.features(x[:, None]), atol=1e-15)


@pytest.mark.parametrize(
    ("model", "N", "D", "K"),
    [
        (LogisticRegression(ridge=1), 100, 2, 2),
        (LogisticRegression(ridge=1), 100, 30, 6),
        (LinearRegression(lasso=1), 100, 2, 6),
        (LinearRegression(lasso=1), 100, 30, 6),
    ],
)
def test_an_interrupted_fit_leaves_the_model_as_it_was(model, N, D, K, monkeypatch):
    def interrupt(line):
        if line:
            raise KeyboardInterrupt

    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    before = model.fit([1, 2, 3, 4], [0, 1, 0, 1]).predict([0, 9])
    with pytest.raises(KeyboardInterrupt), progress.progress(interrupt):
        model.fit(np.random.default_rng(0).normal(size=(N, D)), np.arange(N) % K)
    assert_allclose(model.predict([0, 9]), before)


@pytest.mark.parametrize("outlier", [1e3, 1e8, 1e12, 1e15, -1e15])
def test_an_outlier_that_the_sample_misses_counts_in_full(outlier, monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(8000, 2))
    y = X.sum(axis=1) + rng.logistic(size=8000) > 0
    X[17, 0], y[17] = outlier, False
    model = LogisticRegression().fit(X, y)
    monkeypatch.setattr(separation, "from_sample", lambda *_: None)
    assert_allclose(model.coef_, LogisticRegression().fit(X, y).coef_, atol=1e-7)
