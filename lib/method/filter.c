/* A method whose state is the reach of its history, and then the state of a filter. */
#include "method/filter.h"

#include "method/reach.h"
#include "stats/scale.h"
#include "stats/scan.h"

/* A fit looks at this many of the latest observed values, or five of the longest cycle. */
enum { FILTER_MEMORY = 1024, FILTER_MEMORY_CYCLES = 5 };

/* The periods that the name lists. A single one brings its usual longer cycle. */
static bc_cycles filter_cycles(const bc_method *method) {
    const int64_t second = method->more_periods[0];
    return (bc_cycles){{method->period,
                        second > 0 ? second : basecast__longer_period(method->period),
                        method->more_periods[1]}};
}

void basecast__filter_resolve(bc_method *method) {
    const bc_filter *filter = method->family->filter;
    const bc_cycles cycles = filter_cycles(method);
    method->size = (int64_t)sizeof(bc_reach) + filter->size(&cycles);
}

basecast_status basecast__filter_fit(const bc_method *method, void *state, const double *history,
                                     int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    const bc_cycles cycles = filter_cycles(method);
    const int64_t longest = bc_longest_cycle(&cycles);
    int64_t from = 0, to = 0;
    basecast__observed_span(history, length, bc_max(FILTER_MEMORY, FILTER_MEMORY_CYCLES * longest),
                            &from, &to);
    if (from == to) {
        return BC_FAIL(work->error, BASECAST_TOO_SHORT, "the history has no observed value for %s",
                       method->family->signature);
    }
    const int64_t count = to - from;
    const double scale = bc_scale_for(bc_scan_values(work->host, history + from, count).largest);
    const double *values = basecast__scaled_copy(history + from, count, scale, work->arena);
    if (values == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    bc_history prepared;
    BC_TRY(basecast__history_make(values, count, method->period, &prepared, work));
    bc_reach *reach = state;
    *reach = (bc_reach){scale, prepared.low, prepared.high, count, 0};
    bc_filter_task task = {.history = &prepared, .cycles = &cycles};
    BC_TRY(method->family->filter->fit(reach + 1, &task, work));
    return basecast__filter_advance(method, state, history + to, length - to, work);
}

basecast_status basecast__filter_advance(const bc_method *method, void *state, const double *values,
                                         int64_t count, bc_work *work) {
    (void)work;
    bc_reach *reach = state;
    for (int64_t t = 0; t < count; t++) {
        method->family->filter->update(reach + 1, bc_reach_take(reach, values[t]));
    }
    return BASECAST_OK;
}

basecast_status basecast__filter_predict(const bc_method *method, void *state, int64_t first,
                                         int64_t steps, double *points, bc_work *work) {
    (void)work;
    bc_reach *reach = state;
    memset(points, 0, (size_t)steps * sizeof *points);
    method->family->filter->add_forecasts(reach + 1, 1, first, steps, points);
    for (int64_t s = 0; s < steps; s++) {
        points[s] = bc_reach_unscale(reach, bc_reach_hold(reach, first + s + 1, points[s]));
    }
    return BASECAST_OK;
}

void basecast__filter_serialize(const bc_method *method, void *state, bc_codec *codec) {
    const bc_cycles cycles = filter_cycles(method);
    bc_reach *reach = state;
    bc_reach_serialize(codec, reach);
    method->family->filter->serialize(reach + 1, &cycles, codec);
}

void basecast__filter_describe(const bc_method *method, const void *state, bc_visit_estimate *visit,
                               void *context) {
    const bc_reach *reach = state;
    method->family->filter->describe(reach + 1, reach->scale, visit, context);
}
