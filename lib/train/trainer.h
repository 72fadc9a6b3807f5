/* The fields behind mdn_trainer. */
#ifndef MDN_TRAIN_TRAINER_H
#define MDN_TRAIN_TRAINER_H

#include "mdn/trainer.h"
#include "train/batch.h"
#include "train/optimizer.h"

/* Training takes the rows of `examples` that `validation` does not. */
typedef struct mdn_fold {
    const mdn_examples *examples;
    mdn_selection validation;
} mdn_fold;

/* Encodes the user's own validation table into `examples`, and makes it the fold's. */
mdn_status mdn_fold_set_validation(mdn_fold *fold, mdn_model *model, const mdn_dataset *data,
                                   mdn_examples *examples);

struct mdn_trainer {
    mdn_optimizer *optimizer;
    mdn_fold fold;
    mdn_examples own_examples, own_validation; /* Of a trainer that the user made. */
    uint32_t *chosen; /* The rows of its largest mdn_trainer_gradient() so far. */
    size_t max_chosen;
    mdn_batch batch;

    uint32_t *order; /* The training rows, shuffled for this epoch. */
    size_t n_rows, steps_in_epoch;
    double mean_weight;

    size_t n_epochs, n_steps; /* That have ended. */
    mdn_totals epoch_totals;
    bool diverged;
    double progress; /* Of everything that trains beside it. */

    float *best; /* The first weights, until it has a best. */
    bool has_best;
    double best_loss;
    size_t best_epoch;

    double seconds; /* Of work on this epoch. */
    double *epoch_seconds;
};

/* Takes a zeroed trainer. On failure, and when done, call mdn_trainer_clear(). */
mdn_status mdn_trainer_init(mdn_trainer *trainer, mdn_optimizer *optimizer, mdn_fold fold,
                            size_t n_threads);
void mdn_trainer_clear(mdn_trainer *trainer);

/* Makes room in the history for `n_epochs` more, so that no step allocates. */
mdn_status mdn_trainer_reserve(mdn_trainer *trainer, size_t n_epochs);

static inline size_t mdn_trainer_planned_steps(const mdn_trainer *trainer)
{
    return trainer->optimizer->recipe->epochs * trainer->steps_in_epoch;
}

/* Whether its epochs or its patience have run out, or it has diverged. */
bool mdn_trainer_is_done(const mdn_trainer *trainer);

/* Whether it diverged before it ended an epoch. */
static inline bool mdn_trainer_is_lost(const mdn_trainer *trainer)
{
    return trainer->diverged && trainer->n_epochs == 0;
}

/* Takes up to `n_steps` steps, but stops at the end of an epoch, which it validates. */
void mdn_trainer_advance(mdn_trainer *trainer, size_t n_steps, mdn_team *team);

/* Lets the weights as they are now compete for the best. */
void mdn_trainer_consider(mdn_trainer *trainer);

/* Restores the best weights. */
void mdn_trainer_finish(mdn_trainer *trainer);

/*
 * Runs trainers side by side, in rounds with a callback between them, until all are done or it
 * cancels. Then finishes each. Divergence is a notice, unless no trainer ended an epoch before it.
 */
mdn_status mdn_train_together(mdn_trainer *trainers, size_t n_trainers, size_t n_threads,
                              mdn_callback callback, void *user);

#endif
