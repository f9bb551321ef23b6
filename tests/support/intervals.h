/* Options and streams for the tests of intervals from past errors. */
#ifndef SUPPORT_INTERVALS_H
#define SUPPORT_INTERVALS_H

#include "support/check.h"

enum { KEPT = 256, LONGEST = 1400, FURTHEST = 300 };

static inline basecast_options learning(int64_t horizon, int64_t period) {
    static const double level_95 = 95;
    return (basecast_options){.size = sizeof(basecast_options),
                              .horizon = horizon,
                              .period = period,
                              .levels = &level_95,
                              .level_count = 1,
                              .intervals = BASECAST_INTERVALS_EMPIRICAL};
}

static inline basecast_forecaster *fitted(const char *method, const basecast_options *options,
                                          const double *history, int64_t length) {
    basecast_forecaster *forecaster = NULL;
    assert_ok(basecast_forecaster_create(method, options, &forecaster, ERR));
    if (length > 0) {
        assert_ok(basecast_forecaster_fit(forecaster, history, length, ERR));
    }
    return forecaster;
}

#endif
