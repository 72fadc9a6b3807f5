#ifndef MDN_TRAIN_STACKING_H
#define MDN_TRAIN_STACKING_H

#include "train/trainer.h"

/*
 * Sets the weight of each trainer's member. Recipes get the shares whose pooled density is best on
 * the rows that they were validated on, and a recipe that adds next to nothing gets 0, unless the
 * user asked for this many members.
 */
mdn_status mdn_stack(mdn_trainer *trainers, size_t n_trainers, size_t n_recipes);

#endif
