/* A matrix of floats that lies in someone else's memory. */
#ifndef MDN_TENSOR_VIEW_H
#define MDN_TENSOR_VIEW_H

#include <stddef.h>

typedef struct mdn_view {
    float *data;
    size_t n_rows, n_columns;
    size_t row_stride, column_stride; /* In floats. */
} mdn_view;

static inline mdn_view mdn_view_of(float *data, size_t n_rows, size_t n_columns, size_t row_stride)
{
    return (mdn_view){data, n_rows, n_columns, row_stride, 1};
}

static inline mdn_view mdn_view_transposed(mdn_view view)
{
    return (mdn_view){view.data, view.n_columns, view.n_rows, view.column_stride, view.row_stride};
}

static inline float *mdn_view_at(mdn_view view, size_t row, size_t column)
{
    return view.data + row * view.row_stride + column * view.column_stride;
}

/* Copy to and from dense row-major floats, which need no alignment. */
void mdn_view_read(mdn_view view, void *dense);
void mdn_view_write(mdn_view view, const void *dense);

#endif
