/* Whatever loads must answer, and must save as a file that loads. */
#include "fuzz/fuzz.h"

/* Past MAX_WORK, in components times targets, the slow queries would take all the time. */
enum { N_ROWS = 3, MAX_PIECES = 2, ROOM = 1 << 14, MAX_WORK = 16 };

static double out[ROOM], more[ROOM];

static void ask_about(mdn_distribution *d, const double *y, size_t count)
{
    accepts(mdn_distribution_log_prob(d, y, count, out, ROOM));
    accepts(mdn_distribution_crps(d, y, count, out, ROOM));
    if (accepts(mdn_distribution_cdf(d, y, count, out, ROOM)))
        for (size_t i = 0; i < count; i++)
            require(!(out[i] < 0 || out[i] > 1));
}

static void ask(mdn_distribution *d)
{
    static double y[ROOM];
    size_t n_targets = mdn_distribution_n_targets(d), counts[N_ROWS];
    accepts(mdn_distribution_factors(d, out, ROOM));
    accepts(mdn_distribution_covariance(d, out, ROOM));
    accepts(mdn_distribution_variance_parts(d, out, more, ROOM));
    accepts(mdn_distribution_atoms(d, out, ROOM));
    accepts(mdn_distribution_shortfall(d, 0.1, true, out, ROOM));
    if (accepts(mdn_distribution_interval(d, 0.8, out, more, ROOM)))
        for (size_t i = 0; i < N_ROWS * n_targets; i++)
            require(!(out[i] > more[i]));
    if (mdn_distribution_n_components(d) * n_targets > MAX_WORK)
        return;
    if (accepts(mdn_distribution_sample(d, 1, 0, 0, y, ROOM)))
        ask_about(d, y, N_ROWS * n_targets);
    accepts(mdn_distribution_modes(d, MAX_PIECES, out, more, counts, ROOM));
    accepts(mdn_distribution_region(d, 0.8, MAX_PIECES, out, counts, ROOM));
    if (n_targets == 1)
        accepts(mdn_distribution_entropy(d, out, ROOM));
}

/* A plain row, a missing one and a far one. */
static void predict(const mdn_model *model)
{
    size_t n_inputs = mdn_model_n_inputs(model);
    double *x = mdn_alloc(N_ROWS * n_inputs, sizeof *x);
    require(x);
    for (size_t i = 0; i < n_inputs; i++) {
        bool is_level = accepts(mdn_model_level_code(model, i, "north", &x[i]));
        x[n_inputs + i] = NAN;
        x[2 * n_inputs + i] = is_level ? 1 : -3e9;
    }
    mdn_distribution *d;
    require(mdn_distribution_new(model, N_ROWS, &d) == MDN_OK);
    if (accepts(mdn_predict(model, x, N_ROWS, n_inputs, d)))
        ask(d);
    mdn_distribution_free(d);
    free(x);
}

static char *saved(const mdn_model *model, size_t *size)
{
    require(mdn_model_save_memory(model, NULL, 0, size) == MDN_OK);
    char *bytes = malloc(*size);
    require(mdn_model_save_memory(model, bytes, *size, size) == MDN_OK);
    return bytes;
}

static void save_and_load(const mdn_model *model)
{
    size_t size, second_size;
    mdn_model *loaded;
    char *bytes = saved(model, &size);
    require(mdn_model_load_memory(bytes, size, &loaded) == MDN_OK);
    char *second = saved(loaded, &second_size);
    require(size == second_size && memcmp(bytes, second, size) == 0);
    free(second);
    free(bytes);
    mdn_model_free(loaded);
}

void use_model(const mdn_model *model)
{
    size_t size, n_epochs, best_epoch;
    require(mdn_model_info(model, NULL, 0, &size) == MDN_OK);
    if (accepts(mdn_model_history(model, 0, out, more, ROOM, &n_epochs, &best_epoch)))
        require(best_epoch <= n_epochs);
    predict(model);
    save_and_load(model);
}
