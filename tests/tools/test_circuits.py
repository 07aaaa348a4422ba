"""Circuits, read back by an evaluator of d4's format, and exact counts as they are printed."""

import itertools
import math
import random
from fractions import Fraction

from command import CommandTest

Solution = frozenset[int]

THIRDS = "p cnf 2 1\nc p weight 1 1/3 0\nc p weight -1 2/3 0\nc p weight 2 0.5 0\n"
THIRDS += "c p weight -2 0.25 0\n1 2 0\n"


def assignments(variables: list[int]) -> list[Solution]:
    return [frozenset(row) for row in itertools.product(*((v, -v) for v in variables))]


def dimacs(variables: int, clauses: list[list[int]], shown: list[int]) -> str:
    rows = [["c p show", *shown], *clauses]
    lines = (" ".join(map(str, row)) + " 0\n" for row in rows)
    return f"p cnf {variables} {len(clauses)}\n" + "".join(lines)


class CircuitTest(CommandTest):
    def solutions(self, text: str, variables: list[int]) -> set[Solution]:
        """Also checks that the circuit is decomposable and deterministic."""
        kinds: dict[int, str] = {}
        arcs: dict[int, list[tuple[int, list[int]]]] = {}
        for line in text.splitlines():
            first, second, *literals, end = line.split()
            self.assertEqual(end, "0")
            if first in ("o", "a", "t", "f"):
                self.assertEqual(int(second), len(kinds) + 1)
                kinds[int(second)], arcs[int(second)] = first, []
            else:
                self.assertIn(int(second), kinds)
                arcs[int(first)].append((int(second), [int(word) for word in literals]))
        self.assertEqual({to for out in arcs.values() for to, _ in out} | {1}, set(kinds))

        def paths(node: int) -> list[list[int]]:
            sides = [[fixed + rest for rest in paths(to)] for to, fixed in arcs[node]]
            if kinds[node] in ("o", "f"):
                return list(itertools.chain(*sides))
            return [list(itertools.chain(*parts)) for parts in itertools.product(*sides)]

        found = []
        for path in paths(1):
            named = set(map(abs, path))
            self.assertEqual(len(named), len(path))
            free = [v for v in variables if v not in named]
            found += [rest.union(path) for rest in assignments(free)]
        self.assertEqual(len(found), len(set(found)))
        return set(found)

    def test_a_circuit_has_the_solutions_of_its_formula(self) -> None:
        everything = list(range(1, 11))
        for seed in range(24):
            chance = random.Random(seed)
            clauses = [
                [v * chance.choice((1, -1)) for v in chance.sample(half, 3)]
                for half in chance.choices((everything[:5], everything[5:], everything), k=seed)
            ]
            shown = chance.sample(everything, 10 if seed % 2 else 6)
            wanted = {
                frozenset(literal for literal in world if abs(literal) in shown)
                for world in assignments(everything)
                if all(world.intersection(clause) for clause in clauses)
            }
            with self.subTest(seed=seed):
                text = self.heft("compile", "-", stdin=dimacs(10, clauses, shown)).stdout
                self.assertEqual(self.solutions(text, shown), wanted)

    def test_no_solution_gives_the_false_leaf(self) -> None:
        text = dimacs(1, [[1], [-1]], [1])
        self.assertFalse(self.answer("compile", "-", "-o", "no.nnf", stdin=text)["satisfiable"])
        self.assertEqual((self.folder / "no.nnf").read_text(), "f 1 0\n")

    def test_a_networks_circuit_takes_the_weights_of_its_encoding(self) -> None:
        encoding = self.heft("encode", self.lawn, "-g", "Wet=yes").stdout
        lines = [line.split() for line in encoding.splitlines()]
        count = next(int(words[2]) for words in lines if words[0] == "p")
        weights = {int(w[3]): float(w[4]) for w in lines if w[:3] == ["c", "p", "weight"]}
        text = self.heft("compile", self.lawn, "-g", "Wet=yes").stdout
        worlds = self.solutions(text, list(range(1, count + 1)))
        total = sum(math.prod(weights.get(literal, 1) for literal in world) for world in worlds)
        self.assertAlmostEqual(total, 0.38)

    def test_json_needs_a_file_for_the_circuit(self) -> None:
        self.assertIn("-o FILE", self.refusal(2, "compile", self.lawn, "--json"))

    def test_a_fraction_is_printed_in_lowest_terms(self) -> None:
        self.assertEqual(self.answer("count", "-", "--fraction", stdin=THIRDS)["fraction"], "7/12")
        lines = self.heft("count", "-", "--fraction", stdin=THIRDS).stdout.splitlines()
        self.assertEqual([x for x in lines if x.startswith("c s ex")], ["c s exact arb frac 7/12"])

    def test_a_float_states_its_rounding_error(self) -> None:
        answer = self.answer("count", "-", stdin=THIRDS)
        self.assertAlmostEqual(Fraction(answer["value"]), Fraction(7, 12), places=11)
        self.assertLess(answer["rounding_error"], 1e-12)
        self.assertIn("c o rounding error: ", self.heft("count", "-", stdin=THIRDS).stdout)
