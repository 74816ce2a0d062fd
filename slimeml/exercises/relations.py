"""Simple relations between a learner's results and the right ones, which hold on every input."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from slimeml.exercises.values import ROUNDING, agree, all_finite, describe, numbers
from slimeml.languages import phrase, tr

BROADCASTING = phrase(
    "Is a sum missing? Or is this broadcasting? A column of shape (N, 1) with a vector of shape "
    "(N,) makes an (N, N) table. `.ravel()` turns the column into a vector."
)

# What was done to the right answer, to give the learner's.
SPOILED: list[tuple[Callable, str]] = [
    (np.negative, phrase("Your result has the wrong sign.")),
    (
        lambda a: 1 - a,
        phrase("Your result is 1 minus the expected one: it describes the opposite case."),
    ),
    (np.square, phrase("Your result is the square of the expected one. Is a square root missing?")),
    (np.sqrt, phrase("Your result is the square root of the expected one.")),
    (
        np.log,
        phrase("Your result is the logarithm of the expected one. `np.exp` undoes a logarithm."),
    ),
    (lambda a: -np.log(a), phrase("Your result is minus the logarithm of the expected one.")),
    (np.exp, phrase("Your result is `exp` of the expected one. Is a logarithm missing?")),
    (
        np.reciprocal,
        phrase("Your result is 1 divided by the expected one. Is a fraction upside down?"),
    ),
    (np.abs, phrase("Your result has the right size, but it is never negative. The sign is lost.")),
    (
        np.transpose,
        phrase("Your result is the transpose of the expected one: swap rows and columns."),
    ),
    (np.linalg.inv, phrase("Your result is the inverse of the expected matrix.")),
    (lambda a: a[::-1], phrase("Your values are right, but in reverse order.")),
    (np.sort, phrase("Your values are right, but they are sorted. Keep their order.")),
    (
        np.trunc,
        phrase("Your result has lost its fractions. Look for `//`, `int` or an integer array."),
    ),
    (
        np.floor,
        phrase("Your result is rounded down. Look for `//`, which divides and rounds down."),
    ),
    *(
        (
            lambda a, digits=digits: a.round(digits),
            phrase("Your result is rounded. Keep all its digits."),
        )
        for digits in range(6)
    ),
    (
        np.sum,
        phrase("Your result is the sum of the expected values. Return them all, with no sum."),
    ),
    (
        np.mean,
        phrase("Your result is the mean of the expected values. Return them all, with no mean."),
    ),
    (np.ravel, phrase("Your values are right, but in one long vector. They should form a matrix.")),
    (lambda a: a[0], phrase("Your result is only the first of the expected values.")),
    (lambda a: a[-1], phrase("Your result is only the last of the expected values.")),
    (lambda a: a[:, :-1], phrase("Your columns are right, but the last one is missing.")),
    (lambda a: a[:, 1:], phrase("Your columns are right, but the first one is missing.")),
    (lambda a: a[:-1], phrase("Your values are right, but the last one is missing.")),
    (lambda a: a[1:], phrase("Your values are right, but the first one is missing.")),
]

# What is still to be done to the learner's answer, to give the right one.
UNFINISHED: list[tuple[Callable, str]] = [
    (
        np.squeeze,
        phrase("Your values are right, but they have an extra pair of brackets around them."),
    ),
    (lambda a: a[0], phrase("The first of your values is the answer. Return only that one.")),
    (np.sum, phrase("Your result is an array of the right terms. Add them up into one number.")),
    (
        np.mean,
        phrase("Your result is an array of the right terms. Take their mean, to get one number."),
    ),
    (
        np.prod,
        phrase("Your result is an array of the right factors. Multiply them into one number."),
    ),
    (lambda a: a.sum(axis=0), phrase("Your result still needs a sum down each column.")),
    (lambda a: a.sum(axis=1), phrase("Your result still needs a sum along each row.")),
    (lambda a: a[-1], phrase("The last of your values is the answer. Return only that one.")),
    (lambda a: a[:, :-1], phrase("Your result has a column too many, at the end.")),
    (lambda a: a[:, 1:], phrase("Your result has a column too many, at the start.")),
    (lambda a: a[:-1], phrase("Your result has a value too many, at the end.")),
    (lambda a: a[1:], phrase("Your result has a value too many, at the start.")),
]

COMBINED: list[tuple[Callable, str]] = [
    # Translators: {amount} is a number or a formula.
    (np.multiply, phrase("Your result is the expected one multiplied by {amount}.")),
    # Translators: {amount} is a number or a formula.
    (np.divide, phrase("Your result is the expected one divided by {amount}.")),
    # Translators: {amount} is a number or a formula.
    (np.add, phrase("Your result is the expected one plus {amount}.")),
    # Translators: {amount} is a number or a formula.
    (np.subtract, phrase("Your result is the expected one minus {amount}.")),
]


SIGNS: list[tuple[Callable, str]] = [
    # Translators: this and the next four are clauses that follow "when".
    (np.equal, phrase("{value} is 0")),
    (np.greater, phrase("{value} is positive")),
    (np.less, phrase("{value} is negative")),
    (np.greater_equal, phrase("{value} is 0 or more")),
    (np.less_equal, phrase("{value} is 0 or less")),
]
Condition = tuple[str, dict[str, str]]  # a clause in English, and its fields


class Symptom(NamedTuple):
    """What the results show."""

    fact: str
    is_enough: bool = False  # whether the fact names the mistake by itself
    guess: str = ""  # what to say if no cause is found


def only_zeros(got: list) -> bool:
    return not any(np.any(value) for value in got)


def gives(change: Callable, targets: list, *sources: list) -> bool:
    """Whether `change` turns the sources into the target, on every input."""
    failures = ArithmeticError, LookupError, TypeError, ValueError
    with suppress(*failures), warnings.catch_warnings(action="ignore"):
        rows = zip(targets, *sources, strict=True)
        return all(agree(change(*values), target, ROUNDING) for target, *values in rows)
    return False


def relation(got: list, expected: list, arguments: dict[str, list]) -> str:
    """How the results differ from the right ones. Each list has an item for each input."""
    theirs, ours = [numbers(value) for value in got], [numbers(value) for value in expected]
    if any(array is None for array in theirs + ours) or not all_finite(theirs):
        return ""
    if only_zeros(got):
        return tr("Your result holds only zeros.")
    if len({describe(value) for value in got}) < 3:  # with fewer, a relation may be luck
        return ""
    for change, message in SPOILED:
        if gives(change, theirs, ours):
            return tr(message)
    for change, message in UNFINISHED:
        if gives(change, ours, theirs):
            return tr(message)
    for name, amounts in _amounts(theirs, ours, arguments):
        for change, message in COMBINED:
            if gives(change, theirs, ours, amounts):
                return tr(message, amount=name)
            if gives(lambda a, b, change=change: -change(a, b), theirs, ours, amounts):
                return tr(message, amount=name) + " " + tr("It also has the wrong sign.")
    for axis, message in (
        (0, tr("Your values are right, but in the wrong order.")),
        (-1, tr("Your columns are right, but in the wrong order.")),
    ):
        if gives(lambda a, b: _same_slices(a, b, axis), [True] * len(ours), theirs, ours):  # noqa: B023
            return message
    return ""


def _same_slices(theirs: np.ndarray, ours: np.ndarray, axis: int) -> bool:
    first, second = (sorted(np.moveaxis(a, axis, 0).round(8).tolist()) for a in (theirs, ours))
    return agree(np.array(first), np.array(second), ROUNDING)


def _amounts(theirs: list, ours: list, arguments: dict[str, list]) -> Iterator[tuple[str, list]]:
    """What a result may have been multiplied by or moved by: its name, and its values."""
    with suppress(ValueError), np.errstate(all="ignore"):
        a, b = (np.concatenate([np.ravel(array) for array in arrays]) for arrays in (theirs, ours))
        if a.shape == b.shape:
            i = np.argmax(np.abs(b))
            for constant in max(abs(a[i] / b[i]), abs(b[i] / a[i])), abs(a[i] - b[i]):
                if constant < 1 / ROUNDING:  # a larger one only says that a result is near 0
                    yield f"{constant:.4g}", [constant] * len(ours)
    for name, values in arguments.items():
        arrays: list[Any] = [numbers(value) for value in values]
        if any(array is None for array in arrays):
            continue
        yield f"`{name}`", arrays
        yield f"`{name}**2`", [array**2 for array in arrays]
        if all(array.ndim and len(array) > 1 for array in arrays):
            N = np.array([len(array) for array in arrays])
            counts = {"N": N, "N − 1": N - 1, "N / (N − 1)": N / (N - 1), "√N": N**0.5}
            counts |= {"2N": 2 * N, "N / 2": N / 2, "√(N / (N − 1))": (N / (N - 1)) ** 0.5}
            for formula, count in counts.items():
                amount = tr("{formula} (N is `len({name})`)", formula=formula, name=name)
                yield amount, list(count)


def swapped(got: list, expected: list) -> str:
    """Whether the values of a returned tuple are right but in another order."""
    count = len(expected[0])
    for order in permutations(range(count)) if count <= 5 else ():
        if gives(lambda parts, order=order: tuple(parts[i] for i in order), got, expected):
            return tr(
                "Your values are right, but they are swapped. Check their order after `return`."
            )
    return ""


def wrong_places(got: list, expected: list) -> str:
    """Which entries or columns are wrong, if they are the same ones on every input."""
    pairs = [(numbers(a), numbers(b)) for a, b in zip(got, expected, strict=True)]
    masks = []
    for a, b in pairs:
        if a is None or b is None or a.shape != b.shape or a.ndim not in (1, 2):
            return ""
        masks.append([not agree(a[..., j], b[..., j], ROUNDING) for j in range(a.shape[-1])])
    if sum(map(any, masks)) < 2 or len(masks[-1]) < 2:  # too little to show a pattern
        return ""
    is_matrix = np.ndim(expected[0]) > 1
    for j in range(-1, min(map(len, masks))):
        if all(sum(mask) == mask[j] for mask in masks):
            if j >= 0:
                index = f"[{':, ' * is_matrix}{j}]"
                return tr("Your result is right except at `{index}`.", index=index)
            if is_matrix:
                return tr("Only the last column is wrong.")
            return tr("Only the last entry is wrong.")
    return ""


def difference(got: list, expected: list) -> str:
    """Something true about results that follow no pattern. The first result is a wrong one."""
    theirs, ours = numbers(got[0]), numbers(expected[0])
    if theirs is None or ours is None or theirs.size != ours.size:
        return ""
    if len(got) > 4:
        for beyond, message in (
            (np.greater, phrase("Your result is too large on all {count} inputs that were tried.")),
            (np.less, phrase("Your result is too small on all {count} inputs that were tried.")),
        ):
            if gives(lambda a, b, f=beyond: f(a, b).all(), [True] * len(got), got, expected):
                return tr(message, count=len(got))
    if ours.size == 1:
        gap = theirs.item() - ours.item()
        if gap > 0:
            return tr("On this input, your result is too large by {gap:.3g}.", gap=gap)
        return tr("On this input, your result is too small by {gap:.3g}.", gap=-gap)
    wrong = sum(not agree(a, b, ROUNDING) for a, b in zip(theirs.flat, ours.flat, strict=True))
    return tr(
        "On this input, your result is wrong in {wrong} of its {total} places.",
        wrong=wrong,
        total=ours.size,
    )


def _conditions(arguments: dict[str, Any], expected: Any) -> Iterator[Condition]:
    """Things that are true of one input, the most exact first."""
    arrays = {name: a for name, value in arguments.items() if (a := numbers(value)) is not None}
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1}
    for name, array in arrays.items():
        if array.ndim == 2:
            yield f"`{name}.shape[1] == {array.shape[1]}`", {}
        if array.ndim and len(np.unique(array, axis=0)) < len(array):
            # Translators: a clause that follows "when".
            yield phrase("`{name}` holds the same value twice"), {"name": name}
        if not array.ndim:
            yield f"`{name} == {array:g}`", {}
            yield from _signs(array, f"`{name}`")
            for other, vector in vectors.items():
                if array > 1 and len(vector) % array == 0:
                    yield f"`len({other}) % {name} == 0`", {}
                if array in vector:
                    # Translators: a clause that follows "when".
                    yield phrase("an entry of `{a}` equals `{b}`"), {"a": other, "b": name}
    if isinstance(expected, int | float):
        # Translators: the {value} of "{value} is positive".
        yield from _signs(expected, tr("the expected result"))


def _signs(number: Any, name: str) -> list[Condition]:
    return [(clause, {"value": name}) for holds, clause in SIGNS if holds(number, 0)]


def when_it_fails(right: list[tuple[dict, Any]], wrong: list[tuple[dict, Any]]) -> str:
    """A condition that tells right from wrong. Each item is (arguments, expected result)."""
    if min(len(right), len(wrong)) < 3:
        return ""
    passes, failures = ([list(_conditions(*item)) for item in items] for items in (right, wrong))

    def share(condition: Condition, inputs: list[list[Condition]]) -> float:
        return sum(condition in conditions for conditions in inputs) / len(inputs)

    for condition in passes[0]:
        if share(condition, passes) == 1 and share(condition, failures) == 0:
            # Translators: {condition} is code, or a clause such as "`x` is negative".
            return tr(
                "Your function is right when {condition}, and wrong on the other inputs.",
                condition=tr(condition[0], **condition[1]),
            )
    for condition in failures[0]:
        if share(condition, failures) == 1 and share(condition, passes) <= 0.25:
            # Translators: {condition} is code, or a clause such as "`x` is negative".
            return tr(
                "On the inputs that were tried, your function is wrong only when {condition}.",
                condition=tr(condition[0], **condition[1]),
            )
    return ""


def shape_fault(got: Any, expected: Any, case: tuple) -> Symptom:
    """Name a mistake that shows in the shape of one answer."""
    ours, theirs = numbers(expected), numbers(got)
    if ours is None:
        return Symptom("")
    if theirs is None:
        return Symptom(_not_numbers(got))
    if agree(np.zeros(theirs.shape), np.zeros(ours.shape), 0):
        return Symptom("")
    if not theirs.ndim:
        message = phrase("Your result is one number, but an array of shape {ours} is expected.")
    elif ours.ndim:
        message = phrase("Your result has shape {yours}, but shape {ours} is expected.")
    else:
        message = phrase("Your result is an array of shape {yours}, but one number is expected.")
    shapes = tr(message, yours=theirs.shape, ours=ours.shape)
    lengths = {len(array) for array in map(numbers, case) if array is not None and array.ndim}
    if ours.ndim < theirs.ndim and any(n > 1 and theirs.shape.count(n) > 1 for n in lengths):
        return Symptom(shapes, guess=tr(BROADCASTING))
    return Symptom(shapes if ours.ndim else shapes + " " + tr("Is a sum or a mean missing?"))


def _not_numbers(got: Any) -> str:
    if callable(got):
        return tr("Your result is a function or a method. Call it with `()` to get its value.")
    if isinstance(got, tuple):
        return tr(
            "Your result is a tuple of {count} things. Return only the one that is asked for.",
            count=len(got),
        )
    return tr("The result should be made of numbers alone, and yours holds something else.")
