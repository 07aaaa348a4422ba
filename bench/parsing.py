"""Measures how fast heft reads BIF and CNF, on generated files of one size and ten times that.

Each run gives a malformed likelihood, which heft refuses as soon as it has read the model. So the
time is that of the whole process, but of no method.
"""

import argparse
import itertools
import os
import random
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

STATES = ("low", "medium", "high")
MALFORMED = "not_a_likelihood"


def network(size: int, parents: int, digits: int) -> Iterator[str]:
    """About `size` bytes, laid out as bnlearn's files are."""
    chance = random.Random(1)
    labels = [", ".join(row) for row in itertools.product(STATES, repeat=parents)]
    count = size // (len(labels) * (len(labels[-1]) + 3 * digits + 17) + 110)
    for child in range(count):
        yield f"variable node{child} {{\n  type discrete [ 3 ] {{ {', '.join(STATES)} }};\n}}\n"
    for child in range(parents):
        yield f"probability ( node{child} ) {{\n  table 0.2, 0.3, 0.5;\n}}\n"
    for child in range(parents, count):
        given = ", ".join(f"node{parent}" for parent in chance.sample(range(child), parents))
        yield f"probability ( node{child} | {given} ) {{\n"
        for label in labels:
            a, b = chance.random() / 2, chance.random() / 2
            yield f"  ({label}) {a:.{digits}f}, {b:.{digits}f}, {1 - a - b:.{digits}f};\n"
        yield "}\n"


def formula(size: int, weighted: bool) -> Iterator[str]:
    """About `size` bytes: four clauses of three literals for each variable."""
    chance = random.Random(1)
    count = size // (150 if weighted else 95)
    yield f"p cnf {count} {4 * count}\n"
    for variable in range(1, count + 1 if weighted else 0):
        weight = chance.random()
        yield f"c p weight {variable} {weight:.6f} 0\nc p weight -{variable} {1 - weight:.6f} 0\n"
    for _ in range(4 * count):
        literals = (chance.choice((1, -1)) * chance.randint(1, count) for _ in range(3))
        yield " ".join(map(str, literals)) + " 0\n"


FILES: dict[str, Callable[[int], Iterator[str]]] = {
    "BIF, 4 parents": lambda size: network(size, parents=4, digits=6),
    "BIF, 4 parents, 17 digits": lambda size: network(size, parents=4, digits=17),
    "BIF, 1 parent": lambda size: network(size, parents=1, digits=6),
    "CNF": lambda size: formula(size, weighted=False),
    "CNF, weighted": lambda size: formula(size, weighted=True),
}


def read_once(heft: Path, model: Path) -> tuple[float, float]:
    """Seconds of processor time, which other jobs disturb least, and the peak of memory in MB."""
    command = [str(heft), "count", str(model), "--likelihood", MALFORMED]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        message = process.stderr.read() if process.stderr else ""
        usage = os.wait4(process.pid, 0)[2]
    if MALFORMED not in message:
        raise RuntimeError(f"the model was not read: {message}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heft", type=Path, default=Path("build/heft"))
    parser.add_argument("--megabytes", type=int, default=10, help="of the smaller file")
    parser.add_argument("--runs", type=int, default=5, help="of which the fastest counts")
    options = parser.parse_args()
    print("| File | MB | s | MB/s | Peak memory, MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model"
        for (name, lines), scale in itertools.product(FILES.items(), (1, 10)):
            with model.open("w", encoding="utf-8") as file:
                file.writelines(lines(options.megabytes * scale * 10**6))
            size = model.stat().st_size / 1e6
            seconds, memory = min(read_once(options.heft, model) for _ in range(options.runs))
            print(f"| {name} | {size:.1f} | {seconds:.3f} | {size / seconds:.0f} | {memory:.0f} |")


if __name__ == "__main__":
    main()
