/* Every path to a median, on every instruction set, against sorting each window. */
#include "methods/methods.h"
#include "methods/window/rolling_median.h"
#include "support/check.h"

#include <float.h>

extern const bc_family basecast__expanding_median, basecast__seasonal_median;

enum { LONGEST = 60000, SHAPES = 8, MARGIN = 8 };

static double series[LONGEST];

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The median of at[-period], ..., at[-window * period]; NaN if none is observed. */
static double slow_median(const double *at, int64_t period, int64_t window) {
    static double kept[LONGEST];
    size_t count = 0;
    for (int64_t k = 1; k <= window; k++) {
        if (!isnan(at[-k * period])) {
            kept[count++] = at[-k * period];
        }
    }
    qsort(kept, count, sizeof(double), ascending);
    return count == 0 ? NAN : (kept[(count - 1) / 2] / 2 + kept[count / 2] / 2) + 0.0;
}

/* The forecast for `time`: that of the latest window that is not empty. */
static double slow_forecast(const bc_method *method, int64_t time) {
    const int64_t window = method->family == &basecast__expanding_median ? LONGEST : method->window;
    double level = NAN;
    for (; isnan(level) && time >= method->period; time -= method->period) {
        level = slow_median(series + time, method->period, bc_min(window, time / method->period));
    }
    return level;
}

static void assert_same(double got, double want) {
    assert_near_or_nan(got, want, 0);
    assert_true(isnan(want) || !signbit(got) == !signbit(want));
}

/* Returns whether the series may have holes. */
static int make_series(uint64_t *seed, int64_t length) {
    const double shares[] = {0, 0, 0, 0.01, 0.3, 0.95};
    const double missing = shares[random_between(seed, 0, COUNT(shares) - 1)];
    const int64_t shape = random_between(seed, 0, SHAPES + 3);
    random_series(seed, series, length, missing);
    for (int64_t i = 0; i < length && shape < SHAPES; i++) {
        const double draw = random_uniform(seed);
        const double shapes[SHAPES] = {(double)i,
                                       (double)-i,
                                       3,
                                       floor(4 * draw),
                                       draw < 0.5 ? -0.0 : 0.0,
                                       (2 * draw - 1) * DBL_MAX,
                                       (double)(i % 2 == 0 ? i : -i),
                                       floor(50 * sin((double)i / 150) + 3 * draw)};
        series[i] = isnan(series[i]) ? NAN : shapes[shape];
    }
    return missing > 0;
}

static void check_block(const bc_median_kernels *kernels, const basecast_host *host, uint64_t *seed,
                        const int64_t *windows, int64_t count, int64_t period, int64_t length) {
    const int64_t before = windows[count - 1] * period;
    const int has_holes = make_series(seed, before + length);
    bc_arena arena = basecast__arena_open(host, NULL, 0);
    bc_work work = {host, &arena, ERR, NULL};
    double *padded = malloc((size_t)(before + length + 2 * MARGIN) * sizeof(double));
    for (int64_t i = -MARGIN; i < before + length + MARGIN; i++) {
        padded[MARGIN + i] = i >= 0 && i < before + length - 1 ? series[i] : NAN;
    }
    double *rows[BC_MAX_WINDOW_ROWS];
    for (int64_t r = 0; r < count; r++) {
        rows[r] = BC_TAKE(&arena, double, length + MARGIN);
    }
    const bc_window_block block = {.at = padded + MARGIN + before,
                                   .length = length,
                                   .period = period,
                                   .windows = windows,
                                   .count = count,
                                   .has_holes = has_holes,
                                   .rows = rows};
    assert_ok(kernels->medians(&block, &work));
    for (int64_t r = 0; r < count; r++) {
        for (int64_t i = 0; i < length; i += random_between(seed, 1, 1 + windows[r] / 16)) {
            assert_same(rows[r][i], slow_median(block.at + i, period, windows[r]));
        }
    }
    free(padded);
    basecast__arena_close(&arena);
}

static int64_t random_period(uint64_t *seed) {
    return random_uniform(seed) < 0.6 ? 1 : random_between(seed, 2, 13);
}

TEST(the_insertion_network_agrees_with_sorting) {
    uint64_t seed = 1;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int round = 0; round < 200; round++) {
            int64_t windows[BC_MAX_INSERTED];
            int64_t count = 0;
            for (int64_t w = 1; w <= 1 + round % BC_MAX_INSERTED; w++) {
                windows[count] = w;
                count += count == 0 || random_uniform(&seed) < 0.7;
            }
            check_block(BC_KERNELS(basecast__medians_by_insertion, host.instruction_set), &host,
                        &seed, windows, count, random_period(&seed), random_between(&seed, 1, 70));
        }
    }
}

TEST(tiles_agree_with_sorting) {
    const int64_t wide[] = {254, 255, 256, 257, 511, 1000, 1001, 1024};
    uint64_t seed = 2;
    FOR_EACH_INSTRUCTION_SET(host) {
        const bc_median_kernels *kernels =
            BC_KERNELS(basecast__medians_by_tiles, host.instruction_set);
        for (int64_t window = 7; window < 135; window++) {
            check_block(kernels, &host, &seed, (int64_t[]){window, window + 1}, 2,
                        random_period(&seed), random_between(&seed, 1, window % 3 ? 1200 : 40));
        }
        for (int64_t i = 0; i < COUNT(wide); i++) {
            check_block(kernels, &host, &seed, wide + i, 1, random_period(&seed),
                        random_between(&seed, 1, 9000));
        }
        check_block(kernels, &host, &seed, (int64_t[]){BC_MAX_TILED}, 1, 1, 40000);
    }
}

static bc_method resolved(const bc_family *family, int64_t period, int64_t window) {
    bc_method method = {.family = family, .period = period, .window = window};
    bc_method_resolve(&method);
    return method;
}

/* Feeds the series by steps and by batches of any size, and moves the state between them. */
static void check_stream(const bc_method *method, const basecast_host *host, uint64_t *seed,
                         int64_t length) {
    const bc_family *family = method->family;
    bc_work work = {host, NULL, ERR, NULL};
    void *state = malloc((size_t)method->size);
    make_series(seed, length);
    assert_ok(basecast__method_open(method, state, &work));
    for (int64_t seen = 0; seen < length;) {
        const int64_t longest = random_uniform(seed) < 0.02 ? length : 1 + length / 100;
        const int64_t count = bc_min(length - seen, random_between(seed, 1, longest));
        assert_ok(bc_method_reserve(method, state, count, &work));
        assert_ok(family->advance(method, state, series + seen, count - 1, &work));
        seen += count;
        assert_same(family->step(method, state, series[seen - 1]), slow_forecast(method, seen));
        void *moved = memcpy(malloc((size_t)method->size), state, (size_t)method->size);
        free(state);
        state = moved;
        double point = 0;
        const int64_t ahead = random_between(seed, 0, method->period - 1);
        assert_ok(family->predict(method, state, ahead, 1, &point, &work));
        assert_same(point, slow_forecast(method, seen + ahead));
    }
    bc_method_close(method, state, host);
    free(state);
}

TEST(streams_agree_with_sorting) {
    const int64_t windows[] = {1, 2, 3, 7, 8, 9, 24, 33, 127, 128, 223, 224, 225, 226, 601};
    uint64_t seed = 3;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int round = 0; round < 6 * COUNT(windows); round++) {
            const bc_method rolling = resolved(&basecast__seasonal_median, round % 4 ? 1 : 3,
                                               windows[round % COUNT(windows)]);
            check_stream(&rolling, &host, &seed, 50 + 6 * rolling.min_history);
            const bc_method expanding = resolved(&basecast__expanding_median, 1, 0);
            check_stream(&expanding, &host, &seed, random_between(&seed, 1, 700));
        }
    }
}

typedef struct checker {
    bc_sink sink;
    uint64_t seed;
    int64_t reach;
    int64_t stride; /* the longest between two checked levels */
    int64_t taken;
} checker;

static basecast_status check_blocks(bc_sink *sink, const bc_method *methods,
                                    const bc_forecast_block *blocks, int64_t count,
                                    int64_t first_origin, int64_t origin_count) {
    checker *check = (checker *)sink;
    for (int64_t m = 0; m < count; m++) {
        const int64_t levels = origin_count + bc_min(methods[m].period, check->reach) - 1;
        for (int64_t i = 0; i < levels; i += random_between(&check->seed, 1, check->stride)) {
            assert_same(blocks[m].level[i], slow_forecast(&methods[m], first_origin + i));
        }
    }
    check->taken += count * origin_count;
    return BASECAST_OK;
}

static void check_sweep(const bc_method *methods, int64_t count, const basecast_host *host,
                        uint64_t *seed, int64_t first_origin, int64_t origin_count) {
    const int64_t length = first_origin + origin_count - 1;
    const int has_holes = make_series(seed, length);
    double *exact = malloc((size_t)length * sizeof(double));
    memcpy(exact, series, (size_t)length * sizeof(double));
    bc_arena arena = basecast__arena_open(host, NULL, 0);
    bc_work work = {host, &arena, ERR, NULL};
    const bc_span span = {exact,        length,       has_holes,
                          first_origin, origin_count, random_between(seed, 1, 9)};
    checker check = {{check_blocks}, *seed, span.reach, 1 + origin_count / 100, 0};
    assert_ok(methods->family->sweep(methods, count, &span, &check.sink, &work));
    assert_int_equal(check.taken, count * origin_count);
    basecast__arena_close(&arena);
    free(exact);
}

TEST(the_expanding_sweep_agrees_with_sorting) {
    const bc_method method = resolved(&basecast__expanding_median, 1, 0);
    uint64_t seed = 4;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int64_t end = 2; end < 300; end++) {
            const int64_t first = random_between(&seed, 1, end - 1);
            check_sweep(&method, 1, &host, &seed, first, end - first);
        }
        for (int round = 0; round < 10; round++) {
            check_sweep(&method, 1, &host, &seed, random_between(&seed, 1, 2000), 2500);
        }
    }
}

/* A first origin below the window stands for an expanding median under a training window. */
TEST(the_rolling_sweep_agrees_with_sorting) {
    uint64_t seed = 5;
    FOR_EACH_INSTRUCTION_SET(host) {
        for (int round = 0; round < 60; round++) {
            const int64_t period = random_period(&seed);
            bc_method methods[4];
            for (int64_t m = 0, window = 0; m < COUNT(methods); m++) {
                window += random_between(&seed, 1, m < 2 ? 15 : 150);
                methods[m] = resolved(&basecast__seasonal_median, period, window);
            }
            const int64_t first = period == 1 && round % 2 ? random_between(&seed, 1, 50)
                                                           : methods[3].min_history + round;
            check_sweep(methods, COUNT(methods), &host, &seed, first,
                        random_between(&seed, 1, round % 3 ? 30 : 3000));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_insertion_network_agrees_with_sorting),
        cmocka_unit_test(tiles_agree_with_sorting),
        cmocka_unit_test(streams_agree_with_sorting),
        cmocka_unit_test(the_expanding_sweep_agrees_with_sorting),
        cmocka_unit_test(the_rolling_sweep_agrees_with_sorting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
