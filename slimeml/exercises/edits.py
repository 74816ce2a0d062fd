"""Small edits of a function's syntax tree, each of which mends or makes one mistake."""

import ast
import inspect
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

import numpy as np

from slimeml.exercises.forms import NUMPY, build, letters, match, parse
from slimeml.exercises.mistakes import Mistake
from slimeml.exercises.running import Function, syntax_tree
from slimeml.languages import tr

NUMBERS = (2, 1, 0, 0.5, -1, 3)
METHODS = {"sum", "mean", "prod", "min", "max", "argmin", "argmax", "argsort", "std", "var", "dot"}


@dataclass
class Edit:
    message: str  # names the mistake
    place: Any  # the node to point at
    changes: list[tuple[Any, Any, Any]]  # each is (container, key, new), for container[key] = new
    within: Any = None  # the node around the place, if the place is only a name or a number
    quoted: Iterable[str] = ()  # the pieces of code that the message quotes


class Code:
    """The syntax tree of a function, from which edited functions are made."""

    def __init__(self, function: Function, tree: ast.FunctionDef) -> None:
        self.tree = tree
        tree.decorator_list = []
        function = inspect.unwrap(function)
        outer = inspect.getclosurevars(function).nonlocals
        self.namespace = function.__globals__ | dict(outer) | {NUMPY: np}
        self.parameters = [argument.arg for argument in tree.args.args]
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        self.read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        assigned = [name.id for name in names if isinstance(name.ctx, ast.Store)]
        self.variables = list(dict.fromkeys(self.parameters + assigned))
        # A list is never guessed: `a.append(a)` makes one that NumPy cannot finish reading.
        lists = {name for node in ast.walk(tree) for name in _new_lists(node)}
        self.guessable = [name for name in self.variables if name not in lists]
        self.text = {node: ast.unparse(node) for node in ast.walk(tree)}
        self.slots = sorted(self._slots(tree), key=lambda slot: -slot[0][slot[1]].lineno)

    @classmethod
    def of(cls, function: Function) -> "Code | None":
        tree = syntax_tree(function)
        return cls(function, tree) if isinstance(tree, ast.FunctionDef) else None

    def _is_module(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Attribute):
            return self._is_module(node.value)
        return inspect.ismodule(self.namespace.get(getattr(node, "id", "")))

    def _slots(self, parent: ast.AST) -> Iterator[tuple[Any, Any, ast.AST]]:
        """Each (container, key, parent) at which a statement or a value can be replaced."""
        if (
            isinstance(parent, ast.Call)
            and isinstance(method := parent.func, ast.Attribute)
            and method.attr in METHODS
            and not self._is_module(method)
        ):  # write x.sum() as np.sum(x), so that one form matches both
            parent.args.insert(0, method.value)
            method.value = ast.copy_location(ast.Name(NUMPY, ast.Load()), method)
        for field, part in ast.iter_fields(parent):
            keys: Iterable = range(len(part)) if isinstance(part, list) else [field]
            container: Any = part if isinstance(part, list) else vars(parent)
            for key in keys:
                node = container.get(key) if key == field else container[key]
                if not isinstance(node, ast.AST) or isinstance(node, ast.JoinedStr):
                    continue
                is_value = isinstance(node, ast.expr) and not (
                    field == "func"
                    or isinstance(getattr(node, "ctx", None), ast.Store)
                    or (isinstance(parent, ast.Attribute) and self._is_module(node))
                    or (isinstance(node, ast.Constant) and not isinstance(node.value, int | float))
                )
                if is_value or isinstance(node, ast.stmt):
                    yield container, key, parent
                yield from self._slots(node)

    def function(self, *edits: Edit) -> Function:
        """The function with these edits made. The tree is left as it was."""
        changes = [change for edit in edits for change in edit.changes]
        old = [(container, key, container[key]) for container, key, _ in changes]
        try:
            for container, key, new in changes:
                container[key] = new
            with warnings.catch_warnings(action="ignore"):
                code = compile(ast.Module([self.tree], []), "<edited>", "exec")
        finally:
            for container, key, node in old:
                container[key] = node
        exec(code, self.namespace)
        return self.namespace[self.tree.name]

    def holds(self, form: str) -> bool:
        """Whether some piece of the code has this form."""
        return any(match(parse(form), container[key], {}) for container, key, _ in self.slots)

    def tools(self) -> dict[str, Function]:
        """The functions of this package that the code calls."""
        values = {name: self.namespace.get(name) for name in sorted(self.read)}
        return {
            name: value
            for name, value in values.items()
            if inspect.isfunction(value) and value.__module__.startswith("slimeml.")
        }

    def rewrites(
        self, mistakes: Iterable[Mistake], variables: list[str], tools: Iterable[str] = ()
    ) -> Iterator[Edit]:
        """For each (form, new form, message), rewrite each piece of code that has the form.

        A mistake that is written twice is also rewritten in both places at once.
        """
        names, functions = ([ast.Name(n, ast.Load()) for n in ids] for ids in (variables, tools))
        numbers = [ast.Constant(number) for number in NUMBERS]
        guesses: dict[str, list] = {"V": names, "W": names, "L": numbers, "G": functions}
        for form, new_form, message, *words in mistakes:
            fields = dict(zip(("wrong", "right"), words, strict=False))
            unknown = sorted(letters(new_form) - letters(form))
            for guess in product(*(guesses.get(letter, []) for letter in unknown)):
                known = dict(zip(unknown, guess, strict=True))
                edits = list(self._rewrites(form, new_form, message, fields, known))
                yield from edits
                alike = defaultdict(list)
                for edit in edits:
                    container, key, _ = edit.changes[0]
                    alike[self.text[container[key]] if form in "AVK" else ""].append(edit)
                for first, *others in alike.values():
                    if others:
                        changes = [edit.changes[0] for edit in (first, *others)]
                        again = first.message + " " + tr("This happens more than once.")
                        yield replace(first, message=again, changes=changes)

    def _rewrites(
        self, form: str, new_form: str, message: str, fields: dict, known: dict
    ) -> Iterator[Edit]:
        for container, key, parent in self.slots:
            node, bindings = container[key], dict(known)
            if match(parse(form), node, bindings):
                new = ast.fix_missing_locations(build(parse(new_form), bindings))
                if isinstance(new, ast.Name | ast.Constant) and ast.unparse(new) == self.text[node]:
                    continue
                texts = {
                    letter: self.text.get(code) or ast.unparse(code)
                    for letter, code in bindings.items()
                    if f"{{{letter}}}" in message
                }
                is_small = isinstance(node, ast.Name | ast.Constant)
                reads_well = isinstance(parent, ast.expr) and not isinstance(parent, ast.Tuple)
                within = parent if is_small and reads_well else None
                sentence = tr(message, **fields, **texts)
                yield Edit(sentence, node, [(container, key, new)], within, texts.values())

    def moves(self) -> Iterator[Edit]:
        """Mend a statement that is in the wrong place, or whose result is thrown away."""
        for parent in ast.walk(self.tree):
            body = getattr(parent, "body", None)
            if isinstance(body, list):
                for i in range(len(body)):
                    for message, place, new, count in self._moves(*body[i : i + 2]):
                        lines = [
                            *body[:i],
                            *map(ast.fix_missing_locations, new),
                            *body[i + count :],
                        ]
                        yield Edit(message, place, [(vars(parent), "body", lines)])

    def _moves(self, line: Any, following: Any = None) -> Iterator[tuple[str, Any, list, int]]:
        """Each (message, place, new statements, how many statements they replace)."""
        if isinstance(line, ast.For | ast.While):
            *start, last = line.body
            message = tr("A line is inside the loop, but belongs after it.")
            yield message, last, [_with_body(line, start), last], 1
            for inner in line.body:
                rest = _with_body(line, [other for other in line.body if other is not inner])
                message = tr("A line is inside the loop, but belongs before it.")
                yield message, inner, [inner, rest], 1
            if following:
                longer = _with_body(line, [*line.body, following])
                message = tr("A line is after the loop, but belongs inside it.")
                yield message, following, [longer], 2
        if isinstance(following, ast.For | ast.While):
            longer = _with_body(following, [line, *following.body])
            message = tr("A line is before the loop, but must be run in every round.")
            yield message, line, [longer], 2
        if isinstance(line, ast.Expr) and isinstance(test := line.value, ast.Compare):
            target: Any = copy(test.left)
            target.ctx = ast.Store()
            stored = ast.Assign([target], test.comparators[0])
            yield tr("`==` only compares. To store a value, write `=`."), line, [stored], 1
        if isinstance(line, ast.Expr):
            for name in self.variables:
                kept = ast.Assign([ast.Name(name, ast.Store())], line.value)
                message = tr("A result is thrown away. Keep it with `{name} = …`.", name=name)
                yield message, line, [kept], 1
        if isinstance(line, ast.Assign) and isinstance(line.targets[0], ast.Name):
            for name in self.variables:
                also = ast.Assign([*line.targets, ast.Name(name, ast.Store())], line.value)
                message = tr("A new value is found, but `{name}` never gets it.", name=name)
                yield message, line, [also], 1
        if isinstance(line, ast.Assign | ast.Return | ast.AugAssign):
            names = {node.id for node in ast.walk(line) if isinstance(node, ast.Name)}
            for a, b in combinations([name for name in self.variables if name in names], 2):
                other = deepcopy(line)
                for node in ast.walk(other):
                    if isinstance(node, ast.Name):
                        node.id = {a: b, b: a}.get(node.id, node.id)
                yield tr("`{a}` and `{b}` are swapped.", a=a, b=b), line, [other], 1
        if following:
            yield tr("Two lines are in the wrong order."), line, [following, line], 2
        yield tr("There is a step too many."), line, [ast.Pass()], 1


def _new_lists(node: ast.AST) -> list[str]:
    """The names that this node sets, if it is an assignment that makes a list."""
    if not isinstance(node, ast.Assign):
        return []
    parts = [node.value, getattr(node.value, "left", None), *getattr(node.value, "elts", [])]
    is_list = any(isinstance(part, ast.List | ast.ListComp) for part in parts)
    if not is_list and not ast.unparse(node.value).startswith("list("):
        return []
    return [name.id for name in ast.walk(node.targets[0]) if isinstance(name, ast.Name)]


def _with_body(loop: ast.For | ast.While, body: list[ast.stmt]) -> ast.stmt:
    loop = copy(loop)
    loop.body = body or [ast.Pass()]
    return loop
