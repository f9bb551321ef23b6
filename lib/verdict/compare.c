/* A model beats the baselines when it is significantly better than each of them. That takes no
 * correction for their number: the largest p-value is itself a valid one (Berger, 1982). */
#include "verdict/compare.h"

#include "backtest/panel_run.h"
#include "base/error.h"
#include "inference/confidence_set.h"
#include "inference/differential.h"
#include "stats/distributions.h"
#include "verdict/comparison.h"
#include "verdict/decision.h"

#include <float.h>
#include <math.h>

/* Errors that are held at once: this many, or else twice the series, or else one method's. */
enum { BATCH_CELLS = 1 << 16 };

/* The comparison on one series. */
typedef struct bout {
    const bc_series_run *turn;
    bc_comparison *comparison;
    int64_t baseline_count;
    int64_t model_count;
    bc_trial trial;
    double freedom;
    int64_t points;

    basecast_status *statuses; /* [method] */
    bc_losses *models;
    bc_losses baseline; /* the one at hand */
    bc_losses toughest; /* the one with the least loss so far */
    int64_t toughest_index;
    int64_t scored_baselines;
    double *statistics;      /* [model][baseline]: low when the model is better, or undefined */
    double *weakest;         /* [model]: the least favourable statistic so far */
    double *scratch;         /* two rows */
    bc_bootstrap *bootstrap; /* NULL if no confidence set is made */
} bout;

/* Finds the origins that have an actual, and how coarsely the actuals are rounded. */
static int survey(bout *b) {
    const bc_series_run *turn = b->turn;
    const basecast_plan *plan = &turn->plan;
    const double *actuals = turn->series.values + plan->first_origin + plan->gap;
    const bc_scan scan = bc_scan_values(turn->work->host, actuals,
                                        (plan->origin_count - 1) * plan->step + plan->horizon);
    b->trial = (bc_trial){.host = turn->work->host,
                          .origin_count = plan->origin_count,
                          .horizon = plan->horizon,
                          .count = plan->origin_count,
                          .overlap = bc_ceil_div(plan->gap + plan->horizon, plan->step),
                          .power = turn->job->options.loss == BASECAST_LOSS_SQUARED ? 2 : 1,
                          .rounding = 32 * DBL_EPSILON * scan.largest};
    b->points = plan->origin_count * plan->horizon;
    if (scan.missing > 0) {
        uint8_t *is_scored = BC_TAKE(turn->work->arena, uint8_t, plan->origin_count);
        if (is_scored == NULL) {
            return 0;
        }
        b->trial.is_scored = is_scored;
        b->trial.count = b->points = 0;
        for (int64_t origin = 0; origin < plan->origin_count; origin++) {
            const int64_t before = b->points;
            for (int64_t step = 0; step < plan->horizon; step++) {
                b->points += !isnan(actuals[origin * plan->step + step]);
            }
            is_scored[origin] = b->points > before;
            b->trial.count += is_scored[origin];
        }
    }
    b->freedom = basecast__cautious_freedom(b->trial.count, b->trial.overlap);
    return 1;
}

static int take_room(bout *b) {
    bc_arena *arena = b->turn->work->arena;
    const int64_t row = bc_round_up(b->trial.origin_count, BC_MAX_LANES);
    double *rows = BC_TAKE(arena, double, (b->model_count + 4) * row);
    b->statuses = BC_TAKE(arena, basecast_status, b->turn->job->method_count);
    b->models = BC_TAKE(arena, bc_losses, b->model_count);
    b->statistics = BC_TAKE(arena, double, b->model_count * b->baseline_count);
    b->weakest = BC_TAKE(arena, double, b->model_count);
    if (rows == NULL || b->statuses == NULL || b->models == NULL || b->statistics == NULL ||
        b->weakest == NULL) {
        return 0;
    }
    b->baseline.values = rows;
    b->toughest.values = rows + row;
    b->scratch = rows + 2 * row;
    for (int64_t m = 0; m < b->model_count; m++) {
        b->models[m].values = rows + (4 + m) * row;
        b->weakest[m] = -INFINITY;
    }
    return 1;
}

static double statistic(const bout *b, const bc_losses *model, const bc_losses *baseline,
                        bc_moments *moments) {
    const basecast_status reason =
        basecast__differential(&b->trial, model, baseline, b->scratch, moments);
    if (reason == BASECAST_SAME_LOSSES || (reason != BASECAST_OK && b->freedom > 0)) {
        return bc_undefined(reason);
    }
    return b->freedom == 0 ? bc_undefined(BASECAST_TOO_FEW_POINTS)
                           : moments->mean / basecast__cautious_error(moments, b->trial.count,
                                                                      b->trial.overlap);
}

/* Follows statistic(), whose scratch it reads. */
static double without_windfall(const bout *b, const bc_moments *moments, double found) {
    return basecast__retest_without_windfall(&b->trial, moments, b->scratch, found,
                                             b->scratch + b->trial.count);
}

static void take_baseline(bout *b, int64_t index) {
    b->scored_baselines++;
    for (int64_t m = 0; m < b->model_count; m++) {
        if (b->statuses[b->baseline_count + m] != BASECAST_OK) {
            continue;
        }
        bc_moments moments;
        double found = statistic(b, &b->models[m], &b->baseline, &moments);
        b->statistics[m * b->baseline_count + index] = found;
        /* A few stretches of a poor baseline's losses differ so much that even a perfect model
         * would not pass. The ratio of losses sees that lead; the toughest gets no such help. */
        if (found > b->weakest[m] && found < 0 && b->trial.overlap > 1) {
            found =
                fmin(found, basecast__losses_log_ratio(&b->trial, &b->models[m], &b->baseline) /
                                basecast__log_ratio_error(&b->trial, &b->models[m], &b->baseline,
                                                          b->scratch + b->trial.count));
        }
        if (found > b->weakest[m]) {
            found = without_windfall(b, &moments, found);
        }
        b->weakest[m] = isnan(b->weakest[m]) || found <= b->weakest[m] ? b->weakest[m] : found;
    }
    if (b->toughest_index < 0 ||
        basecast__is_better(basecast__losses_score(&b->trial, &b->baseline, b->points),
                            basecast__losses_score(&b->trial, &b->toughest, b->points))) {
        const bc_losses spare = b->toughest;
        b->toughest = b->baseline;
        b->baseline = spare;
        b->toughest_index = index;
    }
}

static void take_errors(bout *b, int64_t method, const double *errors) {
    const int64_t cell = b->turn->index * b->turn->job->method_count + method;
    const int is_model = method >= b->baseline_count;
    bc_losses *losses = is_model ? &b->models[method - b->baseline_count] : &b->baseline;
    basecast_status status = b->turn->result->statuses[cell];
    if (status == BASECAST_OK && b->points == 0) {
        status = BASECAST_EMPTY;
    }
    /* An error that overflowed is undefined, and must not pass for a missing actual. */
    const int64_t cells = b->trial.origin_count * b->trial.horizon;
    if (status == BASECAST_OK &&
        bc_scan_values(b->trial.host, errors, cells).missing != cells - b->points) {
        status = BASECAST_OUT_OF_RANGE;
    }
    if (status == BASECAST_OK) {
        basecast__losses_fill(&b->trial, errors, losses);
    }
    b->statuses[method] = status;
    if (b->comparison->own_scores != NULL) {
        b->comparison->own_scores[cell] = status == BASECAST_OK
                                              ? basecast__losses_score(&b->trial, losses, b->points)
                                              : bc_undefined(status);
    }
    if (b->comparison->confidence_set != NULL) {
        b->comparison->confidence_set[cell] =
            bc_undefined(status == BASECAST_OK ? BASECAST_TOO_FEW_POINTS : status);
    }
    if (status == BASECAST_OK && b->bootstrap != NULL) {
        basecast__bootstrap_add(b->bootstrap, method, losses);
    }
    if (status == BASECAST_OK && !is_model) {
        take_baseline(b, method);
    }
}

static basecast_status walk_in_batches(bout *b, int64_t first, int64_t count) {
    bc_work *work = b->turn->work;
    const int64_t cells = bc_times(b->trial.origin_count, b->trial.horizon);
    const int64_t batch =
        bc_min(count, bc_max(1, bc_max(BATCH_CELLS, 2 * b->turn->series.length) / cells));
    const bc_arena_mark mark = bc_arena_here(work->arena);
    double *errors = BC_TAKE(work->arena, double, bc_times(batch, cells));
    if (errors == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t done = 0; done < count; done += batch) {
        const int64_t walked = bc_min(batch, count - done);
        BC_TRY(basecast__series_walk(b->turn, first + done, walked, errors));
        for (int64_t m = 0; m < walked; m++) {
            take_errors(b, first + done + m, errors + m * cells);
        }
    }
    bc_arena_rewind(work->arena, mark);
    return BASECAST_OK;
}

static void measure_skill(const bout *b, const bc_losses *model, basecast_verdict *verdict) {
    const bc_trial *trial = &b->trial;
    if (b->toughest.mean == 0) {
        verdict->skill = bc_undefined(BASECAST_ZERO_SCALE);
        verdict->skill_low = verdict->skill_high = verdict->skill;
        return;
    }
    const double log_ratio = basecast__losses_log_ratio(trial, model, &b->toughest);
    double low = bc_undefined(BASECAST_TOO_FEW_POINTS);
    double high = low;
    if (b->freedom > 0) {
        const double tail = b->turn->job->options.significance / 2;
        const double margin =
            -basecast__student_quantile(tail, basecast__normal_quantile(tail), b->freedom) *
            basecast__log_ratio_error(trial, model, &b->toughest, b->scratch);
        low = log_ratio - margin;
        high = log_ratio + margin;
    }
    basecast__set_skill(log_ratio, low, high, &verdict->skill, &verdict->skill_low,
                        &verdict->skill_high);
}

/* The least favourable statistic over the baselines, or the reason why one of them has none. */
static double weakest_statistic(const bout *b, int64_t model) {
    bc_moments moments;
    const double toughest = statistic(b, &b->models[model], &b->toughest, &moments);
    if (isnan(toughest)) {
        return toughest;
    }
    /* A poor baseline's losses can swing with the season, which makes the truncated variance
     * negative in any sample. For the toughest it means that the sample cannot tell. */
    if (moments.truncated <= 0) {
        return bc_undefined(BASECAST_NO_VARIANCE);
    }
    const double weakest = b->weakest[model];
    return isnan(weakest) ? weakest : fmax(weakest, without_windfall(b, &moments, toughest));
}

/* Without an honest pick the toughest baseline stands in, and Bonferroni's correction pays for the
 * hindsight. */
static double p_of_losing(const bout *b, int64_t model) {
    const int32_t pick = b->turn->result->picks[b->turn->index];
    const int has_pick = pick >= 0 && b->statuses[pick] == BASECAST_OK;
    const double found =
        b->statistics[model * b->baseline_count + (has_pick ? pick : b->toughest_index)];
    const double choices = has_pick ? 1 : (double)b->scored_baselines;
    return isnan(found) ? found : fmin(1, choices * basecast__student_tail(found, b->freedom));
}

/* A model must not win because seasonal_naive could not be scored, or because the test span starts
 * so early that most baselines lack a history which half the series would give them. */
static int lacks_baselines(const bout *b) {
    const bc_job *job = b->turn->job;
    const int64_t length = b->turn->series.length;
    const int needs_season =
        bc_season_counts(job->options.period, job->options.window) && length > job->options.period;
    int64_t starved = 0;
    for (int64_t m = 0; m < b->baseline_count; m++) {
        if (b->statuses[m] != BASECAST_TOO_SHORT) {
            continue;
        }
        if (needs_season && bc_is_seasonal_naive(bc_name_at(&job->method_names, m))) {
            return 1;
        }
        starved += job->methods[m].min_history > b->turn->plan.first_origin &&
                   job->methods[m].min_history <= length / 2;
    }
    return starved > b->scored_baselines;
}

static basecast_verdict judge(const bout *b, int64_t model) {
    const basecast_status status = b->statuses[b->baseline_count + model];
    if (status != BASECAST_OK || b->toughest_index < 0) {
        return basecast__no_verdict(BASECAST_VERDICT_FAILED,
                                    status != BASECAST_OK ? status : b->statuses[0]);
    }
    basecast_verdict verdict = basecast__no_verdict(BASECAST_VERDICT_INCONCLUSIVE, BASECAST_EMPTY);
    verdict.baseline = b->toughest_index;
    verdict.count = b->points;
    measure_skill(b, &b->models[model], &verdict);
    const double weakest =
        lacks_baselines(b) ? bc_undefined(BASECAST_TOO_SHORT) : weakest_statistic(b, model);
    verdict.reason = basecast_reason(weakest);
    verdict.p_value = isnan(weakest) ? weakest : basecast__student_tail(-weakest, b->freedom);
    verdict.p_value_loses = p_of_losing(b, model);
    return verdict;
}

static basecast_status compare_series(const bc_series_run *turn) {
    const bc_job *job = turn->job;
    bc_arena *arena = turn->work->arena;
    bout b = {.turn = turn,
              .comparison = turn->result->comparison,
              .baseline_count = job->baseline_count,
              .model_count = job->method_count - job->baseline_count,
              .toughest_index = -1};
    double *numbers = BC_TAKE(arena, double, b.model_count);
    int32_t *order = BC_TAKE(arena, int32_t, b.model_count);
    if (numbers == NULL || order == NULL || !survey(&b) || !take_room(&b)) {
        return BC_NO_MEMORY(turn->work->error);
    }
    bc_bootstrap bootstrap;
    if (b.comparison->confidence_set != NULL && b.freedom > 0) {
        const basecast_test_options resampling = {.seed = job->options.seed};
        if (!basecast__bootstrap_open(&bootstrap, &b.trial, job->method_count, &resampling,
                                      arena)) {
            return BC_NO_MEMORY(turn->work->error);
        }
        b.bootstrap = &bootstrap;
    }
    BC_TRY(walk_in_batches(&b, b.baseline_count, b.model_count));
    BC_TRY(walk_in_batches(&b, 0, b.baseline_count));
    BC_TRY(basecast__series_fall_back(turn));
    BC_TRY(basecast__series_pick(turn));

    basecast_verdict *verdicts = b.comparison->verdicts + turn->index * b.model_count;
    for (int64_t m = 0; m < b.model_count; m++) {
        verdicts[m] = judge(&b, m);
    }
    basecast__decide(verdicts, b.model_count, job->options.significance, numbers, order);
    if (b.bootstrap != NULL &&
        !basecast__confidence_set(b.bootstrap, BASECAST_STATISTIC_RANGE, arena,
                                  b.comparison->confidence_set + turn->index * job->method_count)) {
        return BC_NO_MEMORY(turn->work->error);
    }
    return BASECAST_OK;
}

basecast_status basecast__compare(const bc_job *job, basecast_result *result, bc_work *work) {
    result->comparison = basecast__comparison_create(result);
    if (result->comparison == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    BC_TRY(basecast__job_run(job, result, compare_series, work));
    for (int64_t series = 0; series < result->series_count; series++) {
        if (result->facts[series].status != BASECAST_OK) {
            basecast__comparison_blank(result, series);
        }
    }
    return BASECAST_OK;
}
