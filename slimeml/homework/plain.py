"""Arguments and results as JSON. Unlike a pickle, it runs no code when it is read."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

LARGEST = 1_000_000  # entries in one array or list


@dataclass
class Other:
    """Stands for a value that is not plain data, and so is never a right answer."""

    name: str

    def __repr__(self) -> str:
        return f"<{self.name}>"


def dumps(value: Any) -> str:
    return json.dumps(_tagged(value), ensure_ascii=False, separators=(",", ":"))


def loads(text: str) -> Any:
    return _untagged(json.loads(text))


def is_plain(value: Any) -> bool:
    """Whether the value comes back from JSON as the same kind of thing."""
    if isinstance(value, dict):
        return is_plain(list(value.items()))
    if isinstance(value, list | tuple):
        return len(value) <= LARGEST and all(map(is_plain, value))
    if isinstance(value, np.ndarray | np.generic):
        return value.size <= LARGEST and value.dtype.kind in "biufU"
    return value is None or isinstance(value, int | float | str)


def _tagged(value: Any) -> Any:
    """JSON's own numbers and texts stay as they are. Anything else is [kind, *contents]."""
    if hasattr(value, "__array__") and not isinstance(value, type):
        array = np.asarray(value)
        if array.size > LARGEST:
            return ["other", f"array of shape {array.shape}"]
        if not is_plain(array):
            return _tagged(array.tolist())
        kind = "scalar" if isinstance(value, np.generic) else "array"
        return [kind, array.dtype.str, array.shape, array.ravel().tolist()]
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, dict):
        return ["dict", *map(_tagged, value.items())]
    if isinstance(value, list | tuple | range) and len(value) <= LARGEST:
        return ["tuple" if isinstance(value, tuple) else "list", *map(_tagged, value)]
    if hasattr(type(value), "__float__"):  # such as a Fraction
        return float(value)
    return ["other", type(value).__name__]


def _untagged(tagged: Any) -> Any:
    match tagged:
        case ["array" | "scalar" as kind, dtype, shape, entries]:
            array = np.array(entries, dtype).reshape(shape)
            return array if kind == "array" else array[()]
        case ["dict", *pairs]:
            return dict(map(_untagged, pairs))
        case ["list", *parts]:
            return list(map(_untagged, parts))
        case ["tuple", *parts]:
            return tuple(map(_untagged, parts))
        case ["other", name]:
            return Other(name)
    return tagged
