import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import LogisticRegression as Logistic
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from slimeml import (
    Fourier,
    Gaussian,
    LinearRegression,
    LogisticRegression,
    OneHot,
    Polynomial,
    Sigmoid,
    Spline,
    Standardise,
    cross_validate,
    folds,
    split,
)


def test_a_split_keeps_rows_paired_and_follows_its_seed():
    x = list(range(20))
    X_train, X_held, y_train, y_held = split(x, [-value for value in x])
    assert (len(X_held), sorted([*X_train, *X_held])) == (5, x)
    assert_array_equal([*y_train, *y_held], [*-X_train, *-X_held])
    assert_array_equal(split(x, x)[1], X_held)
    assert set(split(x, x, seed=1)[1]) != set(X_held)
    assert len(split(x, x, held_out=0.001)[1]) == len(split(x, x, held_out=0.999)[0]) == 1


def test_a_split_of_a_table_gives_tables():
    frame = pd.DataFrame({"shop": list("abcd"), "price": range(4)}, index=[9, 7, 5, 3])
    _, X_held, _, y_held = split(frame, frame.price, held_out=0.5)
    assert X_held.price.equals(y_held) and len(y_held) == 2


@pytest.mark.parametrize(("N", "k"), [(11, 3), (5, 5), (2, 2)])
def test_folds_hold_out_each_row_once(N, k):
    pairs = folds(N, k)
    assert sorted(row for _, held in pairs for row in held) == list(range(N))
    assert all(sorted([*train, *held]) == list(range(N)) for train, held in pairs)
    assert len(pairs) == k and np.ptp([len(held) for _, held in pairs]) <= 1


def test_nothing_is_learnt_from_held_out_rows():
    rng = np.random.default_rng(0)
    X, y = rng.lognormal(0, 2, (23, 3)), rng.normal(size=23)
    pipeline = make_pipeline(StandardScaler(), Ridge(5))
    errors = y - cross_val_predict(pipeline, X, y, cv=folds(23, 4, seed=3))
    model = LinearRegression(Standardise(), ridge=5)
    assert cross_validate(model, X, y, 4, seed=3) == pytest.approx(np.mean(errors**2))
    assert not hasattr(model, "coef_")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: split([1, 2], [1, 2], held_out=25), "fraction"),
        (lambda: split([1, 2], [1, 2, 3]), "2 rows but y has 3"),
        (lambda: split([1], [1]), "One row"),
        (lambda: folds(3, 5), "3 rows cannot make 5 folds"),
        (lambda: folds(3, 1), "k must"),
        (lambda: cross_validate(LinearRegression(), [*range(9), None], range(10)), "row 9 of X"),
        (
            lambda: cross_validate(LinearRegression(OneHot()), list("aaaaab"), range(6)),
            "Fold . of 5.*'b'",
        ),
    ],
)
def test_bad_requests_are_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("model", [LinearRegression, Standardise(), None])
def test_cross_validation_asks_for_a_model(model):
    with pytest.raises(TypeError, match=r"such as LinearRegression\(\)"):
        cross_validate(model, range(9), range(9))


@pytest.mark.parametrize("seed", range(10))
def test_stratified_rows_give_each_class_its_share(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 40, 4)
    y = rng.permutation(np.repeat(list("abcd"), sizes))

    def counts(labels):
        return (np.asarray(labels)[:, None] == list("abcd")).sum(axis=0)

    pairs = folds(len(y), 5, seed=seed, stratify=y)
    assert sorted(np.concatenate([held for _, held in pairs])) == list(range(len(y)))
    for train, held in pairs:
        assert (abs(counts(y[held]) - sizes / 5) < 1).all() and counts(y[train]).all()
    held = split(y, y, seed=seed, stratify=True)[3]
    assert (abs(counts(held) - sizes * len(held) / len(y)) < 1).all()


@pytest.mark.parametrize(
    ("ours", "theirs", "measure", "scoring"),
    [
        (LinearRegression(ridge=2), Ridge(2), None, "neg_mean_squared_error"),
        (LinearRegression(ridge=2), Ridge(2), "r2", "r2"),
        (LinearRegression(ridge=2), Ridge(2), mean_absolute_error, "neg_mean_absolute_error"),
        (LogisticRegression(ridge=0.5), Logistic(tol=1e-10), None, "neg_log_loss"),
        (LogisticRegression(ridge=0.5), Logistic(tol=1e-10), "accuracy", "accuracy"),
    ],
)
def test_each_folds_score_is_scikit_learns(ours, theirs, measure, scoring):
    rng = np.random.default_rng(0)
    x = rng.normal(size=60)
    y = np.digitize(2 * x + rng.normal(size=60), [-1, 1])
    expected = cross_val_score(theirs, x[:, None], y, cv=folds(60, stratify=y), scoring=scoring)
    for model, X in (ours, x), (theirs, x), (make_pipeline(theirs), pd.Series(x, name="x")):
        scores = cross_validate(model, X, y, stratify=True, measure=measure, each_fold=True)
        assert scores == pytest.approx(abs(expected), rel=1e-5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measure": "rmse"}, "must be one of"),
        ({"measure": "accuracy"}, "for a classifier"),
        ({"measure": "log loss"}, "no probabilities"),
        ({"measure": "r2", "k": 9}, "different values of y"),
    ],
)
def test_a_measure_that_does_not_apply_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        cross_validate(LinearRegression(), range(9), range(9), **options)


class Centred(Polynomial):
    def learn(self, X):
        super().learn(X)
        self.mean_ = X.mean(axis=0)

    def features(self, X):
        return np.abs(super().features(X - self.mean_))


def refitted(model, X, y, measure):
    """Leave-one-out the long way."""
    return [
        measure(y[held], model.fit(X.iloc[train], y[train]).predict(X.iloc[held]))
        for train, held in folds(len(y), len(y))
    ]


@pytest.mark.parametrize("settings", [{}, {"ridge": 0.3}, {"intercept": False}, {"lasso": 1}])
@pytest.mark.parametrize(
    "basis",
    [
        None,
        Polynomial(2),
        Polynomial(6),  # more weights than rows
        Gaussian(2),
        Gaussian(4, 300),  # of unclear rank
        Sigmoid(2, directions=[[1, 1], [1, -1]]),
        Fourier(1),
        Spline(4, 2),
        Standardise(Polynomial(2)),
        Standardise(Gaussian(2)),
        Centred(1),
        OneHot("b", handle_unknown="ignore"),
        OneHot("b", others=Gaussian(3), drop_first=True, handle_unknown="ignore"),
        OneHot("b", others=Standardise(), slopes=True, handle_unknown="ignore"),
    ],
    ids=repr,
)
def test_leave_one_out_is_the_same_as_refitting(basis, settings):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.integers(12, size=20) / 2, "b": [0, 5, 5, *[1, 2] * 8, 3]})
    y, model = rng.normal(size=20), LinearRegression(basis, **settings)
    scores = cross_validate(model, X, y, 20, each_fold=True)
    assert scores == pytest.approx(refitted(model, X, y, lambda y, f: (y - f)[0] ** 2), rel=1e-6)


def test_leave_one_out_takes_a_measure_and_refuses_a_lone_category():
    X, y = pd.DataFrame({"shop": list("aabbbc")}), np.arange(6.0) ** 2
    model = LinearRegression(OneHot(handle_unknown="ignore"), ridge=1)
    scores = cross_validate(model, X, y, 6, measure=mean_absolute_error, each_fold=True)
    assert scores == pytest.approx(refitted(model, X, y, mean_absolute_error))
    with pytest.raises(ValueError, match=r"Fold . of 6.*'c'"):
        cross_validate(LinearRegression(OneHot(), ridge=1), X, y, 6)


def test_leave_one_out_on_a_long_table_needs_one_fit_and_little_memory(monkeypatch):
    rng, fit, fits = np.random.default_rng(0), LinearRegression.fit, []
    X, y = rng.normal(size=(5000, 3)), rng.normal(size=5000)
    monkeypatch.setattr(LinearRegression, "fit", lambda *given: fits.append(1) or fit(*given))
    tracemalloc.start()
    score = cross_validate(LinearRegression(ridge=2), X, y, 5000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert score == pytest.approx(-RidgeCV([2]).fit(X, y).best_score_, rel=1e-12)
    assert len(fits) == 1 and peak < 1000 * len(y)


def test_folds_are_read_like_a_list():
    pairs = folds(100_000, 100_000)
    assert (len(pairs), len(pairs[1:3]), len(pairs[-1][0])) == (100_000, 2, 99_999)
    assert repr(folds(4, 2)).replace("\n", "") == repr(list(folds(4, 2)))


def test_leave_one_out_refits_a_subclass_that_only_has_its_own_fit():
    class Choosy(Polynomial):
        def fit(self, X, y=None):
            self.degree = 1 + len(X) % 2
            return super().fit(X)

    x, y = np.random.default_rng(0).normal(size=(2, 12))
    expected = cross_validate(LinearRegression(Polynomial(2)), x, y, k=12)
    assert cross_validate(LinearRegression(Choosy(1)), x, y, k=12) == pytest.approx(expected)


def test_folds_join_like_lists():
    joined = [] + folds(6, 2) + (folds(6, 3) + folds(6, 2))
    assert [len(held) for _, held in joined] == [3, 3, 2, 2, 2, 3, 3]
