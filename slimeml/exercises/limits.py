"""Stopping a call that runs too long or takes too much memory, with no thread and no signal."""

import dis
import inspect
import sys
import tracemalloc
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from time import perf_counter, process_time
from traceback import walk_stack
from types import FrameType
from typing import Any

import numpy as np

from slimeml.exercises.values import all_finite

LAPACK = tuple(inspect.unwrap(f).__code__ for f in (np.linalg.lstsq, np.linalg.svd))
# `while True: pass` is this one instruction, so Python 3.11 never reports a new line in it.
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])
SECONDS = 3.0
BYTES = 500_000_000
ROOM = 2 * BYTES


@contextmanager
def memory_ceiling(room: int) -> Iterator[None]:
    """Make a request for more than `room` further bytes raise MemoryError. Only Linux offers it."""
    if sys.platform != "linux":
        yield
        return
    import resource

    before = resource.getrlimit(resource.RLIMIT_DATA)
    used = int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()
    ceiling = min([used + room, *(limit for limit in before if limit != resource.RLIM_INFINITY)])
    resource.setrlimit(resource.RLIMIT_DATA, (ceiling, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _is_downloading(frame: FrameType) -> bool:
    """On the website, an import may first have to fetch its package."""
    return any(f.f_code.co_qualname == "OnDemand.find_spec" for f, _ in walk_stack(frame))


class Stopped(BaseException):
    """Raised inside the call. `except Exception` does not catch it."""


class Watchdog:
    """Looks at the clock between the lines of one call, as a debugger would.

    The seconds are processor time, so a busy machine does not fail a right answer. A call that
    only waits is stopped after ten times as long.
    """

    def __init__(self, seconds: float, room: int) -> None:
        self.seconds = seconds
        self._room = room  # the bytes beyond which even one NumPy operation is refused
        self._ceiling = ExitStack()
        self.exceeded = ""  # "time" or "memory"
        self._counting_memory = False
        self._alarm: weakref.ref | None = None

    def call(self, function: Callable[..., Any], arguments: tuple) -> Any:
        self._start_clocks()
        self._next_look = self._wall + 0.01
        self._globals = getattr(function, "__globals__", None)
        debugger = sys.gettrace()
        self._ceiling.enter_context(memory_ceiling(self._room))
        sys.settrace(self._trace)
        try:
            return function(*arguments)
        finally:
            sys.settrace(debugger)
            self._ceiling.close()
            self._alarm = None
            self._count_memory(False)

    def _start_clocks(self) -> None:
        self._wall, self._processor = perf_counter(), process_time()
        self._modules = len(sys.modules)

    def _trace(self, frame: FrameType, event: str, _: Any) -> Any:
        if perf_counter() > self._next_look and event in ("line", "call", "opcode"):
            self._look(frame)
        if event == "call" and frame.f_globals.get("__package__"):  # a library
            if frame.f_code.co_name == "<module>":  # being imported, it may reserve much memory
                self._ceiling.close()
            if frame.f_code in LAPACK:
                return self._refuse_infinity
            if frame.f_globals is not self._globals:
                return None  # to watch its calls is enough, and quicker than to watch its lines
        if event == "call":
            frame.f_trace_opcodes = JUMP_TO_ITSELF in frame.f_code.co_code
        return self._trace

    def _refuse_infinity(self, frame: FrameType, *_: Any) -> Any:
        """Given infinity, these NumPy functions can loop for ever where no trace reaches."""
        if not all_finite(frame.f_locals["a"]):
            self._raise(frame, np.linalg.LinAlgError("The matrix holds NaN or infinity."))
        return self._trace

    def _look(self, frame: FrameType) -> None:
        if self.exceeded:  # the call caught the exception and went on, so now every line raises it
            self._raise(frame, Stopped())
        if len(sys.modules) != self._modules or _is_downloading(frame):
            self._start_clocks()  # a slow import is not the learner's mistake
        waited = perf_counter() - self._wall
        worked = min(waited, process_time() - self._processor)
        if worked > self.seconds or waited > 10 * max(self.seconds, SECONDS):
            self.exceeded = "time"
        if self._counting_memory and tracemalloc.get_traced_memory()[0] > BYTES:
            self.exceeded = "memory"
        self._next_look = perf_counter() + 0.01  # after a stop, this lets libraries clean up
        if self.exceeded:
            self._raise(frame, Stopped())
        # Counting makes Python slow, so it ends for a call that has taken little so far.
        self._count_memory(worked < 0.5 or tracemalloc.get_traced_memory()[0] > BYTES / 50)

    def _count_memory(self, wanted: bool) -> None:
        if wanted and not tracemalloc.is_tracing():
            tracemalloc.start()
            self._counting_memory = True
        elif self._counting_memory and not wanted:
            tracemalloc.stop()
            self._counting_memory = False

    def _raise(self, frame: FrameType, error: BaseException) -> None:
        """Raise the error in the call, and go on watching in case a bare `except:` catches it.

        When a trace function raises, Python turns tracing off and drops `frame.f_trace`. A weak
        reference to that object tells us so at once, and we turn tracing on again.
        """

        def resume(_: Any) -> None:
            sys.settrace(self._trace)
            frame.f_trace = self._trace

        frame.f_trace = partial(self._trace)
        self._alarm = weakref.ref(frame.f_trace, resume)
        raise error
