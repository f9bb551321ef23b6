/* What one method's errors give away: bias, autocorrelation, direction, and copying. */
#include "base/abi.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/traps.h"
#include "inference/differential.h"
#include "inference/sample.h"
#include "stats/autocovariance.h"
#include "stats/distributions.h"
#include "stats/scale.h"
#include "stats/scan.h"

#include <float.h>
#include <math.h>

enum { USUAL_LAGS = 10 };

/* A forecast this close to the last value, in units of the series' own changes, is a copy of it
 * unless it is better at this level. */
#define COPY_DISTANCE 0.3
#define COPY_SIGNIFICANCE 0.05

typedef struct pattern {
    double *centred;
    double *products; /* [lag], from 0 */
    double mean;
    double scale; /* the values were multiplied by it */
} pattern;

/* For at least one value, and none missing. */
static basecast_status find_pattern(bc_sample *sample, const double *values, int64_t count,
                                    int64_t lags, pattern *found) {
    found->centred = BC_TAKE(&sample->arena, double, count);
    found->products = BC_TAKE(&sample->arena, double, lags + 1);
    if (found->centred == NULL || found->products == NULL) {
        return BC_NO_MEMORY(sample->error);
    }
    const bc_autocovariance_kernels *kernels =
        BC_KERNELS(basecast__autocovariances, sample->host.instruction_set);
    found->scale = bc_scale_for(bc_scan_values(&sample->host, values, count).largest);
    found->mean = kernels->centre(values, count, found->scale, found->centred);
    kernels->lagged_products(found->centred, count, lags, found->products);
    return BASECAST_OK;
}

/* Values that differ only in their last bits hold no pattern. */
static int varies(const pattern *of, int64_t count) {
    return sqrt(of->products[0] / (double)count) > 4 * DBL_EPSILON * fabs(of->mean);
}

static double correlation(const pattern *of, int64_t count, int64_t lag) {
    if (lag >= count) {
        return bc_undefined(BASECAST_TOO_FEW_POINTS);
    }
    return varies(of, count) ? of->products[lag] / of->products[0]
                             : bc_undefined(BASECAST_NO_VARIANCE);
}

/* Makes `*values` the sample's one array, without its missing points. */
static basecast_status take_alone(bc_sample *sample, const double **values, const char *name) {
    BC_TRY(basecast__sample_add(sample, *values, name));
    if (sample->is_present != NULL) {
        *values = basecast__sample_copy(sample, *values, 1);
        if (*values == NULL) {
            return BC_NO_MEMORY(sample->error);
        }
    }
    return BASECAST_OK;
}

static basecast_status autocorrelations(bc_sample *sample, const double *values, int64_t lags,
                                        double *correlations) {
    BC_TRY(take_alone(sample, &values, "values"));
    const int64_t count = sample->layout.count;
    pattern found = {0};
    if (count > 0) {
        BC_TRY(find_pattern(sample, values, count, lags, &found));
    }
    for (int64_t lag = 1; lag <= lags; lag++) {
        correlations[lag - 1] = correlation(&found, count, lag);
    }
    return BASECAST_OK;
}

basecast_status basecast_autocorrelations(const double *values, int64_t count, int64_t lags,
                                          const basecast_host *host, double *correlations,
                                          basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(correlations, error);
    BC_TRY(basecast__check_setting("lags", lags, BC_MAX_LAGS, 1, error));
    bc_sample sample;
    BC_TRY(basecast__sample_open(&sample, count, NULL, host, error));
    const basecast_status status = autocorrelations(&sample, values, lags, correlations);
    basecast__arena_close(&sample.arena);
    return status;
}

/* Q = n (n + 2) sum r(k)^2 / (n - k) */
static basecast_status ljung_box(bc_sample *sample, const double *errors, int64_t count,
                                 basecast_test *test) {
    const basecast_test_options *options = &sample->options;
    const int64_t lags = options->lags != 0 ? options->lags : bc_min(USUAL_LAGS, count / 5);
    if (lags <= options->fitted_parameters || lags >= count) {
        *test = basecast__no_test(count, BASECAST_TOO_FEW_POINTS);
        return BASECAST_OK;
    }
    pattern found;
    BC_TRY(find_pattern(sample, errors, count, lags, &found));
    if (!varies(&found, count)) {
        *test = basecast__no_test(count, BASECAST_NO_VARIANCE);
        return BASECAST_OK;
    }
    double sum = 0;
    for (int64_t lag = 1; lag <= lags; lag++) {
        const double r = found.products[lag] / found.products[0];
        sum += r * r / (double)(count - lag);
    }
    const double q = (double)count * (double)(count + 2) * sum;
    const double p = basecast__chi_square_tail(q, (double)(lags - options->fitted_parameters));
    *test = (basecast_test){sizeof *test, count, q, p, 1 - p, p};
    return BASECAST_OK;
}

basecast_status basecast_ljung_box(const double *errors, int64_t count,
                                   const basecast_test_options *options, const basecast_host *host,
                                   basecast_test *test, basecast_error *error) {
    BC_HOLD_TRAPS;
    bc_sample sample;
    BC_TRY(basecast__sample_open(&sample, count, options, host, error));
    basecast_test found;
    basecast_status status = take_alone(&sample, &errors, "errors");
    if (status == BASECAST_OK) {
        status = ljung_box(&sample, errors, sample.layout.count, &found);
    }
    basecast__arena_close(&sample.arena);
    BC_TRY(status);
    return basecast__struct_write(test, &found, sizeof found, "test", error);
}

/* With shares u and v of actual and predicted rises, and w of both together, the usual statistic
 * comes to (w - u v) sqrt(n / (u (1 - u) v (1 - v))). It takes every `stride`-th point. */
static basecast_test pesaran_timmermann(const double *actual, const double *predicted,
                                        int64_t length, int64_t stride) {
    int64_t count = 0;
    int64_t actual_rises = 0;
    int64_t predicted_rises = 0;
    int64_t shared_rises = 0;
    for (int64_t i = 0; i < length; i += stride) {
        const int is_present = !isunordered(actual[i], predicted[i]);
        count += is_present;
        actual_rises += is_present & (actual[i] > 0);
        predicted_rises += is_present & (predicted[i] > 0);
        shared_rises += (actual[i] > 0) & (predicted[i] > 0);
    }
    if (count < 2) {
        return basecast__no_test(count, BASECAST_TOO_FEW_POINTS);
    }
    const double n = (double)count;
    const double u = (double)actual_rises / n;
    const double v = (double)predicted_rises / n;
    const double variance = u * (1 - u) * v * (1 - v) / n;
    if (variance == 0) {
        return basecast__no_test(count, BASECAST_NO_VARIANCE);
    }
    const double statistic = ((double)shared_rises / n - u * v) / sqrt(variance);
    return basecast__symmetric_test(count, statistic, basecast__normal_tail(fabs(statistic)));
}

basecast_status basecast_pesaran_timmermann(const double *actual_changes,
                                            const double *predicted_changes, int64_t count,
                                            basecast_test *test, basecast_error *error) {
    BC_HOLD_TRAPS;
    basecast_host host;
    BC_TRY(basecast__host_read(NULL, &host, error));
    bc_scan scan;
    BC_TRY(basecast__scan_argument(&host, actual_changes, count, "actual_changes", &scan, error));
    BC_TRY(basecast__scan_argument(&host, predicted_changes, count, "predicted_changes", &scan,
                                   error));
    const basecast_test found = pesaran_timmermann(actual_changes, predicted_changes, count, 1);
    return basecast__struct_write(test, &found, sizeof found, "test", error);
}

static basecast_status check_bias(bc_sample *sample, const double *errors, double scale,
                                  basecast_diagnosis *diagnosis) {
    const int64_t count = sample->layout.count;
    const int64_t overlap = sample->layout.overlap;
    pattern found;
    BC_TRY(find_pattern(sample, errors, count, 1, &found));
    const double bias = found.mean / found.scale / scale;
    diagnosis->bias = isinf(bias) ? bc_undefined(BASECAST_OUT_OF_RANGE) : bias;
    diagnosis->autocorrelation = correlation(&found, count, 1);
    const double freedom = basecast__cautious_freedom(count, overlap);
    if (freedom == 0 || !varies(&found, count)) {
        diagnosis->bias_p_value =
            bc_undefined(freedom == 0 ? BASECAST_TOO_FEW_POINTS : BASECAST_NO_VARIANCE);
        return BASECAST_OK;
    }
    bc_moments moments = {.variance = found.products[0] / (double)count};
    basecast__long_run(found.centred, count, overlap, &moments);
    const double statistic = found.mean / basecast__cautious_error(&moments, count, overlap);
    diagnosis->bias_p_value = 2 * basecast__student_tail(fabs(statistic), freedom);
    return BASECAST_OK;
}

/* Copying the last value has the actual changes as its errors. */
static basecast_status check_copying(bc_sample *sample, const double *errors, const double *changes,
                                     const double *predicted, basecast_diagnosis *diagnosis) {
    bc_loss_layout layout = sample->layout;
    layout.origin_count = layout.count;
    layout.is_scored = NULL;
    layout.power = 2;
    bc_losses own;
    bc_losses copied;
    BC_TRY(basecast__sample_losses(sample, &layout, changes, &copied));
    BC_TRY(basecast__sample_losses(sample, &layout, predicted, &own));
    const double distance = exp(basecast__losses_log_ratio(&layout, &own, &copied) / 2);
    diagnosis->copy_distance =
        isfinite(distance)
            ? distance
            : bc_undefined(copied.mean == 0 ? BASECAST_ZERO_SCALE : BASECAST_OUT_OF_RANGE);
    if (!(distance <= COPY_DISTANCE)) {
        return BASECAST_OK;
    }
    basecast__losses_fill(&layout, errors, &own);
    const double freedom = basecast__cautious_freedom(layout.count, layout.overlap);
    bc_moments moments;
    const int is_better =
        freedom > 0 &&
        basecast__differential(&layout, &own, &copied, own.values, &moments) == BASECAST_OK &&
        basecast__student_tail(-moments.mean /
                                   basecast__cautious_error(&moments, layout.count, layout.overlap),
                               freedom) < COPY_SIGNIFICANCE;
    diagnosis->copies_last_value = !is_better;
    return BASECAST_OK;
}

static basecast_status diagnose(bc_sample *sample, const double *actual, const double *forecast,
                                const double *last, basecast_diagnosis *diagnosis) {
    BC_TRY(basecast__sample_add(sample, actual, "actual"));
    BC_TRY(basecast__sample_add(sample, forecast, "forecast"));
    BC_TRY(basecast__sample_add(sample, last, "last"));
    const int64_t count = sample->layout.count;
    const double none = bc_undefined(BASECAST_EMPTY);
    *diagnosis =
        (basecast_diagnosis){sizeof *diagnosis, count, none, none, none, none, none, none, none, 0};
    if (count == 0) {
        return BASECAST_OK;
    }
    const double scale = sample->largest > DBL_MAX / 2 ? 0.5 : 1; /* so that differences fit */
    double *changes = basecast__sample_copy(sample, actual, scale);
    double *predicted = basecast__sample_copy(sample, forecast, scale);
    double *errors = basecast__sample_copy(sample, last, scale);
    if (changes == NULL || predicted == NULL || errors == NULL) {
        return BC_NO_MEMORY(sample->error);
    }
    int64_t right_signs = 0;
    for (int64_t i = 0; i < count; i++) {
        const double start = errors[i];
        errors[i] = changes[i] - predicted[i];
        changes[i] -= start;
        predicted[i] -= start;
        right_signs +=
            ((changes[i] > 0) == (predicted[i] > 0)) & ((changes[i] < 0) == (predicted[i] < 0));
    }
    diagnosis->direction_accuracy = (double)right_signs / (double)count;
    const bc_arena_mark mark = bc_arena_here(&sample->arena);
    BC_TRY(check_bias(sample, errors, scale, diagnosis));
    bc_arena_rewind(&sample->arena, mark);
    BC_TRY(check_copying(sample, errors, changes, predicted, diagnosis));
    bc_arena_rewind(&sample->arena, mark);

    /* These two tests need points that do not overlap. */
    const int64_t overlap = sample->layout.overlap;
    const int64_t apart = bc_ceil_div(count, overlap);
    diagnosis->direction_p_value = pesaran_timmermann(changes, predicted, count, overlap).p_greater;
    for (int64_t i = 0; overlap > 1 && i < apart; i++) {
        errors[i] = errors[i * overlap];
    }
    basecast_test test;
    BC_TRY(ljung_box(sample, errors, apart, &test));
    diagnosis->ljung_box_p_value = test.p_value;
    return BASECAST_OK;
}

basecast_status basecast_diagnose(const double *actual, const double *forecast, const double *last,
                                  int64_t count, const basecast_test_options *options,
                                  const basecast_host *host, basecast_diagnosis *diagnosis,
                                  basecast_error *error) {
    BC_HOLD_TRAPS;
    bc_sample sample;
    BC_TRY(basecast__sample_open(&sample, count, options, host, error));
    basecast_diagnosis found;
    const basecast_status status = diagnose(&sample, actual, forecast, last, &found);
    basecast__arena_close(&sample.arena);
    BC_TRY(status);
    return basecast__struct_write(diagnosis, &found, sizeof found, "diagnosis", error);
}
