/* Prints the tables of docs/streams.md: what each kind of stream costs, and then many monitors
 * with a checkpoint and a restore. It fails if a restored monitor differs in any bit.
 *
 * usage: monitors [COUNT]     by default 100,000, which take 3 GB and a file of 1.5 GB */
#include <basecast.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { PERIOD = 24, HISTORY = 1344, TIMED = 50000, ROUNDS = 3, SNAPSHOT_ROOM = 1 << 20 };
enum { LENGTH = HISTORY + TIMED };

static double values[LENGTH], forecasts[LENGTH];
static unsigned char snapshot[SNAPSHOT_ROOM];
static basecast_error error;

static void require(int holds, const char *message) {
    if (!holds) {
        (void)fprintf(stderr, "%s\n", message);
        exit(1);
    }
}

static void check(basecast_status status) {
    require(status == BASECAST_OK, error.message);
}

static double seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

static double uniform_noise(uint64_t *seed) {
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return (double)(*seed >> 11) * 0x1p-52 - 1;
}

/* Hours with a daily and a weekly cycle on a wandering level. The model knows all but the noise. */
static void make_series(void) {
    uint64_t seed = 19;
    double level = 0;
    for (int t = 0; t < LENGTH; t++) {
        level = 0.99 * level + uniform_noise(&seed);
        forecasts[t] =
            100 + level + 10 * sin(t * 6.283185307179586 / PERIOD) + 4 * (t / PERIOD % 7 < 5);
        values[t] = forecasts[t] + 2 * uniform_noise(&seed);
    }
}

static void print_row(const char *kind, int64_t bytes, int64_t saved, double time) {
    printf("| %s | %" PRId64 " | %" PRId64 " | %.0f |\n", kind, bytes, saved, 1e9 * time / TIMED);
}

/* With `level`, the band is read after each value, as for an alert. */
static void time_forecaster(const char *kind, const char *method, const char *metrics,
                            double level) {
    const basecast_options options = {.size = sizeof options,
                                      .period = PERIOD,
                                      .metrics = metrics,
                                      .levels = &level,
                                      .level_count = level > 0};
    const double probabilities[] = {(100 - level) / 200, (100 + level) / 200};
    basecast_forecaster *stream = NULL;
    int64_t bytes = 0, saved = 0;
    double best = INFINITY;
    check(basecast_forecaster_size(method, &options, &bytes, &error));
    check(basecast_forecaster_create(method, &options, &stream, &error));
    for (int round = 0; round < ROUNDS; round++) {
        check(basecast_forecaster_fit(stream, values, HISTORY, &error));
        const double start = seconds();
        for (int t = HISTORY; t < LENGTH; t++) {
            double out[2];
            check(basecast_forecaster_step(stream, values[t], out, &error));
            if (level > 0) {
                check(basecast_forecaster_quantiles(stream, 1, probabilities, 2, out, &error));
            }
        }
        best = fmin(best, seconds() - start);
    }
    check(basecast_forecaster_save(stream, NULL, 0, &saved, &error));
    basecast_forecaster_destroy(stream);
    print_row(kind, bytes, saved, best);
}

static int64_t bytes_held(const basecast_monitor *monitor) {
    basecast_monitor_info info = {.size = sizeof info};
    check(basecast_monitor_describe(monitor, &info, &error));
    return info.bytes;
}

static int64_t save(const basecast_monitor *monitor) {
    int64_t length = 0;
    check(basecast_monitor_save(monitor, snapshot, sizeof snapshot, &length, &error));
    return length;
}

/* It starts from nothing, so every fit is timed. */
static void time_monitor(const char *kind, basecast_options options, int reads_verdict) {
    int64_t bytes = 0, saved = 0;
    double best = INFINITY;
    options.size = sizeof options;
    for (int round = 0; round < ROUNDS; round++) {
        basecast_monitor *monitor = NULL;
        basecast_verdict verdict = {.size = sizeof verdict};
        check(basecast_monitor_create(NULL, 0, &options, &monitor, &error));
        const double start = seconds();
        for (int t = 0; t < TIMED; t++) {
            check(basecast_monitor_observe(monitor, values[t], forecasts[t], &error));
            if (reads_verdict) {
                check(basecast_monitor_verdict(monitor, &verdict, &error));
            }
        }
        best = fmin(best, seconds() - start);
        bytes = bytes_held(monitor);
        saved = save(monitor);
        basecast_monitor_destroy(monitor);
    }
    print_row(kind, bytes, saved, best);
}

static void time_each_kind(void) {
    printf("| stream | bytes | snapshot | ns a point |\n|---|--:|--:|--:|\n");
    time_forecaster("`seasonal_naive`", "seasonal_naive", NULL, 0);
    time_forecaster("`rolling_median:24`", "rolling_median:24", NULL, 0);
    time_forecaster("`ses`", "ses", NULL, 0);
    time_forecaster("`auto`", "auto", NULL, 0);
    time_forecaster("`ses` with scores", "ses", "rmse", 0);
    time_forecaster("`ses` with scores and coverage", "ses", "rmse,coverage:99", 0);
    time_forecaster("`ses`, reading a 99% band", "ses", NULL, 99);
    time_forecaster("`rolling_median:24`, reading a 99% band", "rolling_median:24", NULL, 99);
    time_forecaster("`auto`, reading a 99% band", "auto", NULL, 99);
    time_monitor("monitor", (basecast_options){.period = PERIOD}, 0);
    time_monitor("monitor, reading the verdict", (basecast_options){.period = PERIOD}, 1);
    time_monitor("monitor at lead 24", (basecast_options){.period = PERIOD, .horizon = 24}, 0);
    time_monitor("monitor at period 288", (basecast_options){.period = 288}, 0);
    time_monitor("monitor without `auto`",
                 (basecast_options){.period = PERIOD, .methods = "naive,seasonal_naive"}, 0);
}

/* Each monitor starts from two weeks, so a refit comes a week later: after the checkpoint. */
enum { FLEET_HISTORY = 14 * PERIOD, CHECKPOINT = 20 * PERIOD, FLEET_END = 22 * PERIOD };

static int64_t offset_of(int64_t monitor) {
    return monitor % (LENGTH - FLEET_END);
}

/* As in a service, each hour visits every monitor, so none stays in the cache. */
static void run_fleet(basecast_monitor **fleet, int64_t count, int from, int to) {
    for (int t = from; t < to; t++) {
        for (int64_t i = 0; i < count; i++) {
            const int64_t at = offset_of(i) + t;
            check(basecast_monitor_observe(fleet[i], values[at], forecasts[at], &error));
        }
    }
}

/* FNV-1a of all that it holds. It destroys the monitor. */
static uint64_t final_hash(basecast_monitor *monitor) {
    const int64_t length = save(monitor);
    uint64_t hash = UINT64_C(14695981039346656037);
    for (int64_t i = 0; i < length; i++) {
        hash = (hash ^ snapshot[i]) * UINT64_C(1099511628211);
    }
    basecast_monitor_destroy(monitor);
    return hash;
}

static double write_checkpoint(basecast_monitor **fleet, int64_t count, FILE *file) {
    double bytes = 0;
    for (int64_t i = 0; i < count; i++) {
        const int64_t length = save(fleet[i]);
        require(fwrite(&length, sizeof length, 1, file) == 1 &&
                    fwrite(snapshot, (size_t)length, 1, file) == 1,
                "the checkpoint cannot be written");
        bytes += (double)length;
    }
    return bytes;
}

static void read_checkpoint(basecast_monitor **fleet, int64_t count, FILE *file) {
    require(fseek(file, 0, SEEK_SET) == 0, "the checkpoint cannot be read");
    for (int64_t i = 0; i < count; i++) {
        int64_t length = 0;
        require(fread(&length, sizeof length, 1, file) == 1 && length <= SNAPSHOT_ROOM &&
                    fread(snapshot, (size_t)length, 1, file) == 1,
                "the checkpoint cannot be read");
        check(basecast_monitor_load(snapshot, length, NULL, &fleet[i], &error));
    }
}

static void time_fleet(int64_t count) {
    basecast_monitor **fleet = calloc((size_t)count, sizeof(basecast_monitor *));
    uint64_t *hashes = calloc((size_t)count, sizeof *hashes);
    FILE *file = tmpfile();
    require(fleet != NULL && hashes != NULL && file != NULL, "no memory, or no temporary file");
    const basecast_options options = {.size = sizeof options, .period = PERIOD};
    printf("\n| %" PRId64 " monitors | processor time |\n|---|--:|\n", count);

    double start = seconds();
    for (int64_t i = 0; i < count; i++) {
        check(basecast_monitor_create(values + offset_of(i), FLEET_HISTORY, &options, &fleet[i],
                                      &error));
    }
    printf("| create them, in %.2f GB | %.1f s |\n", (double)(count * bytes_held(fleet[0])) / 1e9,
           seconds() - start);

    start = seconds();
    run_fleet(fleet, count, FLEET_HISTORY, CHECKPOINT);
    printf("| a point for each, between refits | %.0f ms |\n",
           1e3 * (seconds() - start) / (CHECKPOINT - FLEET_HISTORY));

    start = seconds();
    const double bytes = write_checkpoint(fleet, count, file);
    printf("| a checkpoint of %.2f GB | %.1f s |\n", bytes / 1e9, seconds() - start);

    run_fleet(fleet, count, CHECKPOINT, FLEET_END);
    for (int64_t i = 0; i < count; i++) {
        hashes[i] = final_hash(fleet[i]);
    }

    start = seconds();
    read_checkpoint(fleet, count, file);
    printf("| the restore | %.1f s |\n", seconds() - start);

    run_fleet(fleet, count, CHECKPOINT, FLEET_END);
    for (int64_t i = 0; i < count; i++) {
        require(final_hash(fleet[i]) == hashes[i], "a restored monitor went its own way");
    }
    printf("\nAll continued bit for bit, through a refit.\n");
    (void)fclose(file);
    free(hashes);
    free((void *)fleet);
}

int main(int argc, char **argv) {
    const int64_t count = argc > 1 ? strtoll(argv[1], NULL, 10) : 100000;
    require(count > 0, "usage: monitors [COUNT]");
    make_series();
    time_each_kind();
    time_fleet(count);
    return 0;
}
