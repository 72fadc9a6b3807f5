/* Real tables on which the mean is no answer. */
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

/* At input x, modes and pieces of the 90% region lie on both sides of `divide`. */
static void check_two_branches(const char *name, const char *settings, double x, double divide)
{
    enum { MAX = 16 };
    mdn_dataset *data = read_table(name);
    mdn_model *model = fit(data, settings);
    mdn_distribution *d;
    double modes[MAX], densities[MAX], ends[2 * MAX];
    size_t n_modes, n_pieces, n_above = 0, n_gaps = 0;
    assert_ok(mdn_distribution_new(model, 1, &d));
    assert_ok(mdn_predict(model, &x, 1, 1, d));
    assert_ok(mdn_distribution_modes(d, MAX, modes, densities, &n_modes, MAX));
    assert_ok(mdn_distribution_region(d, 0.9, MAX, ends, &n_pieces, MDN_COUNT(ends)));
    assert_between(n_modes, 2, MAX);
    assert_between(n_pieces, 2, MAX);
    for (size_t i = 0; i < n_modes; i++)
        n_above += modes[i] > divide;
    for (size_t i = 1; i < n_pieces; i++)
        n_gaps += ends[2 * i - 1] < divide && divide < ends[2 * i];
    assert_between(n_above, 1, n_modes - 1);
    assert_int_equal(n_gaps, 1);
    mdn_distribution_free(d);
    mdn_model_free(model);
    mdn_dataset_free(data);
}

TEST(a_long_wait_brings_a_short_or_a_long_eruption)
{
    check_two_branches("tables/geyser.csv.gz", "target=duration members=2", 80, 3);
}

TEST(one_flow_is_free_or_jammed_traffic)
{
    check_two_branches("tables/speed-flow.csv.gz", "target=speed members=2", 1400, 47);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_wait_brings_a_short_or_a_long_eruption),
        cmocka_unit_test(one_flow_is_free_or_jammed_traffic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
