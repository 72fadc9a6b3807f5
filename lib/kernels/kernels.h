/*
 * The table of vector kernels. Each file of vector/ is compiled once for each instruction set, and
 * fills one table. Kernels never allocate, fail or start threads.
 */
#ifndef MDN_KERNELS_KERNELS_H
#define MDN_KERNELS_KERNELS_H

#include "kernels/network.h"
#include "kernels/queries.h"

#define MDN_KERNELS(X) MDN_NETWORK_KERNELS(X) MDN_QUERY_KERNELS(X)

typedef struct mdn_kernels {
    const char *name;
    size_t lanes; /* Floats in a vector. */
    bool tuned;   /* False for the baseline, which a CPU may well outdo. */
#define MDN_FIELD(result, name, parameters) result(*name) parameters;
    MDN_KERNELS(MDN_FIELD)
#undef MDN_FIELD
} mdn_kernels;

/* The table in use. Handles keep it, so that this lookup stays off their hot paths. */
const mdn_kernels *mdn_kernels_in_use(void);

/* The tables that this CPU can run, best first; NULL past the last. */
const mdn_kernels *mdn_kernels_supported(size_t index);

#endif
