/* The sums behind mdn_scores: score.c adds to them, and score_figures.c reads them. */
#ifndef MDN_MODEL_SCORE_H
#define MDN_MODEL_SCORE_H

#include "mdn/scores.h"
#include "model/model.h"
#include "model/tally.h"

enum {
    MDN_SUM_NLL,
    MDN_SUM_SQUARED_ERROR,
    MDN_SUM_ABSOLUTE_ERROR,
    MDN_SUM_CRPS,
    MDN_SUM_COVERAGE,
    MDN_SUM_WIDTH = MDN_SUM_COVERAGE + 3,
    MDN_N_SUMS = MDN_SUM_WIDTH + 3
};
enum { MDN_N_LEVELS = MDN_SUM_WIDTH - MDN_SUM_COVERAGE, MDN_N_PIT_BINS = 100 };

/* Weighted sums for one target. */
typedef struct mdn_target_totals {
    double sums[MDN_N_SUMS];
    double pit[MDN_N_PIT_BINS];
} mdn_target_totals;

struct mdn_scores {
    const mdn_model *model;
    size_t n_targets;
    mdn_strings notices;

    mdn_tally tally;
    size_t n_scored, n_censored;
    bool lacks_weights, lacks_events, lacks_level[MDN_N_LEVELS];
    /* The weight of all scored rows, of those not censored, and of those not on a bound either. */
    double weight, exact_weight, density_weight;
    double joint_nll;
    mdn_target_totals *totals;

    /* One block of rows. */
    size_t max_rows, n_rows;
    mdn_distribution *answer, *marginal; /* The second is for several targets. */
    double *y, *first, *second;          /* [n][T]: the targets, and room for two answers. */
    double *weights;                     /* 0 for a row that is left out, or is done with. */
};

#endif
