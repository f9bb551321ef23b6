#include "compose/auto/error_model.h"

#include "base/error.h"
#include "stats/moments.h"
#include "stats/signs.h"

/* A fit looks this far back for an odd value. Older ones have had their effect on the parameters.
 */
enum { ODD_TAIL = 4 };

/* After n errors, the size is at least this over n^2 times the mean change of the series. */
#define SHORT_TRIAL 16.0

enum { ERRORS_TO_DOUBT = 6, LASTING_MEMORY = 128 };

/* The normal quantile beyond which a value is doubted, and the same for the last value of a fit,
 * whose error the parameters have made smaller. */
#define DOUBTED_BEYOND 2.6
#define ODD_BEYOND 2.2

/* The growth of a short trial is drawn towards this. */
#define USUAL_GROWTH 0.6

static inline double level_unit(const bc_error_model *model, double point) {
    return model->share * fabs(point) + (1 - model->share) * model->anchor;
}

double basecast__errors_unit(const bc_error_model *model, double point, double factor,
                             int64_t lead) {
    const double unit = level_unit(model, point) * factor;
    if (lead == 1) {
        return unit;
    }
    const double steps = (double)lead;
    const double beyond = steps > model->known_steps && model->growth < 0.5
                              ? pow(steps / model->known_steps, 0.5 - model->growth)
                              : 1;
    return unit * pow(steps, model->growth) * beyond;
}

double basecast__errors_size(const bc_error_model *model, int64_t lead) {
    if (model->error_count == 0) {
        return bc_undefined(BASECAST_TOO_FEW_POINTS);
    }
    const double size = 0.75 * model->recent_size + 0.25 * model->lasting_size;
    /* The shorter the history, and the more of it the lead spans, the more can change. */
    const double unseen = 3 + 8 * sqrt((double)(lead - 1));
    return size * model->optimism * (1 + fmin(unseen / model->observed, 2));
}

/* Student's quantile by its series in the normal one, for a mean absolute error of 1. Few errors
 * make the tails heavier. The calibration makes intervals cover their level: on the tasks of
 * docs/auto.md, where 0.92 offsets the widening in basecast__errors_size(), and on normal errors
 * after a long history, which has little of that widening. */
static double heavy_tailed(const bc_error_model *model, double z) {
    const double inverse = model->tail + 1 / fmax(model->error_count, 2);
    const double mean_size = 0.798 + model->tail * (0.6 + 0.9 * model->tail);
    const double square = z * z;
    const double lightness = model->tail < 0.125 ? 1 - 8 * model->tail : 0;
    const double calibration = 0.92 + 0.21 * lightness * model->observed / (model->observed + 300);
    return calibration * z / mean_size *
           (1 + inverse * ((square + 1) / 4 + inverse * ((5 * square + 16) * square + 3) / 96));
}

double basecast__errors_multiple(const bc_error_model *model, double normal) {
    return model->shift +
           heavy_tailed(model, normal) * (1 + (normal > 0 ? model->skew : -model->skew));
}

double basecast__errors_limit(const bc_error_model *model) {
    return model->error_count < ERRORS_TO_DOUBT
               ? INFINITY
               : basecast__errors_size(model, 1) * heavy_tailed(model, DOUBTED_BEYOND);
}

int basecast__errors_excuse(const bc_error_model *model, double error, double unit, double limit) {
    const double precedent = fmin(1.2 * model->largest_size, 5 * limit);
    return fabs(error) <= precedent * unit || fabs(error) <= model->small_error;
}

static inline void learn_size(bc_error_model *model, double size) {
    model->error_count += 1;
    const double gain = 1 / model->error_count;
    const double recent_gain = gain > model->recent_gain ? gain : model->recent_gain;
    const double lasting_gain = gain > 1.0 / LASTING_MEMORY ? gain : 1.0 / LASTING_MEMORY;
    model->recent_size += recent_gain * (size - model->recent_size);
    model->lasting_size += lasting_gain * (size - model->lasting_size);
}

void basecast__errors_learn(bc_error_model *model, double size) {
    learn_size(model, size / model->optimism); /* as the sizes began with the trial's errors */
    model->recent_size = BC_FLUSH(model->recent_size);
    model->lasting_size = BC_FLUSH(model->lasting_size);
}

/* The trial's errors over their units, and their sums for each step. */
typedef struct error_sums {
    double *all;    /* a row of the trial; NaN where the actual is */
    double *sizes;  /* [step] */
    double *totals; /* [step], with their signs */
    double *counts; /* [step] */
    double signs;
    double squares; /* of the first step */
} error_sums;

static void sum_errors(const bc_error_model *model, const bc_trial_errors *errors, error_sums *sums,
                       const basecast_host *host) {
    const bc_trial trial = *errors->trial;
    const bc_error_model units = *model;
    const double *actuals = errors->actuals, *forecasts = errors->forecasts;
    double *restrict all = sums->all;
    for (int64_t i = 0; i < trial.size; i++) {
        all[i] = (actuals[i] - forecasts[i]) / level_unit(&units, forecasts[i]);
    }
    const bc_signs signs = bc_count_signs(host, all, trial.size);
    const bc_series_moments first = bc_moments_of(host, all, trial.origins);
    sums->signs = (double)(signs.positive - signs.negative);
    sums->squares = first.squares;
    sums->sizes[0] = first.sizes;
    sums->totals[0] = first.total;
    sums->counts[0] = first.count;
    for (int64_t origin = 0, i = trial.origins; i < trial.size; origin++) {
        for (int64_t s = 1; s <= trial.later_steps[origin]; s++, i++) {
            if (!isnan(all[i])) {
                sums->sizes[s] += fabs(all[i]);
                sums->totals[s] += all[i];
                sums->counts[s] += 1;
            }
        }
    }
}

/* The slope of log size on log step, through the first step. Near steps count most. Of the
 * steps, only `observed_share` have a value. */
static void fit_growth(bc_error_model *model, const error_sums *sums, int64_t steps,
                       double observed_share) {
    const double first = sums->sizes[0] / sums->counts[0];
    double products = 0, squares = 0;
    for (int64_t s = 1; s < steps && first > 0; s++) {
        if (sums->sizes[s] > 0) {
            const double x = log((double)(s + 1));
            const double weight = sums->counts[s] / (double)((s + 1) * (s + 1));
            products += weight * x * log(sums->sizes[s] / (sums->counts[s] * first));
            squares += weight * x * x;
        }
    }
    const double trust = sums->counts[0] / (sums->counts[0] + 0.5 * observed_share * (double)steps);
    model->growth =
        squares > 0 ? trust * bc_clamp(products / squares, 0, 1) + (1 - trust) * USUAL_GROWTH : 0.5;
    model->known_steps = (double)steps;
}

/* In units of the mean size, the median is close to the mean sign. The skew is the gap between the
 * mean and that, as far as it exceeds what chance would give. */
static void fit_shape(bc_error_model *model, const error_sums *sums, int64_t steps) {
    double mean = 0, count = 0;
    for (int64_t s = 0; s < steps; s++) {
        mean += sums->sizes[s] > 0 ? sums->counts[s] * sums->totals[s] / sums->sizes[s] : 0;
        count += sums->counts[s];
    }
    mean /= count;
    const double median = sums->signs / count;
    const double independent = sums->counts[0] / (double)steps;
    const double trust = independent / (independent + 12);
    const double excess = fmax(fabs(mean - median) - 1.5 / sqrt(sums->counts[0]), 0);
    model->skew = copysign(fmin(1.5 * excess, 0.6), mean - median);
    model->shift = trust * (median - 0.25 * mean) - 0.3 * model->skew;
}

/* Each phase's mean size over that of all, drawn towards 1 by the share of their variance that
 * chance would give. `counts` is zeroed room for each phase. */
static void fit_phases(double *factors, double *counts, const bc_trial_errors *errors,
                       const error_sums *sums) {
    const int64_t origins = errors->trial->origins;
    const double *first = sums->all, mean_size = origins > 0 ? sums->sizes[0] / sums->counts[0] : 0;
    const int64_t period = errors->period;
    memset(factors, 0, (size_t)period * sizeof *factors);
    int64_t phase = errors->trial->first_origin % period;
    for (int64_t i = 0; i < origins; i++, phase = bc_next_phase(phase, period)) {
        factors[phase] += isnan(first[i]) ? 0 : fabs(first[i]);
        counts[phase] += !isnan(first[i]);
    }
    double between = 0, phases = 0, count = 0;
    for (phase = 0; phase < period; phase++) {
        const int is_known = mean_size > 0 && counts[phase] > 0;
        factors[phase] = is_known ? factors[phase] / (counts[phase] * mean_size) : 1;
        between += counts[phase] * (factors[phase] - 1) * (factors[phase] - 1);
        phases += is_known;
        count += counts[phase];
    }
    const double within = sums->squares / (mean_size * mean_size) - count - between;
    const double chance = 2 * within * (phases - 1) / (count - phases);
    const double trust =
        count >= 2 * phases && between > chance ? fmin(1 - chance / between, 0.8) : 0;
    for (phase = 0; phase < period; phase++) {
        factors[phase] = 1 + trust * (factors[phase] - 1);
    }
}

/* From the mean square of the one-step errors over their squared mean size, which is pi / 2 for the
 * normal distribution and about 2 for Student's with 4 degrees of freedom. */
static void fit_tail(bc_error_model *model, const error_sums *sums) {
    const double count = sums->counts[0], sizes = sums->sizes[0];
    const double own = sizes > 0 ? (sums->squares * count / (sizes * sizes) - 1.571) / 1.7 : 0;
    const double trust = count / (count + 24);
    model->tail += trust * (bc_clamp(own, 0, 0.33) - model->tail);
}

/* Whether the trial's one-step error from origin `i` is far out. */
static int is_odd_error(const bc_error_model *model, const bc_trial_errors *errors, int64_t i,
                        double size, double factor) {
    const double beyond = i == errors->trial->origins - 1 ? ODD_BEYOND : DOUBTED_BEYOND;
    const double limit = basecast__errors_size(model, 1) * heavy_tailed(model, beyond);
    const double unit = level_unit(model, errors->forecasts[i]) * factor;
    return size > limit + BC_ROUNDING_ERROR &&
           !basecast__errors_excuse(model, size * unit, unit, limit);
}

/* Runs the sizes through the one-step errors, and returns the first odd one in the tail. */
static int64_t follow_errors(bc_error_model *model, const double *factors,
                             const bc_trial_errors *errors, const double *first) {
    const int64_t origins = errors->trial->origins, period = errors->period;
    int64_t odd = origins, phase = errors->trial->first_origin % period;
    bc_error_model now = *model; /* a copy stays in registers */
    for (int64_t i = 0; i < origins; i++, phase = bc_next_phase(phase, period)) {
        const double size = fabs(first[i]) / factors[phase];
        if (i >= origins - ODD_TAIL && odd == origins && now.error_count >= ERRORS_TO_DOUBT) {
            *model = now;
            odd = is_odd_error(model, errors, i, size, factors[phase]) ? i : odd;
        }
        if (!isnan(size)) {
            now.largest_size = size > now.largest_size ? size : now.largest_size;
            learn_size(&now, size + 0x1p-200); /* which keeps the sizes from turning subnormal */
        }
    }
    *model = now;
    return odd;
}

basecast_status basecast__errors_fit(bc_error_model *model, double *factors,
                                     const bc_trial_errors *errors, int64_t *odd, bc_work *work) {
    const bc_history *history = errors->history;
    const int64_t start = errors->trial->first_origin, origins = errors->trial->origins;
    const int64_t steps = errors->max_steps, zeroed = 3 * steps + errors->period;
    double *room = BC_TAKE(work->arena, double, zeroed + errors->trial->size);
    if (room == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    memset(room, 0, (size_t)zeroed * sizeof *room);
    error_sums sums = {room + zeroed, room, room + steps, room + 2 * steps, 0, 0};

    const double *before = history->filled + start - 1;
    const double total = bc_moments_of(work->host, before, origins + 1).sizes;
    const double changes = bc_moments_between(work->host, before + 1, before, origins).sizes;
    *model = (bc_error_model){.small_error = 0.15 * (history->high - history->low),
                              .recent_gain = 1 / (12 * sqrt(sqrt((double)errors->period))),
                              .share = history->low < 0        ? 0
                                       : history->logs != NULL ? 0.7
                                                               : 0.3,
                              .anchor = total > 0 ? total / (double)(origins + 1) : 1,
                              .growth = 0.5,
                              .known_steps = 1,
                              .tail = 0.15,
                              .optimism = errors->optimism,
                              .observed = (double)history->observed};
    sum_errors(model, errors, &sums, work->host);
    if (origins > 0) {
        fit_growth(model, &sums, steps, sums.counts[0] / (double)origins);
        fit_shape(model, &sums, steps);
        fit_tail(model, &sums);
    }
    fit_phases(factors, room + 3 * steps, errors, &sums);
    *odd = start + follow_errors(model, factors, errors, sums.all);
    if (origins > 0) { /* a few exact forecasts do not show that the next will be exact too */
        const double least = fmin(SHORT_TRIAL / (model->error_count * model->error_count), 0.25) *
                             changes / ((double)origins * model->anchor);
        model->recent_size = fmax(model->recent_size, least);
        model->lasting_size = fmax(model->lasting_size, least);
    }
    return BASECAST_OK;
}
