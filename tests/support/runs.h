/* Short ways to call the library in a test, which fails if the call does. */
#ifndef SUPPORT_RUNS_H
#define SUPPORT_RUNS_H

#include "support/check.h"

#define OPTIONS(...) (&(basecast_options){.size = sizeof(basecast_options), __VA_ARGS__})

/* The fields of options that list some models. */
#define MODELS(...)                                                                                \
    .models = (const basecast_model *[]){__VA_ARGS__},                                             \
    .model_count = COUNT(((const basecast_model *[]){__VA_ARGS__}))

/* An array and its length, as two arguments. */
#define SERIES(...) (const double[]){__VA_ARGS__}, COUNT(((const double[]){__VA_ARGS__}))

#define EVERYTHING (BASECAST_KEEP_FORECASTS | BASECAST_KEEP_ERRORS | BASECAST_KEEP_STEP_SCORES)

/* Every built-in method once, with small parameters. */
extern const char *const every_method[];
extern const int64_t every_method_count;

basecast_result *evaluated(const double *values, int64_t length, const basecast_options *options);
basecast_result *forecasted(const double *values, int64_t length, const basecast_options *options);
basecast_forecaster *fitted(const char *method, const double *values, int64_t length,
                            const basecast_options *options);

/* The first metric of the first method. */
double first_score(const double *values, int64_t length, const basecast_options *options);

int64_t method_index(const basecast_result *result, const char *name);

/* The caller frees it. */
unsigned char *snapshot_of(const basecast_forecaster *forecaster, int64_t *length);

/* Equal bits, so that NaN equals NaN. */
#define assert_same(a, b, count) assert_memory_equal((a), (b), (size_t)(count) * sizeof *(a))

#endif
