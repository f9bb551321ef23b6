/* The template that makes a whole method from one step.
 *
 * It serves any method whose forecast is a level for each phase of its period, plus perhaps a
 * slope. The method's file defines these, with the method's name in place of NAME:
 *
 *     void take(method, state, value)      moves the state past one value, which may be NaN
 *     double level(method, state, ahead)   the level of the step `ahead`, from 0 to period - 1
 *     double slope(method, state)          the growth for each cycle; optional
 *
 * BC_BULK_FORMS(NAME, take, level, slope or NULL) then defines NAME_advance, NAME_predict,
 * NAME_step and NAME_sweep with those inlined, and BC_BULK_SLOTS(NAME) lists them in the family.
 *
 * methods/intermittent/tsb.c is a short example with a state. One line in api/registry.c then makes
 * the method known. Under a training window it starts afresh at each origin, at a cost that grows
 * with the window, unless it also has `segments` (segment.h). */
#ifndef BC_METHOD_BULK_H
#define BC_METHOD_BULK_H

#include "base/error.h"
#include "method/cycle.h"

typedef void bc_take(const bc_method *method, void *state, double value);
typedef double bc_level(const bc_method *method, const void *state, int64_t ahead);
typedef double bc_slope(const bc_method *method, const void *state);

/* Takes the values. After each, it writes the level for one period after that value, and any slope;
 * unless `levels` is NULL. */
typedef void bc_trace(const bc_method *method, void *state, const double *values, int64_t count,
                      double *levels, double *slopes);

/* A `sweep` for methods whose state runs through the series. */
basecast_status basecast__sweep_by_tracing(bc_trace *trace, int has_slope, const bc_method *methods,
                                           int64_t count, const bc_span *span, bc_sink *sink,
                                           bc_work *work);

#define BC_TEMPLATE static inline __attribute__((always_inline))

BC_TEMPLATE void bc_bulk_trace(bc_take *take, bc_level *level, bc_slope *slope,
                               const bc_method *restrict method, void *restrict state,
                               const double *restrict values, int64_t count,
                               double *restrict levels, double *restrict slopes) {
    for (int64_t t = 0; t < count; t++) {
        take(method, state, values[t]);
        if (levels != NULL) {
            levels[t] = level(method, state, method->period - 1);
        }
        if (slope != NULL && levels != NULL) {
            slopes[t] = slope(method, state);
        }
    }
}

BC_TEMPLATE double bc_bulk_forecast(bc_level *level, bc_slope *slope, const bc_method *method,
                                    const void *state, int64_t ahead, double cycles) {
    return slope == NULL ? level(method, state, ahead)
                         : level(method, state, ahead) + slope(method, state) * cycles;
}

BC_TEMPLATE void bc_bulk_predict(bc_level *level, bc_slope *slope, const bc_method *method,
                                 const void *restrict state, int64_t first, int64_t steps,
                                 double *restrict points) {
    if (method->period == 1) {
        /* A 32-bit count lets compilers use vectors; horizons are far below its limit. */
        for (int32_t s = 0; s < (int32_t)steps; s++) {
            points[s] = bc_bulk_forecast(level, slope, method, state, 0, (double)(first + 1) + s);
        }
        return;
    }
    for (bc_lead lead = bc_lead_at(method, first); steps > 0;
         steps--, bc_lead_next(method, &lead)) {
        *points++ = bc_bulk_forecast(level, slope, method, state, lead.ahead, (double)lead.cycles);
    }
}

#define BC_BULK_FUNCTION static __attribute__((unused))

#define BC_BULK_FORMS(name, take, level, slope)                                                    \
    BC_BULK_FUNCTION void name##_trace(const bc_method *method, void *state, const double *values, \
                                       int64_t count, double *levels, double *slopes) {            \
        bc_bulk_trace(take, level, slope, method, state, values, count, levels, slopes);           \
    }                                                                                              \
    BC_FORMS_AROUND_TRACE(name, take, level, slope)

/* The same for a state that is one small struct. Loops then work on a copy, which stays in
 * registers. */
// NOLINTBEGIN(bugprone-macro-parentheses): one argument is a type
#define BC_BULK_FORMS_OF_STRUCT(name, type, take, level, slope)                                    \
    BC_BULK_FUNCTION void name##_trace(const bc_method *method, void *state, const double *values, \
                                       int64_t count, double *levels, double *slopes) {            \
        type copy = *(type *)state;                                                                \
        bc_bulk_trace(take, level, slope, method, &copy, values, count, levels, slopes);           \
        *(type *)state = copy;                                                                     \
    }                                                                                              \
    BC_FORMS_AROUND_TRACE(name, take, level, slope)
// NOLINTEND(bugprone-macro-parentheses)

#define BC_FORMS_AROUND_TRACE(name, take, level, slope)                                            \
    BC_BULK_FUNCTION basecast_status name##_advance(const bc_method *method, void *state,          \
                                                    const double *values, int64_t count,           \
                                                    bc_work *work) {                               \
        (void)work;                                                                                \
        name##_trace(method, state, values, count, NULL, NULL);                                    \
        return BASECAST_OK;                                                                        \
    }                                                                                              \
    BC_BULK_FUNCTION basecast_status name##_predict(const bc_method *method, void *state,          \
                                                    int64_t first, int64_t steps, double *points,  \
                                                    bc_work *work) {                               \
        (void)work;                                                                                \
        bc_bulk_predict(level, slope, method, state, first, steps, points);                        \
        return BASECAST_OK;                                                                        \
    }                                                                                              \
    BC_BULK_FUNCTION double name##_step(const bc_method *method, void *state, double value) {      \
        take(method, state, value);                                                                \
        return bc_bulk_forecast(level, slope, method, state, 0, 1);                                \
    }                                                                                              \
    BC_BULK_FUNCTION basecast_status name##_sweep(const bc_method *methods, int64_t count,         \
                                                  const bc_span *span, bc_sink *sink,              \
                                                  bc_work *work) {                                 \
        bc_slope *const any_slope = slope;                                                         \
        return basecast__sweep_by_tracing(name##_trace, any_slope != NULL, methods, count, span,   \
                                          sink, work);                                             \
    }

#define BC_BULK_SLOTS(name)                                                                        \
    .advance = name##_advance, .predict = name##_predict, .step = name##_step, .sweep = name##_sweep

#endif
