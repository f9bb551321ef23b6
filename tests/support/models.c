#include "support/models.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct mean {
    double sum;
    double count;
    model_log *log;
} mean;

static basecast_status create(void *context, void **state, basecast_error *error) {
    (void)error;
    mean *made = calloc(1, sizeof *made);
    made->log = context;
    if (made->log != NULL) {
        made->log->states++;
    }
    *state = made;
    return BASECAST_OK;
}

static void destroy(void *state) {
    const mean *own = state;
    if (own->log != NULL) {
        own->log->states--;
    }
    free(state);
}

static basecast_status update(void *state, const double *values, int64_t count,
                              basecast_error *error) {
    (void)error;
    mean *own = state;
    for (int64_t t = 0; t < count; t++) {
        own->sum += isnan(values[t]) ? 0 : values[t];
        own->count += !isnan(values[t]);
    }
    return BASECAST_OK;
}

static basecast_status fit(void *state, const double *history, int64_t length,
                           basecast_error *error) {
    mean *own = state;
    *own = (mean){0, 0, own->log};
    if (own->log != NULL) {
        own->log->fits++;
        own->log->longest = length > own->log->longest ? (int)length : own->log->longest;
    }
    return update(state, history, length, error);
}

static basecast_status predict(void *state, int64_t steps, double *points,
                               const double *probabilities, int64_t probability_count,
                               double *quantiles, basecast_error *error) {
    const mean *own = state;
    for (int64_t s = 0; s < steps; s++) {
        points[s] = own->sum / own->count + (double)s;
        for (int64_t q = 0; q < probability_count; q++) {
            quantiles[q * steps + s] = points[s] + probabilities[q];
        }
    }
    if (own->log == NULL) {
        return BASECAST_OK;
    }
    points[steps - 1] += own->log->spoil;
    (void)snprintf(error->message, sizeof error->message, "as it was told");
    return own->log->outcome;
}

static basecast_status save(void *state, void *bytes, int64_t capacity, int64_t *length,
                            basecast_error *error) {
    (void)error;
    *length = 2 * sizeof(double);
    if (capacity >= *length) {
        memcpy(bytes, state, (size_t)*length);
    }
    return BASECAST_OK;
}

static basecast_status load(void *state, const void *bytes, int64_t length, basecast_error *error) {
    (void)error;
    if (length != 2 * sizeof(double)) {
        return BASECAST_FAILED;
    }
    memcpy(state, bytes, (size_t)length);
    return BASECAST_OK;
}

static basecast_status forecast(void *context, const double *history, int64_t length, int64_t steps,
                                double *points, basecast_error *error) {
    mean own = {0, 0, context};
    fit(&own, history, length, error);
    return predict(&own, steps, points, NULL, 0, NULL, error);
}

basecast_model function_model(const char *name, model_log *log) {
    return (basecast_model){.size = sizeof(basecast_model),
                            .flags = BASECAST_MODEL_THREAD_SAFE,
                            .name = name,
                            .context = log,
                            .forecast = forecast};
}

basecast_model vtable_model(const char *name, model_log *log) {
    return (basecast_model){.size = sizeof(basecast_model),
                            .flags = BASECAST_MODEL_THREAD_SAFE | BASECAST_MODEL_GIVES_QUANTILES,
                            .name = name,
                            .context = log,
                            .create = create,
                            .destroy = destroy,
                            .fit = fit,
                            .update = update,
                            .predict = predict,
                            .save = save,
                            .load = load};
}
