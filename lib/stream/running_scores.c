#include "stream/running_scores.h"

#include "base/error.h"
#include "base/limits.h"

basecast_status basecast__check_running_metric(bc_metric_kind kind, basecast_error *error) {
    if (kind == BC_MDAE || kind >= BC_PINBALL) {
        return BC_FAIL(error, BASECAST_UNSUPPORTED, "a stream cannot keep a running %s",
                       basecast__metric_word(kind));
    }
    return BASECAST_OK;
}

__attribute__((cold)) void basecast__running_start(bc_running_scores *running,
                                                   bc_running_totals *methods, int64_t count,
                                                   bc_scale scale) {
    running->scale = scale;
    running->shift = NAN;
    running->last = NAN;
    running->missed = 0;
    running->waiting = 0;
    for (int64_t m = 0; m < count; m++) {
        methods[m].totals = (bc_totals){0};
    }
}

bc_totals basecast__running_totals(const bc_running_scores *running,
                                   const bc_running_totals *method, unsigned terms,
                                   const basecast_host *host) {
    bc_totals totals = method->totals;
    const bc_targets targets = {.actual = running->actual,
                                .other = running->previous,
                                .constant = running->shift,
                                .count = running->waiting,
                                .horizon = 1};
    bc_totals_add(host, &targets, &(bc_forecast_block){method->forecast, NULL, 1}, 1, terms,
                  &totals);
    return totals;
}

void basecast__running_add(bc_running_scores *running, bc_running_totals *methods, int64_t count,
                           double actual, const double *forecasts, const basecast_host *host) {
    const double previous = running->last;
    running->last = actual;
    if (isnan(actual)) {
        return;
    }
    running->shift = isnan(running->shift) ? actual : running->shift;
    running->actual[running->waiting] = actual;
    running->previous[running->waiting] = previous;
    for (int64_t m = 0; m < count; m++) {
        methods[m].forecast[running->waiting] = forecasts[m];
    }
    if (++running->waiting == BC_RUNNING_QUEUE) {
        for (int64_t m = 0; m < count; m++) {
            methods[m].totals =
                basecast__running_totals(running, &methods[m], BC_BIT(BC_TERMS) - 1, host);
        }
        running->waiting = 0;
    }
}

void basecast__running_serialize(bc_codec *codec, bc_running_scores *running,
                                 bc_running_totals *methods, int64_t count) {
    for (int64_t m = 0; m < count; m++) {
        basecast__totals_serialize(codec, &methods[m].totals);
    }
    bc_codec_number(codec, &running->scale.absolute);
    bc_codec_number(codec, &running->scale.root_square);
    bc_codec_number(codec, &running->shift);
    bc_codec_number(codec, &running->last);
    /* Version 1 has 1 here for any number of missed forecasts. */
    basecast__codec_integer(codec, &running->missed, 0, BC_MAX_SEEN);
    basecast__codec_integer(codec, &running->waiting, 0, BC_RUNNING_QUEUE - 1);
    basecast__codec_numbers(codec, running->actual, running->waiting);
    for (int64_t m = 0; m < count; m++) {
        basecast__codec_numbers(codec, methods[m].forecast, running->waiting);
    }
    basecast__codec_numbers(codec, running->previous, running->waiting);
}
