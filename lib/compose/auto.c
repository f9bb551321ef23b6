/* auto: the weighted average of a few methods, which `fit` chooses (choose.c).
 *
 *     f(h) = sum of weight * member's f(h), and at least 0 if no value has been negative
 *
 * A member whose forecast for a step is missing, or out of reach of the history, is left out of it.
 * If none is left, it is the last observed value. */
#include "compose/compose.h"

#include "base/error.h"
#include "compose/auto_pool.h"
#include "methods/smoothing/smoother_fit.h"

enum { RUN = 128 };

/* Then come the members' states, one after another. */
typedef struct blend {
    double latest;
    int64_t has_negative;
    double lowest, highest, observed; /* of the values since the start of the fit */
    int64_t count;
    bc_member members[BC_MAX_MEMBERS];
} blend;

static void *state_of(blend *self, int64_t member) {
    char *state = (char *)self + bc_round_up(sizeof(blend), 8);
    for (int64_t i = 0; i < member; i++) {
        state += self->members[i].method.size;
    }
    return state;
}

static void resolve(bc_method *method) {
    int64_t largest = 0;
    for (int64_t index = 0; index < BC_POOL_SIZE; index++) {
        bc_member member;
        if (basecast__pool_member(index, method->period, BC_PLAIN, &member)) {
            largest = bc_max(largest, member.method.size);
        }
    }
    method->traits = BC_ESTIMATES;
    method->min_history = 1;
    method->size = bc_round_up(sizeof(blend), 8) + BC_MAX_MEMBERS * largest;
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
    BC_TRY(basecast__choose(method, history, length, self->members, &self->count, work));
    for (int64_t i = 0; i < self->count; i++) {
        const bc_method *member = &self->members[i].method;
        BC_TRY(member->family->open(member, state_of(self, i), work));
        BC_TRY(basecast__method_fit(member, state_of(self, i), history, length, 0, work));
    }
    return BASECAST_OK;
}

static basecast_status advance(const bc_method *method, void *state, const double *values,
                               int64_t count, bc_work *work) {
    (void)method;
    blend *self = state;
    remember(self, values, count);
    for (int64_t i = 0; i < self->count; i++) {
        const bc_method *member = &self->members[i].method;
        BC_TRY(member->family->advance(member, state_of(self, i), values, count, work));
    }
    return BASECAST_OK;
}

/* The average is held between its members, so rounding neither moves a value that they agree on
 * nor overflows. */
static double average(const blend *self, double forecasts[][RUN], int64_t step, int64_t lead) {
    /* Twice the history's range, and more where a trend would carry it further. */
    const double reach =
        2 * (self->highest - self->lowest) * (1 + (double)lead / fmax(self->observed, 1));
    double sum = 0, weight = 0, low = INFINITY, high = -INFINITY;
    for (int64_t i = 0; i < self->count; i++) {
        const double point = forecasts[i][step];
        if (isfinite(point) && point >= self->lowest - reach && point <= self->highest + reach) {
            sum += self->members[i].weight * point;
            weight += self->members[i].weight;
            low = point < low ? point : low;
            high = point > high ? point : high;
        }
    }
    if (!(weight > 0)) {
        return self->latest;
    }
    const double mean = sum / weight;
    const double held = mean < low ? low : mean > high ? high : mean;
    return held < 0 && !self->has_negative ? 0 : held;
}

static basecast_status predict(const bc_method *method, void *state, int64_t first, int64_t steps,
                               double *points, bc_work *work) {
    (void)method;
    blend *self = state;
    double forecasts[BC_MAX_MEMBERS][RUN];
    for (int64_t done = 0; done < steps; done += RUN) {
        const int64_t run = bc_min(RUN, steps - done);
        for (int64_t i = 0; i < self->count; i++) {
            const bc_method *member = &self->members[i].method;
            BC_TRY(member->family->predict(member, state_of(self, i), first + done, run,
                                           forecasts[i], work));
        }
        for (int64_t step = 0; step < run; step++) {
            points[done + step] = average(self, forecasts, step, first + done + step + 1);
        }
    }
    return BASECAST_OK;
}

static int find_member(const char *name, int64_t period, bc_member *member) {
    char own[BC_MEMBER_NAME_ROOM];
    for (int64_t index = 0; index < BC_POOL_SIZE; index++) {
        if (basecast__pool_member(index, period, BC_PLAIN, member)) {
            basecast__member_name(member, own);
            if (strcmp(name, own) == 0) {
                return 1;
            }
        }
    }
    return 0;
}

/* Returns 0 if it reads a member that cannot be. */
static int serialize_member(const bc_method *method, bc_member *member, void *state,
                            bc_codec *codec) {
    char name[BC_MEMBER_NAME_ROOM] = "";
    if (!codec->is_reading) {
        basecast__member_name(member, name);
    }
    basecast__codec_text(codec, name, sizeof name);
    if (codec->is_reading) {
        bc_work work = {codec->host, NULL, NULL};
        if (!find_member(name, method->period, member) ||
            member->method.family->open(&member->method, state, &work) != BASECAST_OK) {
            return 0;
        }
    }
    bc_codec_number(codec, &member->weight);
    member->method.family->serialize(&member->method, state, codec);
    return member->weight > 0 && member->weight <= 1;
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
    basecast__codec_integer(codec, &self->count, 0, BC_MAX_MEMBERS);
    for (int64_t i = 0; i < self->count; i++) {
        if (!serialize_member(method, &self->members[i], state_of(self, i), codec)) {
            basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
            self->count = i;
        }
    }
}

static void describe(const bc_method *method, const void *state,
                     void (*visit)(void *context, const char *name, double value), void *context) {
    (void)method;
    const blend *self = state;
    char name[BC_MEMBER_NAME_ROOM];
    for (int64_t i = 0; i < self->count; i++) {
        basecast__member_name(&self->members[i], name);
        visit(context, name, self->members[i].weight);
    }
}

const bc_family basecast__auto = {
    .signature = "auto",
    .summary = "a weighted average of the few methods with the least past errors",
    .takes_period = 1,
    .resolve = resolve,
    .open = open_blend,
    .fit = fit,
    .advance = advance,
    .predict = predict,
    .serialize = serialize,
    .describe = describe,
};
