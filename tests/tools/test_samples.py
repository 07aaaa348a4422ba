"""Samples in each style, and names that must stay text."""

import csv
import io
import json

from command import BRIDGE, GREENHOUSE, CommandTest


class Samples(CommandTest):
    def test_literal_lines_and_json_agree(self) -> None:
        text = "p cnf 12 2\nc p show 2 11 12 0\n2 11 0\n-12 0\n"
        lines = self.heft("sample", "-", "-n", 200, stdin=text).stdout.splitlines()
        self.assertEqual(set(lines), {"2 11 -12 0", "-2 11 -12 0", "2 -11 -12 0"})
        samples = self.answer("sample", "-", "-n", 200, stdin=text)["samples"]
        self.assertEqual(samples, [[int(word) for word in line.split()[:-1]] for line in lines])

    def test_an_empty_projection(self) -> None:
        text = "p cnf 2 1\nc p show 0\n1 2 0\n"
        self.assertEqual(self.heft("sample", "-", "-n", 2, stdin=text).stdout, "0\n0\n")
        self.assertEqual(self.answer("sample", "-", "-n", 2, stdin=text)["samples"], [[], []])

    def test_csv_and_json_agree_over_many_buffers(self) -> None:
        words = ("sample", self.lawn, "-g", "Wet=yes", "-n", "5e4")
        self.assertEqual(self.heft(*words, "-o", "out.csv").stdout, "")
        rows = list(csv.DictReader(io.StringIO((self.folder / "out.csv").read_text())))
        self.assertEqual(len(rows), 50_000)
        self.assertTrue(rows == self.answer(*words)["samples"])
        self.assertEqual({row["Wet"] for row in rows}, {"yes"})
        rainy = sum(row["Rain"] == "yes" for row in rows)
        self.assertAlmostEqual(rainy / len(rows), 0.18 / 0.38, delta=0.02)

    def test_the_seed_decides_and_the_threads_do_not(self) -> None:
        def draw(seed: int, threads: int) -> str:
            return self.heft(
                "sample", GREENHOUSE, "-n", 50, "-s", seed, "--threads", threads
            ).stdout

        self.assertEqual(draw(5, 1), draw(5, 2))
        self.assertNotEqual(draw(5, 1), draw(6, 1))

    def test_the_guarantee_is_on_standard_error(self) -> None:
        self.assertRegex(self.heft("sample", BRIDGE, "-n", 3).stderr, "3 samples .* due")

    def test_names_stay_text(self) -> None:
        in_csv = {
            "=1+1": "'=1+1",
            "@sum": "'@sum",
            "-a1": "'-a1",
            "-1.5": "-1.5",
            "+": "+",
            "(0, 10]": "(0, 10]",
            "Tür": "Tür",
            "long " * 20 + "name": "long " * 20 + "name",
        }
        states = ", ".join(f'"{state}"' for state in in_csv)
        model = self.write(
            "names.bif",
            f'network n {{}}\nvariable "=a,b" {{ type discrete [8] {{ {states} }}; }}\n'
            f'probability ("=a,b") {{ table {", ".join(["0.125"] * 8)}; }}\n',
        )
        header, *rows = csv.reader(io.StringIO(self.heft("sample", model, "-n", 400).stdout))
        self.assertEqual(header, ["'=a,b"])
        samples = self.answer("sample", model, "-n", 400)["samples"]
        self.assertEqual(rows, [[in_csv[sample["=a,b"]]] for sample in samples])
        self.assertEqual(len({json.dumps(sample) for sample in samples}), len(in_csv))
        marginals = self.answer("infer", model, "-g", "=a,b==1+1")["marginals"]
        self.assertEqual(marginals, {"=a,b": {state: state == "=1+1" for state in in_csv}})
