#include "stream/running_scores.h"

#include "base/error.h"

basecast_status basecast__check_running_metric(bc_metric_kind kind, basecast_error *error) {
    if (kind == BC_MDAE || kind >= BC_PINBALL) {
        return BC_FAIL(error, BASECAST_UNSUPPORTED, "a stream cannot keep a running %s",
                       basecast__metric_word(kind));
    }
    return BASECAST_OK;
}

void basecast__running_start(bc_running_scores *running, const basecast_host *host,
                             const double *history, int64_t length, int64_t period) {
    running->totals = (bc_totals){0};
    running->scale = basecast__scale_of(host, history, length, period, 1);
    running->shift = NAN;
    running->last = NAN;
    running->has_failed = 0;
    running->waiting = 0;
}

bc_totals basecast__running_totals(const bc_running_scores *running, const basecast_host *host) {
    bc_totals totals = running->totals;
    const bc_targets targets = {.actual = running->actual,
                                .other = running->previous,
                                .constant = running->shift,
                                .count = running->waiting,
                                .horizon = 1};
    bc_totals_add(host, &targets, &(bc_forecast_block){running->forecast, NULL, 1}, 1,
                  BC_BIT(BC_TERMS) - 1, &totals);
    return totals;
}

void basecast__running_add(bc_running_scores *running, const basecast_host *host, double actual,
                           double forecast) {
    const double previous = running->last;
    running->last = isnan(forecast) ? NAN : actual;
    if (isnan(running->last)) {
        running->has_failed |= !isnan(actual) && basecast_reason(forecast) == BASECAST_FAILED;
        return;
    }
    running->shift = isnan(running->shift) ? actual : running->shift;
    running->actual[running->waiting] = actual;
    running->forecast[running->waiting] = forecast;
    running->previous[running->waiting] = previous;
    if (++running->waiting == BC_RUNNING_QUEUE) {
        running->totals = basecast__running_totals(running, host);
        running->waiting = 0;
    }
}

void basecast__running_serialize(bc_codec *codec, bc_running_scores *running) {
    basecast__totals_serialize(codec, &running->totals);
    bc_codec_number(codec, &running->scale.absolute);
    bc_codec_number(codec, &running->scale.root_square);
    bc_codec_number(codec, &running->shift);
    bc_codec_number(codec, &running->last);
    basecast__codec_integer(codec, &running->has_failed, 0, 1);
    basecast__codec_integer(codec, &running->waiting, 0, BC_RUNNING_QUEUE - 1);
    basecast__codec_numbers(codec, running->actual, running->waiting);
    basecast__codec_numbers(codec, running->forecast, running->waiting);
    basecast__codec_numbers(codec, running->previous, running->waiting);
}
