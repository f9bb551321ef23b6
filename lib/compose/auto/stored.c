#include "compose/auto/stored.h"

#include "compose/average.h"
#include "method/name.h"

enum { MAX_STORED_MEMBERS = 4, STORED_NAME_ROOM = 48 };

/* The members' states follow it, one after another. */
typedef struct stored_average {
    double latest;
    int64_t has_negative;
    int64_t count;
    bc_method methods[MAX_STORED_MEMBERS];
    double weights[MAX_STORED_MEMBERS];
    char names[MAX_STORED_MEMBERS][STORED_NAME_ROOM];
} stored_average;

static bc_members stored_members(stored_average *self) {
    return (bc_members){self->methods, self->count, self + 1, self->weights};
}

basecast_status basecast__stored_advance(void *model, const double *values, int64_t count,
                                         bc_work *work) {
    stored_average *self = model;
    for (int64_t t = 0; t < count; t++) {
        self->latest = isnan(values[t]) ? self->latest : values[t];
        self->has_negative |= values[t] < 0;
    }
    const bc_members members = stored_members(self);
    return basecast__members_advance(&members, values, count, work);
}

basecast_status basecast__stored_predict(void *model, int64_t first, int64_t steps, double *points,
                                         bc_work *work) {
    stored_average *self = model;
    const bc_members members = stored_members(self);
    BC_TRY(basecast__members_predict(&members, first, steps, points, work));
    for (int64_t s = 0; s < steps; s++) {
        points[s] = isnan(points[s])                       ? self->latest
                    : points[s] < 0 && !self->has_negative ? 0
                                                           : points[s];
    }
    return BASECAST_OK;
}

void basecast__stored_describe(const void *model, bc_visit_estimate *visit, void *context) {
    const stored_average *self = model;
    for (int64_t i = 0; i < self->count; i++) {
        visit(context, self->names[i], self->weights[i]);
    }
}

/* Finds the next member by its name. It refuses one that version 1 cannot have chosen: a method
 * that owns memory, or whose state is far larger than the longer cycle. */
static int name_stored_member(const bc_method *method, stored_average *self) {
    bc_method *member = &self->methods[self->count];
    const int64_t cycle = bc_max(method->period, basecast__longer_period(method->period));
    return self->weights[self->count] > 0 && self->weights[self->count] <= 1 &&
           basecast__method_named(method->registry, self->names[self->count], method->period,
                                  member, NULL) == BASECAST_OK &&
           member->family->close == NULL && member->size <= 65536 + 512 * cycle;
}

/* Moves the model to memory with `more` bytes at its end, and returns it; NULL if there is none. */
static stored_average *grow_stored(bc_auto *self, int64_t more, const basecast_host *host) {
    stored_average *grown = basecast__allocate(host, self->allocated_size + more, 1);
    if (grown != NULL) {
        if (self->allocated != NULL) {
            memcpy(grown, self->allocated, (size_t)self->allocated_size);
        }
        basecast__release(host, self->allocated);
        self->allocated = grown;
        self->allocated_size += more;
    }
    return grown;
}

static basecast_status read_stored(const bc_method *method, bc_auto *self, bc_codec *codec) {
    stored_average *model = grow_stored(self, sizeof *model, codec->host);
    if (model == NULL) {
        return BASECAST_NO_MEMORY;
    }
    int64_t count = 0;
    *model = (stored_average){0};
    basecast__codec_values(codec, &model->latest, 1);
    basecast__codec_integer(codec, &model->has_negative, 0, 1);
    basecast__codec_integer(codec, &count, 0, MAX_STORED_MEMBERS);
    for (int64_t i = 0; i < count; model->count = ++i) {
        basecast__codec_text(codec, model->names[i], sizeof model->names[i]);
        bc_codec_number(codec, &model->weights[i]);
        if (!name_stored_member(method, model)) {
            return BASECAST_BAD_SNAPSHOT;
        }
        const int64_t used = self->allocated_size;
        model = grow_stored(self, model->methods[i].size, codec->host);
        if (model == NULL) {
            return BASECAST_NO_MEMORY;
        }
        BC_TRY(basecast__method_open(&model->methods[i], (char *)model + used,
                                     &(bc_work){.host = codec->host}));
        basecast__method_serialize(&model->methods[i], (char *)model + used, codec);
    }
    return BASECAST_OK;
}

void basecast__stored_serialize(const bc_method *method, bc_auto *self, bc_codec *codec) {
    if (codec->is_reading) {
        const basecast_status status = read_stored(method, self, codec);
        if (status != BASECAST_OK) {
            basecast__codec_fail(codec, status);
        }
        return;
    }
    stored_average *model = self->allocated;
    basecast__codec_values(codec, &model->latest, 1);
    basecast__codec_integer(codec, &model->has_negative, 0, 1);
    basecast__codec_integer(codec, &model->count, 0, MAX_STORED_MEMBERS);
    char *state = (char *)(model + 1);
    for (int64_t i = 0; i < model->count; state += model->methods[i++].size) {
        basecast__codec_text(codec, model->names[i], sizeof model->names[i]);
        bc_codec_number(codec, &model->weights[i]);
        basecast__method_serialize(&model->methods[i], state, codec);
    }
}
