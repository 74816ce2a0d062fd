"""The words and numbers under the workbench's picture. Held-out scores come first."""

import numpy as np

from slimeml.languages import phrase, tr
from slimeml.workbench.fitting import LINE, Forecast, Settings, Study
from slimeml.workbench.search import Found

MOST_TERMS = 8  # of an equation that is written out
FORECASTS = {  # for each of a forecast's baselines
    "commonest": phrase(
        "Forecasting the latest {count:,} rows from the earlier ones gets {score} right. "
        "The commonest earlier class gets {baseline}."
    ),
    "mean": phrase(
        "Forecasting the latest {count:,} rows from the earlier ones gets MSE = {score}. "
        "The earlier mean gets MSE = {baseline}."
    ),
    "last": phrase(
        "Forecasting the latest {count:,} rows from the earlier ones gets MSE = {score}. "
        "Repeating the last value gets MSE = {baseline}."
    ),
}


def readout(study: Study, settings: Settings, found: Found | None) -> str:
    """`found` is the search that chose these settings, if one did."""
    lines = (_on_classes if study.data.classes else _on_a_quantity)(study, settings)
    if found and settings != study.line and found.fair_error > study.error(settings):
        lines.insert(0, _after_search(study, found))
    if len(study.y) < len(study.data.y):
        sample = phrase("Every row is fitted. A random {count:,} are drawn and held out.")
        lines.append(tr(sample, count=len(study.y)))
    return "\n".join(filter(None, lines))


def _on_a_quantity(study: Study, settings: Settings) -> list[str]:
    return [
        tr(
            "On held-out rows, {scores}. Always saying the mean gets R² = 0 and MSE = {mse}.",
            scores=_scores(study, study.error(settings)),
            mse=_error(study, study.baseline_error()),
        ),
        _comparison(study, settings),
        _forecast(study, settings, study.forecast) if study.forecast else "",
        tr(
            "On the {count:,} training rows, R² = {r2}.",
            count=len(study.data.y),
            r2=_r2(study.fit(settings)[1]),
        ),
        equation(study, settings) if settings.basis == LINE else "",
    ]


def _on_classes(study: Study, settings: Settings) -> list[str]:
    classes, counts = study.data.levels[study.data.target], np.bincount(study.y)
    accuracy = np.mean(study.held_out(settings).argmax(axis=1) == study.y)
    model, training = study.fit(settings)
    logistic, softmax = (
        tr("The model is logistic regression."),
        tr("The model is softmax regression."),
    )
    return [
        tr(
            "On held-out rows, accuracy = {accuracy:.1%}. Always saying “{name}” gets {share:.1%}.",
            accuracy=accuracy,
            name=classes[counts.argmax()],
            share=counts.max() / counts.sum(),
        ),
        tr(
            "On held-out rows, {scores}. Using only the sizes of the classes gets {loss}.",
            scores=_scores(study, study.error(settings)),
            loss=_error(study, study.baseline_error()),
        ),
        _comparison(study, settings),
        _forecast(study, settings, study.forecast) if study.forecast else "",
        tr(
            "On the {count:,} training rows, accuracy = {accuracy:.1%}.",
            count=len(study.data.y),
            accuracy=training,
        )
        + f" {logistic if len(classes) == 2 else softmax}",
        tr("The classes are separated, so the probabilities are too sure. Add some ridge.")
        if model.separated_
        else "",
    ]


def _comparison(study: Study, settings: Settings) -> str:
    """How the fit stands against no fit at all, and against the straight line."""
    sentences = []
    if study.error(settings) >= study.baseline_error():
        sentences.append(tr("So this fit is no better than using no inputs."))
    if (settings.basis, settings.ridge) != (LINE, study.line.ridge):
        scores = _scores(study, study.error(study.line))
        sentences.append(tr("The straight line gets {scores}.", scores=scores))
    return " ".join(sentences)


def _forecast(study: Study, settings: Settings, forecast: Forecast) -> str:
    """Shuffled folds only fill gaps, so a time series is also scored on its future."""
    scores = study.forecast_score(settings, forecast), forecast.baseline_score
    score, baseline = (f"{s:.1%}" if study.data.classes else _error(study, s) for s in scores)
    count = forecast.later.sum()
    return tr(FORECASTS[forecast.baseline], count=count, score=score, baseline=baseline)


def _after_search(study: Study, found: Found) -> str:
    return tr(
        "On rows that did not help it to choose, the search gets {scores}. "
        "The scores below may be lucky.",
        scores=_scores(study, found.fair_error),
    )


def _scores(study: Study, error: float) -> str:
    if study.data.classes:
        return tr("log loss = {loss}", loss=_error(study, error))
    r2 = 1 - error / baseline if (baseline := study.baseline_error()) else 0
    return tr("R² = {r2} and MSE = {mse}", r2=_r2(r2), mse=_error(study, error))


def _r2(score: float) -> str:
    return (f"{score:z.4f}" if score > -100 else f"{score:.3g}").replace("-", "−")


def _error(study: Study, error: float) -> str:
    if error <= study.rounding:
        return "0"
    return f"{error:,.0f}" if 1000 <= error < 1e12 else f"{error:.4g}"


def equation(study: Study, settings: Settings) -> str:
    """A straight line in the table's own units, with enough digits to give its predictions.
    As in the table of weights, the intercept stands for the first category."""
    data, model = study.data, study.fit(settings)[0]
    names = [data.term(name) for name in data.numeric]
    names += [
        tr("[{name} is {value}]", name=name, value=level)
        for name in data.encoded
        for level in data.levels[name][1:]
    ]
    if len(names) > MOST_TERMS:
        return ""
    X, D = data.X[data.numeric].to_numpy(), len(data.numeric)
    weights, intercept = model.coef_[:D].copy(), model.intercept_
    if D and settings.ridge:  # the fit was to (x − mean) / scale
        standard = model.basis_.others_ if data.encoded else model.basis_
        weights /= standard.scale_
        intercept -= weights @ standard.mean_
    starts = np.cumsum([D, *(len(data.levels[name]) for name in data.encoded)])
    for shifts in np.split(model.coef_, starts)[1:-1]:
        weights, intercept = np.append(weights, shifts[1:] - shifts[0]), intercept + shifts[0]
    if abs(intercept) < 1e-12 * np.ptp(data.y):  # rounding
        intercept = 0
    # Far from 0, as with years, a slope and the intercept nearly cancel.
    cancellation = np.abs(weights[:D]) @ np.abs(X).max(axis=0) / np.ptp(data.y)
    digits = min(6 + int(np.log10(max(cancellation, 1))), 15)
    terms = [f"{w:z.{digits}g} × {name}" for w, name in zip(weights, names, strict=True)]
    first, *rest = [*terms, f"{intercept:z.{digits}g}"]
    signed = "".join(f" − {term[1:]}" if term[0] == "-" else f" + {term}" for term in rest)
    return f"{data.target} = {'−' + first[1:] if first[0] == '-' else first}{signed}"
