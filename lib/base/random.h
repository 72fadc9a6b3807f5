/*
 * Random numbers by SplitMix64. A stream is keyed by what it is for (a seed, then a member, a step,
 * a row), so that its numbers do not depend on the order or the thread in which work is done.
 */
#ifndef MDN_BASE_RANDOM_H
#define MDN_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct mdn_random {
    uint64_t state;
} mdn_random;

static inline uint64_t mdn_random_next(mdn_random *random)
{
    uint64_t z = random->state += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

/* A key, or the state of a stream, that is independent for each pair of arguments. */
static inline uint64_t mdn_random_key(uint64_t parent, uint64_t child)
{
    mdn_random random = {parent};
    random.state = mdn_random_next(&random) ^ child;
    return mdn_random_next(&random);
}

/* In (0, 1), both ends left out. */
static inline double mdn_random_uniform(mdn_random *random)
{
    return ((double)(mdn_random_next(random) >> 12) + 0.5) * 0x1p-52;
}

double mdn_random_normal(mdn_random *random);

void mdn_random_shuffle(mdn_random *random, uint32_t *items, size_t count);

#endif
