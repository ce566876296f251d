"""Showing progress, and noticing Ctrl-C, while the library works."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from . import _core
from ._arguments import misuse

# None shows a bar in a terminal or a notebook, True anywhere, and False nowhere. A function is
# called with the stage and the fraction done, and cancels by returning False.
Progress: TypeAlias = bool | Callable[[str, float], bool | None] | None

# In seconds. Shorter work shows no bar.
_DELAY = 1.0
_PERIOD = 0.1


class _Bar:
    def __init__(self, is_wanted: bool) -> None:
        self._due = time.monotonic() + _DELAY if is_wanted else float("inf")
        self._bar: Any = None

    def show(self, stage: str, fraction: float) -> bool:
        if self._bar is not None:
            self._bar.set_description_str(stage, refresh=False)
            self._bar.update(fraction - self._bar.n)
        elif time.monotonic() >= self._due:
            from tqdm import tqdm  # It takes longer to import than bquad does.

            layout = "{desc} {percentage:3.0f}%|{bar}| {remaining} left"
            self._bar = tqdm(
                desc=stage, total=1, initial=fraction, bar_format=layout, leave=False, miniters=0
            )
        return True

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def _has_viewer() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def watching(progress: Progress) -> Iterator[_core.Watcher]:
    """Any exception that stopped the work comes out of this."""
    bar = _Bar(progress is True or (progress is None and _has_viewer()))
    if callable(progress):
        watcher = _core.Watcher(lambda *state: _goes_on(progress(*state)), 0)
    elif progress is None or isinstance(progress, bool):
        watcher = _core.Watcher(bar.show, _PERIOD)
    else:
        raise misuse("progress", progress, "None, True, False or a function")
    try:
        yield watcher
    finally:
        bar.close()
        try:
            watcher.rethrow()
        except BaseException as error:
            error.__suppress_context__ = True  # That the work was then cancelled is no news.
            raise


def _goes_on(answer: bool | None) -> bool:
    return answer is None or bool(answer)
