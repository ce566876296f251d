"""bquad-run through a real Slurm of two CPUs, which scripts/slurm.sh starts."""

import os
import subprocess

from support import LINE, RunnerTest


def running_jobs() -> list[str]:
    command = ["squeue", "--noheader", "--states=RUNNING", "--format=%i"]
    return subprocess.check_output(command, text=True).split()


class Slurm(RunnerTest):
    def through_srun(self, body: str) -> list[str]:
        return ["--", "srun", *self.simulator(body, "a")[1:]]

    def test_the_queue_is_not_timed_but_the_run_is(self) -> None:
        command = self.through_srun("case $PWD in */00002) sleep 60; esac\nsleep 2\necho $1")
        self.answer(*LINE, "--max-runs=8", "--jobs=8", "--timeout=5", *command)
        statuses = sorted(row["bquad_status"] for row in self.rows())
        self.assertEqual(statuses, 7 * ["ok"] + ["timed out after 5 s"])
        self.wait_until(lambda: not running_jobs())

    def test_cancelled_runs_are_run_again(self) -> None:
        process = self.start(
            *LINE, "--max-runs=4", "--jobs=4", *self.through_srun("touch up\nsleep 2\necho $1")
        )
        self.wait_until(lambda: len(list(self.folder.glob("*/*/up"))) == 2)
        subprocess.check_call(["scancel", "--partition=all"])
        self.assertIn("failed", process.communicate()[1])
        if process.returncode != 0:
            self.answer(*process.args[3:])
        self.assert_rows_hold(4)

    def test_a_controller_that_is_down_marks_no_point(self) -> None:
        arguments = [*LINE, "--jobs=2", *self.through_srun("echo $1")]
        self.answer("--max-runs=4", *arguments)
        with open(os.environ["SLURM_CONF"]) as working:
            (self.folder / "down.conf").write_text(working.read().replace("16817", "16819"))
        down = os.environ | {"SLURM_CONF": str(self.folder / "down.conf")}
        self.assertIn("Unable to", self.refusal(*arguments, env=down))
        self.answer("--max-runs=8", *arguments)
        self.assert_rows_hold(8)

    def test_the_whole_job_is_cancelled(self) -> None:
        body = "[ ${PWD##*/} -le 4 -o -e ../../go ] || { touch up; sleep 60; }\necho $1"
        command = ["--", "srun", "-n1", "--exact", *self.simulator(body, "a")[1:]]
        arguments = [*LINE, "--max-runs=8", "--jobs=2", *command]
        words = [f"{os.environ['BQUAD_PROGRAMS']}/bquad-run", "--runs=runs.csv", *arguments]
        script = "#!/bin/sh\n" + " ".join(f"'{word}'" for word in words)
        subprocess.run(["sbatch", "-Q", "-n2"], input=script.encode(), cwd=self.folder, check=True)
        self.wait_until(lambda: len(list(self.folder.glob("*/*/up"))) == 2)
        subprocess.check_call(["scancel", *running_jobs()])
        self.wait_until(lambda: not subprocess.check_output(["squeue", "--noheader"]))
        self.assert_rows_hold(4)
        (self.folder / "go").touch()
        self.answer(*arguments)
        self.assert_rows_hold(8)
