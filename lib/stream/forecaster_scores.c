#include "stream/forecaster_scores.h"

#include "base/traps.h"
#include "metrics/quantile_loss.h"
#include "stats/distributions.h"

static bc_stand_in *stand_in_of(const basecast_forecaster *forecaster) {
    return (bc_stand_in *)(bc_scores_of(forecaster) + 1);
}

static double bound_probability(const bc_recipe *recipe, int64_t bound) {
    return bc_bound_probability(recipe->coverage_levels[bound / 2], (int)(bound % 2));
}

__attribute__((cold)) void basecast__scores_start(basecast_forecaster *forecaster,
                                                  const double *history, int64_t length) {
    bc_forecaster_scores *scores = bc_scores_of(forecaster);
    basecast__running_start(&scores->running, &scores->own, 1, (bc_scale){NAN, NAN});
    memset(scores->intervals, 0, sizeof scores->intervals);
    memset(scores->covered, 0, sizeof scores->covered);
    for (int64_t bound = 0; bound < 2 * forecaster->recipe.coverage_count; bound++) {
        scores->normal[bound] =
            basecast__normal_quantile(bound_probability(&forecaster->recipe, bound));
    }
    basecast__scores_resume(forecaster, history, length);
}

/* A scale is kept once there is one, so that a scaled score does not jump at a refit. */
__attribute__((cold)) void basecast__scores_resume(basecast_forecaster *forecaster,
                                                   const double *history, int64_t length) {
    const int64_t period = forecaster->recipe.period;
    bc_scale *scale = &bc_scores_of(forecaster)->running.scale;
    if (isnan(scale->absolute)) {
        *scale = basecast__scale_of(&forecaster->host, history, length, period, 1);
    }
    if (forecaster->recipe.is_model) {
        basecast__stand_in_start(stand_in_of(forecaster), period, history, length);
    }
}

basecast_status basecast__scores_bounds(basecast_forecaster *forecaster,
                                        double bounds[2 * BC_MAX_COVERAGES],
                                        basecast_error *error) {
    const int64_t count = 2 * forecaster->recipe.coverage_count;
    if (isnan(forecaster->next)) {
        return bc_repeat_forecast(forecaster->next, count, bounds);
    }
    double probabilities[2 * BC_MAX_COVERAGES];
    for (int64_t bound = 0; bound < count; bound++) {
        probabilities[bound] = bound_probability(&forecaster->recipe, bound);
    }
    double point = 0;
    basecast_error cause;
    const basecast_status status = basecast__method_quantiles(
        forecaster->layers, bc_forecaster_state(forecaster), 0, 1, &point,
        &(bc_probabilities){probabilities, bc_scores_of(forecaster)->normal, count}, bounds, 1,
        &(bc_work){&forecaster->host, NULL, &cause, NULL});
    if (status == BASECAST_CANCELLED || status == BASECAST_NO_MEMORY) {
        return BC_FAIL(error, status, "%s", cause.message);
    }
    return status == BASECAST_OK ? status : bc_repeat_forecast(bc_undefined(status), count, bounds);
}

static int is_missed(double forecast) {
    return isnan(forecast) && basecast_reason(forecast) == BASECAST_FAILED;
}

/* An interval that a model failed to give holds nothing. */
static void add_coverage(bc_forecaster_scores *scores, int64_t count, double actual,
                         const double *bounds) {
    for (int64_t i = 0; i < count; i++) {
        const double lower = bounds[2 * i], upper = bounds[2 * i + 1];
        scores->intervals[i] += !isunordered(lower, upper) || is_missed(lower) || is_missed(upper);
        scores->covered[i] += bc_is_covered(lower, actual, upper);
    }
}

void basecast__scores_add(basecast_forecaster *forecaster, double actual,
                          const double bounds[2 * BC_MAX_COVERAGES]) {
    bc_forecaster_scores *scores = bc_scores_of(forecaster);
    double forecast = forecaster->next;
    if (forecaster->recipe.is_model) {
        if (is_missed(forecast) && !isnan(actual)) {
            forecast = bc_stand_in_forecast(stand_in_of(forecaster), 1);
            scores->running.missed++;
        }
        bc_stand_in_take(stand_in_of(forecaster), actual);
    }
    if (!isnan(actual)) {
        add_coverage(scores, forecaster->recipe.coverage_count, actual, bounds);
    }
    basecast__running_add(&scores->running, &scores->own, 1, isnan(forecast) ? NAN : actual,
                          &forecast, &forecaster->host);
}

__attribute__((cold)) void basecast__scores_serialize(bc_codec *codec,
                                                      basecast_forecaster *forecaster) {
    bc_forecaster_scores *scores = bc_scores_of(forecaster);
    basecast__running_serialize(codec, &scores->running, &scores->own, 1);
    for (int64_t i = 0; i < forecaster->recipe.coverage_count; i++) {
        basecast__codec_integer(codec, &scores->intervals[i], 0, BC_MAX_SEEN);
        basecast__codec_integer(codec, &scores->covered[i], 0, scores->intervals[i]);
    }
    if (forecaster->recipe.is_model && codec->version == 1) {
        stand_in_of(forecaster)->latest = scores->running.last;
    } else if (forecaster->recipe.is_model) {
        basecast__stand_in_serialize(codec, stand_in_of(forecaster));
    }
}

/* Without a level, it is the forecaster's first. */
static basecast_status read_coverage(const basecast_forecaster *forecaster, const char *name,
                                     double level, double *score, int64_t *count,
                                     basecast_error *error) {
    const bc_forecaster_scores *scores = bc_scores_of(forecaster);
    for (int64_t i = 0; i < forecaster->recipe.coverage_count; i++) {
        if (level == 0 || level == forecaster->recipe.coverage_levels[i]) {
            *count = scores->intervals[i];
            *score = basecast__metric_value(BC_COVERAGE, &(bc_totals){.count = *count},
                                            (double)scores->covered[i], NULL);
            return BASECAST_OK;
        }
    }
    return BC_FAIL(error, BASECAST_UNSUPPORTED,
                   "this forecaster keeps no running %s: create it with that among its `metrics`",
                   name);
}

__attribute__((cold)) basecast_status
basecast_forecaster_score(const basecast_forecaster *forecaster, const char *metric, double *score,
                          int64_t *count, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(forecaster, error);
    BC_NEED(metric, error);
    BC_NEED(score, error);
    int64_t unwanted = 0;
    count = count == NULL ? &unwanted : count;
    bc_metric asked;
    BC_TRY(basecast__metric_parse(metric, (int64_t)strlen(metric), &asked, error));
    if (asked.kind == BC_COVERAGE) {
        return read_coverage(forecaster, metric, asked.parameter, score, count, error);
    }
    BC_TRY(basecast__check_running_metric(asked.kind, error));
    if (!forecaster->recipe.keeps_scores) {
        return BC_FAIL(error, BASECAST_UNSUPPORTED,
                       "this forecaster keeps no scores: create it with `metrics`");
    }
    const bc_forecaster_scores *scores = bc_scores_of(forecaster);
    const bc_totals totals = basecast__running_totals(
        &scores->running, &scores->own, basecast__metric_terms(asked.kind), &forecaster->host);
    *score = basecast__metric_value(asked.kind, &totals, 0, &scores->running.scale);
    *count = totals.count;
    return BASECAST_OK;
}

int64_t basecast_forecaster_missed(const basecast_forecaster *forecaster) {
    return forecaster != NULL && forecaster->recipe.keeps_scores
               ? bc_scores_of(forecaster)->running.missed
               : 0;
}
