"""Times `heft infer --evidence rows.csv` against a loop over pyAgrum's LazyPropagation.

Rows are samples of the network with most cells blanked. Both sides give every posterior for each
row, and the run fails unless they agree.
"""

import argparse
import csv
import gzip
import importlib
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# Its functions have no type annotations, and it need not be installed to check this file.
pyagrum: Any = importlib.import_module("pyagrum")

# The most by which any posterior may differ.
TOLERANCE = 1e-5

Evidence = dict[str, str]
Posteriors = dict[str, float]


def draw_rows(network: Path, target: Path, options: argparse.Namespace) -> list[Evidence]:
    """Writes the rows to `target`, and returns those that pyAgrum is to answer."""
    command = [options.heft, "sample", network, "-n", str(options.rows), "--quiet"]
    drawn = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    samples = csv.DictReader(drawn.splitlines())
    chance = random.Random(1)
    rows = [
        {name: state for name, state in sample.items() if chance.random() < options.observed}
        for sample in samples
    ]
    with target.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, samples.fieldnames or [])
        writer.writeheader()
        writer.writerows(rows)
    return rows[: options.subset]


def time_heft(heft: Path, network: Path, rows: Path, answers: Path) -> float:
    """The whole process: starting, reading the network and the rows, and writing the answers."""
    answers.unlink(missing_ok=True)
    start = time.perf_counter()
    subprocess.run([heft, "infer", network, "--evidence", rows, "-o", answers], check=True)
    return time.perf_counter() - start


def load_in_pyagrum(network: Path, folder: Path) -> Any:  # noqa: ANN401
    text = network.read_bytes()
    plain = folder / "network.bif"
    plain.write_bytes(gzip.decompress(text) if network.suffix == ".gz" else text)
    return pyagrum.loadBN(str(plain))


def time_pyagrum(
    model: Any,  # noqa: ANN401
    rows: list[Evidence],
    threads: int,
) -> tuple[float, list[Posteriors]]:
    """Only the inference, on one engine that is kept from row to row."""
    engine = pyagrum.LazyPropagation(model)
    engine.setNumberOfThreads(threads)
    variables = {node: model.variable(node) for node in model.nodes()}
    seconds = 0.0
    answers = []
    for row in rows:
        start = time.perf_counter()
        engine.setEvidence(row)
        engine.makeInference()
        tables = [engine.posterior(node) for node in variables]
        seconds += time.perf_counter() - start
        answers.append(
            {
                f"{variable.name()}={state}": probability
                for variable, table in zip(variables.values(), tables, strict=True)
                for state, probability in zip(variable.labels(), table.tolist(), strict=True)
            }
        )
    return seconds, answers


def largest_difference(answers: Path, expected: list[Posteriors]) -> float:
    with answers.open(newline="", encoding="utf-8") as file:
        rows = itertools.islice(csv.DictReader(file), len(expected))
        return max(
            abs(float(row[column]) - probability)
            for row, posteriors in zip(rows, expected, strict=True)
            for column, probability in posteriors.items()
        )


def measure(network: Path, folder: Path, options: argparse.Namespace) -> bool:
    """Prints one line of the table, and says whether the two sides agree."""
    rows, answers = folder / "rows.csv", folder / "answers.csv"
    subset = draw_rows(network, rows, options)
    ours = min(time_heft(options.heft, network, rows, answers) for _ in range(options.repeats))
    model = load_in_pyagrum(network, folder)
    settings = sorted({1, os.cpu_count() or 1}) * options.repeats
    theirs, expected = min(
        (time_pyagrum(model, subset, threads) for threads in settings), key=lambda run: run[0]
    )
    difference = largest_difference(answers, expected)
    our_rate, their_rate = options.rows / ours, len(subset) / theirs
    print(
        f"| {network.name.partition('.')[0]} | {ours:.3f} | {our_rate:,.0f} | {their_rate:,.0f} "
        f"| {our_rate / their_rate:.1f} | {difference:.0e} |",
        flush=True,
    )
    return difference <= TOLERANCE


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    built = Path(__file__).resolve().parents[1] / "build" / "heft"
    parser.add_argument("networks", nargs="+", type=Path, help="BIF files, gzipped or not")
    parser.add_argument("--heft", type=Path, default=built, help="the command to time")
    parser.add_argument("--rows", type=int, default=10_000, help="rows that heft answers")
    parser.add_argument("--subset", type=int, default=100, help="rows that pyAgrum answers")
    parser.add_argument("--observed", type=float, default=0.25, help="the share of cells kept")
    parser.add_argument("--repeats", type=int, default=3, help="runs, of which the best counts")
    options = parser.parse_args()
    print("| Network | heft, s | heft, rows/s | pyAgrum, rows/s | Ratio | Largest difference |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        agreed = [measure(network, Path(folder), options) for network in options.networks]
    if not all(agreed):
        print(f"the posteriors differ by more than {TOLERANCE}", file=sys.stderr)
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
