/* Real tables on which the mean is no answer. */
#include <stdio.h>

#include "base/memory.h"
#include "support/check.h"

static mdn_dataset *read_table(const char *name)
{
    mdn_dataset *data = NULL;
    if (!public_data(name))
        exit(EXIT_SKIPPED);
    assert_ok(mdn_dataset_read_csv(public_data(name), NULL, &data));
    return data;
}

static mdn_model *fit(const mdn_dataset *data, const char *settings)
{
    mdn_options *options = options_of(settings);
    mdn_model *model;
    assert_ok(mdn_fit(data, options, &model));
    mdn_options_free(options);
    return model;
}

/* Whether at input x two modes and two pieces of the region lie on either side of `divide`. */
static bool has_two_branches(const mdn_model *model, double x, double level, double divide)
{
    enum { MAX = 32 };
    mdn_distribution *d;
    double modes[MAX], densities[MAX], ends[2 * MAX];
    size_t n_modes, n_pieces, n_above = 0, n_gaps = 0;
    assert_ok(mdn_distribution_new(model, 1, &d));
    assert_ok(mdn_predict(model, &x, 1, 1, d));
    assert_ok(mdn_distribution_modes(d, MAX, modes, densities, &n_modes, MAX));
    assert_ok(mdn_distribution_region(d, level, MAX, ends, &n_pieces, MDN_COUNT(ends)));
    mdn_distribution_free(d);
    assert_at_most(mdn_max(n_modes, n_pieces), MAX);
    for (size_t i = 0; i < n_modes; i++)
        n_above += modes[i] > divide;
    for (size_t i = 1; i < n_pieces; i++)
        n_gaps += ends[2 * i - 1] < divide && divide < ends[2 * i];
    return n_above > 0 && n_above < n_modes && n_gaps == 1;
}

static void check_some_input_branches(const char *name, const char *settings, double first,
                                      double last, double level, double divide)
{
    mdn_dataset *data = read_table(name);
    mdn_model *model = fit(data, settings);
    size_t count = 0;
    for (int step = 0; step <= 20; step++)
        count += has_two_branches(model, first + (last - first) * step / 20, level, divide);
    assert_at_least(count, 1);
    mdn_model_free(model);
    mdn_dataset_free(data);
}

TEST(a_long_wait_brings_a_short_or_a_long_eruption)
{
    check_some_input_branches("tables/geyser.csv.gz", "target=duration members=2", 70, 95, 0.8, 3);
}

TEST(one_flow_is_free_or_jammed_traffic)
{
    check_some_input_branches("tables/speed-flow.csv.gz", "target=speed members=2", 1000, 1800,
                              0.95, 45);
}

static double held_out_nll(const mdn_dataset *data, const char *targets, const char *covariance)
{
    char settings[256];
    snprintf(settings, sizeof settings,
             "target=%s covariance=%s components=3 hidden=32,32 members=1 epochs=6", targets,
             covariance);
    mdn_dataset *training, *test;
    mdn_scores *scores;
    double nll;
    assert_ok(mdn_dataset_split(data, 0.9, NULL, &training, &test));
    mdn_model *model = fit(training, settings);
    assert_ok(mdn_scores_new(model, NULL, &scores));
    assert_ok(mdn_scores_add(scores, test));
    assert_ok(mdn_scores_get(scores, "nll", NULL, &nll));
    mdn_scores_free(scores);
    mdn_model_free(model);
    mdn_dataset_free(test);
    mdn_dataset_free(training);
    return nll;
}

TEST(a_full_covariance_beats_a_diagonal_one)
{
    static const char *const tables[][2] = {
        {"tables/taxi.csv.gz", "dropoff_lon,dropoff_lat"},
        {"tables/air.csv.gz", "max_PM2.5,max_NO2,max_O3,max_PM10,max_CO,max_SO2"}};
    for (size_t i = 0; i < MDN_COUNT(tables); i++) {
        mdn_dataset *data = read_table(tables[i][0]);
        assert_at_most(held_out_nll(data, tables[i][1], "full"),
                       held_out_nll(data, tables[i][1], "diagonal") - 0.02);
        mdn_dataset_free(data);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_wait_brings_a_short_or_a_long_eruption),
        cmocka_unit_test(one_flow_is_free_or_jammed_traffic),
        cmocka_unit_test(a_full_covariance_beats_a_diagonal_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
