"""The process that runs one submission. It is given inputs, and never a solution or an answer.

It reads its job from standard input, and writes one JSON object to a line. Before each step it
writes {"step": …}, so that process.py can stop it and start it again without that step.
"""

import ast
import builtins
import json
import linecache
import os
import random
import re
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import psutil
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from slimeml.exercises.limits import memory_ceiling
from slimeml.exercises.running import Outcome, blank_lines, run
from slimeml.homework import plain
from slimeml.homework.statements import python_cells, statements, take_check

LARGEST_FILE = 100 * 2**20  # bytes
DEFINITIONS = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef


class Shell(InteractiveShell):
    """IPython with no windows and no `!` or `%pip`, which would change the teacher's Python."""

    def ignore(self, *_: Any, **__: Any) -> Any:
        return None, None

    system = getoutput = enable_matplotlib = enable_gui = ask_exit = ignore


class Worker:
    def __init__(self, job: dict[str, Any], report: Callable[..., None]) -> None:
        self.job, self.report = job, report
        config = Config({"HistoryManager": {"enabled": False}})
        self.shell = Shell.instance(config=config)
        self.shell.register_magic_function(self.shell.ignore, "line_cell", "timeit")
        self.namespace = self.shell.user_ns
        self.namespace["np"] = np  # in case the first cell has been deleted
        self.ranks: dict[str, tuple[bool, bool, int]] = {}
        self.answers: dict[str, Callable] = {}
        self.surroundings: dict[str, dict] = {}  # the namespace when each answer was defined

    def run_notebook(self) -> None:
        steps: list[tuple[int, ast.stmt, str]] = []
        for cell, source in enumerate(python_cells(self.job["cells"]), start=1):
            name = _file_name(cell)
            linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
            for part in statements(source):
                if isinstance(part, ast.stmt):
                    steps.append((cell, part, take_check(part)))
                else:
                    text, line, raised = part
                    defined = re.findall(r"\bdef\s+(\w+)", text)
                    self.report(place=[cell, line], error=_described(raised), defines=defined)
        # A statement that lacks a name is tried again, since the cells may be in the wrong order.
        waiting = dict(enumerate(steps))
        while True:
            errors = {
                position: self._execute(position, *step) for position, step in waiting.items()
            }
            again = {i: waiting[i] for i, error in errors.items() if error.startswith("NameError")}
            is_last = len(again) == len(waiting)
            for position, error in errors.items():
                if error and (is_last or position not in again):
                    cell, statement, _ = steps[position]
                    defined = [getattr(statement, "name", "")]
                    self.report(place=[cell, statement.lineno], error=error, defines=defined)
            if is_last:
                return
            waiting = again

    def _execute(self, position: int, cell: int, statement: ast.stmt, checked_as: str) -> str:
        """Run one statement, and return its error."""
        step = f"statement {position}"
        if step in self.job["stopped"] or (self._is_late() and not self._defines(statement)):
            return ""
        self.report(step=step, place=[cell, statement.lineno])
        before, error = dict(self.namespace), ""
        try:
            code = self.shell.compile(ast.Module([statement], []), _file_name(cell), "exec")
            with self.shell.builtin_trap:
                exec(code, self.namespace)
        except BaseException as raised:
            error = _described(raised)
        self._check_memory(error)
        for name in self.job["inputs"]:
            if self.namespace.get(name) is not before.get(name):
                self._consider(name, self.namespace.get(name), position, has_its_name=True)
        if checked_as in self.job["inputs"] and not error:
            function = self.namespace.get(getattr(statement, "name", ""))
            self._consider(checked_as, function, position, has_its_name=False)
        return error

    def _is_late(self) -> bool:
        return len(self.job["stopped"]) + time.process_time() / self.job["seconds"] > 3

    def _defines(self, statement: ast.stmt) -> bool:
        """Whether the statement gives a name its value without calling the student's functions."""
        used = [self.namespace.get(n.id) for n in ast.walk(statement) if isinstance(n, ast.Name)]
        calls_own = any(getattr(value, "__globals__", None) is self.namespace for value in used)
        is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
        return isinstance(statement, DEFINITIONS) or (is_assignment and not calls_own)

    def _consider(self, name: str, function: Any, position: int, has_its_name: bool) -> None:
        """Keep the last function with no `...` in it. One that was renamed is the second choice."""
        if callable(function):
            rank = not blank_lines(function), has_its_name, position
            if rank > self.ranks.get(name, ()):
                self.ranks[name], self.answers[name] = rank, function
                self.surroundings[name] = dict(self.namespace)

    def _check_memory(self, error: str) -> None:
        """A step that keeps much memory would make later steps fail, so it is stopped itself."""
        kept = psutil.Process().memory_info().rss
        if error.startswith("MemoryError") or kept > self.job["bytes"] / 2:
            self.report(stop="memory")

    def call_answers(self) -> None:
        """Call each function among the variables at the notebook's end, and as it was defined.

        The second is what the visible check saw, before later cells could reuse a name.
        """
        at_end = self.namespace | self.answers
        later = {name: value for name, value in at_end.items() if not hasattr(builtins, name)}
        for name, function in self.answers.items():
            if name in self.job["stopped"] or name in self.job["done"]:
                continue
            self.report(step=name, is_finished=self.ranks[name][0])
            as_defined = later | self.surroundings[name] | self.answers
            for attempt, variables in enumerate([as_defined, at_end]):
                self.namespace.clear()
                self.namespace.update(variables)
                _seed()
                for case in plain.loads(self.job["inputs"][name]):
                    self.report(step=name)
                    self.report(attempt=attempt, outcome=self._call(function, case))
            self.report(done=name)

    def _call(self, function: Callable, case: tuple) -> dict[str, Any]:
        try:
            outcome = run(function, case, seconds=None)
            value = plain.dumps(outcome.value)
        except BaseException as error:
            outcome, value = Outcome(error=_described(error)), plain.dumps(None)
        self._check_memory(outcome.error)
        return vars(outcome) | {"value": value}


def _file_name(cell: int) -> str:
    return f"<cell {cell}>"


def _described(error: BaseException) -> str:
    return f"{type(error).__name__}: {getattr(error, 'msg', error)}"[:200]


def _seed() -> None:
    """Make random numbers the same at each marking."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002


def _set_limits(seconds: float) -> None:
    if sys.platform != "win32":
        import resource

        # The limit on processor time only ends a worker whose parent has been killed.
        limits = {resource.RLIMIT_FSIZE: LARGEST_FILE, resource.RLIMIT_CPU: int(seconds) + 1}
        for kind, limit in (limits | {resource.RLIMIT_CORE: 0}).items():
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (limit if hard < 0 else min(limit, hard), hard))


def main() -> None:
    job, pid = json.load(sys.stdin), os.getpid()  # `input()` will find nothing more to read
    channel = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # what the student prints goes nowhere

    def report(**event: Any) -> None:
        if os.getpid() != pid:  # a fork of this process
            os._exit(0)
        channel.write(json.dumps(event) + "\n")
        if "stop" in event:  # the parent can find this process's children only while it lives
            time.sleep(job["lifetime"])
            os._exit(0)

    report(has_started=True)
    _set_limits(job["lifetime"])
    _seed()
    unseeded = np.random.default_rng
    np.random.default_rng = lambda seed=None: unseeded(
        random.getrandbits(64) if seed is None else seed
    )
    worker = Worker(job, report)
    with memory_ceiling(job["bytes"]):
        worker.run_notebook()
        worker.call_answers()
    report(stop="")


if __name__ == "__main__":
    main()
