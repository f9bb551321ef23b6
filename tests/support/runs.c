#include "support/runs.h"

const char *const every_method[] = {"naive",
                                    "lag:3",
                                    "seasonal_naive",
                                    "drift",
                                    "seasonal_drift",
                                    "trend",
                                    "expanding_mean",
                                    "expanding_median",
                                    "rolling_mean:5",
                                    "rolling_median:6",
                                    "seasonal_mean:4:3",
                                    "seasonal_median:4:3",
                                    "ewma:0.3",
                                    "seasonal_ewma:4:0.4",
                                    "constant:2.5",
                                    "naive2",
                                    "ses",
                                    "holt",
                                    "damped",
                                    "theta",
                                    "comb",
                                    "croston",
                                    "croston_sba",
                                    "croston_optimized",
                                    "tsb:0.2:0.1",
                                    "adida",
                                    "imapa",
                                    "auto",
                                    "holt_winters",
                                    "stl",
                                    "linear"};
const int64_t every_method_count = COUNT(every_method);

basecast_result *evaluated(const double *values, int64_t length, const basecast_options *options) {
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate(values, length, options, &result, ERR));
    return result;
}

basecast_result *forecasted(const double *values, int64_t length, const basecast_options *options) {
    basecast_result *result = NULL;
    assert_ok(basecast_forecast(values, length, options, &result, ERR));
    return result;
}

basecast_forecaster *fitted(const char *method, const double *values, int64_t length,
                            const basecast_options *options) {
    basecast_forecaster *forecaster = NULL;
    assert_ok(basecast_forecaster_create(method, options, &forecaster, ERR));
    assert_ok(basecast_forecaster_fit(forecaster, values, length, ERR));
    return forecaster;
}

double first_score(const double *values, int64_t length, const basecast_options *options) {
    basecast_result *result = evaluated(values, length, options);
    const double score = basecast_result_scores(result, 0)[0];
    basecast_result_destroy(result);
    return score;
}

int64_t method_index(const basecast_result *result, const char *name) {
    for (int64_t m = 0; m < basecast_result_method_count(result); m++) {
        if (strcmp(basecast_result_method_name(result, m), name) == 0) {
            return m;
        }
    }
    return -1;
}

unsigned char *snapshot_of(const basecast_forecaster *forecaster, int64_t *length) {
    assert_ok(basecast_forecaster_save(forecaster, NULL, 0, length, ERR));
    unsigned char *bytes = malloc((size_t)*length);
    assert_ok(basecast_forecaster_save(forecaster, bytes, *length, length, ERR));
    return bytes;
}
