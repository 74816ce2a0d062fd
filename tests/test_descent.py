import numpy as np
import pandas as pd
import pytest

from slimeml import Gaussian, LogisticRegression, battle, datasets, gradient_descent
from slimeml.losses import log_loss, log_loss_gradient, mse, mse_gradient
from slimeml.numerics import recording

pytestmark = pytest.mark.filterwarnings("error")
WEIGHT, PRICE = datasets.bread()[["weight", "price"]].to_numpy(float).T


def with_constant(x):
    return np.column_stack([x, np.ones(len(x))])


RAW, HUNDREDS = with_constant(WEIGHT), with_constant(WEIGHT / 100)
STANDARD = with_constant((WEIGHT - WEIGHT.mean()) / WEIGHT.std())


def on_bread(X, rate, **options):
    return gradient_descent(mse, mse_gradient, [0, 0], X, PRICE, learning_rate=rate, **options)


def on_parabola(gradient=lambda w: 2 * w, start=(8.0,), **options):
    return gradient_descent(lambda w: np.sum(w**2), gradient, start, **options)


def test_the_update_and_its_decay_by_hand():
    run = on_parabola(learning_rate=0.25, steps=3)
    assert run.path.tolist() == [[8], [4], [2], [1]]
    assert run.losses.tolist() == [64, 16, 4, 1]
    assert (run.stopped, run.weights, run.kept_step) == ("step budget", [1], 3)
    assert on_parabola(learning_rate=0.25, steps=2, decay=1).path.tolist() == [[8], [4], [3]]
    assert on_parabola(start=8, steps=0).path.tolist() == [8]


def test_tolerance_stops_at_the_least_squares_line():
    run = on_bread(HUNDREDS, 0.1, steps=10**9, tolerance=1e-10)
    assert run.stopped == "converged"
    assert run.weights == pytest.approx([703100 / 73012, 15.751548])
    assert run.rows_read.tolist() == [11 * step for step in range(len(run.path))]


@pytest.mark.parametrize(
    ("X", "condition", "critical"),
    [(HUNDREDS, 39.4, 0.1488), (RAW, 3.03e5, 1.6975e-5), (STANDARD, 1, 1)],
)
def test_divergence_starts_at_the_critical_rate(X, condition, critical):
    curvatures = np.linalg.eigvalsh(2 * X.T @ X / len(X))
    assert curvatures[1] / curvatures[0] == pytest.approx(condition, rel=2e-3)
    assert 2 / curvatures[1] == pytest.approx(critical, rel=5e-4)
    for steps in (5, 40, 400):
        assert on_bread(X, 0.999 * critical, steps=steps).stopped == "step budget"
        for factor in (1.001, 1.1, 100, 1e300):
            run = on_bread(X, factor * critical, steps=steps)
            assert run.stopped == "diverged"
            assert np.isfinite(run.path).all()
            assert np.isfinite(run.losses).all()


def test_overshoot_crawling_and_the_one_step_landing():
    steepest = np.linalg.eigh(HUNDREDS.T @ HUNDREDS)[1][:, 1]
    best = np.linalg.lstsq(HUNDREDS, PRICE)[0]
    for rate, overshoots in [(0.0743, False), (0.0745, True)]:
        before, after = (on_bread(HUNDREDS, rate, steps=1).path - best) @ steepest
        assert (before * after < 0) == overshoots
    assert on_bread(RAW, 1.6e-5, steps=500).weights[1] < 0.1  # the best b is 15.75
    assert on_bread(STANDARD, 0.5, steps=1).losses[1] == pytest.approx(8.680094 / 11)


def test_the_log_loss_trains_the_slime_and_oscillates_without_blowing_up():
    log = battle.log()
    X, y = log[battle.INPUTS], log.choice
    standard = (X - X.mean()) / X.std()

    def run(X, rate, **options):
        start, X = np.zeros(6), with_constant(X)
        return gradient_descent(
            log_loss, log_loss_gradient, start, X, y, learning_rate=rate, **options
        )

    model = LogisticRegression().fit(standard, y)
    settled = run(standard, 3, steps=5000, tolerance=1e-9)
    assert settled.weights == pytest.approx([*model.coef_, model.intercept_], abs=1e-6)
    for rate in np.geomspace(0.01, 1000, 16):
        assert run(standard, rate).stopped == run(X, rate).stopped == "step budget"
    assert (np.diff(run(standard, 100).losses) > 0).any()


def test_batches_are_seeded_and_each_pass_reads_every_row():
    seen = []

    def gradient(w, X, y):
        seen.append(y)
        assert X[:, 0].tolist() == y.tolist()
        return 0 * w

    rows = np.arange(12)
    run = gradient_descent(mse, gradient, [1], rows, rows, batch_size=3, steps=8)
    assert sorted(np.concatenate(seen[-4:])) == sorted(np.concatenate(seen[-8:-4])) == list(rows)
    assert run.rows_read[-1] == 24
    a, b, c = (on_bread(STANDARD, 0.1, batch_size=1, seed=seed).path for seed in (0, 0, 1))
    assert a.tolist() == b.tolist() != c.tolist()
    assert (
        on_bread(STANDARD, 0.1, batch_size=99).path.tolist()
        == on_bread(STANDARD, 0.1).path.tolist()
    )


@pytest.mark.parametrize("size", [1, 4])
def test_noisy_descents_settle_only_with_decay(size):
    def excess(decay):
        run = on_bread(STANDARD, 0.2, batch_size=size, decay=decay, steps=2000)
        assert run.stopped == "step budget"
        return run.losses[-200:].mean() - 8.680094 / 11

    assert excess(0.05) < excess(0) / 10
    assert on_bread(STANDARD, 3, batch_size=size).stopped == "diverged"


def test_early_stopping_keeps_the_best_weights():
    train, held = datasets.potions(12, noise=0.4), datasets.potions(200, noise=0.4, seed=1)
    basis = Gaussian(12).fit(train.dose)
    X, X_held = (with_constant(basis.transform(rows.dose)) for rows in (train, held))
    arguments = mse, mse_gradient, np.zeros(13), X, train.healing
    options = {"learning_rate": 0.3, "steps": 3000, "validation": (X_held, held.healing)}
    whole = gradient_descent(*arguments, **options)
    early = gradient_descent(*arguments, **options, patience=20)
    assert (whole.stopped, early.stopped) == ("step budget", "validation")
    assert 0 < whole.kept_step == whole.validation_losses.argmin() == early.steps[-1] - 20
    assert mse(early.weights, X_held, held.healing) == whole.validation_losses.min()
    assert whole.validation_losses[-1] > whole.validation_losses.min()


def test_a_long_run_keeps_evenly_spaced_records_and_the_end(monkeypatch):
    monkeypatch.setattr(recording, "MOST_RECORDS", 100)
    run = on_parabola(learning_rate=0.001, steps=1001)
    assert run.steps.tolist() == [*range(0, 1001, 16), 1001]
    np.testing.assert_allclose(run.path[:, 0], 8 * 0.998**run.steps)


def test_small_batches_of_a_large_table_seldom_read_all_of_it():
    x = np.linspace(0, 1, 200_000)
    run = gradient_descent(mse, mse_gradient, [0], x, 3 * x, batch_size=1, steps=500)
    assert len(run.losses) < 30
    assert run.weights == pytest.approx([3])


def test_an_interrupt_returns_the_path_so_far():
    def gradient(w):
        if w[0] < 2:
            raise KeyboardInterrupt
        return 2 * w

    run = on_parabola(gradient, learning_rate=0.25)
    assert (run.stopped, run.path.ravel().tolist()) == ("interrupted", [8, 4, 2, 1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learning_rate": -1}, "learning_rate"),
        ({"steps": 2.5}, "steps"),
        ({"batch_size": 2}, "give X and y"),
        ({"patience": 2}, "give validation"),
        ({"X": [1, 2]}, "both X and y"),
        ({"X": [1, 2], "y": [1]}, "2 rows"),
        ({"start": [np.nan]}, "not finite at the start"),
        ({"start": []}, "empty"),
        ({"gradient": lambda w: w[:, None]}, r"shape of w, \(1,\), not shape \(1, 1\)"),
        ({"gradient": lambda w: None}, "not None"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        on_parabola(**options)


@pytest.mark.parametrize("loss", [lambda w: None, lambda w: w**2])
def test_a_loss_has_to_return_one_number(loss):
    with pytest.raises(ValueError, match="loss must return one number"):
        gradient_descent(loss, lambda w: 2 * w, [1, 1])


def test_a_loss_of_one_weight_may_be_an_array_of_one_number():
    run = gradient_descent(lambda w: w**2, lambda w: 2 * w, [1], steps=1)
    assert run.losses == pytest.approx([1, 0.64])


@pytest.mark.parametrize(
    ("validation", "message"),
    [(RAW, "is a pair"), ((WEIGHT, PRICE), "1 column, but the fit was to 2")],
)
def test_validation_rows_have_to_match_the_training_rows(validation, message):
    with pytest.raises(ValueError, match=message):
        on_bread(STANDARD, 0.1, validation=validation)


def test_a_pass_reads_the_rows_that_fill_no_whole_batch():
    seen = []

    def gradient(w, X, y):
        seen.append(y)
        return 0 * w

    run = gradient_descent(mse, gradient, [1], range(11), range(11), batch_size=4, steps=6)
    assert sorted(np.concatenate(seen[-3:])) == sorted(np.concatenate(seen[-6:-3])) == [*range(11)]
    assert run.rows_read.tolist() == [0, 4, 8, 11, 15, 19, 22]


def test_validation_columns_are_matched_by_name():
    X = pd.DataFrame(STANDARD, columns=["weight", "one"])
    run = on_bread(X, 0.1, validation=(X[["one", "weight"]], PRICE))
    assert run.validation_losses == pytest.approx(run.losses)
    with pytest.raises(ValueError, match="has the columns"):
        on_bread(X, 0.1, validation=(X.rename(columns={"one": "two"}), PRICE))
