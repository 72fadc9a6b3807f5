/*
 * From a table's columns to a network's features and targets. Inputs pass two stages: a packed row
 * is small enough to keep for every training row, and is expanded into features a tile at a time.
 */
#ifndef MDN_DATA_ENCODER_H
#define MDN_DATA_ENCODER_H

#include "data/dataset.h"
#include "options/options.h"

typedef struct mdn_encoder {
    size_t n_inputs, n_targets;
    size_t n_packed;     /* Floats in a packed row. */
    size_t n_features;   /* Floats in an expanded row; at least 1. */
    size_t n_continuous; /* The leading features, which take more than two values. */

    /* A target is center + scale times its standardised value. */
    double center[MDN_MAX_TARGETS], scale[MDN_MAX_TARGETS];
    double step[MDN_MAX_TARGETS]; /* Of the grid that it lies on, in its own units, or 0. */
    double lower, upper;          /* The one target's bounds, or infinities. */
} mdn_encoder;

/*
 * Lists, in order, the rows that training can use: those with their targets and a weight above 0.
 * The others are counted in a notice. free() releases `*rows`.
 */
mdn_status mdn_usable_rows(const mdn_dataset *data, const mdn_options *options,
                           mdn_strings *notices, uint32_t **rows, size_t *n_rows);

/* Chooses the columns, and learns their scaling and levels from the given rows alone. */
mdn_status mdn_encoder_learn(const mdn_dataset *data, const uint32_t *rows, size_t n_rows,
                             const mdn_options *options, mdn_strings *notices, mdn_encoder **out);
void mdn_encoder_free(mdn_encoder *encoder);

/*
 * Writes one packed row's n_features features. A nonzero `hiding_key` is for training: it seeds the
 * choice of a few values to hide, so that the flags for missing values and rare levels are learned.
 */
void mdn_encoder_expand(const mdn_encoder *encoder, const float *packed, uint64_t hiding_key,
                        float *features);

#endif
