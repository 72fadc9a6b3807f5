/* Tables in memory: named columns of numbers, dates and categories. NaN means missing. */
#ifndef MDN_DATASET_H
#define MDN_DATASET_H

#include "status.h"
#include "types.h"

MDN_BEGIN_DECLS

/** Makes a table of `n_rows` rows and no columns yet. */
MDN_API mdn_status mdn_dataset_new(size_t n_rows, mdn_dataset **out);
MDN_API void mdn_dataset_free(mdn_dataset *data);

/**
 * Makes a table from x[n_rows][n_inputs] and y[n_rows][n_targets]. The columns are named x1, x2,
 * ... and y (or y1, y2, ...), and those of `y` are the targets unless the option `target` is given.
 * An array of no columns may be NULL.
 */
MDN_API mdn_status mdn_dataset_from_arrays(const double *x, const double *y, size_t n_rows,
                                           size_t n_inputs, size_t n_targets, mdn_dataset **out);

/** Appends a column of kind MDN_NUMBER or MDN_DATE whose values lie `stride` bytes apart. */
MDN_API mdn_status mdn_dataset_add_numbers(mdn_dataset *data, const char *name, mdn_kind kind,
                                           const void *values, mdn_type type, ptrdiff_t stride);

/** Appends a category column. Each code indexes `levels`, or is negative for a missing value. */
MDN_API mdn_status mdn_dataset_add_categories(mdn_dataset *data, const char *name,
                                              const int32_t *codes, const char *const *levels,
                                              size_t n_levels);

/** Makes a table of the given rows, in that order. */
MDN_API mdn_status mdn_dataset_select(const mdn_dataset *data, const size_t *rows, size_t n_rows,
                                      mdn_dataset **out);

/**
 * Cuts a table in two: `*first` gets `fraction` of the rows, rounded down, and `*rest` the others.
 * The options `split` and `seed` say which.
 */
MDN_API mdn_status mdn_dataset_split(const mdn_dataset *data, double fraction,
                                     const mdn_options *options, mdn_dataset **first,
                                     mdn_dataset **rest);

MDN_API size_t mdn_dataset_n_rows(const mdn_dataset *data);
MDN_API size_t mdn_dataset_n_columns(const mdn_dataset *data);

/** The name of a column, or NULL past the last. */
MDN_API const char *mdn_dataset_column_name(const mdn_dataset *data, size_t column);
MDN_API mdn_status mdn_dataset_column_kind(const mdn_dataset *data, size_t column, mdn_kind *kind);

/** Finds a column by its exact name, or else ignoring letter case and surrounding spaces. */
MDN_API mdn_status mdn_dataset_find(const mdn_dataset *data, const char *name, size_t *column);

/** Writes a column's n_rows values. */
MDN_API mdn_status mdn_dataset_values(const mdn_dataset *data, size_t column, double *values,
                                      size_t capacity);

/** The text of a category's level, or NULL past the last. */
MDN_API const char *mdn_dataset_level(const mdn_dataset *data, size_t column, size_t code);

/**
 * One statistic of a column: "missing", "mean", "std" (of a sample), "min", "q25", "median", "q75",
 * "max" or "levels". It is NaN where it has no meaning, such as the mean of a category.
 */
MDN_API mdn_status mdn_dataset_statistic(const mdn_dataset *data, size_t column, const char *name,
                                         double *value);

/** What the reader decided for the user, one notice at a time; NULL past the last. */
MDN_API const char *mdn_dataset_notice(const mdn_dataset *data, size_t index);

MDN_END_DECLS

#endif
