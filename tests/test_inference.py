"""Standard errors, intervals, diagnostics and tests, against statsmodels and by simulation."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.stats.outliers_influence import variance_inflation_factor

from slimeml import LinearRegression, LogisticRegression, OneHot, Polynomial, Spline, datasets
from slimeml.inference import bootstrap, f_test, vif

BREAD, PENGUINS = datasets.bread(), datasets.penguins().dropna()
WITH_SHOP = BREAD[["weight", "shop"]]


def assert_table(table, result, level=0.95, order=slice(None)):
    ends = np.asarray(result.conf_int(1 - level)).reshape(-1, 2)
    columns = (np.ravel(c, order="F") for c in (result.params, result.bse, result.pvalues))
    weight, error, p = columns
    assert list(table) == ["weight", "std_error", "low", "high", "p_value"]
    assert_allclose(table, np.c_[weight, error, ends, p][order], rtol=1e-6)


def problem(name):
    if name == "longley":
        data = sm.datasets.longley.load_pandas()
        return data.exog, data.endog
    rng = np.random.default_rng(name)
    return pd.DataFrame(rng.normal(3, 2, (name, 3)), columns=list("abc")), rng.normal(size=name)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("name", ["longley", 6, 3000])
def test_least_squares_agrees_with_statsmodels(name, intercept):
    X, y = problem(name)
    design = X.assign(intercept=1.0) if intercept else X
    model, result = LinearRegression(intercept=intercept).fit(X, y), sm.OLS(y, design).fit("qr")
    assert_table(model.summary(0.9), result, 0.9)
    assert list(model.summary().index) == list(design)
    band = result.get_prediction(design).summary_frame(0.2)
    assert_allclose(np.c_[model.interval(X, 0.8)], band.iloc[:, 2:4], rtol=1e-6)
    assert_allclose(np.c_[model.interval(X, 0.8, of="new")], band.iloc[:, 4:], rtol=1e-6)
    rows = result.get_influence()
    expected = {
        "fitted": result.fittedvalues,
        "residual": result.resid,
        "studentised": rows.resid_studentized_internal,
        "leverage": rows.hat_matrix_diag,
        "cooks_distance": rows.cooks_distance[0],
    }
    pd.testing.assert_frame_equal(model.diagnostics(), pd.DataFrame(expected), rtol=1e-6)


def test_weighted_least_squares_agrees_with_statsmodels():
    (X, y), weights = problem(30), np.arange(1.0, 31)
    design = X.assign(intercept=1.0)
    model, result = LinearRegression().fit(X, y, weights), sm.WLS(y, design, weights).fit()
    assert_table(model.summary(), result)
    band = result.get_prediction(design, weights=weights).summary_frame()
    assert_allclose(np.c_[model.interval(X, of="new", sample_weight=weights)], band.iloc[:, 4:])
    with pytest.raises(ValueError, match="sample_weight for the new rows"):
        model.interval(X, of="new")
    scaled = sm.OLS(y * weights**0.5, design.mul(weights**0.5, axis=0)).fit().get_influence()
    assert_allclose(model.diagnostics().cooks_distance, scaled.cooks_distance[0])


def test_a_cubic_on_years_has_the_intervals_of_a_cubic_on_small_numbers():
    x, y = np.arange(25), np.random.default_rng(0).normal(size=25)
    small, years = (LinearRegression(Polynomial(3)).fit(x + start, y) for start in (0, 2000))
    assert_table(small.summary(), sm.OLS(y, np.c_[x, x**2, x**3, x**0]).fit())
    assert_allclose(years.interval(x + 2000), small.interval(x))
    assert_allclose(years.summary().iloc[2], small.summary().iloc[2])


def test_is_shop_3_really_cheaper():
    model = LinearRegression(OneHot("shop")).fit(WITH_SHOP, BREAD.price)
    table = model.summary()
    assert list(table.index) == ["weight", "shop=2 − shop=1", "shop=3 − shop=1", "intercept"]
    assert table.columns.name == "reference: shop=1"
    result = smf.ols("price ~ C(shop) + weight", BREAD).fit()
    assert_table(table, result, order=[3, 1, 2, 0])
    assert_allclose(np.c_[model.interval(WITH_SHOP)], result.get_prediction().conf_int())
    test = f_test(LinearRegression().fit(BREAD.weight, BREAD.price), model)
    assert (round(test.F, 4), test.degrees_of_freedom, round(test.p_value, 3)) == (
        1.0147,
        (2, 7),
        0.41,
    )


def test_a_slope_for_each_category():
    X, y = PENGUINS[["flipper_length_mm", "species"]], PENGUINS.body_mass_g
    model = LinearRegression(OneHot(slopes=True)).fit(X, y)
    assert model.coef_[3:].round(2).tolist() == [32.69, 34.57, 54.17]
    assert model.basis_.names_[-1] == "flipper_length_mm·species=Gentoo"
    result = smf.ols("body_mass_g ~ species * flipper_length_mm", PENGUINS).fit()
    assert_table(model.summary(), result, order=[3, 1, 2, 4, 5, 0])
    assert model.summary().index[4].endswith("Gentoo − flipper_length_mm·species=Adelie")
    test = f_test(LinearRegression(OneHot()).fit(X, y), model)
    assert (round(test.F, 3), round(test.p_value, 4)) == (5.346, 0.0052)
    assert model.diagnostics().index.equals(PENGUINS.index)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_logistic_regression_agrees_with_statsmodels():
    X = PENGUINS[["bill_depth_mm", "body_mass_g"]]
    design, male = X.assign(intercept=1.0), PENGUINS.sex == "male"
    table = LogisticRegression().fit(X, PENGUINS.sex).summary()
    assert_table(table, sm.Logit(male, design).fit(disp=0, tol=1e-12))
    counts = np.arange(len(X)) % 3
    repeated = sm.Logit(male.repeat(counts), design.loc[X.index.repeat(counts)]).fit(disp=0)
    assert_table(LogisticRegression().fit(X, male, counts).summary(), repeated)
    table = LogisticRegression().fit(X, PENGUINS.island).summary()
    assert_table(table, sm.MNLogit(PENGUINS.island, design).fit(disp=0, tol=1e-12))
    assert table.index[-1] == "Torgersen against Biscoe: intercept"
    coded = LogisticRegression(OneHot()).fit(PENGUINS[["body_mass_g", "island"]], male)
    result = smf.logit("y ~ island + body_mass_g", PENGUINS.assign(y=male * 1)).fit(disp=0)
    assert_table(coded.summary(), result, order=[3, 1, 2, 0])


@pytest.mark.slow
def test_95_percent_intervals_cover_95_percent():
    rng, covered = np.random.default_rng(0), []
    X = np.c_[BREAD.weight, BREAD.shop]
    mean = 0.1 * BREAD.weight.to_numpy() + np.array([15, 17, 14])[BREAD.shop - 1]
    for _ in range(1000):
        y, new = mean + rng.normal(0, 2, (2, 11))
        model = LinearRegression(OneHot(1)).fit(X, y)
        ends = [model.summary().iloc[2][["low", "high"]], model.interval(X[:1])]
        ends.append(model.interval(X[:1], of="new"))
        truths = [-1, mean[0], new[0]]
        covered.append([np.all(a < truth < b) for (a, b), truth in zip(ends, truths, strict=True)])
    assert np.mean(covered, axis=0) == pytest.approx([0.95] * 3, abs=0.02)


@pytest.mark.filterwarnings("ignore:Separation")
@pytest.mark.parametrize(
    ("model", "X", "y", "message"),
    [
        (LinearRegression(ridge=1), BREAD.weight, BREAD.price, "penalty.*bootstrap"),
        (LinearRegression(lasso=1), BREAD.weight, BREAD.price, "penalty.*bootstrap"),
        (LogisticRegression(ridge=1), [1, 2, 3, 4], [0, 1, 0, 1], "penalty.*bootstrap"),
        (LogisticRegression(), [1, 2, 3, 4], [0, 0, 1, 1], "separated.*bootstrap"),
        (LinearRegression(Polynomial(2)), [1, 2, 3], [1, 5, 2], "no spare row.*bootstrap"),
        (LinearRegression(), [1, 2, 3], [0.1, 0.2, 0.3], "exact"),
        (
            LinearRegression(),
            WITH_SHOP.assign(kg=BREAD.weight / 1000),
            BREAD.price,
            "out these: kg",
        ),
    ],
)
def test_where_the_formula_does_not_hold_it_says_why(model, X, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, y).summary()


@pytest.mark.parametrize("kind", [LinearRegression, LogisticRegression])
def test_a_summary_notices_changed_rows_or_weights(kind):
    x, y = np.arange(6.0), [0, 0, 1, 0, 1, 1]
    model = kind().fit(x, y)
    x[0] = 9
    with pytest.raises(ValueError, match="Fit the model again"):
        model.summary()
    model.fit(x, y).coef_ += 1
    with pytest.raises(ValueError, match="Fit the model again"):
        model.summary()


def test_a_row_that_decides_its_own_fit_has_no_studentised_residual():
    rows = LinearRegression(OneHot()).fit(list("aabbc"), [1, 2, 4, 7, 9]).diagnostics()
    assert rows.leverage.tolist() == pytest.approx([0.5] * 4 + [1])
    assert (
        rows.studentised.isna().tolist() == rows.cooks_distance.isna().tolist() == [0, 0, 0, 0, 1]
    )


def test_the_f_test_needs_nested_models_on_the_same_rows():
    x, y = BREAD.weight, BREAD.price
    line, spline = LinearRegression().fit(x, y), LinearRegression(Spline(4)).fit(x, y)
    expected = sm.OLS(y, sm.add_constant(spline.basis_.transform(x))).fit()
    F, p, _ = expected.compare_f_test(sm.OLS(y, sm.add_constant(x)).fit())
    assert f_test(line, spline)[::2] == pytest.approx((F, p))
    for small, large, message in [
        (spline, line, "smaller model first"),
        (LinearRegression().fit(BREAD.shop, y), spline, "not nested"),
        (LinearRegression().fit(x, y + 1), spline, "same rows"),
    ]:
        with pytest.raises(ValueError, match=message):
            f_test(small, large)


def test_the_bootstrap_is_least_squares_on_resampled_rows():
    rng = np.random.default_rng(3)
    rows = [rng.integers(11, size=11) for _ in range(20)]
    expected = [np.polyfit(BREAD.weight[each], BREAD.price[each], 1) for each in rows]
    draws = bootstrap(LinearRegression(), BREAD.weight, BREAD.price, 20, seed=3)
    assert list(draws) == ["weight", "intercept"]
    assert_allclose(draws, expected)
    options = {"seed": 3, "statistic": lambda model: model.predict([250])}
    prices = bootstrap(LinearRegression(), BREAD.weight, BREAD.price, 20, **options)
    assert_allclose(prices[0], draws @ [250, 1])


def test_the_bootstraps_spread_is_near_the_standard_error():
    market = datasets.market(200)
    X, model = market[["weight", "shop"]], LinearRegression(OneHot("shop"))
    draws = bootstrap(model, X, market.price, 300)
    expected = model.fit(X, market.price).summary().std_error.iloc[1]
    assert (draws.iloc[:, 2] - draws.iloc[:, 1]).std() == pytest.approx(expected, rel=0.2)


def test_the_bootstrap_never_uses_a_weight_that_had_no_rows():
    draws = bootstrap(
        LinearRegression(OneHot()), list("aaaabbbbcc"), [0] * 4 + [1] * 4 + [9, 9], 50
    )
    assert_allclose(draws["x=c"] - draws["x=a"], 9)
    with pytest.raises(ValueError, match="Most resamples"):
        bootstrap(LinearRegression(OneHot()), list("aaabcdef"), range(8))
    with pytest.raises(ValueError, match="separated"):
        bootstrap(LogisticRegression(), range(4), [0, 0, 1, 1])
    with pytest.warns(UserWarning, match="separated in"):
        bootstrap(LogisticRegression(), range(6), [0, 0, 1, 0, 1, 1], 20)


def test_vif_is_statsmodels():
    X = problem("longley")[0]
    design = X.assign(one=1).to_numpy()
    assert_allclose(vif(X), [variance_inflation_factor(design, j) for j in range(6)], rtol=1e-6)
    assert vif(X.assign(twice=2 * X.GNP))[["GNP", "twice"]].tolist() == [np.inf, np.inf]
    assert vif(X.GNP).to_dict() == {"GNP": pytest.approx(1)}


def test_a_fitted_model_shows_its_weights_by_name_as_text():
    model = LinearRegression()
    assert model._repr_html_() is None
    html = model.fit(BREAD.weight.rename("<b>g</b>"), BREAD.price)._repr_html_()
    assert "&lt;b&gt;g&lt;/b&gt;</th><td>0.0962992" in html and "intercept</th><td>15.7515" in html


def test_a_second_summary_or_interval_does_not_read_the_rows_again(monkeypatch):
    model = LinearRegression(OneHot("shop")).fit(WITH_SHOP, BREAD.price)
    first, ends = model.summary(), model.interval(WITH_SHOP, of="new")
    with monkeypatch.context() as patch:
        patch.delattr("slimeml.numerics.textbook.Design")
        assert model.summary().equals(first)
        assert_allclose(model.interval(WITH_SHOP, of="new"), ends)
    doubled = model.fit(WITH_SHOP, 2 * BREAD.price).summary()
    assert_allclose(doubled.std_error, 2 * first.std_error)
    assert pickle.loads(pickle.dumps(model)).summary().equals(doubled)
