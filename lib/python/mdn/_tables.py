"""Finds the named columns in whatever the caller holds a table in."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arguments import as_array
from ._columns import is_pandas

Columns: TypeAlias = list[tuple[str, Any]]


def named_columns(table: Any) -> Columns | None:
    """The columns of a data frame, mapping or record array; None for what has no names."""
    if isinstance(table, Mapping) or is_pandas(table, "DataFrame"):
        return [(str(name), column) for name, column in table.items()]
    if isinstance(table, np.ndarray):
        names = table.dtype.names
    elif is_pandas(table, "Series"):
        return None
    else:
        names = getattr(table, "column_names", None) or getattr(table, "columns", None)
    return None if names is None else [(str(name), table[name]) for name in names]


def record_columns(table: Any) -> Columns | None:
    """The columns of one row, or a list of rows, each a mapping from names to cells."""
    if isinstance(table, Mapping):
        if any(isinstance(v, Sized) and not isinstance(v, str | bytes) for v in table.values()):
            return None
        table = [table]
    if not (isinstance(table, list) and table and all(isinstance(r, Mapping) for r in table)):
        return None
    names = dict.fromkeys(name for row in table for name in row)
    return [(str(name), [row.get(name) for row in table]) for name in names]


def matrix(values: object, name: str, width: int = 1) -> NDArray[Any]:
    """Two dimensions. A vector is a column, or one row if a `width` above 1 is expected."""
    array = as_array(values)
    if array.ndim == 0 and array.dtype.kind == "O":
        raise TypeError(f"{name} is a {type(values).__name__}, expected a dense array or a table")
    if array.ndim > 2:
        raise ValueError(f"{name} has shape {array.shape}, expected rows and columns")
    if array.ndim == 2:
        return array
    return array.reshape((1, array.size) if width > 1 else (array.size, 1))


def positional_columns(values: Any, label: str, names: Sequence[str] | None = None) -> Columns:
    """The columns of an array, called `names`, or else x1, x2, ... (or y, or y1, y2, ...)."""
    if is_pandas(values, "Series") and (names is None or len(names) == 1):
        columns = [values]
        names = names or ([values.name] if isinstance(values.name, str) else None)
    else:
        columns = list(matrix(values, label, len(names or ())).T)
    if names is None:
        numbered = [f"{label.lower()}{i + 1}" for i in range(len(columns))]
        names = ["y"] if numbered == ["y1"] else numbered
    if len(columns) != len(names):
        raise ValueError(f"{label} has {len(columns)} columns, expected {listed(names)}")
    return list(zip(names, columns, strict=True))


def listed(names: Sequence[str]) -> str:
    return f"{len(names)}: {', '.join(names[:10])}{', ...' if len(names) > 10 else ''}"


def loose(name: str) -> str:
    """Equal for any two names that the library might match."""
    return name.strip().casefold()
