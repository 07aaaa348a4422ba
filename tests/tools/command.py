"""Runs the command under test, which the variable HEFT names, in a folder of its own."""

import itertools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEFT = os.environ.get("HEFT", str(ROOT / "build" / "heft"))
GREENHOUSE = ROOT / "examples" / "greenhouse.bif"
BRIDGE = ROOT / "examples" / "bridge.cnf"
# Only so that a hang fails the test.
PATIENCE_SECONDS = 120

# P(Wet=yes) = 0.2 * 0.9 + 0.8 * 0.25 = 0.38, and the grass never shines when it is dry.
LAWN = """network lawn {}
variable Rain { type discrete [2] { yes, no }; }
variable Wet { type discrete [2] { yes, no }; }
variable Shine { type discrete [2] { yes, no }; }
probability (Rain) { table 0.2, 0.8; }
probability (Wet | Rain) { (yes) 0.9, 0.1; (no) 0.25, 0.75; }
probability (Shine | Wet) { (yes) 0.5, 0.5; (no) 0, 1; }
"""


def pigeonhole(holes: int) -> str:
    """One pigeon too many: unsatisfiable, and beyond any solver that works by resolution."""
    rows = [range(p * holes + 1, (p + 1) * holes + 1) for p in range(holes + 1)]
    clauses = [list(row) for row in rows]
    for column in zip(*rows, strict=True):
        clauses += [[-a, -b] for a, b in itertools.combinations(column, 2)]
    lines = (" ".join(map(str, clause)) + " 0\n" for clause in clauses)
    return f"p cnf {holes * (holes + 1)} {len(clauses)}\n" + "".join(lines)


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.lawn = self.write("lawn.bif", LAWN)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.write_text(text, encoding="utf-8")
        return path

    def heft(self, *words: object, code: int = 0, stdin: str = "") -> subprocess.CompletedProcess:
        done = subprocess.run(
            [HEFT, *map(str, words)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self.folder,
            timeout=PATIENCE_SECONDS,
        )
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def answer(self, *words: object, code: int = 0, stdin: str = "") -> dict:
        text = self.heft(*words, "--json", code=code, stdin=stdin).stdout
        self.assertEqual(text.count("\n"), 1)
        return json.loads(text, parse_constant=self.fail)

    def refusal(self, code: int, *words: object) -> str:
        done = self.heft(*words, code=code)
        self.assertEqual(done.stdout, "")
        return done.stderr

    def start(self, *words: object, **streams: object) -> subprocess.Popen:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        process = subprocess.Popen([HEFT, *map(str, words)], cwd=self.folder, **pipes)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process
