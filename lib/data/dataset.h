/* The fields behind mdn_dataset. */
#ifndef MDN_DATA_DATASET_H
#define MDN_DATA_DATASET_H

#include <stdbool.h>

#include "base/strings.h"
#include "mdn/dataset.h"

/* Row numbers fit 32 bits, which halves the memory of every index. */
#define MDN_MAX_ROWS UINT32_MAX

/* What settles an ambiguous cell. A model keeps it for each of its columns. */
typedef struct mdn_format {
    char decimal; /* '.' or ',', or 0 if the column showed neither. */
    char
        date_order; /* 'd' for day first, 'm' for month first, or 0 if the column showed neither. */
} mdn_format;

typedef struct mdn_column {
    char *name;
    mdn_kind kind;
    mdn_format format;
    bool is_index;      /* Unnamed row names or numbers, as R and pandas write them. */
    bool is_target;     /* Marked by mdn_dataset_from_arrays(). */
    double *values;     /* NaN where missing. */
    mdn_strings levels; /* A category's values index these. */
    char *problem;      /* NULL, or why the column cannot be used: an error for whoever needs it. */
} mdn_column;

struct mdn_dataset {
    size_t n_rows, n_columns;
    mdn_column *columns;
    bool has_header;  /* False if the reader made the names up. */
    char *source;     /* The file's name, for messages; NULL for arrays. */
    size_t first_row; /* Rows before these in a stream, for messages. */
    mdn_strings notices;
};

/* How a model read one of its columns. */
typedef struct mdn_column_hint {
    const char *name;
    mdn_kind kind;
    mdn_format format;
} mdn_column_hint;

#endif
