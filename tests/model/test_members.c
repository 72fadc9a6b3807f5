#include "support/tables.h"

static double density(const mdn_model *model, const mdn_dataset *one_row)
{
    return exp(-score_of(model, one_row, "nll"));
}

TEST(a_pool_is_the_weighted_mixture_of_its_models)
{
    mdn_dataset *data = made_table("x,y", 100, 1, line_row),
                *row = made_table("x,y", 1, 2, line_row);
    mdn_model *a = untrained(data, "target=y seed=1 components=2");
    mdn_model *b = untrained(data, "target=y seed=2 hidden=8"), *pool, *nested;
    assert_ok(mdn_model_pool((const mdn_model *[]){a, b}, (double[]){0.5e308, 1.5e308}, 2, &pool));
    assert_ok(mdn_model_pool((const mdn_model *[]){pool, a}, NULL, 2, &nested));
    double want = 0.625 * density(a, row) + 0.375 * density(b, row);
    size_t n_params = 2 * mdn_model_n_params(a) + mdn_model_n_params(b);
    mdn_model_free(a);
    mdn_model_free(b);
    mdn_model_free(pool);

    assert_int_equal(mdn_model_n_members(nested), 3);
    assert_int_equal(mdn_model_n_params(nested), n_params);
    assert_close(density(nested, row), want, 1e-6);
    mdn_model_free(nested);
    mdn_dataset_free(row);
    mdn_dataset_free(data);
}

TEST(unlike_models_do_not_pool)
{
    mdn_dataset *data = made_table("x,y", 100, 1, line_row),
                *other = made_table("x,y", 100, 2, line_row);
    mdn_model *full = untrained(data, "target=x,y covariance=full"), *pool;
    mdn_model *diagonal = untrained(data, "target=x,y covariance=diagonal");
    mdn_model *rescaled = untrained(other, "target=x,y covariance=full");
    const mdn_model *models[] = {diagonal, full, rescaled, NULL};
    assert_fails(mdn_model_pool(models, NULL, 2, &pool), MDN_ERR_ARGUMENT, "full and diagonal");
    assert_fails(mdn_model_pool(models + 1, NULL, 2, &pool), MDN_ERR_ARGUMENT, "other columns or");
    assert_fails(mdn_model_pool(models + 2, NULL, 2, &pool), MDN_ERR_ARGUMENT, "models[1] is NULL");
    assert_fails(mdn_model_pool(models, (double[]){0}, 1, &pool), MDN_ERR_ARGUMENT, "weights[0]");
    assert_fails(mdn_model_pool(models, NULL, 0, &pool), MDN_ERR_ARGUMENT, "n_models is 0");
    mdn_model_free(full);
    mdn_model_free(diagonal);
    mdn_model_free(rescaled);
    mdn_dataset_free(other);
    mdn_dataset_free(data);
}

TEST(parameters_move_between_models_and_drop_the_calibration)
{
    mdn_dataset *data = made_table("x,y", 50, 1, line_row);
    mdn_model *a = untrained(data, "target=y hidden=4 seed=1");
    mdn_model *b = untrained(data, "target=y hidden=4 seed=2");
    assert_ok(mdn_model_calibrate(b, data, NULL));
    float params[1024];
    size_t count = mdn_model_n_params(a);
    assert_fails(mdn_model_get_params(a, params, count - 1), MDN_ERR_ARGUMENT, "capacity");
    assert_ok(mdn_model_get_params(a, params, 1024));
    assert_fails(mdn_model_set_params(b, params, count + 1), MDN_ERR_ARGUMENT, "count is");
    assert_ok(mdn_model_set_params(b, params, count));
    params[0] = 5;
    params[3] = INFINITY;
    assert_fails(mdn_model_set_params(b, params, count), MDN_ERR_ARGUMENT, "params[3]");
    assert_true(score_of(a, data, "width_90") == score_of(b, data, "width_90"));
    mdn_model_free(a);
    mdn_model_free(b);
    mdn_dataset_free(data);
}

TEST(history_counts_then_copies)
{
    mdn_dataset *data = made_table("x,y", 50, 1, line_row);
    mdn_model *model = fitted(data, "target=y preset=classic epochs=3 validation_fraction=0");
    double training[3], validation[3];
    size_t n_epochs, best;
    assert_ok(mdn_model_history(model, 0, NULL, NULL, 0, &n_epochs, &best));
    assert_true(n_epochs == 3 && best == 3);
    assert_fails(mdn_model_history(model, 0, training, validation, 2, &n_epochs, &best),
                 MDN_ERR_ARGUMENT, "capacity");
    assert_fails(mdn_model_history(model, 1, training, validation, 3, &n_epochs, &best),
                 MDN_ERR_ARGUMENT, "member is 1");
    assert_ok(mdn_model_history(model, 0, training, validation, 3, &n_epochs, &best));
    assert_true(training[2] < training[0] && isnan(validation[2]));
    mdn_model_free(model);
    mdn_dataset_free(data);
}

TEST(a_null_model_has_nothing)
{
    mdn_kind kind;
    assert_int_equal(
        mdn_model_n_inputs(NULL) + mdn_model_n_targets(NULL) + mdn_model_n_params(NULL), 0);
    assert_null(mdn_model_input_name(NULL, 0));
    assert_null(mdn_model_notice(NULL, 0));
    assert_fails(mdn_model_input_kind(NULL, 0, &kind), MDN_ERR_ARGUMENT, "model is NULL");
    assert_fails(mdn_model_save(NULL, "model"), MDN_ERR_ARGUMENT, "model is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pool_is_the_weighted_mixture_of_its_models),
        cmocka_unit_test(unlike_models_do_not_pool),
        cmocka_unit_test(parameters_move_between_models_and_drop_the_calibration),
        cmocka_unit_test(history_counts_then_copies),
        cmocka_unit_test(a_null_model_has_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
