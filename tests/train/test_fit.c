/* What a fit promises about its process: the split, early stopping, repeatability, cancelling. */
#include <stdio.h>

#include "base/memory.h"
#include "train/stepper.h"

static double statistic_of(const mdn_model *model, const char *name)
{
    double value;
    assert_ok(mdn_fit_statistic(model, name, &value));
    return value;
}

static double watched(const mdn_trainer *trainer, const char *name)
{
    double value;
    assert_ok(mdn_trainer_statistic(trainer, name, &value));
    return value;
}

/* Frees both. */
static bool have_same_bits(mdn_model *a, mdn_model *b)
{
    const size_t n = mdn_model_n_params(a);
    float *params = calloc(2 * n, sizeof *params);
    bool same = mdn_model_get_params(a, params, n) == MDN_OK &&
                mdn_model_get_params(b, params + n, n) == MDN_OK &&
                memcmp((char *)params, (char *)(params + n), n * sizeof *params) == 0;
    free(params);
    mdn_model_free(a);
    mdn_model_free(b);
    return same;
}

TEST(classic_rounds_down_and_tests_on_the_rest)
{
    const size_t cases[][4] = {
        {100, 70, 20, 10}, {1009, 706, 201, 102}, {96453, 67517, 19290, 9646}};
    for (size_t i = 0; i < MDN_COUNT(cases); i++) {
        mdn_dataset *data = drawn_table(cases[i][0], 1, 1, draw_line, 1), *test;
        mdn_model *model = fitted(data, "preset=classic epochs=1 hidden=4");
        assert_near(statistic_of(model, "train_rows"), (double)cases[i][1], 0);
        assert_near(statistic_of(model, "validation_rows"), (double)cases[i][2], 0);
        assert_ok(mdn_fit_test_rows(model, data, &test));
        assert_int_equal(mdn_dataset_n_rows(test), cases[i][3]);
        mdn_dataset_free(test);
        mdn_model_free(model);
        mdn_dataset_free(data);
    }
}

/* With an ordered split the test rows are the last, so they can be changed at will. */
TEST(test_rows_have_no_influence)
{
    enum { ROWS = 200, KEPT = 150 };
    const char *const presets[] = {"classic", "default", "best"};
    for (size_t p = 0; p < MDN_COUNT(presets); p++) {
        mdn_model *models[2];
        for (size_t changed = 0; changed < 2; changed++) {
            double x[ROWS], y[ROWS], held[ROWS];
            for (size_t i = 0; i < ROWS; i++) {
                x[i] = sin((double)i) + (i >= KEPT ? 50. * (double)changed : 0);
                y[i] = (double)i + x[i];
            }
            mdn_dataset *data, *test;
            assert_ok(mdn_dataset_from_arrays(x, y, ROWS, 1, 1, &data));
            char settings[100];
            snprintf(settings, sizeof settings,
                     "preset=%s epochs=2 hidden=8 split=ordered test_fraction=0.25", presets[p]);
            models[changed] = fitted(data, settings);
            assert_ok(mdn_fit_test_rows(models[changed], data, &test));
            assert_ok(mdn_dataset_values(test, 1, held, ROWS - KEPT));
            assert_memory_equal(held, y + KEPT, (ROWS - KEPT) * sizeof *y);
            mdn_dataset_free(test);
            mdn_dataset_free(data);
        }
        assert_true(have_same_bits(models[0], models[1]));
    }
}

static void check_restored(const char *settings, bool ends_early)
{
    mdn_dataset *data = drawn_table(100, 20, 1, draw_noise, 1),
                *validation = drawn_table(200, 20, 1, draw_noise, 2);
    mdn_options *options = options_of(settings);
    mdn_model *model;
    assert_ok(mdn_fit_with(data, validation, options, NULL, NULL, &model));
    double training[100], losses[100], lowest = INFINITY;
    size_t n_epochs, best;
    assert_ok(mdn_model_history(model, 0, training, losses, 100, &n_epochs, &best));
    for (size_t i = 0; i < n_epochs; i++)
        lowest = fmin(lowest, losses[i]);
    assert_int_equal(n_epochs, ends_early ? best + 5 : 100);
    assert_at_least(losses[n_epochs - 1], lowest + 1e-3);
    assert_near(losses[best - 1], lowest, 1e-4);
    assert_near(score_of(model, validation, "nll_standardized"), lowest, 1e-4);
    mdn_model_free(model);
    mdn_options_free(options);
    mdn_dataset_free(data);
    mdn_dataset_free(validation);
}

TEST(the_best_weights_are_restored)
{
    check_restored("members=1 epochs=100 patience=5", true);
    check_restored("members=1 epochs=100 patience=0", false);
    check_restored("preset=classic epochs=100 patience=5 batch_size=16", true);
    check_restored("preset=classic epochs=100 patience=0 batch_size=16", false);
}

TEST(the_seed_alone_decides_the_bits)
{
    const char *const recipes[] = {
        "preset=classic epochs=2",
        "preset=classic epochs=1 hidden=200,200 batch_size=700 dropout=0.1",
        "epochs=2 members=1 batch_size=512", "epochs=2", "preset=best epochs=1 hidden=16"};
    mdn_dataset *data = drawn_table(3000, 2, 1, draw_line, 1),
                *other = drawn_table(300, 5, 2, draw_noise, 2);
    for (size_t i = 0; i < MDN_COUNT(recipes); i++) {
        const char *const variants[] = {"threads=2", "threads=7", "threads=1 seed=1"};
        for (size_t v = 0; v < MDN_COUNT(variants); v++) {
            char settings[200];
            snprintf(settings, sizeof settings, "%s threads=1", recipes[i]);
            mdn_model *first = fitted(data, settings);
            mdn_model_free(fitted(other, "epochs=1 members=1"));
            snprintf(settings, sizeof settings, "%s %s", recipes[i], variants[v]);
            assert_int_equal(have_same_bits(first, fitted(data, settings)), v < 2);
        }
    }
    mdn_dataset_free(data);
    mdn_dataset_free(other);
}

static int cancel_at_third(const mdn_trainer *trainer, void *user)
{
    double *progress = user;
    assert_between(watched(trainer, "progress"), progress[0] + 1e-12, 1);
    progress[0] = watched(trainer, "progress");
    return ++progress[1] == 3;
}

TEST(cancelling_keeps_the_model_so_far)
{
    mdn_dataset *data = drawn_table(2000, 1, 1, draw_line, 1);
    for (int is_ensemble = 0; is_ensemble < 2; is_ensemble++) {
        mdn_options *options =
            options_of(is_ensemble ? "members=2 epochs=2000" : "preset=classic batch_size=32");
        mdn_model *model;
        double progress[2] = {0};
        assert_ok(mdn_fit_with(data, NULL, options, cancel_at_third, progress, &model));
        assert_near(progress[1], 3, 0);
        assert_between(statistic_of(model, "epochs"), 3, is_ensemble ? 1000 : 3);
        assert_at_most(score_of(model, data, "nll"), 0);
        mdn_model_free(model);
        mdn_options_free(options);
    }
    mdn_dataset_free(data);
}

TEST(a_diverging_fit_never_gives_nan)
{
    mdn_dataset *data = drawn_table(500, 3, 2, draw_line, 1);
    const char *const recipes[] = {"preset=classic activation=relu", "members=1 activation=relu"};
    for (size_t i = 0; i < MDN_COUNT(recipes); i++) {
        char settings[200];
        snprintf(settings, sizeof settings,
                 "%s learning_rate=10 clip_norm=0 min_scale=0 scale_function=exp covariance=full "
                 "hidden=32,32,32,32,32,32,32,32 epochs=6 batch_size=16",
                 recipes[i]);
        mdn_options *options = options_of(settings);
        mdn_model *model;
        mdn_status status = mdn_fit(data, options, &model);
        assert_true(status == MDN_OK || status == MDN_ERR_DIVERGED);
        float params[20000] = {0};
        if (status == MDN_OK)
            assert_ok(mdn_model_get_params(model, params, MDN_COUNT(params)));
        for (size_t j = 0; j < MDN_COUNT(params); j++)
            assert_true(isfinite(params[j]));
        mdn_model_free(model);
        mdn_options_free(options);
    }
    mdn_dataset_free(data);
}

TEST(training_goes_on_an_epoch_at_a_time)
{
    mdn_dataset *data = drawn_table(1000, 1, 1, draw_line, 1),
                *validation = drawn_table(300, 1, 1, draw_line, 2);
    stepper s = stepper_of(data, validation, "preset=classic epochs=12 batch_size=32");
    assert_true(isnan(watched(s.trainer, "validation_loss")));
    assert_ok(mdn_trainer_epoch(s.trainer));
    const double first = watched(s.trainer, "validation_loss");
    assert_near(score_of(s.model, validation, "nll_standardized"), first, 1e-5);
    assert_ok(mdn_trainer_run(s.trainer, NULL, NULL));
    assert_near(watched(s.trainer, "epoch"), 12, 0);
    assert_at_most(score_of(s.model, validation, "nll_standardized"), first - 0.3);
    double value;
    assert_fails(mdn_trainer_statistic(s.trainer, "epcoh", &value), MDN_ERR_ARGUMENT, "epcoh");
    stepper_free(s);
    mdn_dataset_free(data);
    mdn_dataset_free(validation);
}

TEST(further_training_never_leaves_a_worse_model)
{
    mdn_dataset *data = drawn_table(1000, 1, 1, draw_line, 1),
                *validation = drawn_table(300, 1, 1, draw_line, 2);
    stepper s = {.model = fitted(data, "members=1 epochs=30")};
    const double before = score_of(s.model, validation, "nll");
    mdn_options *options = options_of("epochs=2 learning_rate=1 schedule=constant");
    assert_ok(mdn_optimizer_new(s.model, options, &s.optimizer));
    assert_ok(mdn_trainer_new(s.optimizer, data, validation, &s.trainer));
    assert_ok(mdn_trainer_run(s.trainer, NULL, NULL));
    assert_at_most(score_of(s.model, validation, "nll"), before + 1e-6);

    /* Nor does a trainer that has finished undo what its owner did since. */
    const size_t n = mdn_model_n_params(s.model);
    float *zeros = calloc(n, sizeof *zeros);
    mdn_status status = mdn_model_set_params(s.model, zeros, n);
    free(zeros);
    assert_ok(status);
    const double blank = score_of(s.model, validation, "nll");
    assert_ok(mdn_trainer_run(s.trainer, NULL, NULL));
    assert_near(score_of(s.model, validation, "nll"), blank, 0);
    stepper_free(s);
    mdn_options_free(options);
    mdn_dataset_free(data);
    mdn_dataset_free(validation);
}

TEST(a_handful_of_rows_is_still_validated)
{
    mdn_dataset *data = drawn_table(8, 1, 1, draw_noise, 1),
                *fresh = drawn_table(2000, 1, 1, draw_noise, 2);
    mdn_model *model = fitted(data, "");
    assert_near(statistic_of(model, "validation_rows"), 1, 0);
    assert_at_least(score_of(model, fresh, "coverage_90"), 0.6);
    mdn_model_free(model);
    mdn_dataset_free(data);
    mdn_dataset_free(fresh);
}

TEST(impossible_fits_are_explained)
{
    const struct {
        size_t n_rows;
        const char *settings, *words;
        mdn_status status;
    } cases[] = {
        {1, "", "at least 2", MDN_ERR_DATA},
        {50, "validation_fraction=0.5 test_fraction=0.5", "leave no rows", MDN_ERR_ARGUMENT},
        {50, "hidden=16384,16384,16384", "option hidden", MDN_ERR_LIMIT},
    };
    for (size_t i = 0; i < MDN_COUNT(cases); i++) {
        mdn_dataset *data = drawn_table(cases[i].n_rows, 1, 1, draw_line, 1);
        mdn_options *options = options_of(cases[i].settings);
        mdn_model *model;
        assert_fails(mdn_fit(data, options, &model), cases[i].status, cases[i].words);
        assert_null(model);
        mdn_options_free(options);
        mdn_dataset_free(data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(classic_rounds_down_and_tests_on_the_rest),
        cmocka_unit_test(test_rows_have_no_influence),
        cmocka_unit_test(the_best_weights_are_restored),
        cmocka_unit_test(the_seed_alone_decides_the_bits),
        cmocka_unit_test(cancelling_keeps_the_model_so_far),
        cmocka_unit_test(a_diverging_fit_never_gives_nan),
        cmocka_unit_test(training_goes_on_an_epoch_at_a_time),
        cmocka_unit_test(further_training_never_leaves_a_worse_model),
        cmocka_unit_test(a_handful_of_rows_is_still_validated),
        cmocka_unit_test(impossible_fits_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
