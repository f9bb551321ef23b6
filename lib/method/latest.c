#include "method/latest.h"

basecast_status basecast__latest_open(bc_latest *latest, const double *values, int64_t period,
                                      int64_t length, bc_work *work) {
    const int64_t before = bc_round_up(period, BC_MAX_LANES);
    double *memory = BC_TAKE(work->arena, double, before + length + BC_MAX_LANES);
    if (memory == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    *latest = (bc_latest){values, period, 0, -1, memory + before};
    return BASECAST_OK;
}

void basecast__latest_fill(bc_latest *latest, int64_t first, int64_t length,
                           const basecast_host *host) {
    const int64_t period = latest->period;
    double *carried = latest->row - period;
    const bc_latest_kernels *kernels = BC_KERNELS(basecast__latests, host->instruction_set);
    if (first <= latest->end) {
        memmove(carried, carried + (first - latest->first), (size_t)period * sizeof *carried);
    } else {
        kernels->look_back(latest->values, first - 2 * period, period, carried);
    }
    latest->first = first;
    latest->end = first + length;
    kernels->fill(latest->values, first, length, period, latest->row);
}
