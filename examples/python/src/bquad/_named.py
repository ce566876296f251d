"""Results that can be indexed by a name as well as by position."""

from collections.abc import Iterator, Sequence
from typing import Any, Self, TypeVar, overload

import numpy as np

from ._arguments import Array
from ._categories import Labels, codes_of

Item = TypeVar("Item")


def _position(key: str, names: Sequence[str]) -> int:
    if key not in names:
        raise KeyError(f"there is no {key!r} among the names {list(names)}")
    return names.index(key)


class NamedArray(np.ndarray[Any, np.dtype[np.float64]]):
    """An array whose last axis runs over the inputs, so that `x["load"]` is that input's column.

    Rows that are picked from it keep the names, and all that is computed from it is a plain array.
    A categorical input is held as its code, and by name gives its label.
    """

    columns: tuple[str, ...] = ()
    _labels: tuple[Labels, ...] = ()

    def __getitem__(self, key: Any) -> Any:
        plain = self.view(np.ndarray)
        if isinstance(key, str):
            axis = _position(key, self.columns)
            values = plain.T[axis]
            labels = self._labels[axis]
            kind = object if any(isinstance(label, str) for label in labels) else None
            return np.array(labels, dtype=kind)[values.astype(int)] if labels else values
        part = plain[key]
        picks_rows = self.ndim == 2 and not isinstance(key, tuple) and np.ndim(key) < 2
        return named(part, self.columns, self._labels) if picks_rows else part

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(key, str):
            axis = _position(key, self.columns)
            if self._labels[axis]:
                value = codes_of(key, value, self._labels[axis]).reshape(np.shape(value))
            key = (..., axis)
        self.view(np.ndarray)[key] = value

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()]

    def __reduce_ex__(self, protocol: Any) -> Any:
        return named, (np.asarray(self), self.columns, self._labels)

    def __deepcopy__(self, memo: Any = None) -> Self:
        return self.copy()

    __copy__ = __deepcopy__

    def __repr__(self) -> str:
        columns = f" with the columns {list(self.columns)}" if self.columns else ""
        return repr(np.asarray(self)) + columns

    def copy(self, order: Any = "C") -> Self:
        """A copy, with the same names."""
        copied = super().copy(order)
        copied.columns, copied._labels = self.columns, self._labels
        return copied

    def to_dict(self) -> dict[str, Any]:
        """Each column under its name, as `pandas.DataFrame` takes them."""
        return {name: self[name] for name in self.columns}


def named(values: Array, columns: tuple[str, ...], labels: tuple[Labels, ...] = ()) -> NamedArray:
    view = values.view(NamedArray)
    view.columns = columns
    view._labels = labels or ((),) * len(columns)
    return view


class NamedList(Sequence[Item]):
    """A result for each input or output, by position or by name. `dict` takes one too."""

    def __init__(self, names: Sequence[str], items: Sequence[Item]) -> None:
        self._names = tuple(names)
        self._items = tuple(items)

    @overload
    def __getitem__(self, key: int | str) -> Item: ...
    @overload
    def __getitem__(self, key: slice) -> "NamedList[Item]": ...
    def __getitem__(self, key: int | str | slice) -> "Item | NamedList[Item]":
        if isinstance(key, slice):
            return NamedList(self._names[key], self._items[key])
        return self._items[_position(key, self._names) if isinstance(key, str) else key]

    def __len__(self) -> int:
        return len(self._items)

    def keys(self) -> tuple[str, ...]:
        """The names, in order."""
        return self._names

    def items(self) -> Iterator[tuple[str, Item]]:
        """Each name with its result."""
        return zip(self._names, self._items, strict=True)

    def __repr__(self) -> str:
        return "{" + ",\n ".join(f"{name!r}: {item!r}" for name, item in self.items()) + "}"
