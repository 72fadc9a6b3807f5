/* docs/presets.md states these rules in words, with the ablations behind them. */
#include "train/preset.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/network.h"

enum { SMALL_TABLE = 2000, LARGE_TABLE = 50000, HUGE_TABLE = 500000, MOST_EMBEDDED = 256 };

/*
 * What sets one recipe apart. No single kind suits every table: plain inputs win where the target
 * is smooth, ramps and waves where it jumps, and dropout where rows are few or noisy.
 */
typedef struct variant {
    size_t ramps, waves;
    double frequency, dropout;
    size_t width, extra_layers, extra_components;
} variant;

static const variant default_variants[] = {
    {.ramps = 16, .dropout = 0.25, .width = 64},
    {.dropout = 0.1, .width = 64},
};

static const variant best_variants[] = {
    {.ramps = 16, .dropout = 0.25, .width = 96},
    {.dropout = 0.1, .width = 96, .extra_layers = 1},
    {.waves = 8, .frequency = 1.5, .dropout = 0.3, .width = 128, .extra_components = 3},
    {.ramps = 48, .dropout = 0.1, .width = 64, .extra_components = 3},
    {.waves = 6, .frequency = 0.7, .width = 64},
};

void mdn_preset_fractions(mdn_options *options)
{
    if (options->preset == MDN_PRESET_CLASSIC) {
        MDN_SUGGEST(options, validation_fraction, 0.2);
        MDN_SUGGEST(options, test_fraction, 0.1);
    }
}

size_t mdn_preset_members(mdn_options *options, size_t n_rows)
{
    if (options->preset == MDN_PRESET_CLASSIC)
        return 1;
    const bool is_best = options->preset == MDN_PRESET_BEST;
    const size_t n_recipes = is_best ? MDN_COUNT(best_variants) : MDN_COUNT(default_variants);
    size_t n_folds = n_rows < SMALL_TABLE ? 5 : n_rows < LARGE_TABLE ? 2 : 1;
    MDN_SUGGEST(options, members, n_recipes * n_folds);
    return mdn_min(n_recipes, options->members);
}

/* The other values of the classic recipe are those of options.def. */
static void suggest_classic(mdn_options *options)
{
    MDN_SUGGEST(options, hidden, (mdn_widths){2, {64, 64}});
    MDN_SUGGEST(options, weight_decay, 1e-5);
}

/* Halved for a small table, and thinned for a wide one; a single feature would add nothing. */
static size_t features_each(size_t wanted, size_t n_rows, const mdn_encoder *encoder)
{
    size_t n = mdn_min(n_rows < SMALL_TABLE ? wanted / 2 : wanted,
                       MOST_EMBEDDED / mdn_max(1, encoder->n_continuous));
    return n >= 2 ? n : 0;
}

static void suggest_network(mdn_options *options, const variant *v, size_t n_rows,
                            const mdn_encoder *encoder)
{
    const size_t n_targets = encoder->n_targets, is_small = n_rows < SMALL_TABLE;
    const size_t n_layers = (is_small ? 2 : 3) + v->extra_layers;
    mdn_widths hidden = {n_layers, {0}};
    for (size_t i = 0; i < n_layers; i++)
        hidden.width[i] = v->width;
    MDN_SUGGEST(options, hidden, hidden);
    MDN_SUGGEST(options, activation, MDN_SILU);
    const bool has_few_targets = n_targets > 1 && n_targets <= 8;
    const size_t n_components = is_small ? 3 : has_few_targets ? 10 : 5;
    MDN_SUGGEST(options, components, n_components + v->extra_components);
    MDN_SUGGEST(options, covariance,
                n_targets > 1 && n_rows >= 5 * n_targets * n_targets ? MDN_FULL : MDN_DIAGONAL);
    MDN_SUGGEST(options, ramps, features_each(v->ramps, n_rows, encoder));
    MDN_SUGGEST(options, waves, features_each(v->waves, n_rows, encoder));
    if (v->waves)
        MDN_SUGGEST(options, frequency, v->frequency);
}

static void suggest_training(mdn_options *options, const variant *v, size_t n_rows)
{
    const double n = (double)n_rows;
    const bool is_small = n_rows < SMALL_TABLE;
    MDN_SUGGEST(options, optimizer, MDN_SOAP);
    MDN_SUGGEST(options, schedule, MDN_SCHEDULE_COSINE);
    MDN_SUGGEST(options, learning_rate, is_small ? 0.015 : 0.01);
    MDN_SUGGEST(options, clip_norm,
                100); /* Nearly noiseless targets give large, sound gradients. */
    MDN_SUGGEST(options, dropout, v->dropout * fmin(1, 20000 / n));
    MDN_SUGGEST(options, batch_size, is_small ? 64 : n_rows < HUGE_TABLE ? 256 : 1024);
    const double epochs =
        is_small ? fmin(1000, 100000 / n) : (n_rows < LARGE_TABLE ? 10000 : 6000) / sqrt(n);
    MDN_SUGGEST(options, epochs, (size_t)ceil(epochs));
    MDN_SUGGEST(options, patience, 0); /* The last of the schedule often brings the best epoch. */
}

void mdn_preset_recipe(mdn_options *options, size_t recipe, size_t n_rows,
                       const mdn_encoder *encoder)
{
    if (options->preset == MDN_PRESET_CLASSIC) {
        suggest_classic(options);
        return;
    }
    const variant *v =
        options->preset == MDN_PRESET_BEST ? &best_variants[recipe] : &default_variants[recipe];
    suggest_network(options, v, n_rows, encoder);
    suggest_training(options, v, n_rows);
}
