"""Finding the first wrong step, by lending the learner's function the solution's own values.

If the function is right once one of its expressions takes a value from the solution, then the
mistake is in that expression, whatever method the learner chose.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterator
from time import process_time
from typing import Any

import numpy as np

from slimeml.exercises import causes
from slimeml.exercises.edits import Code, Edit
from slimeml.exercises.running import Function, run
from slimeml.exercises.values import ROUNDING, agree, describe
from slimeml.languages import tr

HOOK = "_watched_step"  # the name by which edited code calls us
CALCULATIONS = ast.BinOp | ast.UnaryOp | ast.Call | ast.Compare | ast.Subscript
Values = dict[int, list]  # for each slot of the code, its value each time that it was reached


def first_wrong_step(
    code: Code, solution: Code, cases: list[tuple], passes: Callable[[Function, int], bool]
) -> str:
    """Point at the earliest such expression. `passes` tries a function on the case of a number."""
    theirs = _record(code, cases[0])
    ours = [_record(solution, case) for case in cases]
    result = run(solution.function(), cases[0]).value
    # To lend the result itself would show nothing.
    lendable = [step for step, values in ours[0].items() if not agree(values[-1], result, ROUNDING)]
    deadline = process_time() + causes.SEARCH_SECONDS
    for slot, values in theirs.items():
        borrower = code.function(_hook(code, slot))
        for step in (s for s in lendable if np.shape(ours[0][s][0]) == np.shape(values[0])):
            if process_time() > deadline:
                return ""
            if all(
                passes(_lend(code, borrower, record.get(step, [])), number)
                for number, record in enumerate(ours)
            ):
                return _report(code, slot, values, ours[0][step])
    return ""


def _hook(code: Code, slot: int, keep: bool = False) -> Edit:
    """Put a call of the hook in place of an expression or, with `keep`, around it."""
    container, key, _ = code.slots[slot]
    node = container[key]
    arguments = [ast.Constant(slot), node] if keep else []
    call = ast.copy_location(ast.Call(ast.Name(HOOK, ast.Load()), arguments, []), node)
    return Edit("", node, [(container, key, ast.fix_missing_locations(call))])


def _record(code: Code, case: tuple) -> Values:
    """The numbers that the code calculates on this input, in the order in which it does so."""
    values: Values = defaultdict(list)

    def note(slot: int, value: Any) -> Any:
        if isinstance(value, np.ndarray | np.generic | int | float):
            values[slot].append(value.copy() if isinstance(value, np.ndarray) else value)
        return value

    slots = [i for i, (at, key, _) in enumerate(code.slots) if isinstance(at[key], CALCULATIONS)]
    code.namespace[HOOK] = note
    run(code.function(*(_hook(code, slot, keep=True) for slot in slots)), case)
    return values


def _lend(code: Code, borrower: Function, values: list) -> Function:
    """The borrower, whose hook now gives it copies of these values, one at a time."""
    copies: Iterator = (v.copy() if isinstance(v, np.ndarray) else v for v in values)
    code.namespace[HOOK] = copies.__next__
    return borrower


def _report(code: Code, slot: int, theirs: list, ours: list) -> str:
    for got, needed in zip(theirs, ours, strict=False):
        if not agree(got, needed, ROUNDING):
            message = tr(
                "On this input it gives {got}. If it gave {needed}, the rest of your function "
                "would be right.",
                got=_brief(got),
                needed=_brief(needed),
            )
            return causes.pointing(code, Edit(message, _hook(code, slot).place, []))
    return ""


def _brief(value: Any) -> str:
    text = " ".join(describe(value, with_shape=False).split())
    return f"`{text if len(text) <= 80 else text[:80].rpartition(' ')[0] + ' ...'}`"
