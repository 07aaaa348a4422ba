"""heft convert, UAI's result files, and output that cannot be written."""

import math
import os
import resource
import subprocess

from command import BRIDGE, GREENHOUSE, HEFT, PATIENCE_SECONDS, CommandTest


class Convert(CommandTest):
    def test_a_chain_of_formats_ends_where_it_began(self) -> None:
        source = GREENHOUSE
        for name in ("a.XMLBIF", "b.net.gz", "c.bif"):
            self.heft("convert", source, "-o", name)
            source = name
        direct = self.heft("convert", GREENHOUSE, "--to", "bif").stdout
        self.assertEqual((self.folder / "c.bif").read_text(), direct)

    def test_uai_and_cnf_keep_the_probabilities(self) -> None:
        self.assertIn("'Rain'", self.refusal(1, "convert", self.lawn, "--to", "uai"))
        report = self.answer("convert", self.lawn, "-o", "lawn.uai", "--drop-names")
        self.assertEqual((report["output"], report["format"]), ("lawn.uai", "uai"))
        self.assertAlmostEqual(float(self.answer("count", "lawn.uai", "-g", "1=0")["value"]), 0.38)
        for dialect in ("cnf", "cachet"):
            self.heft("convert", self.lawn, "-o", "lawn.cnf", "--to", dialect)
            self.assertAlmostEqual(float(self.answer("count", "lawn.cnf")["value"]), 1)
            drawn = self.heft("sample", "lawn.cnf").stdout
            self.assertIn(
                "Rain,Wet,Shine", self.heft("decode", "lawn.cnf", "-", stdin=drawn).stdout
            )

    def test_bad_usage_is_found_before_the_model_is_read(self) -> None:
        for words in ((), ("-o", "a.txt"), ("--to", "dsc"), ("--to", "bif", "--json")):
            self.refusal(2, "convert", "missing.bif", *words)
        self.refusal(2, "convert", self.lawn, "-o", "a.net", "-g", "Rain=yes")


class UaiResults(CommandTest):
    def test_pr(self) -> None:
        self.heft("count", self.lawn, "-g", "Wet=yes", "-o", "lawn.uai.PR")
        title, value = (self.folder / "lawn.uai.PR").read_text().splitlines()
        self.assertEqual(title, "PR")
        self.assertAlmostEqual(float(value), math.log10(0.38))
        impossible = self.heft("count", self.lawn, "-g", "Wet=no", "-g", "Shine=yes", "--uai")
        self.assertEqual(impossible.stdout, "PR\n-inf\n")

    def test_mar_has_the_observed_variables_too(self) -> None:
        done = self.heft("infer", self.lawn, "-g", "Wet=yes", "--uai")
        title, *numbers = done.stdout.split()
        self.assertEqual((title, done.stderr), ("MAR", ""))
        expected = (3, 2, 18 / 38, 20 / 38, 2, 1, 0, 2, 0.5, 0.5)
        for number, truth in zip(numbers, expected, strict=True):
            self.assertAlmostEqual(float(number), truth)

    def test_an_estimate_says_so(self) -> None:
        done = self.heft("infer", self.lawn, "-m", "uniform", "-n", 50, "-o", "a.MAR")
        self.assertIn("not exact", done.stderr)

    def test_what_the_files_have_no_place_for(self) -> None:
        self.refusal(2, "infer", self.lawn, "--uai", "-q", "Rain")
        self.refusal(2, "infer", self.lawn, "--uai", "--evidence", "rows.csv")
        self.refusal(2, "count", self.lawn, "--uai", "--json")
        self.refusal(2, "count", self.lawn, "-o", "a.MAR")
        negative = self.write("negative.cnf", "p cnf 1 0\nc weights -2 1\n")
        self.assertIn("-1", self.refusal(1, "count", negative, "--uai"))
        projected = self.write("projected.cnf", "p cnf 2 0\nc p show 2 0\n")
        self.assertIn("projection", self.refusal(1, "infer", projected, "--uai"))


class FailedWrites(CommandTest):
    RUNS = (
        *(("convert", GREENHOUSE, "--to", to) for to in ("bif", "xmlbif", "net", "cnf", "cachet")),
        ("convert", GREENHOUSE, "--to", "uai", "--drop-names"),
        ("count", BRIDGE, "--uai"),
        ("infer", GREENHOUSE, "--uai"),
        ("sample", BRIDGE, "-n", 100_000),
    )

    def test_a_full_device(self) -> None:
        for words in self.RUNS:
            self.assertIn("No space left", self.refusal(1, *words, "-o", "/dev/full"))

    def test_a_closed_pipe(self) -> None:
        for words in self.RUNS:
            reader, writer = os.pipe()
            os.close(reader)
            process = self.start(*words, stdout=writer)
            os.close(writer)
            self.assertIn(b"Broken pipe", process.stderr.read())
            self.assertEqual(process.wait(PATIENCE_SECONDS), 1)

    def test_a_file_that_stops_growing_leaves_the_old_one(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (4, 4))

        old = self.write("old", "kept")
        for words in self.RUNS:
            done = subprocess.run(
                [HEFT, *map(str, words), "-o", old],
                capture_output=True,
                preexec_fn=limit_files,
                timeout=PATIENCE_SECONDS,
            )
            self.assertEqual(done.returncode, 1, done.stderr)
            self.assertIn(b"cannot write", done.stderr)
            self.assertEqual(old.read_text(), "kept")
            self.assertEqual(sorted(self.folder.iterdir()), [self.lawn, old])
