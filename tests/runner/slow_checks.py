"""The runner's checks that need gfortran, or minutes. tests/full runs them."""

import math
import subprocess

from support import LINE, SQUARE, RunnerTest, calculate

FORTRAN = """program simulate
  character(32) :: word
  double precision :: a
  call get_command_argument(1, word)
  read (word, *) a
  print *, 'iterations', 12
  print *, 'listed =', a
  print '(a, es24.16)', 'tiny =', a * 1d-108
  print '(a, d25.17)', 'double =', a
  print '(a, f8.4)', 'narrow = ', a * 2000
end program
"""


class SlowChecks(RunnerTest):
    def test_gfortran_output(self) -> None:
        (self.folder / "sim.f90").write_text(FORTRAN)
        subprocess.check_call(["gfortran", "sim.f90", "-o", "sim"], cwd=self.folder)
        arguments = [*LINE, "--max-runs=8", "--", "./sim", "{a}"]
        self.assertIn("--output", self.refusal(*arguments))
        for label, factor in {"listed": 1, "tiny": 1e-108, "double": 1, "narrow": 2000}.items():
            self.table.unlink()
            self.answer(f"--output={label}", *arguments)
            self.assertEqual(len(self.rows()), 8)
            for row in self.rows():
                if factor * float(row["a"]) >= 1000:
                    self.assertEqual(row["value"], "failed")
                else:
                    self.assertAlmostEqual(float(row["value"]) / factor, float(row["a"]), 7)

    def test_two_thousand_runs_of_a_smooth_function(self) -> None:
        arguments = [*SQUARE, *self.simulator(calculate("sin(3 * a) + b * b"))]
        early = self.answer("--max-runs=400", *arguments)
        process = self.start("--max-runs=2000", *arguments)
        process.communicate()
        late = self.answer("--max-runs=2000", *arguments)
        points = {(float(row["a"]), float(row["b"])) for row in self.rows()}
        self.assertEqual(sum(0 <= a <= 1 and 0 <= b <= 1 for a, b in points), 2000)
        self.assertLessEqual(late["sd"], early["sd"])
        self.assertAlmostEqual(late["mean"], (2 - math.cos(3)) / 3, delta=3 * late["sd"])
