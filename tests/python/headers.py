"""Reads the public headers' declarations, to hold the package's prototypes against."""

import pathlib
import re

INCLUDE = pathlib.Path(__file__).parents[2] / "include" / "mdn"
SCALARS = {
    "mdn_status": "Status",
    "void": "None",
    "size_t": "SIZE",
    "ptrdiff_t": "STRIDE",
    "uint64_t": "U64",
    "double": "DOUBLE",
    "int": "INT",
    "mdn_type": "INT",
    "mdn_kind": "INT",
    "mdn_covariance": "INT",
    "mdn_callback": "CALLBACK",
}


def kind(declaration):
    if declaration.count("*") == 1 and declaration.startswith("const char *"):
        return "TEXT"
    return "PTR" if "*" in declaration else SCALARS[declaration.split()[0]]


def declarations():
    """Each function's name without its prefix, and the kinds of its result and parameters."""
    text = "".join(path.read_text() for path in sorted(INCLUDE.glob("*.h")))
    pattern = r"^MDN_API ([^(;]*?)mdn_(\w+)\(([^)]*)\);"
    for result, name, parameters in re.findall(pattern, text, re.MULTILINE):
        listed = [] if parameters == "void" else parameters.split(",")
        yield name, [kind(part.strip()) for part in (result, *listed)]
