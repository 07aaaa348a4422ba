"""Times `-m hash` beside ApproxMC and UniGen, on unweighted CNF files without XOR lines.

heft's time is its whole process. A peer's leaves out Python's start and the reading of the file.
"""

import argparse
import gzip
import importlib
import json
import multiprocessing
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean

# Below this, starting a process is all that is measured.
FLOOR_SECONDS = 0.01


def read_cnf(path: Path) -> tuple[list[list[int]], list[int]]:
    """The clauses, which must each have a line of their own, and the shown variables."""
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    clauses: list[list[int]] = []
    shown: set[int] = set()
    for words in filter(None, map(bytes.split, text.splitlines())):
        if words[:2] == [b"c", b"ind"] or words[:3] == [b"c", b"p", b"show"]:
            shown |= {int(word) for word in words if word.isdigit()} - {0}
        elif words[0][:1] not in (b"c", b"p"):
            clauses.append([int(word) for word in words[:-1]])
    return clauses, sorted(shown or {abs(literal) for clause in clauses for literal in clause})


def run_peer(path: Path, options: argparse.Namespace) -> float:
    clauses, shown = read_cnf(path)
    module = importlib.import_module("pyunigen" if options.samples else "pyapproxmc")
    start = time.perf_counter()
    if options.samples:
        peer = module.Sampler(multisample=False)
    else:
        peer = module.Counter(epsilon=options.epsilon, delta=options.delta)
    # The last clause declares every shown variable.
    for clause in [*clauses, [shown[-1], -shown[-1]]]:
        peer.add_clause(clause)
    if options.samples:
        peer.sample(num=options.samples, sampling_set=shown)
    else:
        peer.count(shown)
    return time.perf_counter() - start


def time_peer(path: Path, options: argparse.Namespace) -> float | None:
    with multiprocessing.Pool(1) as pool:
        try:
            return pool.apply_async(run_peer, (path, options)).get(options.cap)
        except multiprocessing.TimeoutError:
            return None


def time_heft(path: Path, options: argparse.Namespace) -> tuple[float | None, float | None]:
    """Its seconds, and log10 of its count."""
    job = ["count", "-e", options.epsilon, "-d", options.delta]
    if options.samples:
        job = ["sample", "-n", options.samples]
    words = [options.heft, *job, path, "-m", "hash", "--json", "--timeout", options.cap]
    start = time.perf_counter()
    done = subprocess.run(list(map(str, words)), capture_output=True, check=False)
    seconds = time.perf_counter() - start
    return (seconds, json.loads(done.stdout).get("log10")) if done.returncode == 0 else (None, None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--heft", default="build/heft")
    parser.add_argument("--epsilon", type=float, default=0.8)
    parser.add_argument("--delta", type=float, default=0.2)
    parser.add_argument("--samples", type=int, help="draw this many independent samples instead")
    parser.add_argument("--cap", type=float, default=20, help="seconds; a miss costs twice this")
    options = parser.parse_args()

    def charged(seconds: float | None) -> float:
        return 2 * options.cap if seconds is None else max(FLOOR_SECONDS, seconds)

    ratios = []
    for path in options.files:
        ours, log10 = time_heft(path, options)
        theirs = time_peer(path, options)
        ratios.append(charged(theirs) / charged(ours))
        print(f"{path.name:40} heft {ours}  peer {theirs}  log10 {log10}", flush=True)
    print(f"{geometric_mean(ratios):.1f}x in geometric mean over {len(ratios)} files")


if __name__ == "__main__":
    main()
