#include "mlp/pass.h"
#include "tensor/gemm.h"

/* `delta` is the loss's gradient by a layer's outputs before their activation. */
static void layer_gradient(const mdn_pass *pass, size_t index, const float *delta, bool accumulate,
                           float *gradient)
{
    const mdn_kernels *kernels = pass->network->kernels;
    const mdn_layer *layer = &pass->network->layers[index];
    float *weights = gradient + layer->offset, *biases = weights + layer->n_in * layer->stride;
    mdn_product product = {
        .m = layer->n_in,
        .n = layer->n_out,
        .k = pass->n_rows,
        .a_transposed = true,
        .b = delta,
        .b_stride = layer->values_stride,
        .start = accumulate ? weights : NULL,
        .start_stride = layer->stride,
        .c = weights,
        .c_stride = layer->stride,
    };
    product.a = mdn_pass_input(pass, index, &product.a_stride);
    mdn_gemm(kernels, &product);
    kernels->column_sums(pass->n_rows, layer->n_out, delta, NULL, layer->values_stride,
                         accumulate ? biases : NULL, biases);
}

/* Carries `delta` back through a layer to its inputs from `first` on, whose values it may replace.
 */
static const float *carry_back(const mdn_pass *pass, size_t index, const float *delta, size_t first,
                               float *values, size_t stride)
{
    const mdn_layer *layer = &pass->network->layers[index];
    const bool gated = index > 0 && mdn_pass_is_fused(pass);
    float *slopes = mdn_pass_slopes(pass, values);
    const mdn_product product = {
        .m = pass->n_rows,
        .n = layer->n_in - first,
        .k = layer->n_out,
        .a = delta,
        .a_stride = layer->values_stride,
        .b = pass->network->params + layer->offset + first * layer->stride,
        .b_stride = layer->stride,
        .b_transposed = true,
        .c = gated ? slopes : values,
        .c_stride = stride,
        .finish = gated ? MDN_FINISH_GATE : MDN_FINISH_MULTIPLY,
        .factor = gated ? values : slopes,
    };
    mdn_gemm(pass->network->kernels, &product);
    return product.c;
}

static void waves_gradient(const mdn_pass *pass, const float *delta, bool accumulate,
                           float *gradient)
{
    const mdn_network *network = pass->network;
    const size_t n = network->n_continuous * network->n_waves, stride = network->embedded_stride;
    delta = carry_back(pass, 0, delta, network->layers[0].n_in - n, pass->scratch, stride);
    float *gains = gradient + network->waves_offset, *offsets = gains + mdn_padded(n);
    network->kernels->column_sums(pass->n_rows, n, delta, mdn_pass_arguments(pass), stride,
                                  accumulate ? gains : NULL, gains);
    network->kernels->column_sums(pass->n_rows, n, delta, NULL, stride, accumulate ? offsets : NULL,
                                  offsets);
}

void mdn_backward(const mdn_pass *pass, bool accumulate, float *gradient)
{
    const mdn_network *network = pass->network;
    const float *delta = mdn_pass_values(pass, network->n_layers - 1);
    for (size_t i = network->n_layers - 1; i > 0; i--) {
        layer_gradient(pass, i, delta, accumulate, gradient);
        delta = carry_back(pass, i, delta, 0, mdn_pass_values(pass, i - 1),
                           network->layers[i - 1].values_stride);
    }
    layer_gradient(pass, 0, delta, accumulate, gradient);
    if (network->n_waves)
        waves_gradient(pass, delta, accumulate, gradient);
}
