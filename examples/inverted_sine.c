/*
 * Where x = y + 0.3 sin(2 pi y) + noise, an x near 0.5 has three possible y. One Gaussian, which
 * is what least squares fits, spreads over the gaps between them; a mixture finds each.
 */
#include "example.h"

enum { N_ROWS = 3000, MAX_MODES = 3 };

static mdn_dataset *make_table(void)
{
    static double x[N_ROWS], y[N_ROWS];
    for (size_t i = 0; i < N_ROWS; i++) {
        y[i] = uniform(0, 1);
        x[i] = normal(y[i] + 0.3 * sin(2 * M_PI * y[i]), 0.03);
    }
    mdn_dataset *data;
    check(mdn_dataset_from_arrays(x, y, N_ROWS, 1, 1, &data));
    return data;
}

static double nll_on(const mdn_model *model, const mdn_dataset *test)
{
    mdn_scores *scores;
    double nll;
    check(mdn_scores_new(model, NULL, &scores));
    check(mdn_scores_add(scores, test));
    check(mdn_scores_get(scores, "nll", NULL, &nll));
    mdn_scores_free(scores);
    return nll;
}

static void print_modes(const mdn_model *model, double x)
{
    mdn_distribution *answer;
    double modes[MAX_MODES], densities[MAX_MODES];
    size_t count;
    check(mdn_distribution_new(model, 1, &answer));
    check(mdn_predict(model, &x, 1, 1, answer));
    check(mdn_distribution_modes(answer, MAX_MODES, modes, densities, &count, MAX_MODES));
    printf("modes at x = %g:", x);
    for (size_t i = 0; i < count && i < MAX_MODES; i++)
        printf(" %.2f", modes[i]);
    putchar('\n');
    mdn_distribution_free(answer);
}

static void compare(const char *title, const char *components, const mdn_dataset *train,
                    const mdn_dataset *test)
{
    mdn_options *options;
    mdn_model *model;
    check(mdn_options_new(&options));
    check(mdn_options_set(options, "components", components));
    check(mdn_options_set(options, "members", "1"));
    check(mdn_fit(train, options, &model));
    printf("%-10s  NLL %6.3f  ", title, nll_on(model, test));
    print_modes(model, 0.5);
    mdn_model_free(model);
    mdn_options_free(options);
}

int main(void)
{
    srand48(1);
    mdn_dataset *train = make_table(), *test = make_table();
    compare("regression", "1", train, test);
    compare("mixture", "5", train, test);
    mdn_dataset_free(test);
    mdn_dataset_free(train);
    return EXIT_SUCCESS;
}
