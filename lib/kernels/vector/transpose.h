/* Turning rows into lanes and back, a square of MDN_LANES by MDN_LANES floats at a time. */
#ifndef MDN_KERNELS_VECTOR_TRANSPOSE_H
#define MDN_KERNELS_VECTOR_TRANSPOSE_H

#include "kernels/vector/vector.h"

/* The indices that interleave two vectors from lane i on. */
#define MDN_ZIP2(i) (i), (i) + MDN_LANES
#define MDN_ZIP4(i) MDN_ZIP2(i), MDN_ZIP2((i) + 1)
#define MDN_ZIP8(i) MDN_ZIP4(i), MDN_ZIP4((i) + 2)
#define MDN_ZIP16(i) MDN_ZIP8(i), MDN_ZIP8((i) + 4)
#define MDN_ZIP_OF(lanes, i) MDN_ZIP##lanes(i)
#define MDN_ZIP(lanes, i) MDN_ZIP_OF(lanes, i)
#ifdef __clang__
#define vf_zip(a, b, i) __builtin_shufflevector(a, b, MDN_ZIP(MDN_LANES, i))
#else
#define vf_zip(a, b, i) __builtin_shuffle(a, b, (vi){MDN_ZIP(MDN_LANES, i)})
#endif

/* Reads `n_from` rows, takes the others as zero, and writes `n_to` rows of the transpose. */
MDN_INLINE void transpose_square(const float *from, size_t from_stride, size_t n_from, float *to,
                                 size_t to_stride, size_t n_to)
{
    vf rows[MDN_LANES], zipped[MDN_LANES];
    MDN_UNROLL
    for (size_t i = 0; i < MDN_LANES; i++)
        rows[i] = i < n_from ? vf_load(from + i * from_stride) : vf_splat(0);

    /* A perfect shuffle rotates the bits of an element's index by one. */
    MDN_UNROLL
    for (int round = 0; round < __builtin_ctz(MDN_LANES); round++) {
        MDN_UNROLL
        for (size_t i = 0; i < MDN_LANES / 2; i++) {
            zipped[2 * i] = vf_zip(rows[i], rows[i + MDN_LANES / 2], 0);
            zipped[2 * i + 1] = vf_zip(rows[i], rows[i + MDN_LANES / 2], MDN_LANES / 2);
        }
        MDN_UNROLL
        for (size_t i = 0; i < MDN_LANES; i++)
            rows[i] = zipped[i];
    }

    MDN_UNROLL
    for (size_t i = 0; i < MDN_LANES; i++)
        if (i < n_to)
            vf_store(to + i * to_stride, rows[i]);
}

/* Sets lanes[j] to column j of up to MDN_LANES rows. `lanes` is padded as a row is. */
static inline void rows_to_lanes(const float *rows, size_t stride, size_t n_rows, size_t n_columns,
                                 vf *lanes)
{
    if (n_rows == 1) {
        for (size_t j = 0; j < n_columns; j++)
            lanes[j] = vf_splat(rows[j]);
        return;
    }
    for (size_t j = 0; j < n_columns; j += MDN_LANES)
        transpose_square(rows + j, stride, n_rows, (float *)(lanes + j), MDN_LANES, MDN_LANES);
}

/* The way back. The rows' padding becomes zero. */
static inline void lanes_to_rows(const vf *lanes, size_t n_columns, float *rows, size_t stride,
                                 size_t n_rows)
{
    for (size_t j = 0; j < n_columns; j += MDN_LANES)
        transpose_square((const float *)(lanes + j), MDN_LANES, n_columns - j, rows + j, stride,
                         n_rows);
}

#endif
