"""The Python that repeats a fit from the workbench.

It is one function, imports included, so that it changes none of the notebook's variables.
"""

import ast
import textwrap
from itertools import count
from typing import Any

import pandas as pd

import slimeml
from slimeml.languages import tr
from slimeml.numerics.inputs import LARGEST
from slimeml.workbench.columns import has_stray_text, is_mixed, kind_of
from slimeml.workbench.fitting import EARLIER, FOLDS, Settings, Study
from slimeml.workbench.origin import Origin, literal, notebook_variables
from slimeml.workbench.selection import Selection


def recipe(study: Study, settings: Settings, origin: Origin, has_intervals: bool) -> str:
    """The whole program. The two names that it adds are ones that the notebook has not used."""
    data = study.data
    body = [
        *([f"table = {origin.expression}"] if origin.expression else []),
        *_cleaning(data, is_shared=origin.parameter == "table"),
        f"X, y = table[[{_names(data, *data.inputs)}]], table[{_names(data, data.target)}]",
        f"model = {_model(study, settings)}",
        "",
        *_held_out_scores(study),
        *_forecast(study),
        "",
        "model.fit(X, y)",
        _print(
            tr("training accuracy:") if data.classes else tr("training R²:"), "model.score(X, y)"
        ),
        *(['print(model.summary().to_string(float_format="%.6g"))'] if has_intervals else []),
        "return model",
    ]
    code = "\n".join(body)
    function, result = _unused_names("workbench_fit", "workbench_model")
    return (
        f"def {function}({origin.parameter}):\n"
        + textwrap.indent(f"{_imports(code)}\n\n{code}", "    ")
        + f"\n\n\n{result} = {function}({origin.argument})"
    )


def _print(label: str, score: str, baseline: str = "") -> str:
    beside = [literal(tr("baseline:")), baseline] if baseline else []
    return f"print({', '.join([literal(label), score, *beside])})"


def _unused_names(*names: str) -> list[str]:
    taken = notebook_variables()
    numbered = ([name + (f"_{n}" if n > 1 else "") for name in names] for n in count(1))
    return next(free for free in numbered if not any(name in taken for name in free))


def _imports(code: str) -> str:
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    others = {"np": "import numpy as np", "pd": "import pandas as pd"}
    lines = [line for name, line in others.items() if name in used]
    lines.append(f"from slimeml import {', '.join(sorted(used & set(slimeml.__all__)))}")
    if "shown_table" in used:
        lines.append("from slimeml.workbench.origin import shown_table")
    return "\n".join(lines)


def _names(data: Selection, *names: Any) -> str:
    """Python for some columns' names. One such as a date has no literal, so it goes by place."""
    places = list(data.table)
    return ", ".join(
        literal(name) if type(name) in (str, int) else f"table.columns[{places.index(name)}]"
        for name in names
    )


def _model(study: Study, settings: Settings) -> str:
    encoded = study.data.encoded
    as_repr, as_typed = ", ".join(map(repr, encoded)), _names(study.data, *encoded)
    return repr(study.model(settings)).replace(f"OneHot({as_repr}", f"OneHot({as_typed}")


def _cleaning(data: Selection, is_shared: bool) -> list[str]:
    """Lines that make each column plain numbers or categories, and drop the unusable rows."""
    kinds = dict(data.kinds)
    if data.time is not None:
        kinds.setdefault(data.time.name, kind_of(data.table[data.time.name]))
    lines = [line for name, kind in kinds.items() for line in _conversion(data, name, kind)]
    if lines and is_shared:
        lines.insert(0, "table = table.copy()")
    target = _names(data, data.target)
    if len(data.y) + data.lone_rows < len(data.table):
        lines.append(f"table = table.dropna(subset=[{_names(data, *data.inputs)}, {target}])")
    if data.lone_rows:
        lines.append(
            f"table = table[table[{target}].duplicated(keep=False)]  # " + tr("no class of one row")
        )
    return lines


def _conversion(data: Selection, name: Any, kind: str) -> list[str]:
    typed, column = data.table[name], f"table[{_names(data, name)}]"
    if kind == "text":
        return [f'{column} = {column}.map(str, na_action="ignore")'] if is_mixed(typed) else []
    lines = []
    if has_stray_text(typed):
        lines.append(
            f"{column} = {column}.mask({column}.map(type) == str)  # " + tr("unreadable cells")
        )
    if kind == "date":
        origin = f'pd.Timestamp("{data.origins[name].date()}", tz="UTC")'
        lines.append(f"dates = pd.to_datetime({column}, utc=True)")
        lines.append(f"{column} = (dates - {origin}) / pd.Timedelta(days=1)")
        return lines
    if typed.dtype.kind not in "iuf":
        lines.append(f'{column} = pd.to_numeric({column}, errors="coerce")')
    if (pd.to_numeric(typed, errors="coerce").astype(float).abs() > LARGEST).any():
        lines.append(f"{column} = {column}.where({column}.abs() <= {LARGEST:g})")
    return lines


def _held_out_scores(study: Study) -> list[str]:
    arguments = "model, X, y" + (f", k={len(study.folds)}" if len(study.folds) < FOLDS else "")
    if not study.data.classes:
        return [
            f"mse, baseline = cross_validate({arguments}), y.var(ddof=0)",
            _print(tr("held-out MSE:"), "mse", "baseline"),
            _print(tr("held-out R²:"), "1 - mse / baseline", "0"),
        ]
    return [
        "shares = y.astype(str).value_counts(normalize=True)",
        f'accuracy = cross_validate({arguments}, stratify=True, measure="accuracy")',
        _print(tr("held-out accuracy:"), "accuracy", "shares.max()"),
        f"loss = cross_validate({arguments}, stratify=True)",
        _print(tr("held-out log loss:"), "loss", "-shares @ np.log(shares)"),
    ]


def _forecast(study: Study) -> list[str]:
    if study.forecast is None or study.data.time is None:
        return []
    time = f"table[{_names(study.data, study.data.time.name)}]"
    lines = [
        "",
        f"time = {time}.astype(float)" if study.data.time.hasnans else f"time = {time}",
        f"later = time > time.quantile({EARLIER})",
        "model.fit(X[~later], y[~later])",
    ]
    if study.forecast.baseline == "commonest":
        return [
            *lines,
            "baseline = (y[later] == y[~later].mode()[0]).mean()",
            _print(tr("forecast accuracy:"), "model.score(X[later], y[later])", "baseline"),
        ]
    rows = {"mean": "~later", "last": "time == time[~later].max()"}[study.forecast.baseline]
    return [
        *lines,
        f"baseline = ((y[later] - y[{rows}].mean()) ** 2).mean()",
        _print(tr("forecast MSE:"), "model.loss(X[later], y[later])", "baseline"),
    ]
