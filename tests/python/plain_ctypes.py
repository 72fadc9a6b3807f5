"""Fits and predicts without the package, and prints digests of the results.

usage: plain_ctypes.py local|global mdn|numpy..., which loads those two in the order given.
"""

import ctypes
import hashlib
import importlib
import math
import os
import sys

ROWS = 2000


def fit_and_predict(lib):
    def call(name, *arguments):
        lib.mdn_last_error.restype = ctypes.c_char_p
        assert getattr(lib, name)(*arguments) == 0, lib.mdn_last_error()

    x = (ctypes.c_double * ROWS)(*(2 * i / ROWS - 1 for i in range(ROWS)))
    y = (ctypes.c_double * ROWS)(*(2 * v + 0.1 * math.sin(1e4 * v) for v in x))
    mean = (ctypes.c_double * ROWS)()
    rows, one = ctypes.c_size_t(ROWS), ctypes.c_size_t(1)
    options, data, model, answer = (ctypes.c_void_p() for _ in range(4))

    call("mdn_options_new", ctypes.byref(options))
    for setting in b"hidden=128,128", b"optimizer=soap", b"members=1", b"epochs=8":
        call("mdn_options_set", options, *setting.split(b"="))
    call("mdn_dataset_from_arrays", x, y, rows, one, one, ctypes.byref(data))
    call("mdn_fit", data, options, ctypes.byref(model))
    call("mdn_distribution_new", model, rows, ctypes.byref(answer))
    call("mdn_predict", model, x, rows, one, answer)
    call("mdn_distribution_mean", answer, mean, rows)
    assert sum(abs(m - 2 * v) for m, v in zip(mean, x, strict=True)) / ROWS < 0.2
    return bytes(mean)


def multiply(np):
    a = np.random.default_rng(0).standard_normal((300, 300), np.float32)
    return (a @ a).tobytes() + np.linalg.eigvalsh(a).tobytes()


def main(binding, *order):
    mode = ctypes.RTLD_GLOBAL if binding == "global" else ctypes.RTLD_LOCAL
    load = {
        "mdn": lambda: ctypes.CDLL(os.environ["MDN_LIBRARY"], mode),
        "numpy": lambda: importlib.import_module("numpy"),
    }
    loaded = {name: load[name]() for name in order}
    for name, job in ("mdn", fit_and_predict), ("numpy", multiply):
        if name in loaded:
            print(name, hashlib.sha256(job(loaded[name])).hexdigest())


if __name__ == "__main__":
    main(*sys.argv[1:])
