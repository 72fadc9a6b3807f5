#ifndef MDN_TRAIN_INITIALIZE_H
#define MDN_TRAIN_INITIALIZE_H

#include "train/batch.h"

/* Gives a member its first weights, and places its ramps on the quantiles of the first `n_rows`
 * examples. */
mdn_status mdn_initialize(mdn_model *model, size_t index, const mdn_examples *examples,
                          size_t n_rows);

#endif
