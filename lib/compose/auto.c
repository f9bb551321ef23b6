/* auto: the weighted average of a few methods, which `fit` chooses (choose.c).
 *
 *     f(h) = sum of weight * member's f(h), and at least 0 if no value has been negative
 *
 * A member whose forecast for a step is missing, or out of reach of the history, is left out of it.
 * If none is left, it is the last observed value. */
#include "base/error.h"
#include "compose/auto_pool.h"
#include "compose/average.h"
#include "method/name.h"

/* Then come the members' states, one after another. */
typedef struct blend {
    double latest;
    int64_t has_negative;
    double lowest, highest, observed; /* of the values since the start of the fit */
    int64_t count;
    bc_method methods[BC_MAX_CHOSEN];
    double weights[BC_MAX_CHOSEN];
    char names[BC_MAX_CHOSEN][BC_MEMBER_NAME_ROOM];
} blend;

static bc_members blend_members(blend *self) {
    return (bc_members){self->methods, self->count, self + 1, self->weights};
}

static void resolve(bc_method *method) {
    int64_t largest = 0;
    for (int64_t index = 0; index < BC_POOL_SIZE; index++) {
        bc_member member;
        if (basecast__pool_member(index, method, BC_PLAIN, &member)) {
            largest = bc_max(largest, member.method.size);
        }
    }
    method->size = (int64_t)sizeof(blend) + BC_MAX_CHOSEN * largest;
}

static basecast_status open_blend(const bc_method *method, void *state, bc_work *work) {
    (void)method;
    (void)work;
    *(blend *)state = (blend){.latest = NAN, .lowest = -INFINITY, .highest = INFINITY};
    return BASECAST_OK;
}

static void remember(blend *self, const double *values, int64_t count) {
    for (int64_t t = 0; t < count; t++) {
        self->latest = isnan(values[t]) ? self->latest : values[t];
        self->has_negative |= values[t] < 0;
        self->lowest = values[t] < self->lowest ? values[t] : self->lowest;
        self->highest = values[t] > self->highest ? values[t] : self->highest;
        self->observed += !isnan(values[t]);
    }
}

static basecast_status fit(const bc_method *method, void *state, const double *history,
                           int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    BC_TRY(basecast__need_observed(method, history, length, work));
    const int64_t from =
        basecast__latest_observed(history, length, basecast__choice_memory(method));
    history += from;
    length -= from;

    blend *self = state;
    *self = (blend){.lowest = INFINITY, .highest = -INFINITY};
    remember(self, history, length);
    bc_member chosen[BC_MAX_CHOSEN];
    BC_TRY(basecast__choose(method, history, length, chosen, &self->count, work));
    for (int64_t i = 0; i < self->count; i++) {
        self->methods[i] = chosen[i].method;
        self->weights[i] = chosen[i].weight;
        memcpy(self->names[i], chosen[i].name, sizeof chosen[i].name);
    }
    const bc_members members = blend_members(self);
    return basecast__members_fit(&members, history, length, work);
}

static basecast_status advance(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work) {
    (void)method;
    remember(state, values, count);
    const bc_members members = blend_members(state);
    return basecast__members_advance(&members, values, count, work);
}

static basecast_status predict(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work) {
    (void)method;
    blend *self = state;
    const bc_members members = blend_members(self);
    /* Twice the history's range, and more where a trend would carry it further. */
    const double margin = 2 * (self->highest - self->lowest);
    const double growth = margin / fmax(self->observed, 1);
    const bc_reach reach = {self->lowest - margin - growth, self->highest + margin + growth,
                            growth};
    BC_TRY(basecast__members_predict(&members, reach, first, steps, points, work));
    for (int64_t s = 0; s < steps; s++) {
        points[s] = isnan(points[s])                       ? self->latest
                    : points[s] < 0 && !self->has_negative ? 0
                                                           : points[s];
    }
    return BASECAST_OK;
}

/* A stored member is found by its name, so it need not be one that `fit` would choose today. */
static int open_member(const bc_method *method, const char *name, int64_t room, bc_method *member,
                       void *state, const bc_codec *codec) {
    return basecast__method_named(method->registry, name, method->period, member, NULL) ==
               BASECAST_OK &&
           member->family != method->family && member->family->close == NULL &&
           member->size <= room &&
           basecast__method_open(member, state, &(bc_work){.host = codec->host}) == BASECAST_OK;
}

static void serialize(const bc_method *method, void *state, bc_codec *codec) {
    blend *self = state;
    basecast__codec_values(codec, &self->latest, 1);
    basecast__codec_integer(codec, &self->has_negative, 0, 1);
    if (codec->version >= 2) {
        bc_codec_number(codec, &self->lowest);
        bc_codec_number(codec, &self->highest);
        bc_codec_number(codec, &self->observed);
    }
    basecast__codec_integer(codec, &self->count, 0, BC_MAX_CHOSEN);
    for (int64_t i = 0, used = sizeof *self; i < self->count; used += self->methods[i++].size) {
        void *own = (char *)state + used;
        basecast__codec_text(codec, self->names[i], sizeof self->names[i]);
        bc_codec_number(codec, &self->weights[i]);
        if (codec->is_reading && (!(self->weights[i] > 0 && self->weights[i] <= 1) ||
                                  !open_member(method, self->names[i], method->size - used,
                                               &self->methods[i], own, codec))) {
            basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
            self->count = i;
            return;
        }
        basecast__method_serialize(&self->methods[i], own, codec);
    }
}

static void describe(const bc_method *method, const void *state, bc_visit_estimate *visit,
                     void *context) {
    (void)method;
    const blend *self = state;
    for (int64_t i = 0; i < self->count; i++) {
        visit(context, self->names[i], self->weights[i]);
    }
}

const bc_family basecast__auto = {
    .signature = "auto",
    .summary = "a weighted average of the few methods with the least past errors",
    .takes_period = 1,
    .traits = BC_ESTIMATES,
    .min_history = 1,
    .resolve = resolve,
    .open = open_blend,
    .fit = fit,
    .advance = advance,
    .predict = predict,
    .serialize = serialize,
    .describe = describe,
};
