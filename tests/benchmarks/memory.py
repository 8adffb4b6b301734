"""The peak memory of `compare`, and of `report` as HTML, for `fast` on a long list.

By default it makes a million records, which takes about five minutes and 2 GB of temporary files.
It exits with 1 if either command passes 400 MB.
"""

import argparse
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from random import Random

from puzzlebench.models import read

MOST_MB = 400
MEASURED = """
import sys
from puzzlebench.cli import main
status = main(sys.argv[1:])
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])
sys.exit(status)
"""


def lines(count):
    random, easy = Random(0), [entry.puzzle for entry in read("easy")]
    grids = [str(puzzle.isomorph(random)[0]) for puzzle in easy * 100]
    for grid in islice(cycle(grids), count):
        digits = "".join(random.sample("123456789", 9))
        yield grid.translate(str.maketrans("123456789", digits)) + "\n"


def peak_mb(*words):
    command = [sys.executable, "-c", MEASURED, *map(str, words)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True)
    return int(done.stdout.split()[-1]) * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in ("records", 10**6), ("solvers", 1), ("runs", 1):
        parser.add_argument(f"--{name}", type=int, default=default)
    shape = parser.parse_args()
    solvers = ",".join(f"s{n}=fast" for n in range(shape.solvers))
    with tempfile.TemporaryDirectory() as folder:
        path, run = Path(folder, "list.txt"), Path(folder, "run")
        with path.open("w") as file:
            file.writelines(lines(shape.records // shape.solvers // shape.runs))
        options = "--solver", solvers, "--runs", shape.runs, "--out", run
        peaks = {"compare": peak_mb("compare", path, *options)}
        peaks["report"] = peak_mb("report", run, "--out", Path(folder, "report.html"))
    print(", ".join(f"{name} {mb:.0f} MB" for name, mb in peaks.items()))
    return int(max(peaks.values()) > MOST_MB)


if __name__ == "__main__":
    sys.exit(main())
