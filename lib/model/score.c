/*
 * Queries answer a block of rows on all threads, and the caller's adds the answers up in the order
 * of the rows. So the sums depend neither on the threads nor on how a table is cut into pieces.
 */
#include "model/score.h"

#include "base/memory.h"
#include "mixture/query.h"
#include "model/predict.h"

enum { MAX_BLOCK_ROWS = 8192, MAX_BLOCK_BYTES = 4 << 20 };

static const double levels[MDN_N_LEVELS] = {0.5, 0.9, 0.99};

static mdn_status make_room(mdn_scores *s, size_t n_threads)
{
    mdn_shape shape = s->model->members[0].head.shape;
    for (size_t m = 1; m < s->model->n_members; m++)
        shape.n_components += s->model->members[m].head.shape.n_components;
    size_t n_fitting = MAX_BLOCK_BYTES / (mdn_shape_n_params(shape) * sizeof(double));
    s->max_rows = mdn_min(mdn_round_up(n_fitting + 1, MDN_BLOCK_ROWS), MAX_BLOCK_ROWS);

    size_t n_cells = s->max_rows * s->n_targets;
    s->totals = mdn_alloc(s->n_targets, sizeof *s->totals);
    s->y = mdn_alloc(3 * n_cells + s->max_rows, sizeof(double));
    if (!s->totals || !s->y)
        return MDN_ERR_MEMORY;
    s->first = s->y + n_cells;
    s->second = s->first + n_cells;
    s->weights = s->second + n_cells;

    MDN_TRY(mdn_distribution_new(s->model, s->max_rows, &s->answer));
    MDN_TRY(mdn_distribution_set_threads(s->answer, n_threads));
    if (s->n_targets == 1)
        return MDN_OK;
    MDN_TRY(mdn_distribution_new_mixture(s->max_rows, shape.n_components, 1, MDN_DIAGONAL,
                                         &s->marginal));
    return mdn_distribution_set_threads(s->marginal, n_threads);
}

mdn_status mdn_scores_new(const mdn_model *model, const mdn_options *options, mdn_scores **out)
{
    MDN_REQUIRE_OUT(out);
    MDN_REQUIRE(model);
    mdn_scores *scores = mdn_alloc(1, sizeof *scores);
    if (!scores)
        return MDN_ERR_MEMORY;
    scores->model = model;
    scores->n_targets = model->encoder->n_targets;
    mdn_status status = make_room(scores, mdn_options_or_defaults(options)->threads);
    if (status == MDN_OK)
        *out = scores;
    else
        mdn_scores_free(scores);
    return status;
}

void mdn_scores_free(mdn_scores *scores)
{
    if (!scores)
        return;
    mdn_distribution_free(scores->answer);
    mdn_distribution_free(scores->marginal);
    mdn_strings_clear(&scores->notices);
    free(scores->totals);
    free(scores->y);
    free(scores);
}

/* Sets the block's targets and weights, and counts the rows that cannot be scored. */
static void gather(mdn_scores *s, const mdn_outcomes *outcomes, size_t first_row)
{
    for (size_t i = 0; i < s->n_rows; i++) {
        size_t row = first_row + i;
        s->weights[i] = mdn_tally_row(&s->tally, outcomes, row, mdn_is_answered(s->answer, i));
        s->n_scored += s->weights[i] > 0;
        s->weight += s->weights[i];
        for (size_t t = 0; t < s->n_targets; t++)
            s->y[i * s->n_targets + t] = outcomes->targets[t][row];
    }
    s->tally.n_unseen += mdn_distribution_n_unseen(s->answer);
}

/* Sets each row's log density, or the log of its mass if it is censored or on a bound. */
static mdn_status find_log_probs(mdn_scores *s, const mdn_outcomes *outcomes, size_t first_row,
                                 double *log_probs)
{
    double *log_tails = s->second;
    size_t n_cells = s->n_rows * s->n_targets;
    MDN_TRY(mdn_distribution_log_prob(s->answer, s->y, n_cells, log_probs, n_cells));
    for (int side = -1; outcomes->events && side <= 1; side += 2) {
        mdn_distribution_log_tail(s->answer, s->y, side, log_tails);
        for (size_t i = 0; i < s->n_rows; i++)
            if (mdn_outcomes_censoring(outcomes, first_row + i) == side)
                log_probs[i] = log_tails[i];
    }
    return MDN_OK;
}

/* Adds every row's NLL, and takes the censored rows out of the block. */
static void add_nll(mdn_scores *s, const mdn_outcomes *outcomes, size_t first_row,
                    const double *log_probs)
{
    for (size_t i = 0; i < s->n_rows; i++) {
        if (s->weights[i] == 0)
            continue;
        s->joint_nll -= s->weights[i] * log_probs[i];
        if (mdn_outcomes_censoring(outcomes, first_row + i)) {
            s->weights[i] = 0;
            s->n_censored++;
        }
        double y = s->y[i * s->n_targets];
        s->exact_weight += s->weights[i];
        s->density_weight += y > outcomes->lower && y < outcomes->upper ? s->weights[i] : 0;
    }
}

/* Adds values[n][T] to one of each target's sums. */
static void add_cells(mdn_scores *s, size_t sum, const double *values)
{
    for (size_t i = 0; i < s->n_rows; i++)
        for (size_t t = 0; s->weights[i] > 0 && t < s->n_targets; t++)
            s->totals[t].sums[sum] += s->weights[i] * values[i * s->n_targets + t];
}

/* The bins share the weight as a value drawn uniformly from [low, high] would on average. */
static void spread_pit(double *bins, double low, double high, double weight)
{
    size_t first = mdn_min((size_t)(low * MDN_N_PIT_BINS), MDN_N_PIT_BINS - 1);
    size_t last = mdn_min((size_t)(high * MDN_N_PIT_BINS), MDN_N_PIT_BINS - 1);
    if (first >= last) {
        bins[last] += weight;
        return;
    }
    for (size_t bin = first; bin <= last; bin++) {
        double from = fmax(low, (double)bin / MDN_N_PIT_BINS);
        double to = fmin(high, (double)(bin + 1) / MDN_N_PIT_BINS);
        bins[bin] += weight * (to - from) / (high - low);
    }
}

/*
 * A row on an atom is spread over the jump of the CDF there, and a censored row over its tail. The
 * rows that escape censoring are no fair sample: alone, they would tilt even a perfect model's PIT.
 */
static mdn_status add_pit(mdn_scores *s, const mdn_outcomes *outcomes, size_t first_row,
                          const double *log_probs)
{
    double *cdf = s->second;
    size_t n_cells = s->n_rows * s->n_targets;
    MDN_TRY(mdn_distribution_cdf(s->answer, s->y, n_cells, cdf, n_cells));
    for (size_t i = 0; i < s->n_rows; i++) {
        int side = mdn_outcomes_censoring(outcomes, first_row + i);
        for (size_t t = 0; s->weights[i] > 0 && t < s->n_targets; t++) {
            double y = s->y[i * s->n_targets + t];
            double high = side > 0 ? 1 : fmax(cdf[i * s->n_targets + t], 0);
            bool has_mass = side != 0 || y == outcomes->lower || y == outcomes->upper;
            double low = has_mass ? fmax(high - exp(log_probs[i]), 0) : high;
            spread_pit(s->totals[t].pit, low, high, s->weights[i]);
        }
    }
    return MDN_OK;
}

static mdn_status add_marginal_nll(mdn_scores *s, size_t target)
{
    for (size_t i = 0; i < s->n_rows; i++)
        s->first[i] = s->y[i * s->n_targets + target];
    MDN_TRY(mdn_distribution_marginal(s->answer, &target, 1, s->marginal));
    MDN_TRY(mdn_distribution_log_prob(s->marginal, s->first, s->n_rows, s->second, s->n_rows));
    for (size_t i = 0; i < s->n_rows; i++)
        if (s->weights[i] > 0)
            s->totals[target].sums[MDN_SUM_NLL] -= s->weights[i] * s->second[i];
    return MDN_OK;
}

static mdn_status add_errors(mdn_scores *s)
{
    size_t n_cells = s->n_rows * s->n_targets;
    MDN_TRY(mdn_distribution_mean(s->answer, s->first, n_cells));
    for (size_t i = 0; i < n_cells; i++) {
        s->first[i] = fabs(s->first[i] - s->y[i]);
        s->second[i] = s->first[i] * s->first[i];
    }
    add_cells(s, MDN_SUM_ABSOLUTE_ERROR, s->first);
    add_cells(s, MDN_SUM_SQUARED_ERROR, s->second);
    MDN_TRY(mdn_distribution_crps(s->answer, s->y, n_cells, s->first, n_cells));
    add_cells(s, MDN_SUM_CRPS, s->first);
    return MDN_OK;
}

static mdn_status add_interval(mdn_scores *s, size_t level)
{
    double *lower = s->first, *upper = s->second;
    size_t n_cells = s->n_rows * s->n_targets;
    mdn_status status = mdn_distribution_interval(s->answer, levels[level], lower, upper, n_cells);
    s->lacks_level[level] |= status == MDN_ERR_UNSUPPORTED;
    if (status != MDN_OK && status != MDN_ERR_UNSUPPORTED)
        return status;
    for (size_t i = 0; i < n_cells; i++) {
        bool covers = lower[i] <= s->y[i] && s->y[i] <= upper[i];
        s->second[i] = status == MDN_OK ? upper[i] - lower[i] : NAN;
        s->first[i] = status == MDN_OK ? (double)covers : NAN;
    }
    add_cells(s, MDN_SUM_COVERAGE + level, s->first);
    add_cells(s, MDN_SUM_WIDTH + level, s->second);
    return MDN_OK;
}

static mdn_status add_block(mdn_scores *s, const mdn_binding *binding, const mdn_outcomes *outcomes,
                            size_t first_row)
{
    s->n_rows = mdn_min(s->max_rows, binding->data->n_rows - first_row);
    MDN_TRY(mdn_predict_rows(s->model, binding, first_row, s->n_rows, s->answer));
    gather(s, outcomes, first_row);
    double *log_probs = s->first;
    MDN_TRY(find_log_probs(s, outcomes, first_row, log_probs));
    MDN_TRY(add_pit(s, outcomes, first_row, log_probs));
    add_nll(s, outcomes, first_row, log_probs);
    for (size_t t = 0; s->marginal && t < s->n_targets; t++)
        MDN_TRY(add_marginal_nll(s, t));
    for (size_t level = 0; level < MDN_N_LEVELS; level++)
        MDN_TRY(add_interval(s, level));
    return add_errors(s);
}

static mdn_status write_notices(mdn_scores *s)
{
    mdn_strings *list = &s->notices;
    mdn_strings_clear(list);
    MDN_TRY(mdn_tally_notices(&s->tally, list));
    if (s->n_censored > 0)
        MDN_TRY(mdn_strings_printf(list,
                                   "censored rows, which count in the NLL and the PIT while the "
                                   "other scores describe only the observed rows: %zu",
                                   s->n_censored));
    if (s->lacks_weights)
        MDN_TRY(mdn_strings_printf(list, "there is no column \"%s\", so each row has a weight of 1",
                                   s->model->encoder->weight.name));
    if (s->lacks_events)
        MDN_TRY(mdn_strings_printf(list, "there is no column \"%s\", so no row counts as censored",
                                   s->model->encoder->event.name));
    for (size_t level = 0; level < MDN_N_LEVELS; level++)
        if (s->lacks_level[level])
            MDN_TRY(mdn_strings_printf(list,
                                       "too few rows calibrated the model for %.0f%% intervals",
                                       100 * levels[level]));
    return MDN_OK;
}

mdn_status mdn_scores_add(mdn_scores *scores, const mdn_dataset *data)
{
    MDN_REQUIRE(scores);
    MDN_REQUIRE(data);
    const mdn_encoder *encoder = scores->model->encoder;
    mdn_outcomes outcomes;
    MDN_TRY(mdn_outcomes_find(encoder, data, &outcomes));
    mdn_binding binding;
    MDN_TRY(mdn_binding_make(encoder, data, &binding));
    scores->lacks_weights |= encoder->weight.name && !outcomes.weights;
    scores->lacks_events |= encoder->event.name && !outcomes.events;

    mdn_status status = MDN_OK;
    for (size_t row = 0; status == MDN_OK && row < data->n_rows; row += scores->max_rows)
        status = add_block(scores, &binding, &outcomes, row);
    mdn_binding_clear(&binding);
    return status == MDN_OK ? write_notices(scores) : status;
}
