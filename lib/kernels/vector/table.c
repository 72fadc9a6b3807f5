#include "kernels/vector/vector.h"

#define QUOTE(x) #x
#define SPELL(x) QUOTE(x)
#define ENTRY(result, name, parameters) .name = MDN_KERNEL(name),

const mdn_kernels MDN_KERNEL(table) = {
    .name = SPELL(MDN_ISA), .lanes = MDN_LANES, .tuned = MDN_FUSED, MDN_KERNELS(ENTRY)};
