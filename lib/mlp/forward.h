/* A tile of rows through a network, for prediction. */
#ifndef MDN_MLP_FORWARD_H
#define MDN_MLP_FORWARD_H

#include "mlp/network.h"

enum { MDN_TILE_ROWS = 96 };

/* The floats of scratch space that `n_rows` rows need. */
size_t mdn_forward_scratch(const mdn_network *network, size_t n_rows);

/*
 * Takes features[n_rows][mdn_padded(n_features)] to the raw outputs, which lie in `scratch` with
 * rows of mdn_padded(n_outputs). A row's outputs do not depend on the other rows.
 */
const float *mdn_forward(const mdn_network *network, const float *features, size_t n_rows,
                         float *scratch);

#endif
