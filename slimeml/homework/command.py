"""The `slimeml-homework` command."""

import argparse
import asyncio
import io
import math
import os
import signal
import sys
from itertools import count
from pathlib import Path

from slimeml import languages
from slimeml.homework import handout
from slimeml.homework.declaration import Homework
from slimeml.homework.loading import load
from slimeml.homework.marking import Marked, mark_class
from slimeml.homework.output import FEEDBACK, MISTAKES, TABLE, WRITTEN, Output
from slimeml.homework.process import Limits
from slimeml.homework.submissions import collect

NO_SANDBOX = (
    "Marking runs the students' code with your rights, and it is not a sandbox. "
    "docs/homework.md says how to mark in a container."
)


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="slimeml-homework", description="Set and mark homework.")
    commands = top.add_subparsers(dest="command", required=True)
    assign = commands.add_parser("assign", help="make the students' copy of a set")
    mark = commands.add_parser("mark", help="mark a class", description=NO_SANDBOX)
    for command, default in (assign, "en"), (mark, "that of each student's copy"):
        command.add_argument("set", type=Path, help="a folder that holds problems.py")
        command.add_argument(
            "--language", choices=languages.available(), help=f"default: {default}"
        )
    assign.add_argument("out", type=Path, help="a folder, or the name of a notebook")
    mark.add_argument("submissions", type=Path, help="a folder, or a learning platform's zip")
    mark.add_argument(
        "--out", type=Path, help="default: the submissions' folder, or NAME-marks for NAME.zip"
    )
    for option, default_number, meaning in [
        ("--seconds", Limits.seconds, "processor time for one statement or one call"),
        ("--memory", Limits.bytes // 2**20, "megabytes for one submission"),
        ("--jobs", min(4, os.cpu_count() or 1), "submissions to run at the same time"),
    ]:
        text = f"{meaning} (default: {default_number})"
        mark.add_argument(option, type=positive, default=default_number, metavar="N", help=text)
    return top


def assign(homework: Homework, options: argparse.Namespace) -> None:
    print(f"Hand out {handout.assign(homework, options.out)}")
    for problem in homework.problems:
        if not problem.shown:
            print(f"{problem.name} gives no feedback before it is marked. Give it `examples=`.")


def mark(homework: Homework, options: argparse.Namespace) -> None:
    source = options.submissions
    if options.memory < 512:
        raise ValueError("--memory must be 512 or more, or Python itself would not fit.")
    beside = source if source.is_dir() else source.with_name(f"{source.stem}-marks")
    output = Output(homework, options.out or beside)
    submissions = collect(source, output.holds)
    if not submissions:
        raise ValueError(f"{source} holds no submissions.")
    output.folder.mkdir(parents=True, exist_ok=True)
    if not os.access(output.folder, os.W_OK):
        raise ValueError(f"{output.folder} cannot be written to. Name another place with --out.")
    print(NO_SANDBOX, flush=True)
    numbers, most = count(1), sum(problem.points for problem in homework.problems)

    def show(one: Marked) -> None:
        line = (
            f"{one.points:g} of {most:g}  {one.submission.file}  {' '.join(one.report.notes[:1])}"
        )
        printable = "".join(c if c.isprintable() else " " for c in line).rstrip()
        print(f"[{next(numbers)}/{len(submissions)}] {printable}", flush=True)

    limits, jobs = Limits(options.seconds, int(options.memory * 2**20)), math.ceil(options.jobs)
    everyone = asyncio.run(mark_class(homework, submissions, options.language, limits, jobs, show))
    warnings = output.write(everyone)
    print(f"The marks are in {output.folder / TABLE}")
    print(f"Beside it are {WRITTEN}, {MISTAKES} and the folder {FEEDBACK}.", *warnings, sep="\n")
    if flagged := sum(bool(one.flags) for one in everyone):
        print(f"Submissions to look at yourself: {flagged}. The column `notes` says why.")


def main(arguments: list[str] | None = None) -> None:
    """Run `slimeml-homework assign SET OUT` or `slimeml-homework mark SET SUBMISSIONS`."""
    options = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may not have every student's name
        sys.stdout.reconfigure(errors="replace")
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with handout.written_in(options.language or "en"):
            (assign if options.command == "assign" else mark)(load(options.set), options)
    except (ValueError, OSError) as error:
        sys.exit(f"slimeml-homework: {error}")
    except KeyboardInterrupt:
        print("\nStopped before the end.", file=sys.stderr)
        sys.exit(130)
    finally:
        signal.signal(signal.SIGTERM, before)


if __name__ == "__main__":
    main()
