/* What the tests of the single-precision kernels share. */
#ifndef MDN_TESTS_KERNELS_FLOATS_H
#define MDN_TESTS_KERNELS_FLOATS_H

#include <float.h>

#include "base/random.h"
#include "kernels/kernels.h"
#include "support/check.h"

/* Runs the statement that follows with `k` as each table that this CPU supports. */
#define FOR_EACH_TABLE(k) for (size_t table_ = 0; ((k) = mdn_kernels_supported(table_)); table_++)

/* A matrix with padded rows that ends at an unreadable page. */
typedef struct matrix {
    float *at;
    size_t n_rows, stride;
} matrix;

/* Uniform in (-limit, limit), with zero padding. */
static inline matrix random_matrix(size_t n_rows, size_t n_columns, double limit, uint64_t seed)
{
    matrix m = {NULL, n_rows, mdn_padded(n_columns)};
    m.at = guarded_alloc(n_rows * m.stride * sizeof(float));
    mdn_random random = {mdn_random_key(seed, n_rows * 1000 + n_columns)};
    for (size_t i = 0; i < n_rows; i++)
        for (size_t j = 0; j < n_columns; j++)
            m.at[i * m.stride + j] = (float)(limit * (2 * mdn_random_uniform(&random) - 1));
    return m;
}

static inline double entry(matrix m, size_t row, size_t column)
{
    return m.at[row * m.stride + column];
}

static inline void free_matrix(matrix m)
{
    guarded_free(m.at, m.n_rows * m.stride * sizeof(float));
}

#endif
