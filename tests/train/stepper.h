/* A model of one network, with all that is needed to train it step by step. */
#ifndef MDN_TESTS_TRAIN_STEPPER_H
#define MDN_TESTS_TRAIN_STEPPER_H

#include "support/tables.h"

typedef struct stepper {
    mdn_model *model;
    mdn_optimizer *optimizer;
    mdn_trainer *trainer;
} stepper;

static inline stepper stepper_of(const mdn_dataset *data, const mdn_dataset *validation,
                                 const char *settings)
{
    stepper s = {.model = untrained(data, settings)};
    assert_ok(mdn_optimizer_new(s.model, NULL, &s.optimizer));
    assert_ok(mdn_trainer_new(s.optimizer, data, validation, &s.trainer));
    return s;
}

static inline void stepper_free(stepper s)
{
    mdn_trainer_free(s.trainer);
    mdn_optimizer_free(s.optimizer);
    mdn_model_free(s.model);
}

#endif
