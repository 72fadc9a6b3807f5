"""Builds an mdn_dataset from a table and the arrays that go with it."""

import ctypes
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._arguments import ELEMENT_TYPES, address, encode
from ._columns import Levels, Numbers, convert, is_pandas
from ._files import interpret
from ._library import Handle, lib, texts
from ._tables import Columns, loose, matrix, named_columns, positional_columns, record_columns
from .errors import UnsupportedError

# The columns that serve as "target", "weight" and "event".
Roles: TypeAlias = Mapping[str, Sequence[str]]

_LABELS = {"target": "y", "weight": "sample_weight", "event": "event"}


@dataclass(frozen=True)
class Schema:
    """What is known of a table before it is read."""

    layouts: Sequence[Sequence[str]] = ()  # Names for an array's columns, one list for each width.
    roles: Roles = field(default_factory=dict)
    categories: Collection[str] = ()  # Loose names.
    ignored: Collection[str] = ()  # Likewise.
    model: Handle | None = None
    options: Mapping[str, object] = field(default_factory=dict)


class Built(NamedTuple):
    """An mdn_dataset, and what the library does not know of it."""

    handle: Handle
    roles: Roles
    x_columns: Sequence[str]  # Those that came from X, in its order.


def build(table: Any, extras: Mapping[str, Any], schema: Schema) -> Built:
    """`table` may be Built already. `extras` has an array, names or None for each role."""
    base = table if isinstance(table, Built) else None
    columns = [] if base else _input_columns(table, schema)
    x_columns = base.x_columns if base else [name for name, _ in columns]
    taken = list(texts(lib.dataset_column_name, base.handle) if base else x_columns)

    roles, added = dict(base.roles if base else {}), []
    for role, given in extras.items():
        if (names := _as_names(given)) is not None:
            roles[role] = names
        elif given is not None:
            more = _role_columns(role, given, schema.roles.get(role), taken)
            roles[role] = [name for name, _ in more]
            added += more
    _check_roles(roles, schema.roles)
    if base and not added:
        return Built(base.handle, roles, x_columns)
    columns = _needed(columns, schema) + added
    return Built(_fill(base.handle if base else None, columns, schema), roles, x_columns)


def _check_roles(given: Roles, expected: Roles) -> None:
    """A model finds these columns by the names that it was trained with, and would skip others."""
    for role, names in given.items() if expected else ():
        label = _LABELS[role]
        if role not in expected:
            raise UnsupportedError(f"{label} cannot be used here, since training had none")
        if not set(map(loose, expected[role])) <= set(map(loose, names)):
            raise ValueError(f"{label} is {list(names)}, expected {list(expected[role])}")


def _needed(columns: Columns, schema: Schema) -> Columns:
    """Spares a model the columns that it does not read, unless an error is to list them."""
    inputs = set(map(loose, schema.layouts[0])) if schema.model else set()
    if not inputs or not inputs <= {loose(name) for name, _ in columns}:
        return columns
    needed = inputs.union(*(map(loose, names) for names in schema.roles.values()))
    return [column for column in columns if loose(column[0]) in needed]


def _input_columns(table: Any, schema: Schema) -> Columns:
    if (columns := record_columns(table)) is not None:
        return columns
    if (columns := named_columns(table)) is not None:
        return columns
    if not schema.layouts:
        return positional_columns(table, "X")
    names = schema.layouts[0]
    if is_pandas(table, "Series"):
        if names and all(name in table.index for name in names):  # A row of a data frame.
            return [(str(name), [cell]) for name, cell in table.items()]
        return positional_columns(table, "X", names)
    array = matrix(table, "X", len(names))
    names = next((other for other in schema.layouts if len(other) == array.shape[1]), names)
    return positional_columns(array, "X", names)


def _as_names(given: Any) -> Sequence[str] | None:
    if isinstance(given, str):
        return [given]
    is_list = isinstance(given, list | tuple) and len(given) > 0
    return given if is_list and all(isinstance(name, str) for name in given) else None


def _role_columns(role: str, given: Any, names: Sequence[str] | None, taken: list[str]) -> Columns:
    label = _LABELS[role]
    columns = named_columns(given)
    if columns is None or (role != "target" and len(columns) != 1):
        columns = positional_columns(given, label, names or (None if label == "y" else [label]))
    elif names is not None and len(names) == len(columns) == 1:
        columns = [(names[0], columns[0][1])]

    own_names = named_columns(given) is not None or isinstance(getattr(given, "name", None), str)
    for index, (name, values) in enumerate(columns):
        if name in taken and (names or (own_names and role == "target")):
            raise ValueError(f"{name!r} is in both X and {label}: drop it from X, or give its name")
        while name in taken:
            name += "_"
        columns[index] = (name, values)
        taken.append(name)
    return columns


def _fill(base: Handle | None, columns: Columns, schema: Schema) -> Handle:
    """Converts one column at a time, so that a table is never held twice over."""
    handle = None
    if base:
        every = np.arange(lib.dataset_n_rows(base), dtype=np.uintp)
        handle = Handle(lib.dataset_free, lib.dataset_select, base, address(every), len(every))
    for name, values in columns:
        if loose(name) in schema.ignored:  # It may hold anything, but its name must be there.
            values = np.broadcast_to(np.nan, len(values))
        column = convert(name, values, loose(name) in schema.categories)
        if isinstance(column, Levels) and column.text:
            column = interpret(name, column, schema.model, schema.options)
        n_rows = len(column.codes if isinstance(column, Levels) else column.values)
        handle = handle or Handle(lib.dataset_free, lib.dataset_new, n_rows)
        if n_rows != (expected := lib.dataset_n_rows(handle)):
            raise ValueError(f"{name!r} has {n_rows} rows, but the columns before have {expected}")
        _add(handle, encode(name), column)
    return handle or Handle(lib.dataset_free, lib.dataset_new, 0)


def _add(handle: Handle, name: bytes, column: Numbers | Levels) -> None:
    if isinstance(column, Levels):
        levels = (ctypes.c_char_p * len(column.levels))(*map(encode, column.levels))
        lib.dataset_add_categories(handle, name, address(column.codes), levels, len(levels))
    else:
        values = column.values
        layout = ELEMENT_TYPES[values.dtype], values.strides[0]
        lib.dataset_add_numbers(handle, name, column.kind, values.ctypes.data, *layout)
