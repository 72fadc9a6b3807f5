"""Turns one NumPy or pandas column into what a dataset holds: numbers, dates or categories."""

import datetime
import decimal
import numbers
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arguments import ELEMENT_TYPES, as_array
from ._prototypes import DATE, NUMBER


class Numbers(NamedTuple):
    """Aligned float32 or float64 values with any stride. Dates are Unix seconds."""

    kind: int
    values: NDArray[Any]


class Levels(NamedTuple):
    """Codes into `levels`, negative where missing. Mere `text` may spell numbers or dates."""

    codes: NDArray[np.int32]
    levels: list[str]
    text: bool


_UNIX_EPOCH = np.datetime64(0, "s")
_SECOND = np.timedelta64(1, "s")
_NUMBER_TYPES = (numbers.Real, decimal.Decimal, np.bool_)


def is_pandas(value: object, class_name: str) -> bool:
    """Whoever holds a pandas object has imported pandas, so this package never has to."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, getattr(pandas, class_name))


def convert(name: str, column: Any, as_category: bool) -> Numbers | Levels:
    """With `as_category`, text and truth values are levels whatever they spell."""
    if is_pandas(getattr(column, "dtype", None), "CategoricalDtype"):
        categories = getattr(column, "cat", column)
        return _levels(np.asarray(categories.codes), categories.categories, text=False)
    if is_pandas(column, "Series") or is_pandas(column, "Index"):
        column = _from_pandas(column)
        if isinstance(column, Levels):
            return column._replace(text=not as_category)

    values = as_array(column)
    if values.ndim != 1:
        raise ValueError(f"column {name!r} has shape {values.shape}, expected one dimension")
    kind = values.dtype.kind
    if kind in "OUST" or (kind == "b" and as_category):
        return _from_objects(name, values.tolist(), as_category)
    if kind == "M":
        return Numbers(DATE, (values - _UNIX_EPOCH) / _SECOND)
    if kind == "m":
        return Numbers(NUMBER, values / _SECOND)
    if kind not in "biuf":
        raise TypeError(f"column {name!r} holds {values.dtype}, expected numbers, dates or text")
    direct = values.dtype in ELEMENT_TYPES and values.flags.aligned
    return Numbers(NUMBER, values if direct else values.astype(np.float64))


def _from_pandas(column: Any) -> NDArray[Any] | Levels:
    if is_pandas(column.dtype, "PeriodDtype"):
        column = getattr(column, "dt", column).to_timestamp()
    kind = column.dtype.kind
    if is_pandas(column.dtype, "StringDtype"):
        codes, levels = column.factorize()
        return _levels(codes, levels, text=True)
    if isinstance(column.dtype, np.dtype):
        values = column.to_numpy()
    elif kind in "iuf":
        values = column.to_numpy(np.float64, na_value=np.nan)
    elif is_pandas(column.dtype, "DatetimeTZDtype"):
        values = column.to_numpy(f"datetime64[{column.dtype.unit}]")
    else:
        values = column.to_numpy(object)
    return np.asarray(values)


def _is_missing(cell: Any) -> bool:
    if cell is None or cell is getattr(sys.modules.get("pandas"), "NA", None):
        return True
    return bool(cell != cell)  # NaN and NaT.


def _from_objects(name: str, cells: list[Any], as_category: bool) -> Numbers | Levels:
    """Each distinct cell is looked at once."""
    positions: dict[Any, int] = {}
    try:
        codes = np.array([positions.setdefault(cell, len(positions)) for cell in cells], np.intp)
    except TypeError as error:
        raise TypeError(f"column {name!r}: a cell must be a string, number or date") from error
    present = np.array([not _is_missing(cell) for cell in positions], bool)
    distinct = [cell for cell, kept in zip(positions, present, strict=True) if kept]
    codes = np.where(present, np.cumsum(present) - 1, -1)[codes]

    if distinct and all(isinstance(cell, datetime.date | np.datetime64) for cell in distinct):
        kind, values = DATE, [_unix_seconds(cell) for cell in distinct]
    elif all(isinstance(cell, datetime.timedelta) for cell in distinct):
        kind, values = NUMBER, [cell.total_seconds() for cell in distinct]
    elif not as_category and all(isinstance(cell, _NUMBER_TYPES) for cell in distinct):
        kind, values = NUMBER, [float(cell) for cell in distinct]
    else:
        return _levels(codes, distinct, text=not as_category)
    return Numbers(kind, np.array([*values, np.nan])[codes])


def _unix_seconds(date: Any) -> float:
    """A date without a zone is UTC, never the machine's local time."""
    if getattr(date, "tzinfo", None) is not None:
        return float(date.timestamp())
    return float((np.datetime64(date) - _UNIX_EPOCH) / _SECOND)


def _level_name(level: object) -> str:
    if isinstance(level, bytes):
        return level.decode()
    # A gap turns a column of integers into floats, which must not rename its levels.
    if isinstance(level, float | np.floating) and float(level).is_integer():
        return str(int(level))
    return str(level)


def _levels(codes: NDArray[Any], levels: Any, text: bool) -> Levels:
    """Levels that are spelled alike, such as 1 and "1", become one."""
    positions: dict[str, int] = {}
    merged = [positions.setdefault(_level_name(level), len(positions)) for level in levels]
    return Levels(np.array([*merged, -1], np.int32)[codes], list(positions), text)
