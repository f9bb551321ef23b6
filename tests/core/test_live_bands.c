/* A stream's bands follow its recent errors, and forget a glitch. */
#include "support/runs.h"

enum { STREAMS = 12, HISTORY = 300, SETTLING = 500, WATCHED = 300 };

static const char *const methods[] = {"ses",
                                      "holt",
                                      "damped",
                                      "naive2",
                                      "theta",
                                      "comb",
                                      "rolling_mean:24",
                                      "rolling_median:5",
                                      "auto",
                                      "holt_winters",
                                      "stl",
                                      "linear"};

/* A level that wanders, and noise. */
static double next_value(uint64_t *seed, double *level, double noise) {
    *level += 0.3 * noise * random_normal(seed);
    return 1000 + *level + noise * random_normal(seed);
}

static basecast_forecaster *started(const char *method, uint64_t *seed, double *level) {
    double history[HISTORY];
    for (int t = 0; t < HISTORY; t++) {
        history[t] = next_value(seed, level, 1);
    }
    return fitted(method, history, HISTORY, OPTIONS(.levels = &(double){99}, .level_count = 1));
}

/* Returns the width of the 99% band before the value, and counts the value if it falls outside. */
static double watch(basecast_forecaster *stream, double value, int *outside) {
    double bounds[2];
    assert_ok(basecast_forecaster_quantiles(stream, 1, SERIES(0.005, 0.995), bounds, ERR));
    assert_ok(basecast_forecaster_update(stream, &value, 1, ERR));
    *outside += !(value >= bounds[0] && value <= bounds[1]);
    return bounds[1] - bounds[0];
}

TEST(a_band_follows_a_fivefold_rise_in_noise) {
    for (int64_t m = 0; m < COUNT(methods); m++) {
        uint64_t seed = 1;
        int outside = 0, early = 0;
        for (int i = 0; i < STREAMS; i++) {
            double level = 0;
            basecast_forecaster *stream = started(methods[m], &seed, &level);
            for (int t = 0; t < SETTLING + WATCHED; t++) {
                watch(stream, next_value(&seed, &level, 5), t < SETTLING ? &early : &outside);
            }
            basecast_forecaster_destroy(stream);
        }
        assert_in_range(outside, 1, 0.03 * STREAMS * WATCHED);
    }
}

TEST(a_band_forgets_a_glitch) {
    for (int64_t m = 0; m < COUNT(methods); m++) {
        uint64_t seed = 2;
        for (int i = 0, outside = 0; i < STREAMS; i++) {
            double level = 0, width = 0;
            basecast_forecaster *stream = started(methods[m], &seed, &level);
            const double usual = watch(stream, 1e6, &outside);
            for (int t = 0; t < SETTLING; t++) {
                width = watch(stream, next_value(&seed, &level, 1), &outside);
            }
            assert_true(width < 2 * usual && width > usual / 2);
            basecast_forecaster_destroy(stream);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_band_follows_a_fivefold_rise_in_noise),
        cmocka_unit_test(a_band_forgets_a_glitch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
