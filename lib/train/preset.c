#include "train/preset.h"

#include <math.h>

#include "base/memory.h"
#include "kernels/network.h"

void mdn_preset_fractions(mdn_options *options)
{
    if (options->preset == MDN_PRESET_CLASSIC) {
        MDN_SUGGEST(options, validation_fraction, 0.2);
        MDN_SUGGEST(options, test_fraction, 0.1);
    }
}

size_t mdn_preset_members(mdn_options *options, size_t n_rows)
{
    if (options->preset != MDN_PRESET_CLASSIC)
        MDN_SUGGEST(options, members, n_rows < 20000 ? 4 : 2);
    return 1;
}

/* The other values of the classic recipe are those of options.def. */
static void suggest_classic(mdn_options *options)
{
    MDN_SUGGEST(options, hidden, (mdn_widths){2, {64, 64}});
    MDN_SUGGEST(options, weight_decay, 1e-5);
}

void mdn_preset_recipe(mdn_options *options, size_t recipe, size_t n_rows,
                       const mdn_encoder *encoder)
{
    (void)recipe;
    if (options->preset == MDN_PRESET_CLASSIC) {
        suggest_classic(options);
        return;
    }
    MDN_SUGGEST(options, hidden, (mdn_widths){2, {64, 64}});
    MDN_SUGGEST(options, activation, MDN_SILU);
    MDN_SUGGEST(options, covariance, encoder->n_targets > 1 ? MDN_FULL : MDN_DIAGONAL);
    MDN_SUGGEST(options, optimizer, MDN_SOAP);
    MDN_SUGGEST(options, schedule, MDN_SCHEDULE_COSINE);
    MDN_SUGGEST(options, learning_rate, 5e-3);
    MDN_SUGGEST(options, batch_size, n_rows < 2000 ? 64 : 256);
    MDN_SUGGEST(options, epochs, mdn_max(20, 1500 / mdn_divide_up(n_rows, options->batch_size)));
    MDN_SUGGEST(options, patience, 0);
}
