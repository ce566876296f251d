"""bquad-run records a number only where it is the result of its own run."""

import os
import resource
import unittest

from support import LINE, RunnerTest, is_running


class Results(RunnerTest):
    def test_an_unclear_output_stops_it_and_is_not_paid_for_again(self) -> None:
        for last_line in ["Elapsed time: 0.03 s", "time = 0.03"]:
            self.setUp()
            command = self.simulator(f"echo stress = $1\necho {last_line}", "a")
            arguments = [*LINE, "--max-runs=8", "--jobs=2", *command]
            self.assertRegex(self.refusal(*arguments), f"(?s){last_line}.*--output NAME")
            self.assertIn("--output NAME", self.refusal("--output=strain", *arguments))
            self.assertEqual(self.rows(), [])
            self.assertLessEqual(self.runs_started(), 2)
            self.assertEqual(self.answer("--output=stress", *arguments)["target"], "stress")
            self.assert_rows_hold(8)
            self.assertEqual(self.runs_started(), 8)

    def test_an_unreadable_result_is_a_failed_run(self) -> None:
        body = "echo iterations 12\ncase $1 in 0.[01]*) echo 'stress = *******';; *) echo $1; esac"
        arguments = [*LINE, "--max-runs=16", *self.simulator(body, "a")]
        # The first point is one of those, and the same command gets past it.
        self.assertIn("*******", self.refusal(*arguments))
        self.assertGreater(self.answer(*arguments)["skipped"], 0)
        self.assertEqual(len(self.rows()), 16)
        for row in self.rows():
            self.assertEqual(row["value"], "failed" if float(row["a"]) < 0.2 else row["a"])

    def test_a_fill_value_is_refused_until_it_is_explained(self) -> None:
        command = self.simulator("case $1 in 0.[89]*) echo -9999;; *) echo $1; esac", "a")
        self.assertIn("--missing -9999", self.refusal(*LINE, *command))
        self.assertLess(self.runs_started(), 30)
        answer = self.answer(*LINE, "--missing=-9999", "--max-runs=40", *command)
        self.assertAlmostEqual(answer["mean"], 0.5, 3)
        self.assertLess(self.answer(*LINE, "--missing=none", "--max-runs=1", *command)["mean"], 0)

    def test_runs_share_no_file_that_they_write(self) -> None:
        (self.folder / "out.txt").write_text("old\n")
        command = self.simulator('sleep 0.2\necho $1 > "$2"\nsleep 0.05\ncat "$2"', "a")
        self.answer(*LINE, "--max-runs=24", "--jobs=4", *command, "out.txt")
        self.assert_rows_hold(24)
        self.assertEqual((self.folder / "out.txt").read_text(), "old\n")
        self.table.unlink()
        whole_path = str(self.folder / "out.txt")
        self.assertIn("all runs share it", self.refusal(*LINE, "--jobs=4", *command, whole_path))
        self.assertEqual(self.rows(), [])

    def test_a_script_keeps_its_neighbours_and_a_data_file_is_found(self) -> None:
        (self.folder / "factor.txt").write_text("3")
        (self.folder / "part.sh").write_text('scale() { awk "BEGIN { printf \\"%.17g\\", $1 }"; }')
        (self.folder / "main.sh").write_text('. "${0%/*}/part.sh"; scale "$1 * $(cat "$2")"')
        self.answer(*LINE, "--max-runs=4", "--", "sh", "main.sh", "{a}", "factor.txt")
        self.assert_rows_hold(4, lambda a: 3 * a)
        self.assertEqual(list(self.folder.glob("runs.csv.d/*/factor.txt")), [])

    def test_the_template_by_its_path_is_the_filled_copy(self) -> None:
        (self.folder / "case").mkdir()
        (self.folder / "case/in.txt").write_text('{"case": {"a": {a}}}\n')
        self.answer(*LINE, "--max-runs=4", "--template=case/in.txt", "--", "cat", "case/in.txt")
        self.assert_rows_hold(4)

    def test_a_script_as_the_template(self) -> None:
        self.simulator('echo "${HOME}" >&2\necho {a}')
        self.answer(*LINE, "--max-runs=128", "--jobs=32", "--template=sim", "--", "./sim")
        self.assert_rows_hold(128)

    def test_many_jobs_under_the_usual_limit_of_files(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))

        arguments = [*LINE, "--max-runs=200", *self.simulator("sleep 2\necho $1", "a")]
        self.assertIn("ulimit", self.refusal("--jobs=1024", *arguments, preexec_fn=limit_files))
        self.answer("--jobs=200", *arguments, preexec_fn=limit_files)
        self.assert_rows_hold(200)

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "one CPU cannot show it")
    def test_children_have_the_users_cpus(self) -> None:
        command = self.simulator("env -u OMP_NUM_THREADS nproc", "a")
        self.answer(*LINE, "--max-runs=3", *command, env=os.environ | {"OMP_PROC_BIND": "true"})
        self.assert_rows_hold(3, lambda a: len(os.sched_getaffinity(0)))

    def test_a_timeout_ends_a_child_that_leads_its_own_group(self) -> None:
        command = self.simulator("timeout 20 sh -c 'echo $$ > child; exec sleep 20'\necho 1", "a")
        self.assertIn("timed out", self.refusal(*LINE, "--max-runs=1", "--timeout=1", *command))
        self.assertFalse(is_running(self.folder / "runs.csv.d/00001/child"))

    def test_a_finite_measure_is_used_up(self) -> None:
        measure = "--measure=a=discrete(1:1,2:1,3:1,4:1,5:1e-6)"
        process = self.start(measure, "--jobs=2", "--", "echo", "{a}")
        self.assertIn("measure_used_up", process.communicate()[1])
        self.assert_rows_hold(5)
        self.assertIn("used up", self.refusal(measure, program="bquad-suggest"))

    def test_searches_repeat_no_point(self) -> None:
        for goal in ["--above=0.9", "--evidence"]:
            self.setUp()
            self.answer(*LINE, goal, "--max-runs=60", "--jobs=4", "--", "echo", "{a}")
            self.assert_rows_hold(60)
