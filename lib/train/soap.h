/*
 * SOAP (Vyas and others, 2024) for one layer: Adam, run in the eigenvectors of the running averages
 * of G G^T and G^T G, where G is the layer's gradient with its biases as one more row.
 */
#ifndef MDN_TRAIN_SOAP_H
#define MDN_TRAIN_SOAP_H

#include "mlp/network.h"

typedef struct mdn_soap_side {
    size_t size;    /* 0 if this side is too large to be worth rotating. */
    float *moments; /* G G^T or G^T G. */
    float *basis;   /* An eigenvector in each row. */
} mdn_soap_side;

typedef struct mdn_soap {
    const mdn_kernels *kernels;
    size_t n_rows, n_columns, stride;
    mdn_soap_side left, right;
    float *rotated, *between; /* Shaped as G. */
    float *scratch;
    float *memory;
} mdn_soap;

/* free() releases soap->memory. */
mdn_status mdn_soap_init(mdn_soap *soap, const mdn_kernels *kernels, const mdn_layer *layer);

/* Step number `step`, from 1. Adam's moments m and v are kept rotated. `gradient` is spoiled. */
void mdn_soap_step(mdn_soap *soap, size_t step, const mdn_adam *adam, float *gradient, float *m,
                   float *v, float *weights);

#endif
