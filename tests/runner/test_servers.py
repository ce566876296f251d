"""bquad-run against servers that behave as UM-Bridge's C++ server and load balancer do."""

import json
import math
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from support import LINE, RunnerTest

DESCRIPTION = {
    "protocolVersion": 1.0,
    "models": ["forward"],
    "support": {"Evaluate": True},
    "inputSizes": [1],
    "outputSizes": [1],
}


class Servers(RunnerTest):
    def serve(self, reply: Callable[[float], str], start_up: float = 0) -> str:
        """The flag for a server that evaluates one point at a time."""
        turn = threading.Lock()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                body = json.dumps(DESCRIPTION)
                request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                if self.path == "/Evaluate":
                    with turn:
                        body = reply(json.loads(request)["input"][0][0])
                elif self.path == "/InputSizes":
                    time.sleep(start_up)
                self.send_response(200)
                self.end_headers()
                self.wfile.write(body.encode())

            do_POST = do_GET

            def log_message(self, *message: Any, **more: Any) -> None:
                pass

        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.handle_error = lambda *_: None  # type: ignore[method-assign]
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        return f"--umbridge=http://127.0.0.1:{server.server_port}"

    def test_null_is_a_likelihood_of_zero(self) -> None:
        server = self.serve(lambda a: json.dumps({"output": [[-a * a / 2 if a <= 0 else None]]}))
        answer = self.answer("--measure=a=normal(0,1)", "--evidence", server)
        self.assertAlmostEqual(answer["mean"], -1.5 * math.log(2), delta=0.02)

    def test_a_reply_is_read_as_json(self) -> None:
        cuts = iter([False, False, True])

        def reply(a: float) -> str:
            return (
                '{"output":[[10' if next(cuts, False) else f'{{"output":[ [{a}] ], "time": 0.25}}'
            )

        self.answer(*LINE, "--max-runs=6", self.serve(reply))
        self.assert_rows_hold(6)

    def test_waiting_in_its_queue_is_not_held_against_a_point(self) -> None:
        def reply(a: float) -> str:
            # The slow point is not among the first four, which reach the server in any order.
            time.sleep(2 if 0.625 < a < 0.75 else 0.35)
            return json.dumps({"output": [[a]]})

        self.answer(*LINE, "--max-runs=8", "--jobs=4", "--timeout=1", self.serve(reply))
        self.assertEqual(len(self.rows()), 8)
        for row in self.rows():
            self.assertTrue(row["value"] == row["a"] or 0.625 < float(row["a"]) < 0.75, row)

    def test_it_waits_for_a_description(self) -> None:
        server = self.serve(lambda a: json.dumps({"output": [[a]]}), start_up=3.5)
        self.assertIn("Waiting for", self.start(*LINE, "--max-runs=3", server).communicate()[1])
        self.assert_rows_hold(3)
