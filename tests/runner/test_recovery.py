"""Nothing that bquad-run has recorded is lost, however it ends."""

import collections
import random
import resource
import shlex
import shutil
import time
from pathlib import Path

from support import LINE, SQUARE, RunnerTest, calculate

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

    def test_the_table_of_release_0_1_0_resumes(self) -> None:
        released = Path(__file__).parents[1] / "data/runs_0.1.0.csv"
        shutil.copy(released, self.table)
        measures = ["x=uniform(0,1)", "metal=categorical(steel:3,brass:1)"]
        measures += ["day=uniform(2024-03-01,2024-03-21)"]
        arguments = [f"--measure={measure}" for measure in measures]
        arguments += self.simulator(calculate('a * a + (b == "brass")'), "")
        arguments += ["{x}", "{metal}", "{day}"]
        whole = self.answer("--max-runs=12", *arguments)
        self.assertEqual((whole["n"], whole["skipped"]), (10, 2))
        self.assertAlmostEqual(self.answer("--max-runs=30", *arguments)["mean"], 1 / 3 + 1 / 4, 3)
        self.assertTrue(self.table.read_text().startswith(released.read_text()))

    def test_zeros_after_a_crash_are_a_torn_line(self) -> None:
        for torn in ["", "0.625,0.3"]:
            self.table.write_text(KEPT_TABLE + torn + 100 * "\0")
            kept = self.answer(*SQUARE, "--skip-missing", program="bquad-integrate")["n"]
            resumed = self.answer(*SQUARE, "--max-runs=7", *self.simulator(calculate("a + b")))
            self.assertEqual((kept, resumed["n"]), (3, 6))

    def test_a_row_added_by_hand_is_used_or_refused(self) -> None:
        arguments = [*SQUARE, "--max-runs=5", *self.simulator("false")]
        self.table.write_text(KEPT_TABLE + "0.375,0.125,0.5\n")
        self.assertEqual(self.answer(*arguments)["n"], 4)
        self.assertEqual(self.table.read_text(), KEPT_TABLE + "0.375,0.125,0.5\n")
        self.table.write_text(KEPT_TABLE + "0.375,0.125\n")
        self.assertIn("line 6", self.refusal(*arguments))
        self.assertEqual(self.table.read_text(), KEPT_TABLE + "0.375,0.125\n")

    def test_a_spreadsheet_saves_it_again(self) -> None:
        arguments = [*SQUARE, "--max-runs=7", *self.simulator(calculate("a + b"))]
        for cause, saved in {
            "semicolons": KEPT_TABLE.replace(",", ";").replace(".", ",").encode(),
            'a column "notes"': KEPT_TABLE.replace("status\n", "status,notes\n").encode(),
            "repeated": KEPT_TABLE.replace("bquad_run", "bquad_run,bquad_run").encode(),
            "UTF-16": KEPT_TABLE.encode("utf-16"),
        }.items():
            self.table.write_bytes(saved)
            self.assertIn(cause, self.refusal(*arguments))
            self.assertEqual(self.table.read_bytes(), saved)
        self.table.write_bytes(KEPT_TABLE.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(self.answer(*arguments)["n"], 6)

    def test_a_save_in_another_form_during_a_campaign_loses_nothing(self) -> None:
        spoil = 'case $PWD in */00005) sed -i "s/,/;/g" ../../runs.csv; esac'
        arguments = [*LINE, "--max-runs=8", *self.simulator(f"{spoil}\necho $1", "a")]
        self.assertIn("semicolons", self.refusal(*arguments))
        self.table.write_text(self.table.read_text().replace(";", ","))
        self.answer(*arguments)
        self.assert_rows_hold(8)
        self.assertEqual(self.runs_started(), 8)

    def test_kills_saves_added_rows_and_failures_interleaved(self) -> None:
        body = f"sleep 0.02\ncase $1 in 0.?3*) exit 3; esac\n{calculate('a * a')}"
        arguments = [*LINE, "--jobs=3", *self.simulator(body, "a")]
        chance = random.Random(2)
        self.answer("--max-runs=6", *arguments)
        seen: set[str] = set()
        added: list[str] = []
        buffer = self.table.read_text()
        for _ in range(12):
            before = self.runs_started()
            process = self.start("--max-runs=1000", *arguments)
            self.wait_until(lambda before=before: self.runs_started() > before)  # type: ignore[misc]
            for _ in range(chance.randrange(4)):
                time.sleep(chance.uniform(0, 0.08))
                now = self.table.read_text()
                seen |= {line for line in now.splitlines() if line.endswith(",ok")}
                action = chance.choice(["open", "save", "save in place", "add a row"])
                if action == "add a row":
                    a = chance.random()
                    added.append(f"{a},{a * a}")
                    buffer += added[-1] + "\n"
                if action == "open":
                    buffer = now[: now.rfind("\n") + 1]
                elif action == "save in place":
                    self.table.write_text(buffer)
                else:
                    (self.folder / "swap").write_text(buffer)
                    (self.folder / "swap").replace(self.table)
            self.assertIsNone(process.poll())
            process.kill()
            process.communicate()
        answer = self.answer("--max-runs=1", *arguments)
        self.assertLessEqual(seen | set(added), set(self.table.read_text().splitlines()))
        good = [row for row in self.rows() if row["value"] != "failed"]
        self.assertEqual((answer["n"], len({row["a"] for row in good})), (len(good), len(good)))
        self.assertGreater(min(len(seen), len(added), answer["skipped"]), 0)
        for row in good:
            self.assertAlmostEqual(float(row["value"]), float(row["a"]) ** 2, 14)

    def test_another_simulator_is_refused(self) -> None:
        template = self.folder / "in.txt"
        template.write_text("{a}\n")
        first = [*LINE, "--template=in.txt", "--", "cat", "in.txt"]
        self.answer("--max-runs=4", *first)
        self.assertIn("another command", self.refusal(*first, "/dev/null"))
        self.assertIn("another --output", self.refusal("--output=y", *first))
        template.write_text("\n{a}\n")
        self.assertRegex(self.refusal(*first), "another --template.*--same-model")
        self.answer("--max-runs=6", "--same-model", *first)
        self.answer("--max-runs=8", *first)
        self.assert_rows_hold(8)
