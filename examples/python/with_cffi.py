"""The C API through cffi, without the mdn package. usage: with_cffi.py [LIBRARY]"""

import ctypes.util
import random
import sys

import cffi

ffi = cffi.FFI()
ffi.cdef("""
    typedef struct mdn_dataset mdn_dataset;
    typedef struct mdn_distribution mdn_distribution;
    typedef struct mdn_model mdn_model;
    typedef struct mdn_options mdn_options;

    const char *mdn_last_error(void);
    int mdn_dataset_from_arrays(const double *, const double *, size_t, size_t, size_t,
                                mdn_dataset **);
    int mdn_fit(const mdn_dataset *, const mdn_options *, mdn_model **);
    int mdn_distribution_new(const mdn_model *, size_t, mdn_distribution **);
    int mdn_predict(const mdn_model *, const double *, size_t, size_t, mdn_distribution *);
    int mdn_distribution_interval(mdn_distribution *, double, double *, double *, size_t);
    void mdn_dataset_free(mdn_dataset *);
    void mdn_distribution_free(mdn_distribution *);
    void mdn_model_free(mdn_model *);
""")
lib = ffi.dlopen(sys.argv[1] if len(sys.argv) > 1 else ctypes.util.find_library("mdn") or "mdn")


def check(status: int) -> None:
    if status != 0:
        raise RuntimeError(ffi.string(lib.mdn_last_error()).decode())


random.seed(1)
x = [random.uniform(-1, 1) for _ in range(1000)]
y = [random.gauss(2 * value, 0.1) for value in x]

data, model, answer = (ffi.new(f"mdn_{name} **") for name in ("dataset", "model", "distribution"))
lower, upper = ffi.new("double *"), ffi.new("double *")
try:
    check(lib.mdn_dataset_from_arrays(x, y, len(x), 1, 1, data))
    check(lib.mdn_fit(data[0], ffi.NULL, model))
    check(lib.mdn_distribution_new(model[0], 1, answer))
    check(lib.mdn_predict(model[0], [0.5], 1, 1, answer[0]))
    check(lib.mdn_distribution_interval(answer[0], 0.9, lower, upper, 1))
    print(f"At x = 0.5, nine in ten values lie between {lower[0]:.2f} and {upper[0]:.2f}")
finally:
    lib.mdn_distribution_free(answer[0])
    lib.mdn_model_free(model[0])
    lib.mdn_dataset_free(data[0])
