"""The scores under the picture, against scikit-learn and NumPy."""

import numpy as np
import pandas as pd
import pytest
from driving import MISREAD, STRICT, assert_code_reproduces, readout, upload
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from slimeml import datasets, folds
from slimeml.workbench import fitting
from slimeml.workbench.fitting import SAMPLED_ROWS, Settings, Study
from slimeml.workbench.selection import Choice, Selection

pytestmark = STRICT
SIZES = ["bill_length_mm", "flipper_length_mm"]
PENGUINS = datasets.penguins().dropna()


def test_a_quantity_leads_with_held_out_scores_and_their_baselines(bench):
    X, y = PENGUINS[SIZES], PENGUINS.body_mass_g
    predicted = cross_val_predict(LinearRegression(), X, y, cv=folds(len(y)))
    bench.load(PENGUINS)
    bench.choose(Choice(SIZES, "body_mass_g"))
    first, second, _ = readout(bench).splitlines()
    assert first == (
        f"On held-out rows, R² = {metrics.r2_score(y, predicted):.4f} "
        f"and MSE = {metrics.mean_squared_error(y, predicted):,.0f}. "
        f"Always saying the mean gets R² = 0 and MSE = {np.var(y):,.0f}."
    )
    assert f"training rows, R² = {LinearRegression().fit(X, y).score(X, y):.4f}" in second
    left, right = bench.explorer.canvas.axes
    assert left.lines[0].get_xdata() == pytest.approx(predicted)
    assert right.lines[-1].get_ydata() == pytest.approx(y - predicted)


@pytest.mark.parametrize("target", ["sex", "species"])
def test_classes_lead_with_held_out_scores_and_their_baselines(bench, target, capsys):
    inputs = [*SIZES, "body_mass_g"]
    X, y = PENGUINS[inputs], PENGUINS[target].to_numpy()
    oracle = make_pipeline(StandardScaler(), LogisticRegression(C=5, tol=1e-10, max_iter=1000))
    p = cross_val_predict(oracle, X, y, cv=folds(len(y), stratify=y), method="predict_proba")
    classes, counts = np.unique(y, return_counts=True)
    predicted, shares = classes[p.argmax(axis=1)], counts / len(y)

    bench.load(PENGUINS)
    bench.choose(Choice(inputs, target))
    accuracy, loss, training = readout(bench).splitlines()
    assert f"{np.mean(predicted == y):.1%}" in accuracy and f"{shares.max():.1%}" in accuracy
    assert f"{metrics.log_loss(y, p):.4g}" in loss
    assert f"{metrics.log_loss(y, np.tile(shares, (len(y), 1))):.4g}" in loss
    assert f"training rows, accuracy = {oracle.fit(X, y).score(X, y):.1%}" in training
    drawn = [int(text.get_text()) for text in bench.explorer.canvas.axes[0].texts]
    assert drawn == [count for count in metrics.confusion_matrix(y, predicted).flat if count]
    assert_code_reproduces(bench, capsys)


@pytest.mark.parametrize("inputs", [SIZES[:1], SIZES, [*SIZES, "island"]])
@pytest.mark.parametrize("target", ["body_mass_g", "species"])
def test_a_moving_slow_fit_shows_one_fold_of_its_own_and_no_scores(
    bench, monkeypatch, inputs, target
):
    def residuals():
        lines = [
            line for line in bench.explorer.canvas.axes[1].lines if line.get_marker() != "None"
        ]
        points = np.concatenate([line.get_xydata() for line in lines])
        return {tuple(point) for point in points if np.isfinite(point).all()}

    bench.load(PENGUINS)
    bench.choose(Choice(inputs, target))
    bench.settings = Settings("polynomial", 2, ridge=1)
    assert bench.explorer.sketch().text == readout(bench)  # a quick fit is always whole

    monkeypatch.setattr(fitting, "LIVE_WORK", 0)
    bench.settings = Settings("polynomial", 2, ridge=10)
    fits = bench.study.test.cache_info().misses
    text, moving = bench.explorer.sketch().text, residuals()
    bench.explorer.canvas.pixels(1)
    assert "being worked out" in text and not any(map(str.isdigit, text))
    assert bench.study.test.cache_info().misses == fits + 1
    assert readout(bench).startswith("On held-out rows") and "ridge=10" in bench._code.code
    assert moving < residuals() and len(moving) == pytest.approx(len(residuals()) / 5, rel=0.3)


def test_coin_flips_are_not_predicted(bench, capsys):
    upload(bench, MISREAD / "coin-flips.tsv")
    assert bench.choice.target == "bought"
    bench.choose(Choice(["age", "income", "town"], "bought"))
    lines = readout(bench).splitlines()
    assert float(lines[0].split("= ")[1].split("%")[0]) < 60 and "gets 50.0%" in lines[0]
    assert "no better" in lines[2] and "training rows, accuracy = 72.0%" in lines[3]
    assert_code_reproduces(bench, capsys)


def test_a_category_of_one_row_is_held_out_like_the_rest(bench, capsys):
    bench.load(datasets.bread().assign(shop=[*"aaaaabbbbb", "c"]))
    bench.choose(Choice(["weight", "shop"], "price"))
    assert "the 11 training rows" in readout(bench)
    assert len(bench.study.held_out(bench.settings)) == 11
    assert_code_reproduces(bench, capsys)


def test_a_class_of_one_row_is_left_out_and_one_of_two_is_kept(bench, capsys):
    bench.load(pd.DataFrame({"x": np.arange(40) % 7, "ill": ["no"] * 37 + ["yes", "yes", "?"]}))
    assert bench.sheet.state["left_out"] == [
        "Left out row 39 (“?”): no other row has the same class of ill."
    ]
    assert "Always saying “no” gets 94.9%" in readout(bench)
    assert_code_reproduces(bench, capsys)


def test_the_sample_of_a_long_table_has_its_rarest_class():
    y = np.arange(50_000) % 2
    y[[7, 30_000]] = 2
    table = pd.DataFrame({"x": np.arange(50_000) % 11, "y": y})
    study = Study(Selection(table, Choice(["x"], "y", ["y"])))
    assert study.held_out(study.line).shape == (SAMPLED_ROWS, 3)


@pytest.mark.parametrize("time", ["year", "date", "unused date"])
def test_a_random_walk_is_also_scored_as_a_forecast(bench, time, capsys):
    walk = np.random.default_rng(1).normal(size=100).cumsum()
    when = np.arange(1900, 2000) if time == "year" else pd.date_range("2024-01-01", periods=100)
    table = pd.DataFrame({"when": when, "x": np.arange(100.0) + 0.5, "y": walk})
    bench.load(table[::-1])
    bench.choose(Choice(["x" if time == "unused date" else "when"], "y"))
    bench.settings = Settings("polynomial", 5)
    curve = np.polynomial.Polynomial.fit(table.x[:75], walk[:75], 5)
    error, last = (np.mean((guess - walk[75:]) ** 2) for guess in (curve(table.x[75:]), walk[74]))
    (line,) = (line for line in readout(bench).splitlines() if "latest 25 rows" in line)
    numbers = [float(part.split()[0].rstrip(".").replace(",", "")) for part in line.split("= ")[1:]]
    assert numbers == pytest.approx([error, last], rel=1e-3)
    assert_code_reproduces(bench, capsys)


def test_classes_in_time_are_forecast_too(bench, capsys):
    wet = np.random.default_rng(0).random(60) < np.linspace(0.1, 0.9, 60)
    bench.load(pd.DataFrame({"week": range(1, 61), "wet": wet}))
    assert f"commonest earlier class gets {1 - wet[45:].mean():.1%}" in readout(bench)
    assert_code_reproduces(bench, capsys)


def test_sorted_rows_are_not_a_time_series(bench):
    bench.load(datasets.bread().sort_values("weight"))
    assert "Forecast" not in readout(bench)
    bench.load(pd.DataFrame({"2020年": np.arange(9) / 3, "2021年": np.arange(9) * 1.1 / 3}))
    assert "Forecast" not in readout(bench) and readout(bench).endswith("1.1 × 2020年 + 0")


def test_a_win_that_rests_on_one_fold_is_scored_without_its_luck(bench):
    bench.load(datasets.cubic(30))
    lucky, steady = Settings("polynomial", 2), Settings("polynomial", 3)
    errors = {lucky: [0, 1.1, 1.1, 1.1, 1.1], steady: [1.0] * 5}
    bench.study.fold_errors = lambda settings: errors.get(settings, [9.0] * 5)
    bench.search()
    fair, own, *_ = readout(bench).splitlines()
    assert bench.settings == lucky and "MSE = 0.88." in own
    assert "did not help it to choose" in fair and f"MSE = {(1.0 + 4 * 1.1) / 5:.2f}." in fair
    bench.settings = steady
    assert "search" not in readout(bench)
