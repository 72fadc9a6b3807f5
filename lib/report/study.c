#include "report/study.h"

#include <math.h>

#include "base/memory.h"
#include "data/names.h"
#include "mixture/distribution.h"

enum { TOTAL_DRAWS = 100000, MAX_DRAWS = 200, PAGE_DOTS = 9000 };

/* Infinities are refused here, where the message can give the row's number in the whole table. */
static mdn_status find_columns(const mdn_encoder *encoder, const mdn_names *names,
                               mdn_observed *observed)
{
    const mdn_dataset *whole = observed->sample.whole;
    for (size_t t = 0, c; t < encoder->n_targets; t++) {
        MDN_TRY(mdn_names_find(names, encoder->targets[t].name, &c));
        observed->targets[t] = &observed->sample.data.columns[c];
    }
    for (size_t i = 0; i < encoder->n_inputs; i++) {
        MDN_TRY(mdn_names_find(names, encoder->inputs[i].field.name, &observed->inputs[i]));
        const mdn_column *column = &whole->columns[observed->inputs[i]];
        MDN_TRY(mdn_column_check(column));
        for (size_t row = 0; row < whole->n_rows; row++)
            if (isinf(column->values[row]))
                return mdn_fail_cell(whole, row, column->name, column->values[row],
                                     "a finite number");
    }
    return MDN_OK;
}

static mdn_status observe(const mdn_encoder *encoder, const mdn_dataset *data,
                          mdn_observed *observed)
{
    MDN_TRY(mdn_sample_evenly(&observed->sample, data, MDN_SAMPLE_ROWS, encoder));
    observed->n_rows = observed->sample.data.n_rows;
    if (observed->n_rows == 0)
        return mdn_fail(MDN_ERR_DATA, "%s has no row to report on, expected one with every target",
                        mdn_dataset_source(data));
    MDN_TRY(mdn_outcomes_find(encoder, &observed->sample.data, &observed->outcomes));
    for (size_t i = 0; i < observed->n_rows; i++)
        observed->n_censored += mdn_outcomes_censoring(&observed->outcomes, i) != 0;

    mdn_names *names;
    MDN_TRY(mdn_names_new(data, &names));
    observed->inputs = mdn_alloc(encoder->n_inputs, sizeof *observed->inputs);
    mdn_status status = observed->inputs ? find_columns(encoder, names, observed) : MDN_ERR_MEMORY;
    mdn_names_free(names);
    return status;
}

static mdn_status fit_axis(const mdn_column *column, const double *values, size_t n_rows,
                           mdn_axis *axis)
{
    double *copy = mdn_duplicate(values, n_rows, sizeof *copy);
    if (!copy)
        return MDN_ERR_MEMORY;
    *axis = mdn_axis_fit(column, copy, n_rows);
    free(copy);
    return MDN_OK;
}

static bool holds_most(const mdn_axis *axis, const double *values, size_t count)
{
    size_t n_inside = 0;
    for (size_t i = 0; i < count; i++)
        n_inside += mdn_is_inside(mdn_axis_position(axis, values[i]));
    return n_inside >= 0.95 * count;
}

static mdn_status choose_axes(mdn_study *study, size_t t)
{
    mdn_target *target = &study->targets[t];
    const mdn_column *all = study->table.targets[t], *scored = study->scored.targets[t];
    MDN_TRY(fit_axis(all, all->values, study->table.n_rows, &target->axis));
    target->scored_axis = target->axis;
    if (!holds_most(&target->axis, scored->values, study->scored.n_rows))
        MDN_TRY(fit_axis(scored, scored->values, study->scored.n_rows, &target->scored_axis));
    return fit_axis(scored, target->means, study->scored.n_rows, &target->mean_axis);
}

static mdn_status choose_inputs(mdn_study *study, size_t t)
{
    const mdn_observed *table = &study->table;
    mdn_target *target = &study->targets[t];
    size_t inputs[MDN_TELLING_INPUTS];
    MDN_TRY(mdn_find_telling_inputs(study, t, inputs, &target->n_telling));
    for (size_t i = 0; i < target->n_telling; i++) {
        mdn_telling *telling = &target->telling[i];
        *telling = (mdn_telling){.input = inputs[i], .column = table->inputs[inputs[i]]};
        const mdn_column *column = &table->sample.data.columns[telling->column];
        MDN_TRY(fit_axis(column, column->values, table->n_rows, &telling->axis));
    }
    return MDN_OK;
}

static mdn_status make_distributions(mdn_study *study)
{
    MDN_TRY(mdn_distribution_new(study->model, MDN_BATCH_ROWS, &study->answer));
    if (study->n_plotted == 1)
        return MDN_OK;
    size_t n_components = mdn_distribution_n_components(study->answer);
    mdn_covariance covariance = mdn_distribution_covariance_kind(study->answer);
    MDN_TRY(
        mdn_distribution_new_mixture(MDN_BATCH_ROWS, n_components, 1, covariance, &study->single));
    return mdn_distribution_new_mixture(1, n_components, 2, covariance, &study->pair);
}

mdn_status mdn_study_predict(mdn_study *study, size_t first, size_t n_rows)
{
    for (size_t i = 0; i < n_rows; i++)
        study->batch.rows[i] = first + i;
    mdn_sample_gather(&study->batch, n_rows);
    return mdn_predict_dataset(study->model, &study->batch.data, study->answer);
}

mdn_status mdn_study_marginal(mdn_study *study, size_t target, mdn_distribution **out)
{
    *out = study->single ? study->single : study->answer;
    return study->single ? mdn_distribution_marginal(study->answer, &target, 1, *out) : MDN_OK;
}

/* Copies every `n_targets`th value. */
static void keep_column(const double *values, size_t count, size_t n_targets, double *column)
{
    for (size_t i = 0; i < count; i++)
        column[i] = values[i * n_targets];
}

/* The least tail of any target. A censored value says nothing about the side that it leaves. */
static void keep_log_tails(mdn_study *study, size_t first, size_t n, const double *y, double *tails)
{
    size_t n_targets = mdn_model_n_targets(study->model);
    double *least = study->log_tails + first;
    for (size_t i = 0; i < n; i++)
        least[i] = NAN;
    for (int side = -1; side <= 1; side += 2) {
        mdn_distribution_log_tail(study->answer, y, side, tails);
        for (size_t i = 0; i < n * n_targets; i++)
            if (mdn_outcomes_censoring(&study->scored.outcomes, first + i / n_targets) != -side)
                least[i / n_targets] = fmin(least[i / n_targets], tails[i]);
    }
}

/* `scratch` holds a batch's draws, of which each row has at least two. */
static mdn_status answer_batch(mdn_study *study, size_t first, size_t n, double *scratch)
{
    size_t n_targets = mdn_model_n_targets(study->model), n_draws = study->n_draws;
    size_t count = n * n_targets;
    mdn_distribution *answer = study->answer;
    MDN_TRY(mdn_study_predict(study, first, n));
    MDN_TRY(mdn_model_targets(study->model, &study->batch.data, scratch, count));
    keep_log_tails(study, first, n, scratch, scratch + count);
    MDN_TRY(mdn_distribution_mean(answer, scratch, count));
    for (size_t t = 0; t < study->n_plotted; t++)
        keep_column(scratch + t, n, n_targets, study->targets[t].means + first);
    MDN_TRY(mdn_distribution_sample(answer, n_draws, study->options->seed, first, scratch,
                                    count * n_draws));
    for (size_t t = 0; t < study->n_plotted; t++)
        keep_column(scratch + t, n * n_draws, n_targets, study->targets[t].draws + first * n_draws);
    return MDN_OK;
}

static mdn_status answer_scored_rows(mdn_study *study)
{
    size_t n_rows = study->scored.n_rows;
    study->n_draws = mdn_min(TOTAL_DRAWS / n_rows, MAX_DRAWS);
    study->log_tails = mdn_alloc(n_rows, sizeof(double));
    if (!study->log_tails)
        return MDN_ERR_MEMORY;
    for (mdn_target *target = study->targets; target < study->targets + study->n_plotted;
         target++) {
        target->means = mdn_alloc(n_rows, sizeof(double));
        target->draws = mdn_alloc(n_rows * study->n_draws, sizeof(double));
        if (!target->means || !target->draws)
            return MDN_ERR_MEMORY;
    }
    size_t per_row = study->n_draws * mdn_model_n_targets(study->model);
    double *scratch = mdn_alloc(MDN_BATCH_ROWS * per_row, sizeof *scratch);
    mdn_status status = scratch ? MDN_OK : MDN_ERR_MEMORY;
    for (size_t first = 0; first < n_rows && status == MDN_OK; first += MDN_BATCH_ROWS)
        status = answer_batch(study, first, mdn_min(MDN_BATCH_ROWS, n_rows - first), scratch);
    free(scratch);
    return status;
}

mdn_status mdn_study_prepare(mdn_study *study)
{
    study->n_plotted = mdn_min(mdn_model_n_targets(study->model), MDN_MAX_PLOTTED);
    MDN_TRY(observe(study->model->encoder, study->data, &study->table));
    MDN_TRY(observe(study->model->encoder, study->test, &study->scored));
    MDN_TRY(mdn_sample_init(&study->batch, &study->scored.sample.data, MDN_BATCH_ROWS));
    MDN_TRY(make_distributions(study));
    MDN_TRY(answer_scored_rows(study));
    for (size_t t = 0; t < study->n_plotted; t++) {
        MDN_TRY(choose_axes(study, t));
        MDN_TRY(choose_inputs(study, t));
    }
    return MDN_OK;
}

size_t mdn_study_n_dots(const mdn_study *study, const mdn_observed *observed)
{
    return mdn_min(observed->n_rows, mdn_min(MDN_MAX_DOTS, PAGE_DOTS / study->n_plotted));
}

static void clear_observed(mdn_observed *observed)
{
    mdn_sample_clear(&observed->sample);
    free(observed->inputs);
}

void mdn_study_clear(mdn_study *study)
{
    clear_observed(&study->table);
    clear_observed(&study->scored);
    for (size_t t = 0; t < study->n_plotted; t++) {
        free(study->targets[t].means);
        free(study->targets[t].draws);
    }
    free(study->log_tails);
    mdn_sample_clear(&study->batch);
    mdn_distribution_free(study->answer);
    mdn_distribution_free(study->single);
    mdn_distribution_free(study->pair);
}
