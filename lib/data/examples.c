#include "data/examples.h"

#include <string.h>

#include "base/memory.h"
#include "data/features.h"

/* Rows are gathered a column at a time, so that their cache misses overlap. */
enum { TILE_ROWS = 256 };

/* A standardised target goes no further out, so that its loss and gradient fit in floats. */
static const double FURTHEST_TARGET = 1e4;

static float standardize(const mdn_encoder *encoder, size_t target, double y)
{
    double z = (y - encoder->center[target]) / encoder->scale[target];
    return (float)(fabs(z) <= FURTHEST_TARGET ? z : copysign(FURTHEST_TARGET, z));
}

static float tail_of(const mdn_outcomes *outcomes, size_t row)
{
    int censoring = mdn_outcomes_censoring(outcomes, row);
    double y = outcomes->targets[0][row];
    return censoring ? censoring : (y == outcomes->upper) - (y == outcomes->lower);
}

/* Writes what follows the packed inputs. */
static void write_outcomes(const mdn_encoder *encoder, const mdn_outcomes *outcomes,
                           double mean_weight, const uint32_t *rows, const mdn_tile *tile,
                           bool censored)
{
    float *out = tile->features + encoder->n_packed;
    for (size_t t = 0; t < encoder->n_targets; t++, out++)
        for (size_t i = 0; i < tile->n_rows; i++)
            out[i * tile->stride] = standardize(encoder, t, outcomes->targets[t][rows[i]]);
    for (size_t i = 0; outcomes->weights && i < tile->n_rows; i++)
        out[i * tile->stride] = (float)(outcomes->weights[rows[i]] / mean_weight);
    out += outcomes->weights != NULL;
    for (size_t i = 0; censored && i < tile->n_rows; i++)
        out[i * tile->stride] = tail_of(outcomes, rows[i]);
}

/* Closes up the tile's rows that have an answer, and counts them. */
static size_t keep_answered(const mdn_tile *tile)
{
    size_t n_kept = 0;
    for (size_t i = 0; i < tile->n_rows; i++) {
        if (n_kept < i)
            memcpy(tile->features + n_kept * tile->stride, tile->features + i * tile->stride,
                   tile->stride * sizeof(float));
        n_kept += !tile->unanswered[i];
    }
    return n_kept;
}

static mdn_status fill(const mdn_binding *binding, const mdn_outcomes *outcomes,
                       const uint32_t *rows, size_t n_rows, mdn_examples *examples)
{
    const mdn_encoder *encoder = binding->encoder;
    examples->weighted = outcomes->weights != NULL;
    examples->censored = mdn_encoder_has_tails(encoder);
    examples->plain = encoder->plain;
    examples->stride =
        encoder->n_packed + encoder->n_targets + examples->weighted + examples->censored;
    examples->rows = mdn_alloc(mdn_times(n_rows, examples->stride), sizeof(float));
    if (!examples->rows)
        return MDN_ERR_MEMORY;

    double mean_weight = 0;
    for (size_t i = 0; outcomes->weights && i < n_rows; i++)
        mean_weight += outcomes->weights[rows[i]] / (double)n_rows;

    mdn_findings findings = {0};
    for (size_t first = 0; first < n_rows; first += TILE_ROWS) {
        bool unanswered[TILE_ROWS];
        mdn_tile tile = {.n_rows = mdn_min(TILE_ROWS, n_rows - first),
                         .features = examples->rows + examples->n_rows * examples->stride,
                         .stride = examples->stride,
                         .unanswered = unanswered};
        mdn_pack_rows(binding, rows + first, &tile, &findings);
        write_outcomes(encoder, outcomes, mean_weight, rows + first, &tile, examples->censored);
        examples->n_rows += keep_answered(&tile);
    }
    examples->n_unanswered = findings.n_unanswered;
    return mdn_findings_check(&findings, encoder, binding->data);
}

mdn_status mdn_examples_encode(const mdn_encoder *encoder, const mdn_dataset *data,
                               const uint32_t *rows, size_t n_rows, mdn_examples *examples)
{
    *examples = (mdn_examples){0};
    mdn_outcomes outcomes;
    MDN_TRY(mdn_outcomes_find(encoder, data, &outcomes));
    if (encoder->event.name && !outcomes.events)
        return mdn_fail(MDN_ERR_DATA, "%s has no column \"%s\" to say which rows are censored",
                        mdn_dataset_source(data), encoder->event.name);
    mdn_binding binding;
    MDN_TRY(mdn_binding_make(encoder, data, &binding));

    uint32_t *usable = NULL;
    mdn_status status = rows ? MDN_OK : mdn_outcomes_rows(&outcomes, data, &usable, &n_rows);
    if (status == MDN_OK)
        status = fill(&binding, &outcomes, rows ? rows : usable, n_rows, examples);
    if (status != MDN_OK)
        mdn_examples_clear(examples);
    free(usable);
    mdn_binding_clear(&binding);
    return status;
}

void mdn_examples_clear(mdn_examples *examples)
{
    free(examples->rows);
    *examples = (mdn_examples){0};
}
