"""Nothing that bquad-run has recorded is lost, however it ends."""

import collections
import random
import resource
import shlex
import time

from support import SQUARE, RunnerTest, calculate

# As release 0.2 wrote it. Every later release must open this table.
KEPT_TABLE = """b,a,value,bquad_run,bquad_seconds,bquad_status
0.25,0.5,0.75,1,0.0112,ok
0.75,0.125,failed,3,2.001,timed out after 2 s
0.5,0.875,1.375,2,0.0098,ok
0.125,0.25,0.375,4,0.01,ok
"""


class Recovery(RunnerTest):
    def test_killed_at_fifty_moments(self) -> None:
        log = self.folder / "started"
        note = f'echo "$1,$2" >> {shlex.quote(str(log))}\nsleep 0.03\n'
        arguments = [*SQUARE, "--jobs=2", *self.simulator(note + calculate("a + b"))]
        moments = random.Random(1)
        recorded = ""
        for _ in range(50):
            process = self.start("--max-runs=150", *arguments)
            time.sleep(moments.uniform(0, 0.15))
            process.kill()
            process.communicate()
            now = self.table.read_text() if self.table.exists() else ""
            self.assertTrue(now.startswith(recorded))
            recorded = now[: now.rfind("\n") + 1]
        total = recorded.count("\n") + 10
        self.assertAlmostEqual(self.answer(f"--max-runs={total}", *arguments)["mean"], 1, 4)
        points = collections.Counter(f"{row['a']},{row['b']}" for row in self.rows())
        self.assertEqual((len(points), points.total()), (total, total))
        self.assertEqual(len({row["bquad_run"] for row in self.rows()}), total)
        self.assertLessEqual(len(log.read_text().splitlines()), total + 2 * 50)

    def test_a_line_torn_anywhere(self) -> None:
        command = self.simulator(calculate("a + b"))
        line = "0.625,0.375,1.0,5,0.01,ok"
        for length in [1, 6, 13, 15, 18, 22, 23, len(line)]:
            self.table.write_text(KEPT_TABLE + line[:length])
            kept = self.answer(*SQUARE, "--skip-missing", program="bquad-integrate")["n"]
            self.assertEqual(kept, 4 if length > 22 else 3)
            self.assertEqual(self.answer(*SQUARE, "--max-runs=7", *command)["n"], 6)
            self.assertTrue(self.table.read_text().startswith(KEPT_TABLE))
            for row in self.rows()[2:]:
                self.assertAlmostEqual(float(row["a"]) + float(row["b"]), float(row["value"]))
        self.table.write_text("a,b,val")
        self.assertEqual(self.answer(*SQUARE, "--max-runs=7", *command)["n"], 7)

    def test_columns_keep_their_order(self) -> None:
        self.table.write_text(KEPT_TABLE)
        self.answer(*SQUARE, "--max-runs=7", *self.simulator("echo $1"))
        self.assertEqual(
            [row["a"] for row in self.rows()[4:]], [row["value"] for row in self.rows()[4:]]
        )

    def test_a_full_disk(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700))

        arguments = [*SQUARE, "--max-runs=20", *self.simulator(calculate("a + b"))]
        self.assertIn("cannot write to runs.csv", self.refusal(*arguments, preexec_fn=limit_files))
        before = self.table.read_text()
        self.assertTrue(before.endswith(",ok\n"))
        self.assertEqual(self.answer(*arguments)["n"], 20)
        self.assertTrue(self.table.read_text().startswith(before))
