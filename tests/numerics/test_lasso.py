import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import ElasticNet

import exact
from slimeml import Gaussian, LinearRegression, OneHot, Polynomial, Sigmoid
from slimeml.numerics import least_squares


@pytest.fixture(autouse=True, params=["one column at a time", "many at a time"])
def each_solver(request, monkeypatch):
    """The solver for many columns must solve the small, hard cases too, or else decline them."""
    least = np.inf if request.param == "one column at a time" else 1
    monkeypatch.setattr(least_squares, "MANY_COLUMNS", least)


def assert_optimal(model, design, x, y):
    """The signs of the weights are the right ones, by exact arithmetic, and so are the values."""
    w, b = exact.fit(design, y, model.ridge, model.lasso, np.sign(model.coef_))
    assert_allclose(model.coef_, w.astype(float), rtol=1e-6)
    assert_allclose(model.predict(x), (exact.fractions(design) @ w + b).astype(float), atol=1e-8)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("ridge", [0, 2])
@pytest.mark.parametrize(("N", "D"), [(40, 8), (12, 30)])
def test_weights_and_zeros_are_scikit_learns(N, D, ridge, intercept):
    rng = np.random.default_rng(D)
    X = rng.normal(0.5, 1, (N, D))
    y = X[:, :3] @ [3, -2, 1] + rng.normal(1, 0.3, N)
    ours = LinearRegression(lasso=20, ridge=ridge, intercept=intercept).fit(X, y)
    theirs = ElasticNet(
        (10 + ridge) / N,
        l1_ratio=10 / (10 + ridge),
        fit_intercept=intercept,
        tol=1e-13,
        max_iter=10**5,
    ).fit(X, y)
    assert_allclose([*ours.coef_, ours.intercept_], [*theirs.coef_, theirs.intercept_], rtol=1e-7)
    assert 0 < np.count_nonzero(ours.coef_) < D


@pytest.mark.parametrize(("lasso", "ridge"), [(1e-5, 0), (1e-2, 0), (1, 0), (0.1, 1e-3)])
@pytest.mark.parametrize("basis", [Gaussian(10, 0.4), Gaussian(10, 0.03), Sigmoid(10, 0.5)])
@pytest.mark.parametrize("N", [6, 20])
def test_nearly_parallel_bases(N, basis, lasso, ridge):
    rng = np.random.default_rng(N)
    x = rng.random(N)
    y = np.sin(6 * x) + rng.normal(0, 0.1, N)
    model = LinearRegression(basis, lasso=lasso, ridge=ridge).fit(x, y)
    assert_optimal(model, model.basis_.transform(x), x, y)


@pytest.mark.parametrize(("lasso", "ridge"), [(1e-6, 0), (0.1, 0), (0.1, 0.1)])
@pytest.mark.parametrize("span", [(-1, 1), (2000, 2024), (1.7e9, 1.701e9)])
@pytest.mark.parametrize("N", [5, 15])
def test_polynomials_are_penalised_in_the_readers_units(N, span, lasso, ridge):
    rng = np.random.default_rng(N)
    x, y = rng.uniform(*span, N), rng.normal(size=N)
    model = LinearRegression(Polynomial(7), lasso=lasso, ridge=ridge).fit(x, y)
    assert_optimal(model, exact.powers(x, 7), x, y)


def test_a_strong_penalty_leaves_the_mean():
    model = LinearRegression(Polynomial(3), lasso=1e6).fit([1, 2, 3], [2, 4, 9])
    assert_array_equal(model.coef_, 0)
    assert model.intercept_ == pytest.approx(5)


def test_ties_are_shared_to_give_the_smallest_weights():
    x = np.array([-1.0, 0, 1])
    model = LinearRegression(lasso=4).fit(np.column_stack([x, -x, x / 2]), 5 * x)
    assert_allclose(model.coef_, [2, -2, 0])
    assert "not unique" in repr(model)
    model = LinearRegression(OneHot(), lasso=1).fit(list("abcd"), [0, 4, 6, 30])
    assert_allclose(model.coef_, [-5, -1, 0, 24])  # b = 5.5: the nearest to the mean that is best
