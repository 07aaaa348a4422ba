"""Joint distributions and explanations, against answers worked out by hand."""

import math
import re
import shlex

from command import ROOT, CommandTest


class Joint(CommandTest):
    def test_json_is_nested_in_the_order_of_the_query(self) -> None:
        answer = self.answer("infer", self.lawn, "-qShine", "-qRain", "-qWet", "--joint")
        self.assertEqual(answer["joint_variables"], ["Shine", "Rain", "Wet"])
        self.assertAlmostEqual(answer["joint"]["no"]["yes"]["no"], 0.02)
        self.assertAlmostEqual(answer["joint"]["yes"]["no"]["yes"], 0.1)
        self.assertAlmostEqual(
            self.answer("infer", self.lawn, "-qWet", "--joint")["joint"]["no"], 0.62
        )

    def test_table(self) -> None:
        table = self.heft("infer", self.lawn, "-q", "Rain", "-q", "Wet", "--joint").stdout
        self.assertRegex(table, r"\n\nRain +Wet +Joint\nyes +yes +0\.1800 .*\nyes +no +0\.0200")
        self.assertRegex(table, r"\nno +no +0\.6000 +█{14}")


class Explain(CommandTest):
    def test_json(self) -> None:
        answer = self.answer("explain", self.lawn, "-g", "Shine=yes")
        self.assertEqual(answer["assignment"], {"Rain": "no", "Wet": "yes", "Shine": "yes"})
        self.assertAlmostEqual(answer["log10"], math.log10(0.8 * 0.25 * 0.5))
        self.assertEqual(answer["guarantee"], "exact")

    def test_table(self) -> None:
        table = self.heft("explain", self.lawn, "-g", "Shine=yes").stdout
        self.assertRegex(table, r"\nRain +no\nWet +yes\nShine +yes +observed\n\nP\(world\) +0\.1\n")

    def test_impossible_evidence(self) -> None:
        message = self.refusal(3, "explain", self.lawn, "-g", "Wet=no", "-g", "Shine=yes")
        self.assertRegex(message, "Wet=no.*Shine=yes")


class Readme(CommandTest):
    def test_the_first_command_prints_what_is_shown(self) -> None:
        readme = (ROOT / "README.md").read_text()
        found = re.search(r"(?s)```sh\nscripts/heft (.*?)\n.*?```text\n(.*?)Method ", readme)
        words = [ROOT / word if "/" in word else word for word in shlex.split(found[1])]
        self.assertEqual(self.heft(*words).stdout.partition("Method ")[0], found[2])
