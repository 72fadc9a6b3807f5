/* Gradients and steps, against PyTorch and finite differences. */
#include <jansson.h>

#include "train/stepper.h"

enum { MOST = 2048 };

static size_t read_numbers(const json_t *object, const char *key, double *values)
{
    const json_t *array = json_object_get(object, key);
    assert_between((double)json_array_size(array), 1, MOST);
    for (size_t i = 0; i < json_array_size(array); i++)
        values[i] = json_number_value(json_array_get(array, i));
    return json_array_size(array);
}

static void assert_all_near(const float *values, const json_t *object, const char *key)
{
    double want[MOST];
    for (size_t i = read_numbers(object, key, want); i-- > 0;)
        assert_near(values[i], want[i], 1e-4 * fmax(1, fabs(want[i])));
}

static void follow_pytorch(const json_t *steps)
{
    enum { ROWS = 60, INPUTS = 4, BATCH = 20, STEPS = 20 };
    double x[MOST], y[MOST], first[MOST] = {0}, loss;
    read_numbers(steps, "x", x);
    const size_t n_targets = read_numbers(steps, "y", y) / ROWS,
                 n = read_numbers(steps, "first", first);
    mdn_dataset *data;
    assert_ok(mdn_dataset_from_arrays(x, y, ROWS, INPUTS, n_targets, &data));
    stepper s = stepper_of(data, NULL, "preset=classic hidden=9,7 components=3");

    float params[MOST], gradient[MOST], losses[STEPS];
    for (size_t i = 0; i < n; i++)
        params[i] = (float)first[i];
    assert_ok(mdn_model_set_params(s.model, params, n));
    for (size_t step = 0; step < STEPS; step++) {
        size_t rows[BATCH];
        for (size_t i = 0; i < BATCH; i++)
            rows[i] = (step * BATCH + i) % ROWS;
        assert_ok(mdn_trainer_gradient(s.trainer, rows, BATCH, &loss, gradient, MOST));
        if (step == 0)
            assert_all_near(gradient, steps, "gradient");
        assert_ok(mdn_optimizer_step(s.optimizer, gradient, n));
        losses[step] = (float)loss;
    }
    assert_all_near(losses, steps, "losses");
    assert_ok(mdn_model_get_params(s.model, params, MOST));
    assert_all_near(params, steps, "last");
    stepper_free(s);
    mdn_dataset_free(data);
}

TEST(twenty_steps_agree_with_pytorch)
{
    json_t *cases = json_load_file(MDN_TESTS_DIR "/train/pytorch_steps.json", 0, NULL);
    assert_int_equal(json_array_size(cases), 2);
    follow_pytorch(json_array_get(cases, 0));
    follow_pytorch(json_array_get(cases, 1));
    json_decref(cases);
}

static void check_differences(size_t n_targets, size_t n_ramps, const char *settings)
{
    enum { ROWS = 300, INPUTS = 3 };
    mdn_dataset *data = drawn_table(ROWS, INPUTS, n_targets, draw_line, 1);
    stepper s = stepper_of(data, NULL, settings);
    size_t rows[ROWS], n = mdn_model_n_params(s.model);
    for (size_t i = 0; i < ROWS; i++)
        rows[i] = i;
    float params[MOST], gradient[MOST], unused[MOST];
    double loss, losses[2];
    assert_ok(mdn_model_get_params(s.model, params, MOST));
    assert_ok(mdn_trainer_gradient(s.trainer, rows, ROWS, &loss, gradient, MOST));

    /* A float loss is good to 1e-7, and the central difference to about h^2. */
    const float h = 0x1p-8F;
    const size_t n_trained = n - n_ramps * 2 * INPUTS;
    for (size_t i = n_trained; i < n; i++)
        assert_near(gradient[i], 0, 0);
    for (size_t i = 0; i < n_trained; i++) {
        const float middle = params[i];
        for (size_t side = 0; side < 2; side++) {
            params[i] = side ? middle + h : middle - h;
            assert_ok(mdn_model_set_params(s.model, params, n));
            assert_ok(mdn_trainer_gradient(s.trainer, rows, ROWS, &losses[side], unused, MOST));
        }
        params[i] = middle;
        assert_near(gradient[i], (losses[1] - losses[0]) / (2 * h),
                    1e-4 + 1e-3 * fabsf(gradient[i]));
    }
    stepper_free(s);
    mdn_dataset_free(data);
}

TEST(gradients_match_finite_differences)
{
    check_differences(1, 0, "hidden=none components=2 waves=2 ramps=0");
    check_differences(1, 3, "hidden=17,5 components=3 activation=silu waves=7 ramps=3");
    check_differences(3, 4,
                      "hidden=6,6,6 components=2 activation=tanh waves=0 ramps=4 "
                      "covariance=full scale_function=exp");
}

static stepper weighted_stepper(const double *weights)
{
    mdn_dataset *data = drawn_table(3, 1, 1, draw_line, 1);
    assert_ok(mdn_dataset_add_numbers(data, "w", MDN_NUMBER, weights, MDN_F64, sizeof(double)));
    stepper s = stepper_of(data, NULL, "preset=classic hidden=8 weight=w");
    mdn_dataset_free(data);
    return s;
}

TEST(a_weight_of_two_is_the_row_twice)
{
    stepper s = weighted_stepper((double[]){2, 1, 1});
    double loss, alone[3];
    float gradient[MOST], each[3][MOST];
    assert_ok(mdn_trainer_gradient(s.trainer, (size_t[]){0, 1, 2}, 3, &loss, gradient, MOST));
    for (size_t row = 0; row < 3; row++)
        assert_ok(mdn_trainer_gradient(s.trainer, &row, 1, &alone[row], each[row], MOST));
    assert_near(loss, (2 * alone[0] + alone[1] + alone[2]) / 4, 1e-6);
    for (size_t i = 0; i < mdn_model_n_params(s.model); i++)
        assert_near(gradient[i], (2 * each[0][i] + each[1][i] + each[2][i]) / 4, 1e-6);
    stepper_free(s);
}

TEST(bad_steps_are_refused_and_change_nothing)
{
    stepper s = weighted_stepper((double[]){1, 1, 1});
    const size_t n = mdn_model_n_params(s.model);
    float before[MOST], after[MOST], gradient[MOST] = {1, NAN};
    double loss;
    assert_ok(mdn_model_get_params(s.model, before, MOST));
    assert_fails(mdn_optimizer_step(s.optimizer, gradient, n), MDN_ERR_DIVERGED, "not finite");
    assert_fails(mdn_optimizer_step(s.optimizer, gradient, n - 1), MDN_ERR_ARGUMENT, "count");
    assert_fails(mdn_optimizer_set_learning_rate(s.optimizer, -1), MDN_ERR_ARGUMENT, "rate");
    assert_fails(mdn_trainer_gradient(s.trainer, (size_t[]){3}, 1, &loss, gradient, MOST),
                 MDN_ERR_ARGUMENT, "rows[0]");
    gradient[1] = 1;
    assert_ok(mdn_optimizer_set_learning_rate(s.optimizer, 0));
    assert_ok(mdn_optimizer_step(s.optimizer, gradient, n));
    assert_ok(mdn_model_get_params(s.model, after, MOST));
    assert_memory_equal(before, after, n * sizeof(float));
    stepper_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twenty_steps_agree_with_pytorch),
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(a_weight_of_two_is_the_row_twice),
        cmocka_unit_test(bad_steps_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
