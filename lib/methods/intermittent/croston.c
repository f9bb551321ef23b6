/* croston, croston_sba and croston_optimized: the smoothed size of a demand over the smoothed gap
 * between demands.
 *
 *     at each demand:  size += a * (y[t] - size)      gap += b * (periods since the last - gap)
 *     f(h) = size / gap, times 0.95 for croston_sba
 *
 * Both start at their first value. a = b = 0.1; croston_optimized fits each within 0.1 to 0.3. A
 * missing period is not counted. A negative value ends a gap but has no size. */
#include "base/limits.h"
#include "method/bulk.h"
#include "method/segment.h"
#include "methods/intermittent/demands.h"
#include "methods/intermittent/intermittent.h"
#include "methods/smoothing/smoother_fit.h"

#define CROSTON_KEEP 0.9 /* 1 - a */

typedef struct croston_state {
    double size, gap; /* NaN before the first */
    double size_keep, gap_keep;
    int64_t waited; /* observed periods since the last demand */
} croston_state;

static const croston_state no_demand = {NAN, NAN, CROSTON_KEEP, CROSTON_KEEP, 0};

static inline void croston_take(const bc_method *method, void *state, double value) {
    (void)method;
    croston_state *self = state;
    self->waited += !isnan(value);
    if (fabs(value) > 0) {
        self->gap = bc_smooth_level(self->gap, self->gap_keep, (double)self->waited);
        self->waited = 0;
        if (value > 0) {
            self->size = bc_smooth_level(self->size, self->size_keep, value);
        }
    }
}

static inline double croston_level(const bc_method *method, const void *state, int64_t ahead) {
    (void)method, (void)ahead;
    const croston_state *self = state;
    if (isnan(self->size)) {
        return self->waited == 0 && isnan(self->gap) ? bc_undefined(BASECAST_TOO_SHORT) : 0;
    }
    return self->size / self->gap;
}

static inline double sba_level(const bc_method *method, const void *state, int64_t ahead) {
    return 0.95 * croston_level(method, state, ahead);
}

BC_BULK_FORMS(croston, croston_take, croston_level, NULL)
BC_BULK_FORMS(sba, croston_take, sba_level, NULL)

static bc_demands demands_of(croston_state *self, const double *values, int64_t count, double *room,
                             const bc_work *work) {
    return BC_KERNELS(basecast__demands, work->host->instruction_set)
        ->gather(values, count, &self->waited, room);
}

static basecast_status croston_advance_by_demands(const bc_method *method, void *state,
                                                  const double *values, int64_t count,
                                                  bc_work *work) {
    enum { FEW = 8, BLOCK = 256 };
    if (count < FEW) {
        return croston_advance(method, state, values, count, work);
    }
    croston_state *self = state;
    double room[2 * BLOCK];
    for (int64_t done = 0; done < count; done += BLOCK) {
        const bc_demands found =
            demands_of(self, values + done, bc_min(BLOCK, count - done), room, work);
        self->size =
            basecast__smooth_many(self->size, self->size_keep, found.sizes, found.size_count);
        self->gap = basecast__smooth_many(self->gap, self->gap_keep, found.gaps, found.gap_count);
    }
    return BASECAST_OK;
}

static basecast_status croston_fit(const bc_method *method, void *state, const double *history,
                                   int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    BC_TRY(basecast__need_observed(method, history, length, work));
    double *room = BC_TAKE(work->arena, double, 2 * length + bc_min(length, BC_FITTED_POINTS));
    if (room == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    croston_state *self = state;
    *self = no_demand;
    const bc_demands found = demands_of(self, history, length, room, work);
    room += 2 * length;
    basecast__fit_demand(found.sizes, found.size_count, room, work->host, &self->size,
                         &self->size_keep);
    basecast__fit_demand(found.gaps, found.gap_count, room, work->host, &self->gap,
                         &self->gap_keep);
    return BASECAST_OK;
}

static void croston_serialize(const bc_method *method, void *state, bc_codec *codec) {
    croston_state *self = state;
    bc_codec_number(codec, &self->size);
    bc_codec_number(codec, &self->gap);
    basecast__codec_integer(codec, &self->waited, 0, BC_MAX_SEEN);
    if (method->traits & BC_ESTIMATES) {
        bc_codec_number(codec, &self->size_keep);
        bc_codec_number(codec, &self->gap_keep);
    }
}

static void croston_describe(const bc_method *method, const void *state, bc_visit_estimate *visit,
                             void *context) {
    (void)method;
    const croston_state *self = state;
    visit(context, "size.alpha", 1 - self->size_keep);
    visit(context, "gap.alpha", 1 - self->gap_keep);
}

/* For a training window. */
typedef struct croston_segment {
    bc_smoothed sizes;
    bc_smoothed gaps; /* but for the first, which an earlier segment may lengthen */
    double first_gap; /* 0 if there is no demand */
    double waited;
} croston_segment;

static void croston_start(const bc_method *method, double value, void *segment) {
    (void)method;
    *(croston_segment *)segment =
        (croston_segment){.sizes = bc_smoothed_start(value > 0, value, CROSTON_KEEP),
                          .first_gap = fabs(value) > 0,
                          .waited = value == 0};
}

static void croston_join(const bc_method *method, const void *earlier, const void *later,
                         void *both) {
    (void)method;
    const croston_segment *a = earlier, *b = later;
    croston_segment *joined = both;
    const int has_earlier = a->first_gap > 0, has_later = b->first_gap > 0;
    const double across = a->waited + b->first_gap;
    bc_smoothed gaps = bc_smoothed_start(has_earlier && has_later, across, CROSTON_KEEP);
    basecast__smoothed_join(&gaps, &b->gaps, &gaps);
    basecast__smoothed_join(&a->gaps, &gaps, &joined->gaps);
    basecast__smoothed_join(&a->sizes, &b->sizes, &joined->sizes);
    joined->first_gap = has_later && !has_earlier ? across : a->first_gap;
    joined->waited = has_later ? b->waited : a->waited + b->waited;
}

static void croston_adopt(const bc_method *method, const void *segments, int64_t next,
                          int64_t reach, void *state) {
    (void)method, (void)next, (void)reach;
    const croston_segment *whole = segments;
    bc_smoothed gaps = bc_smoothed_start(whole->first_gap > 0, whole->first_gap, CROSTON_KEEP);
    basecast__smoothed_join(&gaps, &whole->gaps, &gaps);
    *(croston_state *)state =
        (croston_state){bc_smoothed_level(&whole->sizes), bc_smoothed_level(&gaps), CROSTON_KEEP,
                        CROSTON_KEEP, (int64_t)whole->waited};
}

static bc_segment_ops croston_segments(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(croston_segment), croston_start, croston_join, croston_adopt};
}

#define CROSTON_SLOTS(name)                                                                        \
    .min_history = 1, .size = sizeof(croston_state), .initial = &no_demand,                        \
    .advance = croston_advance_by_demands, .skip = basecast__skip_all, .predict = name##_predict,  \
    .serialize = croston_serialize, .step = name##_step

const bc_family basecast__croston = {
    .signature = "croston",
    .summary = "the smoothed size of a demand over the smoothed gap between demands",
    CROSTON_SLOTS(croston),
    .sweep = croston_sweep,
    .segments = croston_segments,
};

const bc_family basecast__croston_sba = {
    .signature = "croston_sba",
    .summary = "croston times 0.95, which corrects its bias",
    CROSTON_SLOTS(sba),
    .sweep = sba_sweep,
    .segments = croston_segments,
};

const bc_family basecast__croston_optimized = {
    .signature = "croston_optimized",
    .summary = "croston with fitted weights",
    .traits = BC_ESTIMATES,
    CROSTON_SLOTS(croston),
    .fit = croston_fit,
    .describe = croston_describe,
};
