"""Use a workbench through the messages that its page sends, and run the code that it offers."""

import re
from pathlib import Path

import numpy as np
import pytest

INPUTS = Path(__file__).parents[1] / "inputs"
MISREAD = Path(__file__).parents[1] / "misread"
# The last is for a machine that has no Chinese or Japanese font.
STRICT = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "error::UserWarning", "ignore:Glyph|No installed font"
)


def send(bench, action, buffers=(), **message):
    bench.sheet._handle_custom_msg({"action": action, **message}, list(buffers))
    return bench.sheet.state


def upload(bench, content, name=None):
    """Send a file, or text as if it were pasted, in pieces."""
    if isinstance(content, Path):
        content, name = content.read_bytes(), content.name
    content = content.encode() if isinstance(content, str) else content
    for start in range(0, len(content), 50):
        piece = content[start : start + 50]
        send(bench, "piece", [piece], name=name, start=start, size=len(content))
    return bench.sheet.state


def readout(bench):
    text = bench.explorer.draw().text
    bench.explorer.canvas.pixels(1)
    return text


def assert_code_reproduces(bench, capsys, variables=None):
    """The code gives the fit and every score that is on screen. Returns its model."""
    study, settings = bench.study, bench.settings
    model, training = study.fit(settings)
    error, baseline = study.error(settings), study.baseline_error()
    if study.data.classes:
        accuracy = np.mean(study.held_out(settings).argmax(axis=1) == study.y)
        scores = [accuracy, np.bincount(study.y).max() / len(study.y), error, baseline]
    else:
        scores = [error, baseline, 1 - error / baseline, 0]
    if study.forecast:
        scores += [study.forecast_score(settings, study.forecast), study.forecast.baseline_score]

    code, variables = bench.code, {} if variables is None else variables
    capsys.readouterr()
    exec(code, variables)
    first, last, table = re.split(r"(training \S+: \S+\n)", capsys.readouterr().out)
    printed = [float(number) for number in re.findall(r": (\S+)", first + last)]
    assert bool(table) == (bench.weights is not None)
    if table:
        rows = [line.split()[-5:] for line in table.partition("p_value\n")[2].splitlines()]
        assert np.array(rows, dtype=float) == pytest.approx(
            bench.weights.to_numpy(), rel=1e-4, abs=1e-9
        )
    assert printed == pytest.approx([*scores, training], rel=1e-5, abs=1e-9)
    copied = variables[re.search(r"(?m)^workbench_model\w*", code)[0]]
    assert copied.coef_ == pytest.approx(model.coef_, rel=1e-7, abs=1e-9)
    return copied
