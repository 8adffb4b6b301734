"""`puzzlebench compare`"""

from __future__ import annotations

import shlex
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from ...bench import Record, compare, table
from ...bench.running.compare import DEFAULT_TIME_LIMIT, MOST_REPEATS
from ...bench.running.machine import usable_cores
from ...bench.running.plan import default_solvers, stored_options
from ...bench.running.rating_sample import SAMPLE
from ...bench.storage.extending import all_solvers, kept_options
from ...bench.storage.reader import read_info
from ...bench.storage.spill import Entries
from ...bench.storage.writer import new_run_name
from ...models import Entry, InputError, suites
from ...models.core.registry import check_options, default_family, get_family
from ...models.core.wording import printable
from ...models.formats.inputs import read_each, read_suite
from ...models.python.files import split_reference
from ...models.read_limits import read_limits
from ...solvers import External, Solver, Stop
from ...solvers.defaults import favourite, rivals
from ...solvers.registry import resolve
from ...solvers.runner.limits import CLOCKS
from ..options import add_common, add_other_families, at_least, read_options, run_options
from ..output import Output

EXAMPLES = """\
  puzzlebench compare                 a mix of the bundled suites
  puzzlebench compare hard --task unique --time-limit 2
  puzzlebench compare hard 8-puzzle endgames graphs --time-limit 1
  puzzlebench compare hard --solver 'sat:engine=glucose4|cadical195,cpsat' --runs 5
  puzzlebench compare hard --external mine=./solve --out results/mine
  puzzlebench compare study.toml --out results/study --resume
  puzzlebench compare --solver dlx --out results/study --extend

It exits with 1 on a wrong answer, a disagreement or an invalid row."""

_RUNS_HELP = "recorded runs (default: 1, or on a few puzzles more, until the order is clear)"
_FAILURES = Stop.ERROR, Stop.UNAVAILABLE, Stop.TIMEOUT, Stop.MEMOUT
_PASSED_ON = "task", "limit", "runs", "warmup", "permute", "rate", "cluster", "clock"
_MIX_EACH = 5
_MIX_TIME_LIMIT = 0.5


def add_arguments(parser: ArgumentParser) -> None:
    add_common(
        parser,
        solvers=f"for Sudoku, {', '.join(rivals([]))}, and fast if all are classic 9×9; "
        "with --external, one that suits",
        time_limit=f"{DEFAULT_TIME_LIMIT:g}, or {_MIX_TIME_LIMIT:g} with no INPUT",
        inputs_needed=False,
    )
    add = parser.add_argument
    add(
        "--external",
        action="append",
        type=_external,
        metavar="NAME=COMMAND",
        help="your own solver: a shell command that reads a puzzle a line (from standard input, or "
        "from {file}) and prints a solution or none for each; for --task unique, COUNT SOLUTION "
        "or 0; for optimise, a best solution or unproved SOLUTION. --solver none runs it alone",
    )
    add(
        "--external-json",
        dest="external",
        action="append",
        type=partial(_external, json=True),
        metavar="NAME=COMMAND",
        help="the same for any puzzle and task: it reads a JSON object a line, with the puzzle, "
        'task and limit, and prints one such as {"solutions": ["1234…"], "count": 1, "complete": '
        "true}",
    )
    add(
        "--task",
        choices=["solve", "unique", "count", "optimise"],
        metavar="TASK",
        help="solve, unique, count or optimise (default: optimise if there are costs, or solve)",
    )
    add("--limit", type=at_least(1), metavar="N", help="with --task count: stop at N solutions")
    add("--runs", type=at_least(1, MOST_REPEATS), metavar="N", help=_RUNS_HELP)
    add(
        "--warmup", type=at_least(0, MOST_REPEATS), metavar="N", help="unrecorded runs before those"
    )
    add(
        "--permute",
        type=at_least(0, MOST_REPEATS),
        metavar="N",
        help="run N isomorphic copies of each puzzle",
    )
    add(
        "--rate",
        type=_rate,
        metavar="N|all",
        help="after the timing, rate N Sudoku of each suite and see how far each set of "
        f"techniques gets; 0 for none (default: up to {SAMPLE}, for at most a minute)",
    )
    add("--clock", choices=CLOCKS, help="the time that is ranked and limited (default: wall)")
    add(
        "--require-answers",
        action="store_true",
        help="exit with 1 if a solver fails, is unavailable, or runs out of time or memory",
    )
    add("--full", action="store_true", help="print every table, and not just one screen")
    add("--experiment", type=Path, metavar="FILE.toml", help="take inputs and options from a file")
    add("--out", type=Path, metavar="DIR", help="the run folder (default: a new one in results/)")
    add(
        "--resume",
        action="store_true",
        help="continue the run in --out, with the same options, or with none and no INPUT",
    )
    add(
        "--extend",
        action="store_true",
        help="add these solvers, inputs or --runs to the run in --out, and time only what is new; "
        "options that you leave out are the run's",
    )
    add("--cluster", metavar="ADDRESS", help="a Dask scheduler, or local to start one")


def run(arguments: Namespace) -> int:
    _apply_experiment(arguments)
    if (arguments.resume or arguments.extend) and not arguments.out:
        verb = "extend" if arguments.extend else "resume"
        raise InputError(f"to {verb} a run, name its folder with --out")
    from_folder = arguments.extend or (arguments.resume and _lacks_inputs(arguments))
    options = _take_over(arguments) if from_folder else {}
    options |= run_options(arguments) | {"resume": arguments.resume, "extend": arguments.extend}
    for key in _PASSED_ON:
        if getattr(arguments, key) is not None:
            options[key] = getattr(arguments, key)
    if arguments.inputs or from_folder:
        with read_limits(options.get("time_limit", DEFAULT_TIME_LIMIT), options.get("mem_limit")):
            entries = Entries(read_each(arguments.inputs, read_options(arguments)), compact=True)
    else:
        entries = Entries(_mix(arguments), compact=False)
        options.setdefault("time_limit", _MIX_TIME_LIMIT)
    options["solvers"] = _solvers(arguments, entries)
    options["repeat"] = "runs" not in options and not arguments.json
    if arguments.cluster == "local":
        options.setdefault("jobs", usable_cores())
    if arguments.cluster in (None, "local"):
        _warn_of_oversubscription(options)
    folder = arguments.out or Path("results", new_run_name())
    shown = printable(shlex.quote(str(folder)))

    def show(entry: Entry, records: Sequence[Record]) -> None:
        output.advance()
        if entry.error:
            output.warn(entry, entry.error)
        output.caution(entry)
        output.note_claims(entry)
        if arguments.json:
            head = {"suite": entry.suite, "message": entry.error}
            output.print_json(entry, head | {"records": [each.to_dict() for each in records]})

    def show_rating(done: int, due: int) -> None:
        nonlocal output
        if done == 1:  # the ratings get a progress bar of their own
            stack.close()
            output = stack.enter_context(Output(due))
        output.advance()

    options |= {"out": folder, "compact": True, "on_puzzle": show, "on_rating": show_rating}
    permute = arguments.permute
    copies = sum(permute if each.puzzle else 1 for each in entries) if permute else len(entries)
    try:
        with ExitStack() as stack:
            output = stack.enter_context(Output(None if from_folder else copies))
            finished = compare(entries, **options)
    except KeyboardInterrupt:
        if (folder / "run.json").exists():
            advice = f"To go on, repeat the command with --out {shown} --resume"
            print(f"The finished records are saved. {advice}", file=sys.stderr)
        raise
    if not arguments.json:
        print(table(finished, full=arguments.full), flush=True)
    saved = f"Saved. For plots: puzzlebench report {shown} --out report.html"
    print(saved if finished.folder else "No row can be read, so no run is saved.", file=sys.stderr)
    failed = [r for r in finished.records if r.stop in _FAILURES and arguments.require_answers]
    if failed:
        who = printable(", ".join(dict.fromkeys(f"{r.solver} ({r.stop})" for r in failed)))
        print(f"puzzlebench: answers were required, but not given by {who}", file=sys.stderr)
    return 0 if finished.ok and not failed else 1


def _lacks_inputs(arguments: Namespace) -> bool:
    """Whether the run to resume has inputs that are not named again, or are now gone."""
    if not all((arguments.out / name).exists() for name in ("run.json", "puzzles.jsonl")):
        return False
    if not arguments.inputs:
        return True
    files = {each["name"] for each in read_info(arguments.out).get("inputs", [])} - set(suites())
    paths = ((split_reference(x) or [x])[0] for x in arguments.inputs if isinstance(x, str))
    gone = [Path(path) for path in paths if not Path(path).exists()]
    return any(Path(file).is_relative_to(path) for file in files for path in gone)


def _take_over(arguments: Namespace) -> dict[str, Any]:
    """The options of the run in --out. To resume it, its puzzles and solvers are taken too."""
    options = kept_options(arguments.out)
    if arguments.extend:
        return options
    print("The puzzles are taken from the run folder.", file=sys.stderr)
    arguments.inputs, info = [], read_info(arguments.out)
    if not arguments.solver:  # a stored command is run only if the user gives it again
        arguments.solver = all_solvers(arguments.out, arguments.external or [])
        arguments.external = []
    return options | {"runs": info["options"]["runs"]}


def _mix(arguments: Namespace) -> list[Entry]:
    """The first puzzles of the bundled suites."""
    check_options(reading := read_options(arguments))
    family = get_family(arguments.family) if arguments.family else default_family()
    if not (names := family.sample or family.suites):
        raise InputError(f"the family {family.name} has no bundled suite, so name an INPUT")
    return [entry for name in names for entry in read_suite(name, reading)[:_MIX_EACH]]


def _apply_experiment(arguments: Namespace) -> None:
    """Fill in from the experiment file what the command line leaves open."""
    files = [name for name in arguments.inputs if name.lower().endswith(".toml")]
    arguments.inputs = [name for name in arguments.inputs if name not in files]
    paths = [*map(Path, files), *filter(None, [arguments.experiment])]
    if len(paths) > 1:
        raise InputError("name one experiment file at a time")
    if paths:
        from ..experiment import read_experiment

        parser = ArgumentParser(exit_on_error=False)
        add_arguments(parser)
        add_other_families(parser)
        for key, value in vars(read_experiment(paths[0], parser)).items():
            default = parser.get_default(key)
            if getattr(arguments, key, default) in (default, []):
                setattr(arguments, key, value)


def _solvers(arguments: Namespace, entries: Entries) -> list[Solver]:
    externals, names = arguments.external or [], arguments.solver or ()
    if not (names or arguments.extend):  # a run that is extended has its own
        puzzles = (entry.puzzle for entry in entries if entry.puzzle)
        if externals:  # a yardstick for the user's program, and a check on its claims
            names = dict.fromkeys(map(favourite, puzzles)) or [favourite(None)]
        else:
            resumed = stored_options(arguments.out) if arguments.resume else {}
            names = default_solvers(list(puzzles), resumed)
    named = [*(name for name in names if name != "none"), *externals]
    return resolve(named) if named or not arguments.extend else []


def _external(text: str, json: bool = False) -> External:
    # From the second character, so that a name may begin with one.
    cut = text.find("=", 1)
    try:
        return External(text[: max(cut, 0)].strip(), text[cut + 1 :], json=json)
    except InputError:
        raise ArgumentTypeError(f"{text!r} is not NAME=COMMAND, as in mine=./solve") from None


def _rate(text: str) -> int | str:
    if text != "all" and not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is neither a whole number from 0 up nor all")
    return text if text == "all" else int(text)


def _warn_of_oversubscription(options: dict[str, Any]) -> None:
    jobs, cores = options.get("jobs", 1), usable_cores()
    asked = [getattr(solver, "threads", 1) for solver in options["solvers"]]
    threads = max((each for each in asked if isinstance(each, int)), default=1)
    if jobs * threads > cores:
        what = f"--jobs {jobs}" + (f" with {threads} threads each" if threads > 1 else "")
        print(
            f"puzzlebench: warning: {what} is more than the {cores} cores here, so solvers will "
            "wait for each other and their times will be too long",
            file=sys.stderr,
        )
