"""bquad-run against the umbridge package's own server."""

import socket
import subprocess
import sys
from pathlib import Path

from support import SQUARE, RunnerTest


class UmBridge(RunnerTest):
    def setUp(self) -> None:
        super().setUp()
        # Bound but not listening, so it refuses connections and no one else can take the port.
        self.socket = self.enterContext(socket.socket())
        self.socket.bind(("127.0.0.1", 0))
        self.port = self.socket.getsockname()[1]
        self.arguments = [*SQUARE, "--umbridge", f"http://127.0.0.1:{self.port}/"]

    def serve(self) -> "subprocess.Popen[bytes]":
        def is_up() -> bool:
            with socket.socket() as client:
                return client.connect_ex(("127.0.0.1", self.port)) == 0

        self.socket.close()
        command = [sys.executable, str(Path(__file__).with_name("server.py")), str(self.port)]
        server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        self.wait_until(is_up)
        return server

    def test_answers_and_errors(self) -> None:
        server = self.serve()
        self.assertIn("name one of them with --model", self.refusal(*self.arguments))
        self.assertIn("gives 3 numbers", self.refusal(*self.arguments, "--model=wide"))
        third = "--measure=c=uniform(0,1)"
        self.assertIn("takes 2 numbers", self.refusal(*self.arguments, third, "--model=plain"))

        answer = self.answer(*self.arguments, "--model=plain", "--max-runs=20", "--jobs=3")
        self.assertAlmostEqual(answer["mean"], 1.5, 5)
        self.assertEqual(answer["n"], 20)

        self.table.unlink()
        named = [f"--output={name}" for name in "xyz"]
        self.answer(*self.arguments, "--model=wide", "--max-runs=4", *named)
        for row in self.rows():
            self.assertEqual(float(row["z"]), max(float(row["a"]), float(row["b"])))

        self.table.unlink()
        self.answer(*self.arguments, "--model=fragile", "--max-runs=16")
        expected = {"ok", "gave nan", "the server gave an error with HTTP status 500"}
        self.assertEqual({row["bquad_status"] for row in self.rows()}, expected)

        self.table.unlink()
        slow = [*self.arguments, "--model=slow", "--max-runs=2", "--jobs=2"]
        self.assertIn("timed out after 1 s", self.refusal(*slow, "--timeout=1"))

        # A server that goes down is no fault of the points.
        self.table.unlink()
        process = self.start(*slow)
        self.wait_until(self.table.exists)
        server.kill()
        self.assertIn("lost the server", process.communicate()[1])
        self.assertEqual(self.rows(), [])

    def test_a_server_that_is_down_or_silent(self) -> None:
        self.assertIn("cannot reach", self.refusal(*self.arguments))
        self.socket.listen()
        self.assertIn("did not answer within", self.refusal(*self.arguments, "--timeout=0.2"))
