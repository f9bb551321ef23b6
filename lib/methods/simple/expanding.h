/* Sweeps of drift and expanding_mean, which carry a few numbers along the series. */
#ifndef BC_METHODS_SIMPLE_EXPANDING_H
#define BC_METHODS_SIMPLE_EXPANDING_H

#include "base/cpu.h"
#include "method/method.h"

typedef struct bc_expanding_kernels {
    basecast_status (*drift)(const bc_method *method, const bc_span *span, bc_sink *sink);
    basecast_status (*mean)(const bc_method *method, const bc_span *span, bc_sink *sink);
} bc_expanding_kernels;
BC_DECLARE_KERNELS(bc_expanding_kernels, basecast__expandings);

#endif
