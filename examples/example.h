/* What the C examples share: stopping at an error, and noise for the tables that they make up. */
#ifndef MDN_EXAMPLE_H
#define MDN_EXAMPLE_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <mdn.h>

static inline void check(mdn_status status)
{
    if (status != MDN_OK) {
        fprintf(stderr, "error: %s\n", mdn_last_error());
        exit(EXIT_FAILURE);
    }
}

static inline double uniform(double low, double high)
{
    return low + (high - low) * drand48();
}

/* By the Box-Muller transform. */
static inline double normal(double mean, double sd)
{
    double radius = sqrt(-2 * log(1 - drand48()));
    return mean + sd * radius * cos(uniform(0, 2 * M_PI));
}

#endif
