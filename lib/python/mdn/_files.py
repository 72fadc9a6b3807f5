"""Text, read by the library's CSV reader: whole files, and the text columns of other tables."""

import csv
import ctypes
import os
import re
import tempfile
from collections.abc import Mapping

import numpy as np

from ._arguments import Path, address, encode_path
from ._columns import Levels, Numbers
from ._library import Handle, lib, result, texts
from ._options import make_options
from ._prototypes import CATEGORY, INT
from .errors import Error, warn

# The options that say what a cell means.
CELL_OPTIONS = ("date_order", "decimal", "missing")

_ALL_ROWS = ctypes.c_size_t(-1)
_PLAIN_LAYOUT = {
    "separator": "comma",
    "header": "yes",
    "row_names": "no",
    "skip_lines": 0,
    "skip_footer": 0,
}


def read(path: Path, model: Handle | None, options: Mapping[str, object]) -> Handle:
    """An mdn_dataset, with the kinds and formats that `model` was trained on."""
    name, settings = encode_path(path), make_options(options)
    if model is None:
        return Handle(lib.dataset_free, lib.dataset_read_csv, name, settings)
    reader = Handle(lib.reader_free, lib.reader_open, name, model, settings, borrows=model)
    rows = Handle(None, lib.reader_next, reader, _ALL_ROWS, borrows=reader)
    return rows if rows._as_parameter_ else read(path, None, options)


def interpret(
    name: str, column: Levels, model: Handle | None, options: Mapping[str, object]
) -> Numbers | Levels:
    """Numbers and dates that are held as text mean what they would mean in a file."""
    if not column.levels:
        return column
    settings = {option: options.get(option) for option in CELL_OPTIONS} | _PLAIN_LAYOUT
    values = np.full(len(column.levels) + 1, np.nan)
    descriptor, path = tempfile.mkstemp()
    place = re.compile(re.escape(path) + r"(, line \d+)?[,:]? ")
    try:
        with open(descriptor, "w", encoding="utf-8", newline="") as file:
            # The second column keeps the row of an empty text from being skipped.
            writer = csv.writer(file)
            writer.writerow([name, f"{name}_"])
            writer.writerows((level, 0) for level in column.levels)
        data = read(path, model, settings)
        lib.dataset_values(data, 0, address(values), values.size)
    except Error as error:
        raise type(error)(place.sub("", str(error))) from None
    finally:
        os.remove(path)
    if (kind := result(INT, lib.dataset_column_kind, data, 0)) == CATEGORY:
        return column
    warn(place.sub("", notice) for notice in texts(lib.dataset_notice, data))
    return Numbers(kind, values[column.codes])
