/* The kinds of forecaster that the tests of snapshots save, and the questions put to them. */
#ifndef SUPPORT_STREAM_VARIANTS_H
#define SUPPORT_STREAM_VARIANTS_H

#include "support/runs.h"

enum { STEPS = 3, VARIANTS = 4 };

/* Plain; with a training window; with intervals and running scores; with both, empirical. */
static inline basecast_options options_for(int64_t variant) {
    static const double level = 90;
    return *OPTIONS(.period = 4, .horizon = STEPS, .window = variant % 2 ? 30 : 0, .levels = &level,
                    .level_count = variant >= 2, .metrics = variant >= 2 ? "rmse" : NULL,
                    .intervals = variant == 3);
}

typedef struct answers {
    double points[STEPS];
    double upper[STEPS];
    double score;
} answers;

static inline answers continue_with(basecast_forecaster *stream, const double *values,
                                    int64_t count, int64_t variant) {
    answers got = {0};
    assert_ok(basecast_forecaster_update(stream, values, count / 2, ERR));
    for (int64_t t = count / 2; t < count; t++) {
        assert_ok(basecast_forecaster_step(stream, values[t], got.points, ERR));
    }
    assert_ok(basecast_forecaster_predict(stream, STEPS, got.points, ERR));
    if (variant >= 2) {
        assert_ok(basecast_forecaster_quantiles(stream, STEPS, SERIES(0.95), got.upper, ERR));
        assert_ok(basecast_forecaster_score(stream, "rmsse", &got.score, NULL, ERR));
    }
    return got;
}

#endif
