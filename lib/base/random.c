#include "base/random.h"

#include <math.h>

double mdn_random_normal(mdn_random *random)
{
    /* Box and Muller. */
    double radius = sqrt(-2 * log(mdn_random_uniform(random)));
    return radius * cos(2 * M_PI * mdn_random_uniform(random));
}

void mdn_random_shuffle(mdn_random *random, uint32_t *items, size_t count)
{
    for (size_t n = count; n > 1; n--) {
        /* The high half of a 64 by 64 bit product is uniform on [0, n) to within n / 2^64. */
        size_t pick = (size_t)((__uint128_t)mdn_random_next(random) * n >> 64);
        uint32_t last = items[n - 1];
        items[n - 1] = items[pick];
        items[pick] = last;
    }
}
