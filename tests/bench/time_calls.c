/* time_calls JOB INSTRUCTION_SET: times a job from C, and writes its seconds and its answers.
 *
 * JOB is `simple`, `monitor`, a method to stream, or `gsl_mean` or `gsl_median` for the peer's
 * stream. */
#include "series.h"

#include <basecast.h>
#include <gsl/gsl_movstat.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WINDOW = 24, TEST = 24, CALLS = 200, ROUNDS = 5 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void time_simple(series y, const basecast_host *host) {
    const basecast_options options = {
        .size = sizeof options, .methods = "simple", .test = TEST, .host = host};
    basecast_result *result = NULL;
    basecast_error error;
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = now();
        for (int call = 0; call < CALLS; call++) {
            basecast_result_destroy(result);
            require(!basecast_evaluate(y.values, y.length, &options, &result, &error),
                    error.message);
        }
        best = fmin(best, (now() - start) / CALLS);
    }
    series_write(&best, 1);
    series_write(basecast_result_scores(result, 0), basecast_result_method_count(result));
    basecast_result_destroy(result);
}

/* The model is the last value. The answer is the bytes that the monitor holds at the end. */
static void time_monitor(series y, const basecast_host *host) {
    const basecast_options options = {.size = sizeof options, .period = WINDOW, .host = host};
    basecast_monitor *monitor = NULL;
    basecast_monitor_info info = {.size = sizeof info};
    basecast_error error;
    require(!basecast_monitor_create(NULL, 0, &options, &monitor, &error), error.message);
    const double start = now();
    for (int64_t t = 1; t < y.length; t++) {
        require(!basecast_monitor_observe(monitor, y.values[t], y.values[t - 1], &error),
                error.message);
    }
    const double seconds = now() - start;
    require(!basecast_monitor_describe(monitor, &info, &error), error.message);
    series_write((const double[]){seconds, (double)info.bytes}, 2);
    basecast_monitor_destroy(monitor);
}

/* The streams replace each value with the forecast that follows it, and return the seconds. */
static double stream_ours(series y, const char *method, const basecast_host *host) {
    const basecast_options options = {.size = sizeof options, .host = host};
    basecast_forecaster *stream = NULL;
    basecast_error error;
    require(!basecast_forecaster_create(method, &options, &stream, &error), error.message);
    basecast_status failed = BASECAST_OK;
    const double start = now();
    for (int64_t t = 0; t < y.length; t++) {
        failed |= basecast_forecaster_step(stream, y.values[t], &y.values[t], &error);
    }
    const double seconds = now() - start;
    require(!failed, error.message);
    basecast_forecaster_destroy(stream);
    return seconds;
}

static double stream_gsl(series y, const gsl_movstat_accum *kind) {
    void *state = malloc(kind->size(WINDOW));
    require(state != NULL, "out of memory");
    kind->init(WINDOW, state);
    const double start = now();
    for (int64_t t = 0; t < y.length; t++) {
        kind->insert(y.values[t], state);
        kind->get(NULL, &y.values[t], state);
    }
    const double seconds = now() - start;
    free(state);
    return seconds;
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: time_calls JOB INSTRUCTION_SET");
    const char *job = argv[1];
    const basecast_host host = {.size = sizeof host, .instruction_set = strtol(argv[2], NULL, 10)};
    const series y = series_read();
    if (strcmp(job, "simple") == 0) {
        time_simple(y, &host);
    } else if (strcmp(job, "monitor") == 0) {
        time_monitor(y, &host);
    } else {
        const double seconds = strcmp(job, "gsl_mean") == 0 ? stream_gsl(y, gsl_movstat_accum_mean)
                               : strcmp(job, "gsl_median") == 0
                                   ? stream_gsl(y, gsl_movstat_accum_median)
                                   : stream_ours(y, job, &host);
        series_write(&seconds, 1);
        series_write(y.values + WINDOW, y.length - WINDOW);
    }
    free(y.values);
    return EXIT_SUCCESS;
}
