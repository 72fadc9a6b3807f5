#include "tensor/view.h"

#include <string.h>

void mdn_view_read(mdn_view view, void *dense)
{
    char *next = dense;
    for (size_t i = 0; i < view.n_rows; i++)
        for (size_t j = 0; j < view.n_columns; j++, next += sizeof(float))
            memcpy(next, mdn_view_at(view, i, j), sizeof(float));
}

void mdn_view_write(mdn_view view, const void *dense)
{
    const char *next = dense;
    for (size_t i = 0; i < view.n_rows; i++)
        for (size_t j = 0; j < view.n_columns; j++, next += sizeof(float))
            memcpy(mdn_view_at(view, i, j), next, sizeof(float));
}
