/* The kernels that answer queries, in double precision, with one row in each lane. */
#ifndef MDN_KERNELS_QUERIES_H
#define MDN_KERNELS_QUERIES_H

#include "kernels/mixtures.h"

/* X(result, name, (parameters)) */
#define MDN_QUERY_KERNELS(X)

#endif
