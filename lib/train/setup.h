/* From a table and options to an untrained model and the rows that it will see. */
#ifndef MDN_TRAIN_SETUP_H
#define MDN_TRAIN_SETUP_H

#include "train/trainer.h"

typedef struct mdn_setup {
    mdn_options *options;
    mdn_model *model;
    mdn_examples examples; /* All but the test rows; the first fold is the last of them. */
    size_t n_recipes;
} mdn_setup;

/*
 * Takes a setup that holds only the options, and splits the rows as they say; the model's `fit`
 * record has the result. On failure, and when done, call mdn_setup_clear().
 */
mdn_status mdn_setup_make(mdn_setup *setup, const mdn_dataset *data);
void mdn_setup_clear(mdn_setup *setup);

mdn_fold mdn_setup_fold(const mdn_setup *setup, size_t member);

#endif
