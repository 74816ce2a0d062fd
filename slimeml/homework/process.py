"""Running one submission in a process and a folder of its own, with limits on time and memory."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import IO, Any

import psutil

from slimeml.exercises.running import Outcome
from slimeml.homework import plain

PAUSE = 0.04  # seconds between two looks at the process
PATIENCE = 30  # on the busiest machine, a step gets this many times its limit by the clock
MOST_STOPS = 12
ENVIRONMENT = {
    "MPLBACKEND": "agg",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
}


@dataclass
class Limits:
    seconds: float = 10  # of processor time or sleep, for one statement or one call
    bytes: int = 2**30


@dataclass
class Answer:
    """What one of the student's functions did, on as many inputs as it reached."""

    is_finished: bool  # whether it has no `...`
    attempts: dict[int, list[Outcome]] = field(default_factory=lambda: defaultdict(list))
    stopped: str = ""  # "time", "memory" or "crash"


@dataclass
class Fault:
    """A statement that raised an error, or that was stopped."""

    error: str = ""
    stopped: str = ""
    defines: list[str] = field(default_factory=list)


@dataclass
class Run:
    answers: dict[str, Answer] = field(default_factory=dict)
    faults: dict[tuple[int, int], Fault] = field(default_factory=dict)  # by cell and line
    stopped: list[str] = field(default_factory=list)  # the steps to leave out
    done: list[str] = field(default_factory=list)
    step: str = ""
    place: tuple[int, int] | None = None
    is_abandoned: bool = False

    def note(self, event: dict[str, Any]) -> None:
        match event:
            case {"step": str(step), "place": [int(cell), int(line)]}:
                self.step, self.place = step, (cell, line)
            case {"step": str(name), "is_finished": bool(is_finished)}:
                self.step, self.place = name, None
                self.answers[name] = Answer(is_finished)
            case {"place": [int(cell), int(line)], "error": str(error), "defines": list(names)}:
                self.faults[cell, line] = Fault(error, defines=names)
            case {"attempt": int(attempt), "outcome": dict(outcome)}:
                outcome["value"] = plain.loads(outcome["value"])
                self.answers[self.step].attempts[attempt].append(Outcome(**outcome))
            case {"done": str(name)}:
                self.done.append(name)

    def stop(self, reason: str) -> None:
        self.stopped.append(self.step)
        if self.place:
            self.faults[self.place] = Fault(stopped=reason)
        else:
            self.answers[self.step].stopped = reason


async def run_notebook(cells: list[str], inputs: dict[str, list[tuple]], limits: Limits) -> Run:
    """Run the cells, and call each named function on its inputs.

    After a step has been stopped, a new process starts again and leaves that step out.
    """
    run = Run()
    job = {
        "cells": cells,
        "inputs": {name: plain.dumps(cases) for name, cases in inputs.items()},
        "stopped": run.stopped,
        "done": run.done,
        "lifetime": 2 * PATIENCE * max(limits.seconds, Limits.seconds),
        **vars(limits),
    }
    while reason := await _run_once(job, run, limits):
        if not run.step or len(run.stopped) == MOST_STOPS:
            run.is_abandoned = True
            break
        run.stop(reason)
    return run


async def _run_once(job: dict[str, Any], run: Run, limits: Limits) -> str:
    with TemporaryDirectory(prefix="slimeml-", ignore_cleanup_errors=True) as name:
        given, written, folder = (Path(name, part) for part in ("job", "events", "folder"))
        given.write_text(json.dumps(job))
        folder.mkdir()
        own = dict.fromkeys(("IPYTHONDIR", "TMPDIR", "TEMP", "TMP"), str(folder))
        with given.open() as stdin, written.open("w") as stdout, written.open("rb") as events:
            process = psutil.Popen(
                [sys.executable, "-m", "slimeml.homework.worker"],
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=os.environ | ENVIRONMENT | own,
                start_new_session=True,
            )
            family = {process}
            try:
                return await _watch(process, family, events, run, limits, job["lifetime"])
            finally:
                _end(process, family)


async def _watch(
    process: psutil.Popen,
    family: set[psutil.Process],
    events: IO[bytes],
    run: Run,
    limits: Limits,
    lifetime: float,
) -> str:
    """Follow the process until it has finished, or return why it must be stopped."""
    run.step, pending, has_started = "", b"", False
    born = began = monotonic()
    worked_before = asleep = 0.0
    while True:
        await asyncio.sleep(PAUSE)
        has_ended = process.poll() is not None
        worked, memory, is_asleep = _usage(process, family)
        *lines, pending = (pending + events.read()).split(b"\n")
        for line in lines:
            try:
                event = json.loads(line)
                run.note(event)
                if "stop" in event:
                    return event["stop"]
            except Exception:  # the student's code has written here, or has spoilt the writer
                return "crash"
        if lines:
            has_started, began, worked_before, asleep = True, monotonic(), worked, 0
        if has_ended and not has_started:
            raise ValueError(f"The marking process does not start. Try `{' '.join(process.args)}`.")
        if has_ended:
            return "crash"
        if memory > limits.bytes:
            return "memory"
        # Time spent waiting for a processor does not count, so a busy machine changes no mark.
        asleep += PAUSE * is_asleep
        seconds = limits.seconds if run.step else max(limits.seconds, Limits.seconds)
        too_late = min(began + PATIENCE * seconds, born + lifetime)
        if worked - worked_before + asleep > seconds or monotonic() > too_late:
            return "time"


def _usage(process: psutil.Popen, family: set[psutil.Process]) -> tuple[float, int, bool]:
    """The processor time and the memory of a process and its children, and whether all sleep."""
    _find_children(process, family)
    worked, memory, is_asleep = 0.0, 0, True
    for member in family:
        with suppress(psutil.Error), member.oneshot():
            worked += sum(member.cpu_times()[:2])
            memory += member.memory_info().rss
            is_asleep &= member.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return worked, memory, is_asleep


def _find_children(process: psutil.Popen, family: set[psutil.Process]) -> None:
    with suppress(psutil.Error):
        family.update(process.children(recursive=True))


def _end(process: psutil.Popen, family: set[psutil.Process]) -> None:
    _find_children(process, family)
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    for member in family:
        with suppress(psutil.Error):
            member.kill()
    process.wait()
