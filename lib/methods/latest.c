#include "methods/latest.h"

basecast_status bc_latest_open(bc_latest *latest, const double *values, int64_t period,
                               int64_t first, int64_t length, bc_work *work) {
    const int64_t before = bc_round_up(period, BC_MOST_LANES);
    double *memory = BC_TAKE(work->arena, double, before + length + BC_MOST_LANES);
    if (memory == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    *latest = (bc_latest){values, period, first, memory + before};
    for (int64_t i = -period; i < 0; i++) {
        latest->row[i] = bc_look_back(values, first + i - period, period);
    }
    return BASECAST_OK;
}

void bc_latest_fill(bc_latest *latest, int64_t first, int64_t length, const basecast_host *host) {
    double *carried = latest->row - latest->period;
    memmove(carried, carried + (first - latest->first), (size_t)latest->period * sizeof *carried);
    latest->first = first;
    BC_KERNELS(bc_latests, host->instruction_set)
        ->fill(latest->values, first, length, latest->period, latest->row);
}
