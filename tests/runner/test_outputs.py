"""Simulators that print several results."""

from support import SQUARE, RunnerTest, calculate

BOTH = ["--output=sum", "--output=gap"]
PRINTS_SUM = f"printf 'sum = '; {calculate('a + b')}"
PRINTS_GAP = f"printf 'gap = '; {calculate('a - b')}"


class Outputs(RunnerTest):
    def test_every_output_is_kept_and_resumed(self) -> None:
        simulator = self.simulator(
            f'{PRINTS_SUM}\nif awk "BEGIN {{ exit ($1 > 0.75) }}"; then {PRINTS_GAP}; fi'
        )
        self.answer(*SQUARE, *BOTH, "--max-runs=8", *simulator)
        self.assertTrue(self.table.read_text().startswith("a,b,sum,gap,bquad_run,"))
        again = [*SQUARE, *BOTH[::-1], "--max-runs=16", "--save=fit.bquad", *simulator]
        gap, total = self.answer(*again)["results"]
        lacking = 0
        for row in self.rows():
            a, b = float(row["a"]), float(row["b"])
            self.assertAlmostEqual(float(row["sum"]), a + b, 12)
            if a > 0.75:
                lacking += 1
                self.assertEqual(row["gap"], "failed")
            else:
                self.assertAlmostEqual(float(row["gap"]), a - b, 12)
        self.assertGreater(lacking, 0)
        self.assertEqual((total["target"], total["n"], gap["n"]), ("sum", 16, 16 - lacking))
        self.assertAlmostEqual(total["mean"], 1, 6)
        self.assertTrue((self.folder / "fit.bquad").exists())

        read = self.answer(*SQUARE, "--skip-missing", program="bquad-integrate")["results"]
        self.assertEqual([each["target"] for each in read], ["sum", "gap"])
        unnamed = self.refusal("--measure=uniform(0,1)", program="bquad-integrate")
        self.assertIn("several outputs", unnamed)
        self.assertIn('has a column "sum"', self.refusal(*SQUARE, "--output=gap", *simulator))

    def test_yield(self) -> None:
        # Inside the unit square, a + b < 1.8 cuts off 0.02, and |a - b| < 0.9 cuts off 0.01.
        limits = ["--within=sum=:1.8", "--within=gap=-0.9:0.9"]
        simulator = self.simulator(f"{PRINTS_SUM}\n{PRINTS_GAP}")
        found = self.answer(*SQUARE, *BOTH, *limits, "--max-runs=24", *simulator)["yield"]
        for answer, truth in zip([found, *found["limits"]], [0.97, 0.98, 0.99], strict=True):
            self.assertAlmostEqual(answer["value"], truth, delta=0.001)
        self.assertEqual(self.answer(*SQUARE, *limits, program="bquad-integrate")["yield"], found)

        self.table.unlink()
        alone = self.answer(*SQUARE, BOTH[1], limits[1], "--max-runs=24", *simulator)
        self.assertAlmostEqual(alone["yield"]["value"], 0.99, delta=0.001)
        self.assertTrue(self.table.read_text().startswith("a,b,value,bquad_run,"))

    def test_refusals(self) -> None:
        simulator = self.simulator(PRINTS_SUM)
        for part, arguments in {
            '--within names "gain"': [*BOTH, "--within=gain=0:1"],
            "name it with --output": ["--within=sum=0:1"],
            'the output "sum" is named twice': [*BOTH, BOTH[0]],
            'the output "a" is named twice': [*BOTH, "--output=a"],
            "--evidence takes one": [*BOTH, "--evidence"],
        }.items():
            self.assertIn(part, self.refusal(*SQUARE, *arguments, *simulator))
            self.assertFalse(self.table.exists())
        self.assertIn('has given a value for "gap"', self.refusal(*SQUARE, *BOTH, *simulator))
        self.assertLess(len(self.rows()), 20)
