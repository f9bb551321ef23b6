/* auto: the method that chooses for itself (docs/auto.md). auto_fit.c picks the model. This file
 * passes each call on to it, and converts between the data's units and the model's. */
#include "compose/auto/auto.h"

#include "compose/auto/blend.h"
#include "compose/auto/demand.h"
#include "compose/auto/stored.h"
#include "compose/compose.h"
#include "stats/period.h"

#include <float.h>

static void auto_resolve(bc_method *method) {
    const bc_periods usual = {{method->period, basecast__longer_period(method->period)}};
    int64_t offsets[BC_BLEND_MEMBERS];
    method->size = (int64_t)sizeof(bc_auto) +
                   bc_max(basecast__blend_lay_out(&usual, offsets), bc_demand_size(method->period));
}

static basecast_status auto_open(const bc_method *method, void *state, bc_work *work) {
    (void)method;
    (void)work;
    *(bc_auto *)state = (bc_auto){.kind = BC_AUTO_UNFITTED};
    return BASECAST_OK;
}

static void auto_close(const bc_method *method, void *state, const basecast_host *host) {
    (void)method;
    bc_auto *self = state;
    basecast__release(host, self->allocated);
    *self = (bc_auto){.kind = BC_AUTO_UNFITTED};
}

int basecast__auto_make_room(const bc_method *method, bc_auto *self, int64_t size,
                             const basecast_host *host) {
    const int is_inside = size <= method->size - (int64_t)sizeof *self;
    if (is_inside || size > self->allocated_size) {
        void *memory = is_inside ? NULL : basecast__allocate(host, size, 1);
        if (!is_inside && memory == NULL) {
            return 0;
        }
        auto_close(method, self, host);
        self->allocated = memory;
        self->allocated_size = is_inside ? 0 : size;
    }
    self->kind = BC_AUTO_UNFITTED;
    return 1;
}

static void auto_update(bc_auto *self, double value) {
    bc_auto_series *series = &self->series;
    const int64_t missed = series->range.missed;
    const double scaled = bc_range_take(&series->range, value);
    series->has_negative |= value < 0;
    if (self->kind == BC_AUTO_BLEND) {
        basecast__blend_update(bc_auto_model(self), series, scaled, missed);
    } else {
        basecast__demand_update(bc_auto_model(self), series, scaled);
    }
    series->phase = bc_next_phase(series->phase, series->cycles.lengths[0]);
    if (self->kind == BC_AUTO_BLEND) {
        basecast__blend_look_ahead(bc_auto_model(self), series);
    }
}

static basecast_status auto_advance(const bc_method *method, void *state, const double *values,
                                    int64_t count, bc_work *work) {
    (void)method;
    bc_auto *self = state;
    if (self->kind == BC_AUTO_STORED) {
        return basecast__stored_advance(self->allocated, values, count, work);
    }
    for (int64_t t = 0; self->kind != BC_AUTO_UNFITTED && t < count; t++) {
        auto_update(self, values[t]);
    }
    return BASECAST_OK;
}

static basecast_status auto_fit(const bc_method *method, void *state, const double *history,
                                int64_t length, int resumed, bc_work *work) {
    int64_t taken = 0;
    BC_TRY(basecast__auto_fit(method, state, history, length, resumed, &taken, work));
    return auto_advance(method, state, history + taken, length - taken, work);
}

static void scaled_points(bc_auto *self, int64_t first, int64_t steps, double *points) {
    if (self->kind == BC_AUTO_BLEND) {
        basecast__blend_predict(bc_auto_model(self), &self->series, first, steps, points);
    } else {
        basecast__demand_predict(bc_auto_model(self), &self->series, first, steps, points);
    }
}

/* A number beyond the range of a double becomes the largest one, as auto always answers. */
static void to_data_units(const bc_auto *self, double *numbers, int64_t count) {
    const double unit = 1 / self->series.range.scale;
    for (int64_t i = 0; i < count; i++) {
        const double number = numbers[i] * unit;
        numbers[i] = number > DBL_MAX ? DBL_MAX : number < -DBL_MAX ? -DBL_MAX : number;
    }
}

static basecast_status auto_predict(const bc_method *method, void *state, int64_t first,
                                    int64_t steps, double *points, bc_work *work) {
    (void)method;
    bc_auto *self = state;
    if (self->kind == BC_AUTO_STORED) {
        return basecast__stored_predict(self->allocated, first, steps, points, work);
    }
    if (self->kind == BC_AUTO_UNFITTED) {
        return bc_repeat_forecast(NAN, steps, points);
    }
    scaled_points(self, first, steps, points);
    to_data_units(self, points, steps);
    return BASECAST_OK;
}

static basecast_status auto_quantiles(const bc_method *method, void *state, int64_t first,
                                      int64_t steps, double *points, const bc_probabilities *wanted,
                                      double *rows, int64_t stride, bc_work *work) {
    (void)method;
    bc_auto *self = state;
    if (self->kind != BC_AUTO_BLEND && self->kind != BC_AUTO_DEMAND) {
        return BC_FAIL(work->error, BASECAST_UNSUPPORTED,
                       "this auto was stored without intervals, and has them after its next fit");
    }
    scaled_points(self, first, steps, points);
    if (self->kind == BC_AUTO_BLEND) {
        basecast__blend_quantiles(bc_auto_model(self), &self->series, first, steps, points, wanted,
                                  rows, stride, work->host);
    } else {
        basecast__demand_quantiles(bc_auto_model(self), &self->series, first, steps, wanted, rows,
                                   stride);
    }
    to_data_units(self, points, steps);
    for (int64_t q = 0; q < wanted->count; q++) {
        to_data_units(self, rows + q * stride, steps);
    }
    return BASECAST_OK;
}

static void serialize_series(const bc_method *method, bc_auto_series *series, bc_codec *codec) {
    const int64_t longest = bc_max(method->period, BC_SEARCHED_POINTS);
    basecast__codec_integer(codec, &series->cycles.lengths[0], 1, longest);
    for (int c = 1; c < BC_MAX_CYCLES; c++) {
        basecast__codec_integer(codec, &series->cycles.lengths[c], 0, BC_SEARCHED_POINTS);
    }
    bc_range_serialize(codec, &series->range);
    basecast__codec_integer(codec, &series->phase, 0, series->cycles.lengths[0] - 1);
    basecast__codec_integer(codec, &series->has_negative, 0, 1);
    basecast__codec_integer(codec, &series->doubt, -1, 1);
}

static void serialize_model(const bc_method *method, bc_auto *self, int64_t kind, bc_codec *codec) {
    bc_auto_series series = self->series;
    serialize_series(method, &series, codec);
    const int64_t period = series.cycles.lengths[0];
    if (codec->is_reading) {
        int64_t offsets[BC_BLEND_MEMBERS];
        const int64_t size = kind == BC_AUTO_BLEND
                                 ? basecast__blend_lay_out(&series.cycles, offsets)
                                 : bc_demand_size(period);
        if (!basecast__auto_make_room(method, self, size, codec->host)) {
            basecast__codec_fail(codec, BASECAST_NO_MEMORY);
            return;
        }
        self->series = series;
    }
    if (kind == BC_AUTO_BLEND) {
        basecast__blend_serialize(bc_auto_model(self), &series.cycles, codec);
    } else {
        basecast__demand_serialize(bc_auto_model(self), period, codec);
    }
}

static void auto_serialize(const bc_method *method, void *state, bc_codec *codec) {
    bc_auto *self = state;
    int64_t kind = codec->version == 1 ? BC_AUTO_STORED : self->kind;
    if (codec->version > 1) {
        basecast__codec_integer(codec, &kind, BC_AUTO_UNFITTED, BC_AUTO_STORED);
    }
    if (kind == BC_AUTO_STORED) {
        basecast__stored_serialize(method, self, codec);
    } else if (kind != BC_AUTO_UNFITTED) {
        serialize_model(method, self, kind, codec);
    }
    if (codec->is_reading && codec->status == BASECAST_OK) {
        self->kind = kind;
    }
}

void basecast__note_doubt(void *doubt, const char *name, double value) {
    (void)name;
    *(int8_t *)doubt = (int8_t)value;
}

static void describe_members(const bc_method *method, const bc_auto *self, bc_visit_estimate *visit,
                             void *context) {
    if (self->kind == BC_AUTO_STORED) {
        basecast__stored_describe(self->allocated, visit, context);
    } else if (self->kind == BC_AUTO_DEMAND) {
        basecast__demand_describe(bc_auto_model(self), visit, context);
    } else if (self->kind == BC_AUTO_BLEND) {
        basecast__blend_describe(bc_auto_model(self), &self->series.cycles, method->period, visit,
                                 context);
    }
}

static void auto_describe(const bc_method *method, const void *state, bc_visit_estimate *visit,
                          void *context) {
    const bc_auto *self = state;
    if (visit != basecast__note_doubt) {
        describe_members(method, self, visit, context);
    }
    if (self->series.doubt != 0) {
        visit(context, "doubted", (double)self->series.doubt);
    }
}

const bc_family basecast__auto = {
    .signature = "auto",
    .summary = "a weighted average of the methods with the least past errors",
    .takes_period = 1,
    .traits = BC_ESTIMATES | BC_QUANTILES,
    .min_history = 1,
    .resolve = auto_resolve,
    .open = auto_open,
    .close = auto_close,
    .fit = auto_fit,
    .advance = auto_advance,
    .predict = auto_predict,
    .quantiles = auto_quantiles,
    .serialize = auto_serialize,
    .describe = auto_describe,
};
