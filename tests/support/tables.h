/* Generated tables, and short ways to fit and score them. */
#ifndef MDN_TESTS_TABLES_H
#define MDN_TESTS_TABLES_H

#include "base/random.h"
#include "support/check.h"

typedef void row_maker(mdn_random *random, size_t row, double *cells);

/*
 * A table with the columns "x,@when,'town,y": @ marks a date, and ' a category whose cell k is the
 * level "Lk". With no `make_row`, every cell is 0.
 */
mdn_dataset *made_table(const char *columns, size_t n_rows, uint64_t seed, row_maker *make_row);

/* A column's own values, to read or change. */
double *cells_of(mdn_dataset *data, const char *name);

/* x uniform on (-1, 1), then y = 2 x + 0.1 e, whose best NLL is -0.884. */
row_maker line_row;

/* Draws one target, given a row's inputs. */
typedef double draw(const double *x, mdn_random *random);
draw draw_line, draw_noise;

/* A table as mdn_dataset_from_arrays() makes it, whose inputs are uniform on (-1, 1). */
mdn_dataset *drawn_table(size_t n_rows, size_t n_inputs, size_t n_targets, draw *target,
                         uint64_t seed);

/* These take options as "name=value name=value". */
mdn_status try_fit(const mdn_dataset *data, const char *settings, mdn_model **out);
mdn_model *fitted(const mdn_dataset *data, const char *settings);
mdn_model *untrained(const mdn_dataset *data, const char *settings);

mdn_distribution *answers(const mdn_model *model, const mdn_dataset *data);
double score_of(const mdn_model *model, const mdn_dataset *data, const char *name);
bool has_notice(const mdn_model *model, const char *words);

#endif
