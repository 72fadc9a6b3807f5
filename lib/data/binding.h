/* An encoder's columns and levels, found by name in one table. */
#ifndef MDN_DATA_BINDING_H
#define MDN_DATA_BINDING_H

#include <math.h>

#include "data/encoder.h"

typedef struct mdn_bound_input {
    const double *values;
    uint32_t *codes; /* The model's code for each of the column's levels; NULL if it has none. */
} mdn_bound_input;

/* It borrows from the encoder and the table. */
typedef struct mdn_binding {
    const mdn_encoder *encoder;
    const mdn_dataset *data;
    mdn_bound_input *inputs;
} mdn_binding;

/* Finds every input. After a failure there is nothing to clear. */
mdn_status mdn_binding_make(const mdn_encoder *encoder, const mdn_dataset *data,
                            mdn_binding *binding);
void mdn_binding_clear(mdn_binding *binding);

/* What a table says happened in each row. It borrows from the table. */
typedef struct mdn_outcomes {
    size_t n_targets;
    const double *targets[MDN_MAX_TARGETS];
    const double *weights, *events; /* NULL where the encoder or the table has no such column. */
    double lower, upper;
} mdn_outcomes;

/*
 * Finds the targets, weights and events, and checks every row: an infinity, a target out of bounds,
 * a negative weight or an unknown event is an error.
 */
mdn_status mdn_outcomes_find(const mdn_encoder *encoder, const mdn_dataset *data,
                             mdn_outcomes *outcomes);

static inline double mdn_outcomes_weight(const mdn_outcomes *outcomes, size_t row)
{
    return outcomes->weights ? outcomes->weights[row] : 1;
}

/* Whether the row has its targets, its event and its weight. */
static inline bool mdn_outcomes_known(const mdn_outcomes *outcomes, size_t row)
{
    bool known = !isnan(mdn_outcomes_weight(outcomes, row)) &&
                 !(outcomes->events && isnan(outcomes->events[row]));
    for (size_t t = 0; t < outcomes->n_targets; t++)
        known &= !isnan(outcomes->targets[t][row]);
    return known;
}

static inline bool mdn_outcomes_usable(const mdn_outcomes *outcomes, size_t row)
{
    return mdn_outcomes_known(outcomes, row) && mdn_outcomes_weight(outcomes, row) > 0;
}

/* Lists the usable rows in order. free() releases `*rows`. */
mdn_status mdn_outcomes_rows(const mdn_outcomes *outcomes, const mdn_dataset *data, uint32_t **rows,
                             size_t *n_rows);

/* 1 if the row is right-censored, -1 if left-censored, and otherwise 0. */
static inline int mdn_outcomes_censoring(const mdn_outcomes *outcomes, size_t row)
{
    double event = outcomes->events ? outcomes->events[row] : 1;
    return (event == 0) - (event == -1);
}

/* Fails with a message that names the cell. `data` is NULL for an array; `row` counts from 0. */
mdn_status mdn_fail_cell(const mdn_dataset *data, size_t row, const char *column, double value,
                         const char *expected);

#endif
