/* A series with a good model's forecasts, and short ways to drive a monitor over them. */
#ifndef SUPPORT_MONITORS_H
#define SUPPORT_MONITORS_H

#include "support/runs.h"

enum { LENGTH = 3000, PERIOD = 24 };

/* A daily cycle with noise of size 1, and forecasts that foresee half of the noise. */
static double values[LENGTH], forecasts[LENGTH];

static inline int set_up(void **state) {
    (void)state;
    uint64_t seed = 1901;
    for (int64_t t = 0; t < LENGTH; t++) {
        const double noise = random_normal(&seed);
        forecasts[t] = 50 + 8 * sin((double)t * 6.283185307179586 / PERIOD) + noise / 2;
        values[t] = forecasts[t] + noise / 2;
    }
    return 0;
}

static inline basecast_monitor *monitor_of(const double *history, int64_t length,
                                           const basecast_options *options) {
    basecast_monitor *monitor = NULL;
    assert_ok(basecast_monitor_create(history, length, options, &monitor, ERR));
    return monitor;
}

static inline void feed(basecast_monitor *monitor, int64_t from, int64_t to) {
    assert_ok(basecast_monitor_update(monitor, values + from, forecasts + from, to - from, ERR));
}

static inline basecast_verdict verdict_of(const basecast_monitor *monitor) {
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_monitor_verdict(monitor, &verdict, ERR));
    return verdict;
}

static inline basecast_monitor_info info_of(const basecast_monitor *monitor) {
    basecast_monitor_info info = {.size = sizeof info};
    assert_ok(basecast_monitor_describe(monitor, &info, ERR));
    return info;
}

static inline double score_of(const basecast_monitor *monitor, int64_t method, const char *metric) {
    double score = 0;
    assert_ok(basecast_monitor_score(monitor, method, metric, &score, ERR));
    return score;
}

static inline void assert_says(const basecast_monitor *monitor, const char *words) {
    char text[BASECAST_TEXT_CAPACITY];
    assert_ok(basecast_monitor_sentence(monitor, text, sizeof text, ERR));
    if (strstr(text, words) == NULL) {
        fail_msg("\"%s\" lacks \"%s\"", text, words);
    }
}

static inline unsigned char *bytes_of(const basecast_monitor *monitor, int64_t *length) {
    assert_ok(basecast_monitor_save(monitor, NULL, 0, length, ERR));
    unsigned char *bytes = malloc((size_t)*length);
    assert_ok(basecast_monitor_save(monitor, bytes, *length, length, ERR));
    return bytes;
}

static inline basecast_monitor *copy_of(const basecast_monitor *monitor) {
    int64_t length = 0;
    unsigned char *bytes = bytes_of(monitor, &length);
    basecast_monitor *copy = NULL;
    assert_ok(basecast_monitor_load(bytes, length, NULL, &copy, ERR));
    free(bytes);
    return copy;
}

/* Destroys both. */
static inline void assert_twins(basecast_monitor *a, basecast_monitor *b) {
    int64_t lengths[2];
    unsigned char *bytes[2] = {bytes_of(a, &lengths[0]), bytes_of(b, &lengths[1])};
    assert_int_equal(lengths[0], lengths[1]);
    assert_same(bytes[0], bytes[1], lengths[0]);
    const basecast_verdict verdicts[2] = {verdict_of(a), verdict_of(b)};
    assert_same(&verdicts[0], &verdicts[1], 1);
    free(bytes[0]);
    free(bytes[1]);
    basecast_monitor_destroy(a);
    basecast_monitor_destroy(b);
}

#endif
