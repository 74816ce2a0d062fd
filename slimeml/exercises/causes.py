"""Finding the mistake in the code, by trying small changes until one explains every result."""

import ast
from collections.abc import Callable, Iterable
from itertools import chain, combinations, product
from time import process_time

import numpy as np

from slimeml.exercises.edits import Code, Edit
from slimeml.exercises.mistakes import LIKELY, OMISSIONS, SHAPES, STEPS, UNLIKELY, Mistake
from slimeml.exercises.running import Function, run
from slimeml.exercises.values import ROUNDING, agree, all_finite, is_data
from slimeml.languages import phrase, tr

SEARCH_SECONDS = 0.75  # of processor time; the search for one mend gets three times as much
SIDE_EFFECTS = {"plt", "plots", "open", "input", "breakpoint", "os", "Path", "time", "shutil"}
Test = Callable[[Function], bool]

PLACES = [
    phrase("Look at line {line}."),
    phrase("Look at {code} on line {line}."),
    # Translators: {code} is a name or a number, and {context} is the code around it.
    phrase("Look at {code} in {context} on line {line}."),
]

# In each message, {x} is the name of an argument.
MISREAD: list[tuple[Callable, str]] = [
    (
        lambda a: a + 1,
        phrase("Your results are right for `{x} + 1`, not for `{x}`. You are off by one."),
    ),
    (
        lambda a: a - 1,
        phrase("Your results are right for `{x} - 1`, not for `{x}`. You are off by one."),
    ),
    (
        np.negative,
        phrase("Your results are right for `-{x}`, so `{x}` is used with the wrong sign."),
    ),
    (
        lambda a: 1 - a,
        phrase("Your results are right for `1 - {x}`, so `{x}` and `1 - {x}` are swapped."),
    ),
    (
        np.transpose,
        phrase("Your results are right for `{x}.T`. The rows and columns of `{x}` are mixed."),
    ),
    (
        lambda a: a**0,
        phrase("Your results are right only if `{x}` is 1. It is left out somewhere."),
    ),
    (
        lambda a: a * 0,
        phrase("Your results are right only if `{x}` is 0. It is left out somewhere."),
    ),
    (np.sqrt, phrase("Your results are right for the square root of `{x}`. Is a square missing?")),
    (np.square, phrase("Your results are right for `{x}**2`, so `{x}` is squared once too often.")),
    (
        lambda a: 2 * a,
        phrase("Your results are right for `2 * {x}`. Check the factors of 2 beside it."),
    ),
    (
        lambda a: a / 2,
        phrase("Your results are right for `{x} / 2`. Check the factors of 2 beside it."),
    ),
    (np.abs, phrase("Your results are right for `abs({x})`, so the sign of `{x}` is lost.")),
]


def _search(
    code: Code, candidates: Iterable[tuple[Edit, ...]], test: Test, effort: int = 1
) -> tuple[Edit, ...]:
    """The first edits whose function passes the test, if they are found in time."""
    deadline = process_time() + effort * SEARCH_SECONDS
    for edits in candidates:
        if process_time() > deadline:
            break
        try:
            function = code.function(*edits)
        except Exception:  # not every edit is valid Python
            continue
        if test(function):
            return edits
    return ()


def can_be_edited(code: Code, behaves_the_same: Test) -> bool:
    """Whether the source is that of the function, and is harmless to run many times."""
    no_change = Edit("", None, [])
    return not code.read & SIDE_EFFECTS and bool(_search(code, [(no_change,)], behaves_the_same))


def pointing(code: Code, edit: Edit) -> str:
    """The edit's message, after a sentence that says where it applies."""
    texts = [code.text[node] for node in (edit.place, edit.within) if node]
    quotes = [f"`{text}`" for text in texts if len(text) <= 70 and not set(text) & set("\n`")]
    fields = dict(zip(("code", "context"), quotes, strict=False))
    return f"{tr(PLACES[len(quotes)], line=edit.place.lineno, **fields)} {edit.message}"


def one_mend(code: Code, is_right: Test, tools: dict[str, Function], may_add: bool) -> str:
    """Point at the one place where a small edit makes the learner's function right.

    With `may_add`, the edit may also add a step, or guess a number or its sign.
    """
    # A tool that the learner calls is not lent: any edit would then seem to mend a missing import.
    tools = {name: tool for name, tool in tools.items() if name not in code.read}
    code.namespace = tools | code.namespace
    guesses = "A", "-A", "K", "A ** K"
    likely = [m for m in LIKELY if may_add or m[0] not in guesses or m[1] == "A.T"]
    candidates = chain(
        code.rewrites(likely, code.guessable),
        code.moves(),
        code.rewrites(SHAPES + UNLIKELY if may_add else [], code.guessable, tools),
    )
    edits = _search(code, ((edit,) for edit in candidates), is_right, effort=3)
    return pointing(code, edits[0]) if edits else ""


def two_mends(code: Code, is_right: Test) -> str:
    """Point at two such places."""
    edits = [
        *code.rewrites([m for m in LIKELY if m[0] not in "AVK"], code.guessable),
        *code.moves(),
    ]
    pairs = ((first, second) for i, second in enumerate(edits) for first in edits[:i])
    return " ".join(pointing(code, edit) for edit in _search(code, pairs, is_right))


def mend_and_relation(code: Code, relation_of: Callable[[Function], str]) -> str:
    """Point at a place after whose mend the results differ from the right ones in a simple way."""
    # To delete a piece of code can delete the one real mistake, and so make two out of one.
    mistakes = [m for m in LIKELY if m[0] not in "VK" and m[1] not in "AB"]
    candidates = ((edit,) for edit in code.rewrites(mistakes, code.guessable))
    for edit in _search(code, candidates, lambda function: bool(relation_of(function))):
        rest = relation_of(code.function(edit))
        also = tr("When that is mended, a second mistake remains.")
        return f"{pointing(code, edit)} {also} {rest}"
    return ""


def spoiled_solution(solution: Code, theirs: Code | None, is_theirs: Test) -> str:
    """Name the mistake that, when it is made in the solution, gives the learner's results."""
    mistakes = LIKELY + SHAPES + UNLIKELY + OMISSIONS
    # A wrong form that the learner has not written could fit only by luck.
    backwards: list[Mistake] = [
        (m[1], m[0], *m[2:]) for m in mistakes if not theirs or theirs.holds(m[0])
    ]
    # Plain omissions come first, and forms that match anywhere come last.
    omissions = {form for form, _, _ in STEPS}
    backwards.sort(key=lambda m: (m[1] != "A" or m[0] not in omissions, m[0] == "A"))
    # The learner does not know the solution's own variables.
    own = set(solution.variables) - set(solution.parameters)
    candidates = (
        (edit,)
        for edit in solution.rewrites(backwards, solution.parameters)
        if own.isdisjoint(edit.quoted)
    )
    for edit in _search(solution, candidates, is_theirs):
        names = {
            node.id for node in ast.walk(edit.within or edit.place) if isinstance(node, ast.Name)
        }
        used = tr(", ").join(f"`{name}`" for name in solution.parameters if name in names)
        found = tr("One possible mistake gives exactly your results.")
        where = tr("Look at the step that uses {arguments}.", arguments=used) if used else ""
        return f"{found} {edit.message} {where}".strip()
    return ""


def misread_argument(solution: Function, parameters: list[str], is_theirs: Test) -> str:
    """Name the change of the arguments after which the solution gives the learner's results."""

    def explains(changes: dict[int, Callable]) -> bool:
        return is_theirs(
            lambda *a: solution(*(changes[i](a) if i in changes else a[i] for i in range(len(a))))
        )

    for i, j in combinations(range(len(parameters)), 2):
        if explains({i: lambda a, j=j: a[j], j: lambda a, i=i: a[i]}):
            a, b = parameters[i], parameters[j]
            return tr("Your results are right if `{a}` and `{b}` are swapped.", a=a, b=b)
    for change, message in MISREAD:
        for i, name in enumerate(parameters):
            if explains({i: lambda a, i=i, change=change: change(a[i])}):
                return tr(message, x=name)
    return ""


def right_for_plain_value(
    function: Function, solution: Function, parameters: list[str], cases: list[tuple]
) -> str:
    """Name a number among the arguments that makes the function right if it is 1, or 0."""

    def is_right_with(case: tuple) -> bool:
        ours = run(solution, case, seconds=SEARCH_SECONDS)
        does_nothing = any(agree(ours.value, argument, ROUNDING) for argument in case)
        if ours.error or does_nothing or not all_finite(ours.value):
            return False
        return run(function, case, seconds=SEARCH_SECONDS).matches(ours, ROUNDING)

    for plain, (i, name) in product((1, 0), enumerate(parameters)):
        if all(
            isinstance(case[i], int | float)
            and is_right_with((*case[:i], type(case[i])(plain), *case[i + 1 :]))
            for case in cases
        ):
            return tr(
                "Your function is right when `{name}` is {number}. What changes when it is not?",
                name=name,
                number=plain,
            )
    return ""


def ignored_argument(code: Code, solution: Code) -> str:
    """Name an argument that the solution reads and the learner's function does not."""
    for name, ours in zip(code.parameters, solution.parameters, strict=False):
        if ours in solution.read and name not in code.read:
            return tr("Your function never uses `{name}`.", name=name)
    return ""


def borrowed_data(code: Code) -> str:
    """Name data that the function reads from the notebook."""
    for name in sorted(code.read - set(code.variables)):
        value = code.namespace.get(name)
        if is_data(value) or isinstance(value, int | float):
            return tr(
                "`{name}` comes from the notebook, so it is the same for every input.", name=name
            )
    return ""
