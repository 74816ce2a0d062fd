"""Comparing and printing the values that go into and come out of a learner's function."""

from contextlib import suppress
from typing import Any

import numpy as np

from slimeml.languages import tr

ROUNDING = 1e-6  # a tolerance that allows for rounding and nothing more


def is_data(value: Any) -> bool:
    """Whether this is an array, a table or a container, and not, say, a function or a model."""
    return isinstance(value, list | tuple | dict) or hasattr(value, "__array__")


def numbers(value: Any) -> np.ndarray | None:
    """The value as an array of floats, or None if it holds anything but numbers."""
    with suppress(TypeError, ValueError, OverflowError):
        array = np.asarray(value)
        if array.dtype.kind in "biuf" or (
            array.dtype == object and all(hasattr(item, "__float__") for item in array.flat)
        ):
            return array.astype(float)
    return None


def agree(got: Any, expected: Any, tolerance: float) -> bool:
    """Whether two values are the same but for rounding and harmless packaging.

    Lists, tuples, arrays and pandas objects stand for one another. A column stands for a vector,
    and an array of one number for that number. The tolerance is relative to the expected value.
    """
    if isinstance(expected, dict):
        return (
            isinstance(got, dict)
            and got.keys() == expected.keys()
            and all(agree(got[key], expected[key], tolerance) for key in expected)
        )
    if isinstance(expected, list | tuple):
        parts = np.atleast_1d(got) if hasattr(got, "__array__") else got
        return (
            isinstance(parts, list | tuple | range | np.ndarray)
            and len(parts) == len(expected)
            and all(agree(a, b, tolerance) for a, b in zip(parts, expected, strict=True))
        )
    ours, theirs = numbers(expected), numbers(got)
    if ours is None or theirs is None:
        return ours is None and theirs is None and _as_text(got) == _as_text(expected)
    if theirs.shape in [(*ours.shape, 1), (*ours.shape, 1, 1)] and ours.ndim < 2:
        theirs = theirs.reshape(ours.shape)
    if theirs.shape != ours.shape:
        return False
    finite = np.isfinite(ours)
    if not finite.all() and not np.array_equal(theirs[~finite], ours[~finite], equal_nan=True):
        return False
    theirs, ours = theirs[finite], ours[finite]
    least = min(np.abs(ours).max(initial=0), 1) or 1  # the size that a smaller entry counts as
    allowed = tolerance * np.maximum(np.abs(ours), least) + min(tolerance, 1e-9)
    return bool((np.abs(theirs - ours) <= allowed).all())


def _as_text(value: Any) -> str:
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    return str([_as_text(part) for part in value] if isinstance(value, list | tuple) else value)


def changed(before: Any, after: Any) -> bool:
    """Whether an argument's numbers or shape were altered."""
    if isinstance(before, np.ndarray) and before.dtype != object:
        return before.shape != after.shape or before.tobytes() != after.tobytes()
    reshaped = getattr(before, "shape", None) != getattr(after, "shape", None)
    return is_data(before) and (reshaped or not agree(after, before, 0))


def too_deep(value: Any, levels: int = 8) -> bool:
    """Whether lists are nested beyond reason. NumPy never finishes with one that holds itself."""
    return isinstance(value, list | tuple) and (
        not levels or any(too_deep(part, levels - 1) for part in value)
    )


def all_equal(values: list) -> bool:
    """Whether the values differ by rounding at most."""
    return all(agree(value, values[0], 1e-9) for value in values)


def is_constant(got: list, expected: list) -> bool:
    """Whether the results are all the same, although the right ones are not."""
    return all_equal(got) and not all_equal(expected)


def all_finite(value: Any) -> bool:
    """False if there is a NaN or an infinity anywhere in the value."""
    if isinstance(value, list | tuple):
        return all(all_finite(part) for part in value)
    array = numbers(value)
    return array is None or bool(np.isfinite(array).all())


def describe(value: Any, with_shape: bool = True) -> str:
    """The value as a learner would write it, cut short if it is long."""
    if isinstance(value, float | np.floating):
        text = f"{value + 0.0:.7g}"
    elif isinstance(value, np.generic):
        text = repr(value.item())
    elif isinstance(value, list | tuple):
        parts = [describe(part) for part in value[:12]] + ["..."] * (len(value) > 12)
        text = (",\n" if any("\n" in part for part in parts) else ", ").join(parts)
        text = f"[{text}]" if isinstance(value, list) else f"({text})"
    elif hasattr(value, "columns"):
        text = value.to_string(max_rows=8, index=False)
    elif hasattr(value, "__array__"):
        array = np.asarray(value)
        text = np.array2string(
            array, 60, separator=", ", threshold=40, formatter={"float_kind": describe}
        )
        if with_shape and (array.ndim > 1 or array.size > 40):
            text += "  " + tr("shape {shape}", shape=array.shape)
    elif callable(value) and hasattr(value, "__name__"):
        summary = (value.__doc__ or "").strip().partition("\n")[0]
        text = tr(summary) or tr("the function {name}", name=value.__name__)
    else:
        text = repr(value)
    return text if len(text) <= 800 else text[:800] + " ..."
