/* The adapter for users' models. One with `update` follows the series itself. For any other, the
 * adapter keeps the history, and hands it over whenever a forecast is wanted after new values. */
#include "compose/model.h"

#include "base/abi.h"
#include "base/error.h"
#include "base/limits.h"
#include "method/recent.h"

#include <inttypes.h>
#include <math.h>

typedef struct buffer {
    double *at;
    int64_t capacity;
} buffer;

typedef struct adapter {
    void *user;
    buffer history;
    int64_t length;
    int64_t is_stale; /* `history` has changed since the model was fitted */
    buffer answers;   /* for steps that the caller skips */
} adapter;

basecast_status basecast__model_read(const basecast_options *options, int64_t index,
                                     basecast_model *model, basecast_error *error) {
    if (options->models[index] == NULL) {
        return BC_INVALID(error, "model %" PRId64 " is NULL", index + 1);
    }
    BC_TRY(basecast__struct_read(options->models[index], model, sizeof *model, "model", error));
    if (model->name == NULL || model->name[0] == '\0') {
        return BC_INVALID(error, "model %" PRId64 " has no name", index + 1);
    }
    if (strlen(model->name) > BC_MAX_NAME) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT, "the name of model %" PRId64 " is over %d bytes",
                       index + 1, BC_MAX_NAME);
    }
    const int has_vtable = model->fit != NULL || model->predict != NULL || model->update != NULL ||
                           model->create != NULL;
    if ((model->forecast != NULL) + has_vtable + (model->forecasts != NULL) != 1) {
        return BC_INVALID(error,
                          "model %s must have exactly one of forecast, a vtable and forecasts",
                          model->name);
    }
    if (model->probability_count != 0 &&
        (model->forecasts == NULL || model->quantiles == NULL || model->probabilities == NULL ||
         model->probability_count < 0 || model->probability_count > BC_MAX_PROBABILITIES)) {
        return BC_INVALID(
            error, "model %s needs forecasts, quantiles and from 1 to %d probabilities together",
            model->name, BC_MAX_PROBABILITIES);
    }
    if (has_vtable && (model->fit == NULL || model->predict == NULL)) {
        return BC_INVALID(error, "model %s needs both fit and predict", model->name);
    }
    if ((model->flags & ~(int64_t)(BASECAST_MODEL_THREAD_SAFE | BASECAST_MODEL_GIVES_QUANTILES)) !=
        0) {
        return BC_INVALID(error, "model %s has a flag that is none of BASECAST_MODEL_*",
                          model->name);
    }
    return BASECAST_OK;
}

/* What a callback's status means to the library. */
static basecast_status callback_outcome(const basecast_model *model, basecast_status status,
                                        const basecast_error *reported, bc_work *work) {
    if (status == BASECAST_OK) {
        return status;
    }
    const basecast_status meant =
        status == BASECAST_CANCELLED || status == BASECAST_TOO_SHORT ? status : BASECAST_FAILED;
    return BC_FAIL(work->error, meant, "%s: %.*s", model->name, (int)sizeof reported->message,
                   reported->message[0] != '\0' ? reported->message : basecast_status_text(meant));
}

static basecast_status grow_buffer(buffer *room, int64_t kept, int64_t needed, bc_work *work) {
    if (needed <= room->capacity) {
        return BASECAST_OK;
    }
    const int64_t capacity = bc_max(needed, room->capacity + room->capacity / 2);
    double *larger = basecast__allocate(work->host, capacity, sizeof *larger);
    if (larger == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    if (kept > 0) {
        memcpy(larger, room->at, (size_t)kept * sizeof *larger);
    }
    basecast__release(work->host, room->at);
    *room = (buffer){larger, capacity};
    return BASECAST_OK;
}

static void model_resolve(bc_method *method) {
    const basecast_model *model = method->model;
    const int has_quantiles = model->predict != NULL
                                  ? (model->flags & BASECAST_MODEL_GIVES_QUANTILES) != 0
                                  : model->probability_count > 0;
    method->traits = BC_CHALLENGER | (model->update != NULL ? BC_ESTIMATES : 0) |
                     (has_quantiles ? BC_QUANTILES : 0);
    method->min_history = 1;
    method->size = sizeof(adapter);
}

static basecast_status model_open(const bc_method *method, void *state, bc_work *work) {
    const basecast_model *model = method->model;
    adapter *own = state;
    *own = (adapter){.user = model->context};
    BC_TRY(grow_buffer(&own->history, 0, 2 * method->window, work));
    basecast_error reported = {0};
    const basecast_status status =
        model->create == NULL ? BASECAST_OK : model->create(model->context, &own->user, &reported);
    if (status != BASECAST_OK) {
        basecast__release(work->host, own->history.at);
    }
    return callback_outcome(model, status, &reported, work);
}

static void model_close(const bc_method *method, void *state, const basecast_host *host) {
    adapter *own = state;
    if (method->model->create != NULL && method->model->destroy != NULL) {
        method->model->destroy(own->user);
    }
    basecast__release(host, own->history.at);
    basecast__release(host, own->answers.at);
}

static basecast_status model_reserve(const bc_method *method, void *state, int64_t count,
                                     bc_work *work) {
    adapter *own = state;
    return method->model->update != NULL || method->window > 0
               ? BASECAST_OK
               : grow_buffer(&own->history, own->length, own->length + count, work);
}

static basecast_status model_advance(const bc_method *method, void *state, const double *values,
                                     int64_t count, bc_work *work) {
    const basecast_model *model = method->model;
    adapter *own = state;
    if (count == 0) {
        return BASECAST_OK;
    }
    if (model->update != NULL) {
        basecast_error reported = {0};
        return callback_outcome(model, model->update(own->user, values, count, &reported),
                                &reported, work);
    }
    own->length = bc_recent_append(own->history.at, own->length,
                                   method->window > 0 ? method->window : own->history.capacity,
                                   values, count);
    own->is_stale = 1;
    return BASECAST_OK;
}

static int64_t kept_length(const bc_method *method, const adapter *own) {
    return method->window > 0 ? bc_min(own->length, method->window) : own->length;
}

static basecast_status call_fit(const bc_method *method, const adapter *own, const double *history,
                                int64_t length, bc_work *work) {
    basecast_error reported = {0};
    return callback_outcome(
        method->model, method->model->fit(own->user, history, length, &reported), &reported, work);
}

static basecast_status model_fit(const bc_method *method, void *state, const double *history,
                                 int64_t length, int resumed, bc_work *work) {
    (void)resumed;
    adapter *own = state;
    if (method->model->update != NULL) {
        return call_fit(method, own, history, length, work);
    }
    own->length = 0;
    BC_TRY(model_reserve(method, state, length, work));
    return model_advance(method, state, history, length, work);
}

/* Asks the model for `steps` points and, in `rows`, as many quantiles for each probability. */
static basecast_status call_predict(const bc_method *method, adapter *own, int64_t steps,
                                    const bc_probabilities *wanted, double *points, double *rows,
                                    bc_work *work) {
    const basecast_model *model = method->model;
    const int64_t length = kept_length(method, own);
    const double *history = length == 0 ? NULL : own->history.at + own->length - length;
    if (own->is_stale && model->fit != NULL) {
        BC_TRY(call_fit(method, own, history, length, work));
        own->is_stale = 0;
    }
    for (int64_t s = 0; s < steps; s++) {
        points[s] = NAN;
    }
    for (int64_t i = 0; i < wanted->count * steps; i++) {
        rows[i] = NAN;
    }
    basecast_error reported = {0};
    const basecast_status status =
        model->forecast != NULL
            ? model->forecast(model->context, history, length, steps, points, &reported)
            : model->predict(own->user, steps, points, wanted->values, wanted->count, rows,
                             &reported);
    return callback_outcome(model, status, &reported, work);
}

static basecast_status check_finite(const bc_method *method, const char *what, const double *row,
                                    int64_t first, int64_t steps, bc_work *work) {
    for (int64_t s = 0; s < steps; s++) {
        if (!isfinite(row[s])) {
            return BC_FAIL(work->error, BASECAST_FAILED, "%s: its %s for step %" PRId64 " is %s",
                           method->model->name, what, first + s + 1,
                           isnan(row[s]) ? "missing" : "infinite");
        }
    }
    return BASECAST_OK;
}

static basecast_status model_quantiles(const bc_method *method, void *state, int64_t first,
                                       int64_t steps, double *points,
                                       const bc_probabilities *wanted, double *rows, int64_t stride,
                                       bc_work *work) {
    adapter *own = state;
    if (first == 0 && (wanted->count == 0 || stride == steps)) {
        BC_TRY(call_predict(method, own, steps, wanted, points, rows, work));
    } else {
        const int64_t all = first + steps;
        BC_TRY(grow_buffer(&own->answers, 0, (1 + wanted->count) * all, work));
        const double *answers = own->answers.at;
        BC_TRY(
            call_predict(method, own, all, wanted, own->answers.at, own->answers.at + all, work));
        for (int64_t row = 0; row <= wanted->count; row++) {
            memcpy(row == 0 ? points : rows + (row - 1) * stride, answers + row * all + first,
                   (size_t)steps * sizeof *answers);
        }
    }
    BC_TRY(check_finite(method, "forecast", points, first, steps, work));
    for (int64_t q = 0; q < wanted->count; q++) {
        BC_TRY(check_finite(method, "quantile", rows + q * stride, first, steps, work));
    }
    return BASECAST_OK;
}

static basecast_status model_predict(const bc_method *method, void *state, int64_t first,
                                     int64_t steps, double *points, bc_work *work) {
    return model_quantiles(method, state, first, steps, points, &(bc_probabilities){0}, NULL, 0,
                           work);
}

static void serialize_own_bytes(const basecast_model *model, void *user, bc_codec *codec) {
    if (model->save == NULL || model->load == NULL) {
        basecast__codec_fail(codec, BASECAST_UNSUPPORTED);
        return;
    }
    basecast_error reported = {0};
    int64_t length = 0;
    int failed =
        !codec->is_reading && model->save(user, NULL, 0, &length, &reported) != BASECAST_OK;
    basecast__codec_count(codec, &length, 1);
    failed |= length < 0 || length > codec->end - codec->position;
    if (!failed && codec->status == BASECAST_OK && codec->is_reading) {
        failed = model->load(user, codec->in + codec->position, length, &reported) != BASECAST_OK;
    } else if (!failed && codec->out != NULL) {
        int64_t written = 0;
        failed = model->save(user, codec->out + codec->position, length, &written, &reported) !=
                     BASECAST_OK ||
                 written != length;
    }
    if (failed) {
        basecast__codec_fail(codec, BASECAST_FAILED);
    } else {
        codec->position += length;
    }
}

static void model_serialize(const bc_method *method, void *state, bc_codec *codec) {
    adapter *own = state;
    if (method->model->update != NULL) {
        serialize_own_bytes(method->model, own->user, codec);
        return;
    }
    int64_t length = kept_length(method, own);
    basecast__codec_count(codec, &length, sizeof(double));
    if (codec->is_reading) {
        if (method->window > 0 && length > method->window) {
            basecast__codec_fail(codec, BASECAST_BAD_SNAPSHOT);
            return;
        }
        basecast__codec_fail(
            codec, model_reserve(method, state, length, &(bc_work){codec->host, NULL, NULL, NULL}));
        own->length = codec->status == BASECAST_OK ? length : 0;
        own->is_stale = 1;
    }
    if (own->length > 0) {
        basecast__codec_values(codec, own->history.at + own->length - length, length);
    }
}

const bc_family basecast__challenger = {.resolve = model_resolve,
                                        .open = model_open,
                                        .close = model_close,
                                        .fit = model_fit,
                                        .reserve = model_reserve,
                                        .advance = model_advance,
                                        .predict = model_predict,
                                        .quantiles = model_quantiles,
                                        .serialize = model_serialize};
