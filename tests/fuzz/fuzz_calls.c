/* Random calls against the slow twins: the input chooses a plan, a method and the data. */
#include "fuzz/fuzz.h"
#include "support/models.h"
#include "support/read_summary.h"
#include "support/twin.h"

enum { HEAD = 12, MAX_VALUES = 700, STEPS = 6 };

static void require_near(double got, double want) {
    REQUIRE((isnan(got) && isnan(want)) || fabs(got - want) <= 1e-9 * (1000 + fabs(want)));
}

static void check_walk(twin method, const double *values, int64_t length,
                       const basecast_options *options) {
    basecast_result *result = NULL;
    basecast_plan plan = {.size = sizeof plan};
    if (basecast_evaluate(values, length, options, &result, NULL) != BASECAST_OK) {
        return;
    }
    REQUIRE(basecast_result_plan(result, 0, &plan, NULL) == BASECAST_OK);
    const int is_ok = basecast_result_statuses(result)[0] == BASECAST_OK;
    REQUIRE(!is_ok || twin_has_history(method, plan.first_origin, options->window));
    double absolute = 0;
    double count = 0;
    for (int64_t i = 0; is_ok && i < plan.origin_count * plan.horizon; i++) {
        const int64_t origin = plan.first_origin + i / plan.horizon * plan.step;
        const int64_t step = plan.gap + i % plan.horizon;
        const double want = twin_forecast(method, values, origin, options->window, step);
        require_near(basecast_result_forecasts(result, 0)[i], want);
        absolute += isnan(values[origin + step]) ? 0 : fabs(values[origin + step] - want);
        count += !isnan(values[origin + step]);
    }
    require_near(basecast_result_scores(result, 0)[0], absolute / count);
    basecast_result_destroy(result);
}

/* Each value's low bits choose how it reaches the stream. */
static void check_stream(twin method, const double *values, const uint8_t *choices, int64_t length,
                         const basecast_options *options) {
    basecast_forecaster *stream = NULL;
    if (basecast_forecaster_create(options->methods, options, &stream, NULL) != BASECAST_OK) {
        return;
    }
    for (int64_t t = 0; t < length;) {
        double points[STEPS];
        const int64_t wanted = choices[t] % 4 == 0 ? 1 : 1 + choices[t] / 8;
        const int64_t count = wanted < length - t ? wanted : length - t;
        basecast_forecaster *clone = NULL;
        if (choices[t] % 4 == 0) {
            REQUIRE(basecast_forecaster_step(stream, values[t], points, NULL) == BASECAST_OK);
        } else if (choices[t] % 4 == 1) {
            REQUIRE(basecast_forecaster_fit(stream, values, t + count, NULL) == BASECAST_OK);
        } else {
            REQUIRE(basecast_forecaster_update(stream, values + t, count, NULL) == BASECAST_OK);
        }
        if (choices[t] % 8 == 3) {
            REQUIRE(basecast_forecaster_clone(stream, &clone, NULL) == BASECAST_OK);
            basecast_forecaster_destroy(stream);
            stream = clone;
        }
        t += count;
        const int is_ok = basecast_forecaster_predict(stream, STEPS, points, NULL) == BASECAST_OK;
        /* One step at a time, since the twins are what takes the time. */
        const int64_t s = t % STEPS;
        if (twin_has_history(method, t, options->window)) {
            require_near(is_ok ? points[s] : NAN,
                         twin_forecast(method, values, t, options->window, s));
        }
    }
    basecast_forecaster_destroy(stream);
}

/* The methods that have no twin must at least give a number or a reason. */
static void check_the_rest(const double *values, int64_t length, basecast_options options,
                           int which) {
    static const char *const methods[] = {"auto", "comb,naive2",
                                          "theta,ewma:0.3,seasonal_ewma:3:0.5",
                                          "croston_optimized,imapa,tsb:0.1:0.2"};
    options.methods = methods[which % 4];
    options.refit = MAX_VALUES;
    basecast_result *result = NULL;
    if (basecast_evaluate(values, length, &options, &result, NULL) == BASECAST_OK) {
        for (int64_t m = 0; m < basecast_result_method_count(result); m++) {
            const double score = basecast_result_scores(result, 0)[m];
            REQUIRE(!isinf(score) && basecast_reason(score) == basecast_result_statuses(result)[m]);
        }
    }
    basecast_result_destroy(result);
}

/* The values are cut into a ragged panel, whose summary must be stored, loaded and read. */
static void check_comparison(const double *values, int64_t length, basecast_options options,
                             const uint8_t *choices) {
    enum { SERIES_COUNT = 8 };
    int64_t offsets[SERIES_COUNT + 1] = {0};
    int64_t starts[SERIES_COUNT];
    int32_t segments[SERIES_COUNT];
    for (int i = 0; i < SERIES_COUNT; i++) {
        const int64_t end = offsets[i] + choices[i];
        offsets[i + 1] = end < length ? end : length;
        starts[i] = (int64_t)choices[i + 1] << choices[0] % 48;
        segments[i] = choices[i + 2] % 3;
    }
    const basecast_model model = function_model("mine", NULL);
    options.models = (const basecast_model *[]){&model};
    options.model_count = 1;
    options.loss = choices[1] % 3;
    options.weighting = choices[2] % 3;
    options.keep = BASECAST_KEEP_STEP_VERDICTS;
    options.starts = options.series_numbers = starts;
    options.segments = segments;
    basecast_result *result = NULL;
    basecast_summary *summary = NULL;
    static unsigned char bytes[1 << 17];
    if (basecast_compare_panel(values, offsets, SERIES_COUNT, &options, &result, NULL) ==
        BASECAST_OK) {
        REQUIRE(basecast_summary_create(result, NULL, &summary, NULL) == BASECAST_OK);
        REQUIRE(basecast_summary_save(summary, bytes, sizeof bytes, &length, NULL) == BASECAST_OK);
        basecast_summary_destroy(summary);
        REQUIRE(basecast_summary_load(bytes, length, NULL, &summary, NULL) == BASECAST_OK);
        REQUIRE(read_whole_summary(summary) == BASECAST_OK);
    }
    basecast_summary_destroy(summary);
    basecast_result_destroy(result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size <= HEAD || size > HEAD + MAX_VALUES) {
        return 0;
    }
    const int64_t length = (int64_t)size - HEAD;
    double *values = malloc((size_t)length * sizeof *values);
    for (int64_t t = 0; t < length; t++) {
        values[t] = data[HEAD + t] >= 224 ? NAN
                    : data[HEAD + t] < 32 ? 0
                                          : (data[HEAD + t] - 64) * 0.3;
    }
    twin method = {(twin_kind)(data[0] % TWIN_KINDS), 1, 1 + data[1]};
    if (method.kind <= TWIN_MEDIAN || method.kind == TWIN_DRIFT) {
        method.period = data[2] < 128 ? 1 : 2 + data[2] % 16;
    }
    char name[TWIN_NAME_ROOM];
    twin_name(method, name);
    basecast_host host = capped_host;
    host.instruction_set = data[3] % 4;
    basecast_options options = {.size = sizeof options,
                                .methods = name,
                                .metrics = "mae",
                                .period = method.period,
                                .test = data[4],
                                .horizon = data[5] % 8,
                                .step = data[6] % 5,
                                .gap = data[7] % 3,
                                .window = data[8] < 128 ? 0 : data[8] - 127,
                                .keep = BASECAST_KEEP_FORECASTS | (data[9] & 14),
                                .host = &host};
    check_stream(method, values, data + HEAD, length, &options);

    options.levels = (double[]){80};
    options.level_count = data[10] % 4 == 0;
    check_walk(method, values, length, &options);
    if (data[10] % 8 == 1) {
        check_comparison(values, length, options, data);
    }
    if (data[11] >= 192) {
        check_the_rest(values, length, options, data[11]);
    }
    free(values);
    return 0;
}
