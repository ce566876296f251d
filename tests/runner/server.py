"""Serves a few models on loopback with the umbridge package. Usage: server.py PORT"""

import functools
import math
import sys
import time
from collections.abc import Callable
from typing import Any

import umbridge
from aiohttp import web


class Model(umbridge.Model):  # type: ignore[misc]
    def __init__(self, name: str, f: Callable[[float, float], float], outputs: int = 1) -> None:
        super().__init__(name)
        self.f, self.outputs = f, outputs

    def get_input_sizes(self, config: Any) -> list[int]:
        return [1, 1]

    def get_output_sizes(self, config: Any) -> list[int]:
        return [self.outputs]

    def supports_evaluate(self) -> bool:
        return True

    def __call__(self, parameters: list[list[float]], config: Any) -> list[list[float]]:
        return [[self.f(parameters[0][0], parameters[1][0])] * self.outputs]


def fragile(a: float, b: float) -> float:
    if a > 0.875:
        raise ArithmeticError
    return math.nan if b > 0.875 else a + b


def slow(a: float, b: float) -> float:
    time.sleep(2)
    return a + b


# The package would listen on every interface.
web.run_app = functools.partial(web.run_app, host="127.0.0.1")
models = [Model("plain", lambda a, b: a + 2 * b), Model("wide", max, outputs=3)]
models += [Model("fragile", fragile), Model("slow", slow)]
umbridge.serve_models(models, int(sys.argv[1]), max_workers=8)
