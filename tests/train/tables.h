/* Generated tables, and short ways to train on them. */
#ifndef MDN_TESTS_TRAIN_TABLES_H
#define MDN_TESTS_TRAIN_TABLES_H

#include "base/random.h"
#include "support/check.h"

/* Draws one target, given a row's inputs. */
typedef double draw(const double *x, mdn_random *random);

static inline double draw_line(const double *x, mdn_random *random)
{
    return 2 * x[0] + 0.1 * mdn_random_normal(random);
}

static inline double draw_noise(const double *x, mdn_random *random)
{
    (void)x;
    return mdn_random_normal(random);
}

/* Inputs are uniform on (-1, 1). */
static inline mdn_dataset *table_of(size_t n_rows, size_t n_inputs, size_t n_targets, draw *target,
                                    uint64_t seed)
{
    double *x = calloc(n_rows * (n_inputs + n_targets), sizeof *x), *y = x + n_rows * n_inputs;
    check(x, "out of memory");
    mdn_random random = {mdn_random_key(seed, 0)};
    for (size_t i = 0; i < n_rows * n_inputs; i++)
        x[i] = 2 * mdn_random_uniform(&random) - 1;
    for (size_t i = 0; i < n_rows * n_targets; i++)
        y[i] = target(x + i / n_targets * n_inputs, &random);
    mdn_dataset *data;
    mdn_status status = mdn_dataset_from_arrays(x, y, n_rows, n_inputs, n_targets, &data);
    free(x);
    assert_ok(status);
    return data;
}

static inline mdn_model *model_of(const mdn_dataset *data, const char *settings)
{
    mdn_options *options = options_of(settings);
    mdn_model *model;
    assert_ok(mdn_fit(data, options, &model));
    mdn_options_free(options);
    return model;
}

static inline double score_of(const mdn_model *model, const mdn_dataset *data, const char *name)
{
    mdn_scores *scores;
    double value;
    assert_ok(mdn_scores_new(model, NULL, &scores));
    assert_ok(mdn_scores_add(scores, data));
    assert_ok(mdn_scores_get(scores, name, NULL, &value));
    mdn_scores_free(scores);
    return value;
}

/* A model of one network, with all that is needed to train it step by step. */
typedef struct stepper {
    mdn_model *model;
    mdn_optimizer *optimizer;
    mdn_trainer *trainer;
} stepper;

static inline stepper stepper_of(const mdn_dataset *data, const mdn_dataset *validation,
                                 const char *settings)
{
    stepper s;
    mdn_options *options = options_of(settings);
    assert_ok(mdn_model_new(data, options, &s.model));
    assert_ok(mdn_optimizer_new(s.model, NULL, &s.optimizer));
    assert_ok(mdn_trainer_new(s.optimizer, data, validation, &s.trainer));
    mdn_options_free(options);
    return s;
}

static inline void stepper_free(stepper s)
{
    mdn_trainer_free(s.trainer);
    mdn_optimizer_free(s.optimizer);
    mdn_model_free(s.model);
}

#endif
