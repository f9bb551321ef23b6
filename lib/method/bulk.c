#include "method/bulk.h"

/* The level traced after value t is the forecast for time t + period, so a block's rows start a
 * period before its first origin, and all but one period's worth carries into the next block. */
static basecast_status trace_blocks(bc_trace *trace, int has_slope, const bc_method *method,
                                    void *state, const bc_span *span, bc_sink *sink,
                                    bc_work *work) {
    const bc_family *family = method->family;
    const int64_t carried = method->period - 1;
    const int64_t block = bc_min(bc_max(BC_BLOCK, carried), span->origin_count);
    double *levels = BC_TAKE(work->arena, double, 2 * (block + carried));
    if (levels == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    double *slopes = has_slope ? levels + block + carried : NULL;
    const int64_t end = span->first_origin + span->origin_count;
    int64_t taken = span->first_origin - method->period;
    BC_TRY(bc_method_reserve(method, state, end - 1, work));
    BC_TRY(family->advance(method, state, span->values, taken, work));

    const bc_forecast_block forecasts = {levels, slopes == NULL ? NULL : slopes + carried,
                                         method->period};
    int64_t known = 0;
    for (int64_t origin = span->first_origin; origin < end; origin += block) {
        const int64_t count = bc_min(block, end - origin);
        if (known > 0) {
            memmove(levels, levels + block, (size_t)known * sizeof *levels);
        }
        trace(method, state, span->values + taken, count + carried - known, levels + known,
              slopes == NULL ? NULL : slopes + known);
        taken += count + carried - known;
        known = carried;
        BC_TRY(sink->take(sink, method, &forecasts, 1, origin, count));
    }
    return BASECAST_OK;
}

basecast_status basecast__sweep_by_tracing(bc_trace *trace, int has_slope, const bc_method *methods,
                                           int64_t count, const bc_span *span, bc_sink *sink,
                                           bc_work *work) {
    const bc_arena_mark mark = bc_arena_here(work->arena);
    for (const bc_method *method = methods; method < methods + count; method++) {
        void *state = basecast__arena_take(work->arena, method->size, 1);
        if (state == NULL) {
            return BC_NO_MEMORY(work->error);
        }
        BC_TRY(basecast__method_open(method, state, work));
        const basecast_status status =
            trace_blocks(trace, has_slope, method, state, span, sink, work);
        bc_method_close(method, state, work->host);
        bc_arena_rewind(work->arena, mark);
        BC_TRY(status);
    }
    return BASECAST_OK;
}
