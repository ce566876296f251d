"""A fault of the cluster is never recorded as a fault of the point."""

import os
import signal
import time

from support import LINE, RunnerTest


class Cluster(RunnerTest):
    def test_an_outage_stops_it_and_marks_no_point(self) -> None:
        for status in [255, 1]:
            self.setUp()
            # A success that ends late starts the count of failures again, so the outage awaits all.
            body = "[ ${PWD##*/} -le 6 -o -e ../../mended ] && exec echo $1\n"
            body += "until [ $(grep -c ',ok' ../../runs.csv) = 6 ]; do sleep 0.01; done\n"
            arguments = [*LINE, "--jobs=2", *self.simulator(f"{body}exit {status}", "a")]
            self.assertIn("not held against their points", self.refusal(*arguments))
            self.assert_rows_hold(6)
            # Eight failures, perhaps one more in flight, and the control.
            self.assertIn(self.runs_started() - 6, [9, 10])
            (self.folder / "mended").touch()
            self.answer("--max-runs=16", *arguments)
            self.assert_rows_hold(16)

    def test_a_short_outage_is_passed_over(self) -> None:
        body = "case $PWD in */0000[345]) exit 255;; */00007) kill -TERM $$; esac\necho $1"
        self.answer(*LINE, "--max-runs=8", *self.simulator(body, "a"))
        self.assert_rows_hold(8)

    def test_a_point_that_always_exits_as_ssh_does_has_failed(self) -> None:
        body = "case $1 in 0.[89]*) exit 255; esac\necho $1"
        self.assertGreater(self.answer(*LINE, "--max-runs=8", *self.simulator(body, "a"))["n"], 4)
        self.assertEqual(len(self.rows()), 8)
        for row in self.rows():
            self.assertEqual(row["value"], "failed" if float(row["a"]) > 0.8 else row["a"])

    def test_a_streak_of_true_failures_is_told_from_an_outage(self) -> None:
        body = "[ -e ../good ] || echo $1 > ../good\ngrep -x $1 ../good"
        self.start(*LINE, "--max-runs=12", *self.simulator(body, "a")).communicate()
        self.assertEqual([row["value"] for row in self.rows()[1:]], 11 * ["failed"])

    def test_the_scheduler_signals_the_simulators_first(self) -> None:
        for trap in ["", "trap 'exit 1' TERM"]:
            self.setUp()
            body = f"{trap}\n[ ${{PWD##*/}} -le 4 ] && exec echo $1\n"
            body += "echo $$ > next; mv next pid; sleep 60 & wait"
            process = self.start(*LINE, "--max-runs=8", "--jobs=4", *self.simulator(body, "a"))
            self.wait_until(lambda: len(list(self.folder.glob("*/*/pid"))) == 4)
            for pid in list(self.folder.glob("*/*/pid")):
                os.killpg(int(pid.read_text()), signal.SIGTERM)
            time.sleep(0.05)
            process.terminate()
            process.communicate()
            self.assertEqual(process.returncode, 130)
            self.assert_rows_hold(4)

    def test_the_wait_for_an_allocation_is_not_timed(self) -> None:
        body = "echo srun: job 7 queued and waiting for resources >&2\nsleep 2\n"
        body += "echo srun: job 7 has been allocated resources >&2\necho $1"
        self.answer(*LINE, "--max-runs=3", "--jobs=3", "--timeout=1", *self.simulator(body, "a"))
        self.assert_rows_hold(3)
