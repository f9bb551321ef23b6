/* Does a model that is one function beat the baselines? */
#include <basecast.h>
#include <math.h>
#include <stdio.h>

enum { LENGTH = 400 };

/* The model: a swing whose height and length are known. */
static basecast_status swing(void *context, const double *history, int64_t length, int64_t steps,
                             double *points, basecast_error *error) {
    (void)context, (void)history, (void)error;
    for (int64_t s = 0; s < steps; s++) {
        points[s] = 10 * sin(0.32 * (double)(length + s));
    }
    return BASECAST_OK;
}

int main(void) {
    double values[LENGTH];
    for (int t = 0; t < LENGTH; t++) {
        values[t] = 10 * sin(0.32 * t) + 0.05 * sin(t * t);
    }

    const basecast_model model = {.size = sizeof model, .name = "swing", .forecast = swing};
    const basecast_model *models[] = {&model};
    const basecast_options options = {.size = sizeof options, .models = models, .model_count = 1};
    basecast_result *result = NULL;
    basecast_verdict verdict = {.size = sizeof verdict};
    basecast_error error;
    if (basecast_compare(values, LENGTH, &options, &result, &error) != BASECAST_OK ||
        basecast_result_verdicts(result, &verdict, 1, &error) != BASECAST_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        basecast_result_destroy(result);
        return 1;
    }
    printf("%s: %s\n", model.name, basecast_verdict_name(verdict.outcome));
    if (verdict.baseline >= 0) {
        printf("toughest baseline %s, skill %.2f (%.2f to %.2f), p = %.2g\n",
               basecast_result_method_name(result, verdict.baseline), verdict.skill,
               verdict.skill_low, verdict.skill_high, verdict.p_value);
    }
    basecast_result_destroy(result);
    return verdict.outcome == BASECAST_VERDICT_BEATS ? 0 : 1;
}
