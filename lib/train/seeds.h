/* The independent random streams that one member's seed gives. */
#ifndef MDN_TRAIN_SEEDS_H
#define MDN_TRAIN_SEEDS_H

#include "base/random.h"

typedef enum mdn_purpose {
    MDN_FOR_SPLIT,
    MDN_FOR_WEIGHTS,
    MDN_FOR_ORDER,
    MDN_FOR_NOISE
} mdn_purpose;

static inline mdn_random mdn_stream(uint64_t seed, size_t member, mdn_purpose purpose, size_t count)
{
    return (mdn_random){
        mdn_random_key(mdn_random_key(mdn_random_key(seed, member), purpose), count)};
}

#endif
