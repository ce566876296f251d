"""Objects that are shown, and pickled, as the call that made them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

# An array with more entries is shown by its shape.
_MOST_SHOWN = 16


def shown(value: object) -> str:
    """As it would be typed, to six digits."""
    if isinstance(value, np.ndarray):
        if value.size > _MOST_SHOWN:
            return f"<{' x '.join(map(str, value.shape))} numbers>"
        return shown(value.item() if value.shape == (1,) else value.tolist())
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {shown(each)}" for key, each in value.items()) + "}"
    if type(value) in (list, tuple):
        return "[" + ", ".join(map(shown, value)) + "]"  # type: ignore[call-overload]
    return f"{value:.6g}" if isinstance(value, float) else repr(value)


def call_text(name: str, *arguments: object, **options: object) -> str:
    words = [shown(argument) for argument in arguments]
    words += [f"{key}={shown(value)}" for key, value in options.items() if value is not None]
    return f"{name}({', '.join(words)})"


class Recorded:
    def _record(self, maker: Callable[..., Any], *arguments: object, **options: object) -> None:
        self._remake = partial(maker, *arguments, **options)
        self._text = call_text(maker.__name__, *arguments, **options)

    def __repr__(self) -> str:
        return self._text

    def __reduce__(self) -> tuple[Callable[[], Any], tuple[()]]:
        return self._remake, ()
