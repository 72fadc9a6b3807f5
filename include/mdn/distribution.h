/* One Gaussian mixture for each of n rows, and every question about them, in the user's units. */
#ifndef MDN_DISTRIBUTION_H
#define MDN_DISTRIBUTION_H

#include "status.h"
#include "types.h"

MDN_BEGIN_DECLS

/** Makes room for mixtures that the caller sets, or for marginals and conditionals. */
MDN_API mdn_status mdn_distribution_new_mixture(size_t max_rows, size_t n_components,
                                                size_t n_targets, mdn_covariance covariance,
                                                mdn_distribution **out);
MDN_API void mdn_distribution_free(mdn_distribution *d);

/**
 * Sets the mixtures from weights[n][K], means[n][K][T] and `scales`: standard deviations [n][K][T],
 * or for a full covariance lower Cholesky factors [n][K][T][T]. Weights are normalised.
 */
MDN_API mdn_status mdn_distribution_set(mdn_distribution *d, const double *weights,
                                        const double *means, const double *scales, size_t n_rows);

/** Clamps one target to [lower, upper]: the mass beyond a bound becomes an atom on it. */
MDN_API mdn_status mdn_distribution_set_bounds(mdn_distribution *d, double lower, double upper);

/** Lets large calls use up to `n_threads` threads; 0 means every core that the process may use. */
MDN_API mdn_status mdn_distribution_set_threads(mdn_distribution *d, size_t n_threads);

MDN_API size_t mdn_distribution_n_rows(const mdn_distribution *d);
MDN_API size_t mdn_distribution_n_components(const mdn_distribution *d);
MDN_API size_t mdn_distribution_n_targets(const mdn_distribution *d);
MDN_API mdn_covariance mdn_distribution_covariance_kind(const mdn_distribution *d);

/** Rows of the latest prediction that have no answer (all NaN), and cells with an unseen level. */
MDN_API size_t mdn_distribution_n_unanswered(const mdn_distribution *d);
MDN_API size_t mdn_distribution_n_unseen(const mdn_distribution *d);

/* The components: [n][K], [n][K][T], [n][K][T] and [n][K][T][T]. */
MDN_API mdn_status mdn_distribution_weights(mdn_distribution *d, double *out, size_t capacity);
MDN_API mdn_status mdn_distribution_means(mdn_distribution *d, double *out, size_t capacity);
MDN_API mdn_status mdn_distribution_scales(mdn_distribution *d, double *out, size_t capacity);
MDN_API mdn_status mdn_distribution_factors(mdn_distribution *d, double *out, size_t capacity);

/* Moments: [n][T], but [n][T][T] for the covariance. */
MDN_API mdn_status mdn_distribution_mean(mdn_distribution *d, double *out, size_t capacity);
MDN_API mdn_status mdn_distribution_variance(mdn_distribution *d, double *out, size_t capacity);
MDN_API mdn_status mdn_distribution_covariance(mdn_distribution *d, double *out, size_t capacity);

/** Splits the variance into the members' mean variance and that of their means, each [n][T]. */
MDN_API mdn_status mdn_distribution_variance_parts(mdn_distribution *d, double *noise,
                                                   double *disagreement, size_t capacity);

/* At y[n][T], with count = n T: the joint log density [n]; P(Y <= y), P(Y > y) and CRPS [n][T]. */
MDN_API mdn_status mdn_distribution_log_prob(mdn_distribution *d, const double *y, size_t count,
                                             double *out, size_t capacity);
MDN_API mdn_status mdn_distribution_cdf(mdn_distribution *d, const double *y, size_t count,
                                        double *out, size_t capacity);
MDN_API mdn_status mdn_distribution_upper_tail(mdn_distribution *d, const double *y, size_t count,
                                               double *out, size_t capacity);
MDN_API mdn_status mdn_distribution_crps(mdn_distribution *d, const double *y, size_t count,
                                         double *out, size_t capacity);

/** The joint density of every row at each of points[n_points][T]: [n][n_points]. */
MDN_API mdn_status mdn_distribution_density_grid(mdn_distribution *d, const double *points,
                                                 size_t n_points, double *out, size_t capacity);

/** Quantiles: [n][T][n_probabilities]. */
MDN_API mdn_status mdn_distribution_quantiles(mdn_distribution *d, const double *probabilities,
                                              size_t n_probabilities, double *out, size_t capacity);

/** The central interval that holds `level`, each end [n][T]. */
MDN_API mdn_status mdn_distribution_interval(mdn_distribution *d, double level, double *lower,
                                             double *upper, size_t capacity);

/** The mean of the lowest share `p` of outcomes, or of the highest if `upper`: [n][T]. */
MDN_API mdn_status mdn_distribution_shortfall(mdn_distribution *d, double p, int upper, double *out,
                                              size_t capacity);

/** Differential entropy in nats: [n]. */
MDN_API mdn_status mdn_distribution_entropy(mdn_distribution *d, double *out, size_t capacity);

/** The masses on the lower and the upper bound: [n][2]. */
MDN_API mdn_status mdn_distribution_atoms(mdn_distribution *d, double *out, size_t capacity);

/**
 * Modes, densest first: modes[n][max_modes][T] and densities[n][max_modes], padded with NaN, and
 * counts[n], which may exceed `max_modes`. `capacity` is that of `modes`.
 */
MDN_API mdn_status mdn_distribution_modes(mdn_distribution *d, size_t max_modes, double *modes,
                                          double *densities, size_t *counts, size_t capacity);

/** One target's highest-density region: ends[n][max_pieces][2], padded with NaN, and counts[n]. */
MDN_API mdn_status mdn_distribution_region(mdn_distribution *d, double level, size_t max_pieces,
                                           double *ends, size_t *counts, size_t capacity);

/** Whether y[n][T] lies in the highest-density region: 1 or 0, [n]. */
MDN_API mdn_status mdn_distribution_in_region(mdn_distribution *d, double level, const double *y,
                                              size_t count, double *out, size_t capacity);

/** Draws [n][n_draws][T]. A draw depends only on `seed`, its row's number and its own. */
MDN_API mdn_status mdn_distribution_sample(mdn_distribution *d, size_t n_draws, uint64_t seed,
                                           uint64_t first_row, double *out, size_t capacity);

/** Sets the temperatures of later samples; both start at 1. */
MDN_API mdn_status mdn_distribution_set_temperatures(mdn_distribution *d, double weights,
                                                     double scales);

/** Sets `out` to the distribution of the given targets alone. */
MDN_API mdn_status mdn_distribution_marginal(mdn_distribution *d, const size_t *targets,
                                             size_t n_targets, mdn_distribution *out);

/** Sets `out` to the distribution of the other targets, given values[n][n_known] of these. */
MDN_API mdn_status mdn_distribution_conditional(mdn_distribution *d, const size_t *known,
                                                size_t n_known, const double *values, size_t count,
                                                mdn_distribution *out);

MDN_END_DECLS

#endif
