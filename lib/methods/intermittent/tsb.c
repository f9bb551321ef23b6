/* tsb:A:B: the smoothed size of a demand times the smoothed chance of one (Teunter, Syntetos and
 * Babai). Unlike croston it falls while there is no demand.
 *
 *     at each demand:  size += A * (y[t] - size)
 *     at each period:  chance += B * ((y[t] != 0) - chance)      f(h) = size * chance
 *
 * Both start at their first value. A negative value counts towards the chance but has no size. */
#include "base/error.h"
#include "method/segment.h"
#include "methods/families.h"
#include "methods/smoothing/smoother.h"

enum { BLOCK = 256 };

typedef struct tsb {
    double size, chance; /* NaN before the first */
} tsb;

static void resolve(bc_method *method) {
    method->traits = 0;
    method->min_history = 1;
    method->size = sizeof(tsb);
}

static basecast_status open_tsb(const bc_method *method, void *state, bc_work *work) {
    (void)method;
    (void)work;
    *(tsb *)state = (tsb){NAN, NAN};
    return BASECAST_OK;
}

static double forecast(const tsb *self) {
    if (isnan(self->size)) {
        return isnan(self->chance) ? bc_undefined(BASECAST_TOO_SHORT) : 0;
    }
    return self->size * self->chance;
}

static inline double step(const bc_method *method, void *state, double value) {
    tsb *self = state;
    if (!isnan(value)) {
        self->chance = bc_smooth_level(self->chance, 1 - method->b, value != 0);
    }
    if (value > 0) {
        self->size = bc_smooth_level(self->size, 1 - method->a, value);
    }
    return forecast(self);
}

static void trace(const bc_method *method, void *state, const double *values, int64_t count,
                  double *levels, double *slopes) {
    (void)slopes;
    const bc_method weights = {.a = method->a, .b = method->b};
    tsb self = *(tsb *)state;
    for (int64_t t = 0; t < count; t++) {
        levels[t] = step(&weights, &self, values[t]);
    }
    *(tsb *)state = self;
}

/* Demand comes at random, so this has no branch on the values to mispredict. */
static basecast_status advance(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work) {
    (void)work;
    tsb *self = state;
    double sizes[BLOCK], occurrences[BLOCK];
    for (int64_t t = 0; t < count;) {
        int64_t demands = 0, observed = 0;
        for (const int64_t end = bc_min(count, t + BLOCK); t < end; t++) {
            const double value = values[t];
            sizes[demands] = value;
            occurrences[observed] = (const double[]){0, 1}[fabs(value) > 0];
            demands += value > 0;
            observed += !isnan(value);
        }
        self->size = basecast__smooth_many(self->size, 1 - method->a, sizes, demands);
        self->chance = basecast__smooth_many(self->chance, 1 - method->b, occurrences, observed);
    }
    return BASECAST_OK;
}

static basecast_status predict(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work) {
    (void)method;
    (void)first;
    (void)work;
    return bc_repeat_forecast(forecast(state), steps, points);
}

static void serialize(const bc_method *method, void *state, bc_codec *codec) {
    (void)method;
    tsb *self = state;
    bc_codec_number(codec, &self->size);
    bc_codec_number(codec, &self->chance);
}

typedef struct stretch {
    bc_smoothed sizes, chances;
} stretch;

static void start(const bc_method *method, double value, void *digest) {
    *(stretch *)digest = (stretch){bc_smoothed_start(value > 0, value, 1 - method->a),
                                   bc_smoothed_start(!isnan(value), value != 0, 1 - method->b)};
}

static void join(const bc_method *method, const void *earlier, const void *later, void *both) {
    (void)method;
    const stretch *a = earlier, *b = later;
    stretch *joined = both;
    basecast__smoothed_join(&a->sizes, &b->sizes, &joined->sizes);
    basecast__smoothed_join(&a->chances, &b->chances, &joined->chances);
}

static void adopt(const bc_method *method, const void *digests, int64_t next, int64_t reach,
                  void *state) {
    (void)method, (void)next, (void)reach;
    const stretch *whole = digests;
    *(tsb *)state = (tsb){bc_smoothed_level(&whole->sizes), bc_smoothed_level(&whole->chances)};
}

static bc_segment_ops digesting(const bc_method *method) {
    (void)method;
    return (bc_segment_ops){sizeof(stretch), start, join, adopt};
}

const bc_family basecast__tsb = {
    .signature = "tsb:A:B",
    .summary = "the size of a demand smoothed by A, times its chance smoothed by B",
    .resolve = resolve,
    .open = open_tsb,
    .advance = advance,
    .predict = predict,
    .serialize = serialize,
    .step = step,
    .trace = trace,
    .sweep = basecast__sweep_by_tracing,
    .digesting = digesting,
};
