#include "support/rates.h"

#include "support/check.h"

#define AT_MOST(percent)                                                                           \
    { 0, percent }
#define AT_LEAST(percent)                                                                          \
    { percent, 100 }
#define NO_AIM                                                                                     \
    { 0, 100 }
#define ANY                                                                                        \
    { 0, 0 }

const rate_case rate_cases[] = {
    {"normal errors", RATE_WALK, 1, 60, 1, 1, 0, 0, AT_MOST(7), AT_MOST(7)},
    {"normal errors", RATE_WALK, 1, 60, 6, 1, 0, 0, AT_MOST(7), AT_MOST(7)},
    {"normal errors", RATE_WALK, 1, 24, 6, 1, 0, 0, AT_MOST(7), AT_MOST(7)},
    {"normal errors", RATE_WALK, 1, 60, 12, 1, 0, 0, AT_MOST(7), AT_MOST(7)},
    {"AR(0.8) errors", RATE_WALK, 1, 60, 1, 1, 0, 0.8, AT_MOST(7), AT_MOST(7)},
    {"AR(0.8) errors", RATE_WALK, 1, 200, 1, 1, 0, 0.8, AT_MOST(7), AT_MOST(7)},
    {"zero for rare demand", RATE_RARE_DEMAND, 1, 60, 1, 1, 0, 0, AT_MOST(7), ANY},
    {"common shock", RATE_WALK, 100, 24, 1, 1, 0.3, 0, AT_MOST(8), AT_MOST(8)},
    {"common shock", RATE_WALK, 100, 24, 6, 1, 0.3, 0, AT_MOST(8), AT_MOST(8)},
    {"common AR(0.8) shock", RATE_WALK, 100, 60, 1, 1, 0.3, 0.8, AT_MOST(8), AT_MOST(8)},
    {"rare blow-ups", RATE_BLOW_UPS, 100, 24, 1, 1, 0, 0, AT_MOST(6), ANY},
    {"rare blow-ups, 5% worse", RATE_BLOW_UPS, 100, 24, 1, 1.05, 0, 0, AT_MOST(6), ANY},
    {"one miss of the level", RATE_LEVEL_MISS, 100, 1, 12, 1, 0, 0, AT_MOST(8), ANY},
    {"better on small series", RATE_SMALL_ONES, 200, 24, 1, 1, 0, 0, AT_MOST(6), ANY},
    {"white noise", RATE_WHITE_NOISE, 1, 24, 6, 1, 0, 0, AT_MOST(7), ANY},
    {"white noise", RATE_WHITE_NOISE, 1, 60, 12, 1, 0, 0, AT_MOST(7), ANY},
    {"a new best baseline", RATE_NEW_BEST, 1, 24, 6, 1, 0, 0, AT_MOST(7), ANY},
    {"a new best baseline", RATE_NEW_BEST, 1, 60, 12, 1, 0, 0, AT_MOST(7), ANY},
    {"a shrunk copy of drift", RATE_SHRUNK_COPY, 1, 60, 1, 1, 0, 0, AT_MOST(7), ANY},
    {"a shrunk copy of drift", RATE_SHRUNK_COPY, 1, 24, 6, 1, 0, 0, AT_MOST(7), ANY},
    {"a shrunk copy of drift", RATE_SHRUNK_COPY, 1, 60, 12, 1, 0, 0, AT_MOST(7), ANY},
    {"half the RMSE", RATE_WALK, 1, 24, 1, 0.5, 0, 0, AT_LEAST(85), ANY},
    {"half the RMSE", RATE_WALK, 1, 24, 6, 0.5, 0, 0, AT_LEAST(68), ANY},
    {"half the RMSE", RATE_WALK, 1, 60, 12, 0.5, 0, 0, AT_LEAST(80), ANY},
    {"0.6, foresees a jump", RATE_JUMP, 1, 60, 1, 0.6, 0, 0, AT_LEAST(90), ANY},
    {"0.6, foresees a spike", RATE_SPIKE, 1, 60, 1, 0.6, 0, 0, AT_LEAST(90), ANY},
    {"common shock, 0.8", RATE_WALK, 100, 24, 1, 0.8, 0.3, 0, AT_LEAST(88), ANY},
    {"common shock, 1.25", RATE_WALK, 100, 24, 1, 1.25, 0.3, 0, ANY, AT_LEAST(85)},
    {"true rates of sparse items", RATE_SPARSE_ITEMS, 1000, 24, 1, 1, 0, 0, AT_LEAST(90), ANY},
    {"AR(0.8) errors", RATE_WALK, 1, 24, 6, 1, 0, 0.8, NO_AIM, ANY},
    {"AR(0.8) errors", RATE_WALK, 1, 60, 12, 1, 0, 0.8, NO_AIM, ANY},
    {"rare blow-ups", RATE_BLOW_UPS, 1, 24, 1, 1, 0, 0, NO_AIM, ANY},
    {"rare blow-ups", RATE_BLOW_UPS, 1, 60, 1, 1, 0, 0, NO_AIM, ANY},
    {"AR(0.99) errors", RATE_WALK, 1, 60, 1, 1, 0, 0.99, NO_AIM, ANY},
    {"common shock", RATE_WALK, 100, 1, 1, 1, 0.3, 0, NO_AIM, ANY},
};
const int64_t rate_case_count = COUNT(rate_cases);

enum { HISTORY = 96, LONGEST = 320 };

#define SMOOTHING 0.3

/* Errors of both sides with variance 1, half of it shared. */
typedef struct error_pair {
    double baseline[LONGEST], model[LONGEST];
} error_pair;

static void draw_errors(uint64_t *seed, int64_t length, double persistence, error_pair *errors) {
    double parts[3] = {0};
    for (int64_t t = 0; t < length; t++) {
        const double kept = t == 0 ? 0 : persistence;
        for (int i = 0; i < 3; i++) {
            parts[i] = kept * parts[i] + sqrt(1 - kept * kept) * random_normal(seed);
        }
        errors->baseline[t] = sqrt(0.5) * (parts[0] + parts[1]);
        errors->model[t] = sqrt(0.5) * (parts[0] + parts[2]);
    }
}

/* A series, and the model's error for each point one step ahead. */
typedef struct simulated {
    double values[LONGEST], errors[LONGEST];
} simulated;

static double model_ratio(const rate_case *which, uint64_t *seed, double size) {
    if (which->kind == RATE_BLOW_UPS) {
        const double large = sqrt((which->ratio * which->ratio - 0.98 * 0.49) / 0.02);
        return random_uniform(seed) < 0.02 ? large : 0.7;
    }
    if (which->kind == RATE_SMALL_ONES) {
        return log(size) < 0.8416 /* the normal's fourth quintile */ ? 0.95 : 1.1;
    }
    return which->ratio;
}

static void draw_walk(const rate_case *which, uint64_t *seed, int64_t length,
                      const error_pair *common, simulated *series) {
    const double size = exp(random_normal(seed));
    const double shared = sqrt(which->common);
    const double own = sqrt(1 - which->common);
    const int64_t event = which->kind == RATE_JUMP || which->kind == RATE_SPIKE
                              ? random_between(seed, HISTORY, length - 2)
                              : -2;
    error_pair errors;
    draw_errors(seed, length, which->series == 1 ? which->persistence : 0, &errors);
    double level = 100;
    for (int64_t t = 0; t < length; t++) {
        level += own * errors.baseline[t] + shared * common->baseline[t];
        level += t == event ? 20 : t == event + 1 && which->kind == RATE_SPIKE ? -20 : 0;
        series->values[t] = size * level;
        series->errors[t] = size * model_ratio(which, seed, size) *
                            (own * errors.model[t] + shared * common->model[t]);
    }
}

static double draw_poisson(uint64_t *seed, double rate) {
    int count = 0;
    double product = random_uniform(seed);
    for (; product > exp(-rate); count++) {
        product *= random_uniform(seed);
    }
    return count;
}

/* The baseline is a smoothed level: the mean so far, or one that takes in a share of each error.
 * The model errs as the baseline would on a twin of the series. */
static void draw_smoothed(const rate_case *which, uint64_t *seed, int64_t length,
                          simulated *series) {
    error_pair errors;
    draw_errors(seed, length, 0, &errors);
    double level = 100;
    for (int64_t t = 0; t < length; t++) {
        const int is_walk = which->kind == RATE_NEW_BEST && t > 0 && t < HISTORY;
        series->values[t] = (is_walk ? series->values[t - 1] : level) + errors.baseline[t];
        series->errors[t] = errors.model[t];
        level += which->kind == RATE_NEW_BEST ? SMOOTHING * (series->values[t] - level) : 0;
    }
}

static void draw_series(const rate_case *which, uint64_t *seed, int64_t length,
                        const error_pair *common, simulated *series) {
    if (which->kind < RATE_RARE_DEMAND) {
        draw_walk(which, seed, length, common, series);
        return;
    }
    if (which->kind >= RATE_WHITE_NOISE) {
        draw_smoothed(which, seed, length, series);
        return;
    }
    const double draw = random_normal(seed);
    for (int64_t t = 0; t < length; t++) {
        if (which->kind == RATE_RARE_DEMAND) {
            series->errors[t] = series->values[t] = random_uniform(seed) < 0.05;
        } else if (which->kind == RATE_LEVEL_MISS) {
            /* It has the loss of expanding_mean. */
            const double noise = random_normal(seed);
            series->values[t] = 10 + noise;
            series->errors[t] = sqrt(0.5 + 0.5 / HISTORY) * (noise + draw);
        } else {
            series->values[t] = draw_poisson(seed, 0.03 * exp(draw));
            series->errors[t] = series->values[t] - 0.03 * exp(draw);
        }
    }
}

static double sum_of(const double *values, int64_t first, int64_t end) {
    double sum = 0;
    for (int64_t t = first; t < end; t++) {
        sum += values[t];
    }
    return sum;
}

/* The model's error for point t, from an origin with that many points of history. */
static double error_at(const rate_case *which, const simulated *series, int64_t origin, int64_t t) {
    const double *values = series->values;
    const double reach = (double)(t - origin + 1) / (double)(origin - 1);
    switch (which->kind) {
    case RATE_LEVEL_MISS:
        return series->errors[t];
    case RATE_WHITE_NOISE:
        return series->errors[t] - sum_of(series->errors, 0, origin) / (double)origin;
    case RATE_NEW_BEST:
        return series->errors[t] + SMOOTHING * sum_of(series->errors, origin, t);
    case RATE_SHRUNK_COPY:
        return (values[t] - values[origin - 1] - reach * (values[origin - 1] - values[0])) /
               sqrt(1 + reach);
    default:
        return sum_of(series->errors, origin, t + 1);
    }
}

typedef struct panel {
    double *values, *forecasts;
    int64_t *offsets, *starts;
} panel;

static void draw_panel(const rate_case *which, int is_ragged, uint64_t *seed, const panel *made) {
    const int64_t test = which->origins + which->horizon - 1;
    const int64_t length = HISTORY + test;
    error_pair common;
    draw_errors(seed, length, which->persistence, &common);
    double *forecast = made->forecasts;
    for (int64_t i = 0; i < which->series; i++) {
        simulated series = {0};
        draw_series(which, seed, length, &common, &series);
        const int64_t start = is_ragged && i % 6 == 1 ? random_between(seed, 1, HISTORY - 3) : 0;
        const int64_t end = length - (is_ragged && i % 6 == 4 ? random_between(seed, 1, 48) : 0);
        memcpy(made->values + made->offsets[i], series.values + start,
               (size_t)(end - start) * sizeof *made->values);
        made->starts[i] = start;
        made->offsets[i + 1] = made->offsets[i] + end - start;
        for (int64_t origin = end - test; origin + which->horizon <= end; origin++) {
            for (int64_t t = origin; t < origin + which->horizon; t++) {
                *forecast++ = series.values[t] - error_at(which, &series, origin, t);
            }
        }
    }
}

static void must(basecast_status status) {
    if (status != BASECAST_OK) {
        (void)fprintf(stderr, "%s\n", last_error.message);
        exit(2);
    }
}

static const char *baselines_of(const rate_case *which) {
    switch (which->kind) {
    case RATE_RARE_DEMAND:
        return "constant:0.1";
    case RATE_LEVEL_MISS:
    case RATE_WHITE_NOISE:
        return "expanding_mean";
    case RATE_NEW_BEST:
        return "naive,ewma:0.3";
    case RATE_SHRUNK_COPY:
        return "naive,drift";
    default:
        return "naive";
    }
}

static basecast_verdict judge(const rate_case *which, const rate_settings *settings,
                              const panel *made) {
    const basecast_model model = {.size = sizeof model,
                                  .name = "model",
                                  .forecasts = made->forecasts,
                                  .forecast_count =
                                      which->series * which->origins * which->horizon};
    const basecast_options options = {.size = sizeof options,
                                      .methods = settings->uses_suite ? NULL : baselines_of(which),
                                      .test = which->origins + which->horizon - 1,
                                      .horizon = which->horizon,
                                      .models = (const basecast_model *[]){&model},
                                      .model_count = 1,
                                      .threads = settings->threads,
                                      .starts = made->starts};
    basecast_result *result = NULL;
    basecast_summary *summary = NULL;
    basecast_verdict verdict = {.size = sizeof verdict};
    must(
        basecast_compare_panel(made->values, made->offsets, which->series, &options, &result, ERR));
    must(basecast_summary_create(result, NULL, &summary, ERR));
    must(basecast_summary_verdict(summary, 0, &verdict, ERR));
    basecast_summary_destroy(summary);
    basecast_result_destroy(result);
    return verdict;
}

rates rates_of(const rate_case *which, const rate_settings *settings) {
    const size_t count = (size_t)which->series;
    const panel made = {calloc(count * LONGEST, sizeof(double)),
                        calloc(count * (size_t)(which->origins * which->horizon), sizeof(double)),
                        calloc(count + 1, sizeof(int64_t)), calloc(count, sizeof(int64_t))};
    if (!made.values || !made.forecasts || !made.offsets || !made.starts) {
        exit(2);
    }
    uint64_t seed = settings->seed * 1000003 + (uint64_t)(which - rate_cases);
    const double share = 100 / (double)settings->rounds;
    rates found = {0};
    for (int64_t round = 0; round < settings->rounds; round++) {
        draw_panel(which, settings->is_ragged, &seed, &made);
        const basecast_verdict verdict = judge(which, settings, &made);
        const double skill = 1 - which->ratio;
        found.beats += verdict.outcome == BASECAST_VERDICT_BEATS ? share : 0;
        found.loses += verdict.outcome == BASECAST_VERDICT_LOSES ? share : 0;
        found.covered += verdict.skill_low <= skill && skill <= verdict.skill_high ? share : 0;
    }
    free(made.values);
    free(made.forecasts);
    free(made.offsets);
    free(made.starts);
    return found;
}
