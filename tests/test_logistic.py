import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from sklearn import linear_model, metrics

from slimeml import (
    Fourier,
    Gaussian,
    LinearRegression,
    LogisticRegression,
    OneHot,
    Polynomial,
    Sigmoid,
    Standardise,
    battle,
    datasets,
    logistic,
)
from slimeml.logistic import SeparationWarning
from slimeml.losses import softmax_derivatives
from slimeml.numerics import separation

pytestmark = [
    pytest.mark.filterwarnings("error"),  # a false alarm or an overflow fails
    pytest.mark.filterwarnings("ignore:'C' was deprecated"),  # by scikit-learn 1.10
]


@pytest.fixture(params=["whole Hessian", "conjugate gradients"])
def each_solver(request, monkeypatch):
    """The solver for many weights must pass the small, hard cases too."""
    if request.param == "conjugate gradients":
        monkeypatch.setattr(separation, "MANY_WEIGHTS", 1)


def fights(n=300, **options):
    log = battle.log(n, **options)
    return log[battle.INPUTS].to_numpy(float), log.choice.to_numpy()


def scikit(X, y, ridge):
    C = 1 / (2 * ridge) if ridge else np.inf
    return linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)


@pytest.mark.parametrize("n", [100, 300, 5000])
def test_matches_statsmodels_in_any_units(n):
    X, y = fights(n)
    *w, b = sm.Logit(y, np.column_stack([X, np.ones(n)])).fit(disp=0, tol=1e-12).params
    model = LogisticRegression().fit(X, y)
    np.testing.assert_allclose([*model.coef_, model.intercept_], [*w, b], rtol=1e-7)
    assert model.n_iter_ < 10
    units = np.array([1e-12, 1e9, 1, 1e-3, 1])
    moved = LogisticRegression().fit(X * units + [0, 0, 1e9, 0, 0], y)
    np.testing.assert_allclose(moved.coef_ * units, w, rtol=1e-7)


@pytest.mark.parametrize("flee", [False, True])
@pytest.mark.parametrize("ridge", [0, 0.01, 1, 1e4])
def test_matches_scikit_learn(ridge, flee, each_solver):
    X, y = fights(flee=flee)
    model, oracle = LogisticRegression(ridge=ridge).fit(X, y), scikit(X, y, ridge)
    assert model.classes_.tolist() == oracle.classes_.tolist()
    assert model.coef_.shape == ((3, 5) if flee else (5,))
    np.testing.assert_allclose(model.coef_, oracle.coef_.squeeze(), atol=1e-7)
    np.testing.assert_allclose(model.intercept_, oracle.intercept_.squeeze(), atol=1e-6)
    np.testing.assert_allclose(model.predict_proba(X), oracle.predict_proba(X), atol=1e-7)
    np.testing.assert_allclose(model.decision_function(X), oracle.decision_function(X), atol=1e-6)
    assert model.score(X, y) == oracle.score(X, y)
    assert model.loss(X, y) == pytest.approx(metrics.log_loss(y, oracle.predict_proba(X)))


@pytest.mark.parametrize(
    "basis", [Polynomial(4), Gaussian(5), Sigmoid(4), Fourier(2), Standardise(Polynomial(3))]
)
@pytest.mark.parametrize("n", [12, 120])
def test_any_basis_is_penalised_in_its_own_weights(basis, n):
    moons = datasets.moons(n)
    X, y = moons[["x1", "x2"]] + 0.5, moons.label
    model = LogisticRegression(basis, ridge=0.1).fit(X, y)
    design = model.basis_.transform(X)
    np.testing.assert_allclose(model.coef_, scikit(design, y, 0.1).coef_[0], atol=1e-6)
    logits = design @ model.coef_ + model.intercept_
    np.testing.assert_allclose(model.decision_function(X), logits, atol=1e-9)


def test_a_cubic_on_years_fits_as_well_as_on_small_numbers():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 25, 400)
    y = rng.random(400) < 0.5 + 0.4 * np.sin(x / 4)
    small, years = (LogisticRegression(Polynomial(3)).fit(x + start, y) for start in (0, 2000))
    np.testing.assert_allclose(years.predict_proba(x + 2000), small.predict_proba(x), atol=1e-10)


@pytest.mark.parametrize("flee", [False, True])
def test_collinear_columns_give_the_smallest_weights(flee, each_solver):
    X, y = fights(flee=flee)
    plain = LogisticRegression().fit(X, y)
    mix = np.column_stack([np.eye(5), [2, 0, 0, 0, 0], [0, 1, -3, 0, 0]])
    model = LogisticRegression().fit(np.column_stack([X @ mix, np.full(300, 0.1)]), y)
    np.testing.assert_allclose(
        model.coef_[..., :-1], plain.coef_ @ np.linalg.pinv(mix).T, atol=1e-9
    )
    assert not model.coef_[..., -1].any()
    assert "rank 6 of 9" in repr(model)
    assert "smallest" in repr(model)
    assert repr(plain) == "LogisticRegression()"


def test_one_hot_gives_each_category_its_own_rate():
    X = pd.DataFrame({"enemy": ["bat"] * 4 + ["imp"] * 4})
    model = LogisticRegression(OneHot()).fit(X, [1, 0, 0, 0, 1, 1, 1, 0])
    assert model.coef_ == pytest.approx([-np.log(3), np.log(3)])
    with pytest.raises(ValueError, match="ogre"):
        model.predict(pd.DataFrame({"enemy": ["ogre"]}))


@pytest.mark.parametrize("ridge", [0, 1])
def test_constant_inputs_leave_the_base_rate(ridge):
    model = LogisticRegression(ridge=ridge).fit([0.1] * 4, [0, 1, 1, 1])
    assert (model.coef_, model.intercept_) == ([0], pytest.approx(np.log(3)))


def test_no_line_separates_xor_but_a_product_does():
    X, y = datasets.xor()[["x1", "x2"]].to_numpy(), datasets.xor().label.to_numpy()
    for order in map(list, itertools.permutations(range(4))):
        assert (LogisticRegression().fit(X[order], y[order]).predict_proba(X) == 0.5).all()
    assert LinearRegression().fit(X, y).predict(X) == pytest.approx([0.5] * 4)
    lifted = np.column_stack([X, X.prod(axis=1)])
    assert LinearRegression().fit(lifted, y).coef_ == pytest.approx([1, 1, -2])
    with pytest.warns(SeparationWarning):
        assert LogisticRegression().fit(lifted, y).score(lifted, y) == 1


@pytest.mark.parametrize(
    ("x", "y"),
    [([0, 1], [0, 1]), ([0, 1, 1.000001, 5], [0, 0, 1, 1]), ([1, 2, 3, 4, 5], list("aabcc"))],
)
def test_complete_separation_warns_and_classifies(x, y, each_solver):
    with pytest.warns(SeparationWarning, match="Separation"):
        model = LogisticRegression().fit(x, y)
    assert np.isfinite(model.coef_).all()
    assert model.predict(x).tolist() == y
    assert "separation" in repr(model)
    assert model.predict_proba([1e140]).max() == 1
    assert np.isfinite(model.loss([1e140], y[:1]))
    assert not LogisticRegression(ridge=1e-9).fit(x, y).separated_


@pytest.mark.parametrize(("n", "rare"), [(300, 1), (300, 30), (30_000, 2)])
def test_a_category_that_always_attacks_warns_and_spoils_no_other_weight(n, rare):
    X, y = fights(n)
    always = np.arange(n) < rare
    with pytest.warns(SeparationWarning):
        model = LogisticRegression().fit(np.column_stack([X, always]), y | always)
    np.testing.assert_allclose(model.coef_[:5], scikit(X[rare:], y[rare:], 0).coef_[0], rtol=1e-6)
    assert 5 < model.coef_[5] < 100


@pytest.mark.parametrize("overlap", [1e-1, 1e-4, 1e-7])
def test_the_slightest_overlap_is_no_separation(overlap):
    x, y = [-3, -2, -1, overlap, -overlap, 1, 2, 3], [0, 0, 0, 0, 1, 1, 1, 1]
    model = LogisticRegression().fit(x, y)
    assert (model.predict_proba(x)[:, 1] - y) @ x == pytest.approx(0, abs=overlap / 1000)


@pytest.mark.parametrize("outlier", [1e3, 1e6, 1e9])
def test_a_far_outlier_on_the_right_side_changes_nothing(outlier):
    x, y = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]
    model = LogisticRegression().fit([*x, outlier], [*y, 1])
    assert model.coef_ == pytest.approx(LogisticRegression().fit(x, y).coef_, rel=1e-5)


def test_the_warning_agrees_with_linear_programming(each_solver):
    verdicts = []
    for seed in range(120):
        rng = np.random.default_rng(seed)
        N, D, K = rng.integers(8, 50), rng.integers(1, 5), rng.integers(2, 5)
        X = rng.integers(0, 3, (N, D)) if seed % 2 else rng.normal(size=(N, D))
        y = (X @ rng.normal(size=(D, K)) + rng.gumbel(size=(N, K))).argmax(axis=1)
        y[:K] = range(K)
        # Separation: some weights raise one example's margin over a rival class and lower none.
        margins = np.array(
            [
                np.kron(np.eye(K)[c] - rival, [*x, 1])
                for x, c in zip(X, y, strict=True)
                for rival in np.eye(K)
            ]
        )
        best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
        with warnings.catch_warnings(action="ignore", category=SeparationWarning):
            verdicts.append(LogisticRegression().fit(X, y).separated_)
        assert verdicts[-1] == (best.fun < -1e-6), seed
    assert 20 < sum(verdicts) < 100


@pytest.mark.parametrize("labels", [("no", "yes"), (False, True), (-1, 1), (0.5, 2.5)])
@pytest.mark.parametrize("wrap", [list, pd.Series, pd.DataFrame])
def test_labels_of_any_kind(labels, wrap):
    x, y = [1, 2, 3, 4, 5, 6], wrap([labels[k] for k in (0, 0, 1, 0, 1, 1)])
    model = LogisticRegression().fit(x, y)
    assert model.predict([0, 9]).tolist() == list(labels)
    assert model.score(x, y) == pytest.approx(4 / 6)
    assert 0 < model.loss(x, y) < np.log(2)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([1, 2], ["attack", "attack"], "only one class, 'attack'"),
        ([1, 2], [0, np.nan], "missing"),
        ([1, np.inf], [0, 1], "infinite"),
        ([1, 2, 3], [0, 1], "3 rows"),
        ([1, 2], [0, "a"], "one kind"),
        (range(60), np.arange(60) / 7, "use LinearRegression"),
        (np.eye(80), np.arange(80) % 40, "3,120 weights"),
    ],
)
def test_bad_input_is_named_and_leaves_the_last_fit(X, y, message):
    model = LogisticRegression().fit([1, 2, 3, 4], [0, 1, 0, 1])
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)
    assert model.predict([0, 9]).tolist() == [0, 1]


def test_misuse_is_named():
    with pytest.raises(ValueError, match="not fitted"):
        LogisticRegression().predict([1])
    with pytest.raises(ValueError, match="ridge"):
        LogisticRegression(ridge=-1).fit([1, 2], [0, 1])
    model = LogisticRegression().fit([1, 2, 3, 4], [0, 1, 0, 1])
    with pytest.raises(ValueError, match="the class 2"):
        model.loss([1], [2])
    with pytest.raises(ValueError, match="the classes are"):
        model.score([1], ["attack"])


@pytest.mark.parametrize("basis", [None, Polynomial(2)])
@pytest.mark.parametrize("outlier", [1e9, 1e15, 1e50])
def test_an_extreme_outlier_does_not_hide_the_other_rows(outlier, basis):
    x, y = np.arange(1, 7), [0, 0, 0, 1, 1, 1]
    model = LogisticRegression(basis, ridge=0.1).fit([*x, outlier], [*y, 1])
    Phi = model.basis_.transform(x)
    assert model.predict_proba(x) == pytest.approx(scikit(Phi, y, 0.1).predict_proba(Phi), abs=1e-6)


def test_outliers_that_floats_cannot_follow_are_refused_by_row(each_solver):
    x, y = [1, 2, 3, 4, 5, 6, 7, 8, 1e15], [0, 1, 0, 1, 2, 1, 2, 2, 1]
    with pytest.raises(ValueError, match=r"1e\+15 in row 8"):
        LogisticRegression(ridge=0.1).fit(x, y)


@pytest.mark.parametrize("outlier", [1e10, 1e14, 1e20])
def test_far_outliers_give_the_minimum_or_a_refusal(outlier):
    """Past about 1e6 a row only holds a boundary in place, so the least loss changes no more."""
    fitted = 0
    for seed in range(30):
        rng = np.random.default_rng(seed)
        K, D, ridge = rng.integers(2, 5), rng.integers(1, 4), seed % 2 / 10
        X = rng.normal(size=(150, D))
        y = (X @ rng.normal(size=(D, K)) + rng.gumbel(size=(150, K))).argmax(axis=1)
        signs = np.zeros_like(X)
        signs[: 1 + seed % 3] = rng.choice([-1, 0, 0, 1], (1 + seed % 3, D)) * rng.uniform(1, 2, D)
        nearer, far = (np.where(signs, signs * size, X) for size in (1e6, outlier))
        try:
            model = LogisticRegression(ridge=ridge).fit(far, y)
        except ValueError as error:
            assert "so far from the others" in str(error)
        else:
            least = LogisticRegression(ridge=ridge).fit(nearer, y).loss(nearer, y)
            assert model.loss(far, y) == pytest.approx(least, abs=2e-4), seed
            fitted += 1
    assert fitted > 10


@pytest.mark.parametrize("basis", [Polynomial(4), Standardise(Polynomial(3))])
def test_the_powers_of_an_outlier_give_no_false_separation_and_no_worse_fit_than_a_line(basis):
    fitted = 0
    for seed in range(30):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=150)
        y = (np.outer(x, rng.normal(size=3)) + rng.gumbel(size=(150, 3))).argmax(axis=1)
        x[: 1 + seed % 2] *= 10 ** rng.uniform(3, 8)
        try:
            loss = LogisticRegression(basis).fit(x, y).loss(x, y)
        except ValueError as error:
            assert "so far from the others" in str(error)
        else:
            assert loss < LogisticRegression().fit(x, y).loss(x, y), seed
            fitted += 1
    assert fitted > 3


@pytest.mark.parametrize("outlier", [9, 999, 99999, 1e9, 1e15])
def test_an_outlier_does_not_hide_a_separation(outlier):
    X = [[outlier, 3], [2, 7], [2, 6], [1, 2], [2, 3], [2, 5]]
    with pytest.warns(SeparationWarning):
        assert LogisticRegression().fit(X, [0, 1] * 3).separated_


@pytest.mark.parametrize("flee", [False, True])
@pytest.mark.parametrize(("ridge", "scale"), [(0, 1e-20), (0, 1e20), (2, 1)])
def test_sample_weights_are_scikit_learns(ridge, scale, flee, each_solver):
    X, y = fights(flee=flee)
    weights = np.random.default_rng(0).exponential(size=300) * (np.arange(300) % 7 > 0)
    model = LogisticRegression(ridge=ridge).fit(X, y, scale * weights)
    oracle = scikit(X, y, ridge).fit(X, y, weights)
    np.testing.assert_allclose(model.predict_proba(X), oracle.predict_proba(X), atol=1e-7)
    assert model.score(X, y, weights) == pytest.approx(oracle.score(X, y, weights))


@pytest.mark.parametrize(
    ("derivatives", "shape"), [(logistic.derivatives, (3,)), (softmax_derivatives, (4, 3))]
)
def test_the_derivatives_match_finite_differences(derivatives, shape):
    rng = np.random.default_rng(0)
    w, rows = rng.normal(size=shape), (rng.normal(size=(9, 3)), np.arange(9) % 2, rng.random(9))
    _, gradient, hessian = derivatives(w, *rows)
    for j, h in enumerate(1e-6 * np.eye(w.size).reshape(-1, *shape)):
        up, down = derivatives(w + h, *rows), derivatives(w - h, *rows)
        assert (up[0] - down[0]) / 2e-6 == pytest.approx(gradient.ravel()[j], abs=1e-7)
        assert (up[1] - down[1]).ravel() / 2e-6 == pytest.approx(hessian[j], abs=1e-7)
