/* tsb:A:B: the smoothed size of a demand times the smoothed chance of one (Teunter, Syntetos and
 * Babai). Unlike croston it falls while there is no demand.
 *
 *     at each demand:  size += A * (y[t] - size)
 *     at each period:  chance += B * ((y[t] != 0) - chance)      f(h) = size * chance
 *
 * Both start at their first value. A negative value counts towards the chance but has no size. */
#include "method/bulk.h"
#include "method/segment.h"
#include "methods/smoothing/smoother.h"

typedef struct tsb_state {
    double size, chance; /* NaN before the first */
} tsb_state;

static inline void tsb_take(const bc_method *method, void *state, double value) {
    tsb_state *self = state;
    if (!isnan(value)) {
        self->chance = bc_smooth_level(self->chance, 1 - method->beta, value != 0);
    }
    if (value > 0) {
        self->size = bc_smooth_level(self->size, 1 - method->alpha, value);
    }
}

static inline double tsb_level(const bc_method *method, const void *state, int64_t ahead) {
    (void)method, (void)ahead;
    const tsb_state *self = state;
    if (isnan(self->size)) {
        return isnan(self->chance) ? bc_undefined(BASECAST_TOO_SHORT) : 0;
    }
    return self->size * self->chance;
}

BC_BULK_FORMS_OF_STRUCT(tsb, tsb_state, tsb_take, tsb_level, NULL)

/* For a training window. */
typedef struct tsb_segment {
    bc_smoothed sizes, chances;
} tsb_segment;

static void tsb_start(const bc_method *method, double value, void *segment) {
    *(tsb_segment *)segment =
        (tsb_segment){bc_smoothed_start(value > 0, value, 1 - method->alpha),
                      bc_smoothed_start(!isnan(value), value != 0, 1 - method->beta)};
}

static void tsb_join(const bc_method *method, const void *earlier, const void *later, void *both) {
    (void)method;
    const tsb_segment *a = earlier, *b = later;
    tsb_segment *joined = both;
    basecast__smoothed_join(&a->sizes, &b->sizes, &joined->sizes);
    basecast__smoothed_join(&a->chances, &b->chances, &joined->chances);
}

static void tsb_adopt(const bc_method *method, const void *segments, int64_t next, int64_t reach,
                      void *state) {
    (void)method, (void)next, (void)reach;
    const tsb_segment *whole = segments;
    *(tsb_state *)state =
        (tsb_state){bc_smoothed_level(&whole->sizes), bc_smoothed_level(&whole->chances)};
}

static bc_segment_ops tsb_segments(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(tsb_segment), tsb_start, tsb_join, tsb_adopt};
}

const bc_family basecast__tsb = {
    .signature = "tsb:A:B",
    .summary = "the size of a demand smoothed by A, times its chance smoothed by B",
    .min_history = 1,
    .size = sizeof(tsb_state),
    .initial = &(const tsb_state){NAN, NAN},
    BC_BULK_SLOTS(tsb),
    .skip = basecast__skip_all,
    .segments = tsb_segments,
};
