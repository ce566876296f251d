"""bquad-run with a command: its answers, its failures, and what it refuses."""

import math
import shlex
import signal
from xml.etree import ElementTree

from support import SQUARE, RunnerTest, calculate, is_running

NORMAL = ["--measure", "a=normal(0,1)", "--measure", "b=normal(0,1)"]


class Commands(RunnerTest):
    def test_integral_is_that_of_the_table(self) -> None:
        command = self.simulator("echo step 3 of 7\n" + calculate("exp(a + b)"))
        ours = self.answer(*SQUARE, "--max-runs=30", "--jobs=3", "--report=r.html", *command)
        self.assertAlmostEqual(ours["mean"], math.expm1(1) ** 2, 4)
        self.assertEqual([row["bquad_status"] for row in self.rows()], 30 * ["ok"])
        self.assertEqual(ours, self.answer(*SQUARE, program="bquad-integrate"))
        page = ElementTree.parse(self.folder / "r.html")
        self.assertIn("bquad-run --runs", page.findtext("body/pre", ""))

    def test_tolerance_stops_it_and_is_remembered(self) -> None:
        arguments = [*SQUARE, "--relative-tolerance=0.01", *self.simulator(calculate("exp(a + b)"))]
        runs = self.answer(*arguments)["n"]
        self.assertLess(runs, 50)
        self.assertEqual(self.answer(*arguments)["n"], runs)

    def test_rare_failure(self) -> None:
        command = self.simulator(calculate("(a + b) / sqrt(2)"))
        answer = self.answer(*NORMAL, "--max-runs=24", "--jobs=2", "--above=5", *command)
        truth = math.erfc(5 / math.sqrt(2)) / 2
        self.assertAlmostEqual(answer["probabilities"][0]["value"] / truth, 1, delta=0.03)
        again = self.answer(*NORMAL, "--above=5", program="bquad-integrate")
        self.assertEqual(again["probabilities"], answer["probabilities"])
        again = self.answer(*NORMAL, "--above=5", "--seed=3", program="bquad-integrate")
        self.assertAlmostEqual(again["probabilities"][0]["value"] / truth, 1, delta=0.03)
        suggest = self.start(*NORMAL, "--above=5", "--count=2", program="bquad-suggest")
        for line in suggest.communicate()[0].splitlines()[1:3]:
            self.assertAlmostEqual(sum(map(float, line.split(","))) / math.sqrt(2), 5, delta=2)
        self.assertEqual(suggest.returncode, 0)

    def test_evidence(self) -> None:
        peak = calculate("-50 * ((a - 0.3)^2 + (b + 0.2)^2)")
        command = self.simulator(f"case $1 in -1.*) echo -inf; exit;; esac\n{peak}")
        answer = self.answer(*NORMAL, "--evidence", "--max-runs=80", "--jobs=2", *command)
        self.assertAlmostEqual(answer["mean"], -math.log(101) - 0.13 / 2.02, 2)
        self.assertIn("-inf", [row["value"] for row in self.rows()])

    def test_evidence_is_zero_where_runs_fail(self) -> None:
        command = self.simulator("case $1 in -*) exit 1;; esac\n" + calculate("-a * a / 2"), "a")
        answer = self.answer("--measure=a=normal(0,1)", "--evidence", "--max-runs=60", *command)
        self.assertAlmostEqual(answer["mean"], -1.5 * math.log(2), delta=0.15)
        self.assertIn("failed_runs", [warning["code"] for warning in answer["warnings"]])

    def test_template_categories_and_files_of_the_launch_folder(self) -> None:
        (self.folder / "in.txt").write_text("{{x}} {x} {metal}\n")
        (self.folder / "sum.awk").write_text('$1 == "{x}" { print $2 + ($3 == "brass") }')
        measures = ["--measure=x=uniform(0,1)", "--measure=metal=categorical(steel:3,brass:1)"]
        command = ["--template=in.txt", "--", "awk", "-f", "sum.awk", "in.txt"]
        self.assertAlmostEqual(self.answer(*measures, "--max-runs=20", *command)["mean"], 0.75, 3)

    def test_failures_are_recorded_and_not_tried_again(self) -> None:
        cases = f"""case $(basename "$PWD") in
            00002) echo diverged >&2; exit 3;;
            00004) echo no answer; exit;;
            00006) sleep 60 & echo $! > child; wait;;
            00008) echo 1 nan; exit;;
            00010) kill -SEGV $$;;
            esac\n{calculate("a + b")}"""
        arguments = [*SQUARE, "--timeout=1.5", *self.simulator(cases)]
        self.assertEqual(self.answer("--max-runs=14", *arguments)["skipped"], 5)
        reasons = [row["bquad_status"] for row in self.rows() if row["value"] == "failed"]
        expected = ["exit status 3", "printed no number", "timed out after 1.5 s", "gave nan"]
        self.assertEqual(reasons, [*expected, f"killed by signal {signal.SIGSEGV.value}"])
        self.assertEqual((self.folder / "runs.csv.d/00002/stderr.txt").read_text(), "diverged\n")
        self.assertFalse(is_running(self.folder / "runs.csv.d/00006/child"))
        self.assertAlmostEqual(self.answer("--max-runs=24", *arguments)["mean"], 1, 3)
        self.assertEqual(len({(row["a"], row["b"]) for row in self.rows()}), 24)
        self.assertEqual(self.answer(*SQUARE, "--skip-missing", program="bquad-integrate")["n"], 19)

    def test_endless_output_is_cut(self) -> None:
        self.assertIn(
            "passed 64 MiB", self.refusal(*SQUARE, "--max-runs=1", *self.simulator("yes"))
        )
        self.assertLess((self.folder / "runs.csv.d/00001/stdout.txt").stat().st_size, 65 << 20)

    def test_a_broken_command_stops_it(self) -> None:
        self.assertIn(
            "no licence", self.refusal(*SQUARE, *self.simulator("echo no licence; false"))
        )
        self.assertEqual(self.rows(), [])

    def test_a_free_worker_does_not_wait_for_a_slow_one(self) -> None:
        table = shlex.quote(str(self.table))
        slow = f"case $PWD in */00001) until [ $(wc -l < {table}) = 20 ]; do sleep 0.05; done; esac"
        command = self.simulator(f"{slow}\n{calculate('a + b')}")
        self.answer(*SQUARE, "--max-runs=20", "--jobs=2", *command)
        self.assertEqual(self.rows()[-1]["bquad_run"], "1")

    def test_interruption_ends_the_runs_and_frees_the_table(self) -> None:
        first = self.start(
            *SQUARE, *self.simulator("sleep 60 & echo $! > next; mv next child; wait")
        )
        child = self.folder / "runs.csv.d/00001/child"
        self.wait_until(child.exists)
        self.assertIn("another bquad-run", self.refusal(*SQUARE, "--", "echo", "{a}", "{b}"))
        first.send_signal(signal.SIGTERM)
        self.assertIn("the same command goes on", first.communicate()[1])
        self.assertEqual((first.returncode, self.rows(), is_running(child)), (130, [], False))

    def test_refusals_come_before_any_run(self) -> None:
        both = ["--", "echo", "{a}", "{b}"]
        for part, arguments in {
            '"{c}", which names no input': [*SQUARE, *both, "{c}"],
            "write {{ and }}": [*SQUARE, *both, "{A}"],
            '"b" would not reach': [*SQUARE, *both[:-1]],
            "by a shell": [*SQUARE[:2], "--measure=b=categorical(x;y:1,z:1)", *both],
            "must name its input": ["--measure=uniform(0,1)", *both],
            "either --umbridge": SQUARE,
            "would overwrite": [*SQUARE, "--report=runs.csv", *both],
            "strictly between": [*SQUARE, "--quantile=95", *both],
        }.items():
            self.assertIn(part, self.refusal(*arguments))
            self.assertFalse(self.table.exists())
        self.assertIn("cannot start", self.refusal(*SQUARE, "--", "./absent", *both[2:]))
        self.assertEqual(self.rows(), [])
        self.assertIn("the measures need a, value", self.refusal(*SQUARE[:2], *both[:-1]))
        self.table.write_text("a,b,value\n1,2,3")
        self.assertIn("not a table that bquad-run wrote", self.refusal(*SQUARE, *both))
        self.assertEqual(self.table.read_text(), "a,b,value\n1,2,3")
