"""What is known of a function's inputs, and reading tables by it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from ._arguments import Array, Numbers, array, matrix, misuse, number, vector, whole
from ._named import NamedArray, named

# Points, one in each row: an array, a list of lists, a data frame or a dict of columns.
Table: TypeAlias = Any


def columns_of(table: Table) -> dict[str, Any]:
    """Empty unless the table has columns with names."""
    if isinstance(table, Mapping):
        keys = list(table)
    elif isinstance(table, np.ndarray) and table.dtype.names:
        keys = list(table.dtype.names)
    else:  # Arrow's `columns` are the data, and those of pandas and Polars the names.
        keys = list(getattr(table, "column_names", getattr(table, "columns", ())))
    if not any(isinstance(key, str) for key in keys):
        return {}
    return dict(
        zip(distinct("the columns", map(str, keys)), (table[key] for key in keys), strict=True)
    )


def distinct(name: str, names: Any) -> tuple[str, ...]:
    listed = (names,) if isinstance(names, str) else tuple(names)
    if not all(isinstance(each, str) for each in listed) or len(set(listed)) < len(listed):
        raise ValueError(f"{name} are {list(listed)}, but must be strings that all differ")
    return listed


def column(name: str, columns: Mapping[str, Any], key: str) -> Any:
    if key not in columns:
        known = f"its columns are {list(columns)}" if columns else "its columns have no names"
        raise ValueError(f"{name} has no column {key!r}; {known}")
    return columns[key]


def require_same_order(x: Table, name: str, values: Numbers) -> None:
    """Rows are paired by position, where pandas would pair them by label."""
    first, second = getattr(x, "index", None), getattr(values, "index", None)
    if hasattr(first, "equals") and hasattr(second, "equals"):
        ours: Any = first
        if not ours.equals(second) and len(ours) == len(values) and ours.isin(second).all():
            raise ValueError(
                f"x and {name} have the same index in different orders, but rows are paired by "
                "position; sort both by their index"
            )


@dataclass(frozen=True)
class Runs:
    """A table of points and values, as the library takes them."""

    inputs: "Inputs"
    x: Array
    y: Array
    target: str


@dataclass(frozen=True)
class Inputs:
    # For each input, the labels of its categories, if it has any.
    labels: tuple[tuple[str, ...], ...]
    # Empty if they have none.
    names: tuple[str, ...] = ()

    @staticmethod
    def numbered(dimension: int) -> "Inputs":
        return Inputs(((),) * dimension)

    @property
    def dimension(self) -> int:
        return len(self.labels)

    @property
    def shown_names(self) -> tuple[str, ...]:
        return self.names or tuple(f"x{axis + 1}" for axis in range(self.dimension))

    def called(self, name: str, names: Sequence[str] | None) -> "Inputs":
        if names is None:
            return self
        given = distinct(name, names)
        if len(given) != self.dimension:
            raise ValueError(
                f"{name} are {list(given)}, but the measure's dimension is {self.dimension}"
            )
        if self.names and given != self.names:
            raise ValueError(f"{name} are {list(given)}, but the measure has {list(self.names)}")
        return replace(self, names=given)

    def named_after(self, table: Table, *left_out: object) -> "Inputs":
        """With the table's names, unless it has its own."""
        outputs = [each for each in left_out if isinstance(each, str)]
        names = [] if self.names else [key for key in columns_of(table) if key not in outputs]
        return self.called("the columns of inputs", names or None)

    def axis(self, name: str, key: int | str) -> int:
        if not isinstance(key, str):
            axis = whole(name, key)
            if axis >= self.dimension:
                raise misuse(name, key, f"from 0 to {self.dimension - 1}")
            return axis
        if key not in self.shown_names:
            raise ValueError(f"{name} is {key!r}, but the inputs are {list(self.shown_names)}")
        return self.shown_names.index(key)

    def lengthscales(self, fixed: Mapping[Any, float] | None) -> dict[int, float]:
        if fixed is not None and not isinstance(fixed, Mapping):
            raise misuse("fixed_lengthscales", fixed, "a dict, such as {0: 2.5}")
        return {
            self.axis("a key of fixed_lengthscales", key): number("fixed_lengthscales", value)
            for key, value in (fixed or {}).items()
        }

    def values_on(self, axis: int, name: str, values: Numbers) -> Array:
        """One input's values, with each label replaced by its code."""
        if not self.labels[axis]:
            return vector(name, values)
        codes = {label: code for code, label in enumerate(self.labels[axis])}
        cells = np.asarray(values, dtype=object).reshape(-1)
        for cell in cells:
            if isinstance(cell, str) and cell not in codes:
                raise ValueError(f"{name} has {cell!r}, but its categories are {list(codes)}")
        return vector(name, [codes[cell] if isinstance(cell, str) else cell for cell in cells])

    def points(self, name: str, table: Table) -> Array:
        """A flat list is one point, unless there is just one input. None is no points."""
        if table is None:
            return np.empty((0, self.dimension))
        columns = columns_of(table)
        if not columns and self.names and hasattr(table, "keys"):  # a row of a data frame
            columns = {key: table[key] for key in self.names} if self.names[0] in table else {}
        if columns:
            names = self.named_after(table).names
            return self._stacked(name, names, [column(name, columns, key) for key in names])
        has_labels = any(self.labels)
        cells = np.asarray(table, dtype=object) if has_labels else array(name, table)
        if cells.ndim < 2:
            is_point = cells.size == self.dimension
            cells = cells.reshape(-1, self.dimension if is_point or cells.size == 0 else 1)
        if cells.ndim != 2 or cells.shape[1] != self.dimension:
            raise ValueError(
                f"{name} has the shape {np.shape(table)}, but must have a row for each point and "
                f"a column for each of the measure's {self.dimension} inputs"
            )
        return self._stacked(name, self.shown_names, list(cells.T)) if has_labels else cells

    def gradients(self, table: Table, x: Table) -> Array:
        """Named columns are those of the inputs, and any that is left out is unknown."""
        require_same_order(x, "gradients", table)
        columns = columns_of(table)
        if not columns:
            return np.empty((0, 0)) if table is None else matrix("gradients", table)
        for key, values in columns.items():
            require_same_order(x, f"gradients[{key!r}]", values)
        given = {self.axis("a column of gradients", key): each for key, each in columns.items()}
        unknown = np.full(np.size(next(iter(given.values()))), np.nan)
        each_axis = [given.get(axis, unknown) for axis in range(self.dimension)]
        return Inputs.numbered(self.dimension)._stacked("gradients", self.shown_names, each_axis)

    def runs(self, x: Table, y: Numbers, name: str = "y") -> Runs:
        """`y` may be the name of a column of `x`."""
        inputs = self.named_after(x, y)
        if isinstance(y, str):
            if y in inputs.names:
                raise ValueError(f"{name} is {y!r}, but that is one of the measure's inputs")
            target, y = y, column("x", columns_of(x), y)
        else:
            require_same_order(x, name, y)
            label = getattr(y, "name", None)
            target = label if isinstance(label, str) and label else "y"
        return Runs(inputs, inputs.points("x", x), vector(name, y), target)

    def array(self, points: Array) -> NamedArray:
        return named(np.array(points, order="C"), self.names, self.labels)

    def _stacked(self, name: str, names: Sequence[str], columns: Sequence[Numbers]) -> Array:
        values = [
            self.values_on(axis, f"{name}[{key!r}]", each)
            for axis, (key, each) in enumerate(zip(names, columns, strict=True))
        ]
        if len(sizes := {each.size for each in values}) > 1:
            raise ValueError(f"{name} has columns of the lengths {sorted(sizes)}, which must agree")
        return np.array(values).T


def any_points(name: str, table: Table) -> tuple[Inputs, Array]:
    """Where no measure says how many inputs there are."""
    if columns := columns_of(table):
        inputs = Inputs.numbered(len(columns)).named_after(table)
        return inputs, inputs.points(name, table)
    points = matrix(name, table)
    return Inputs.numbered(points.shape[1]), points
