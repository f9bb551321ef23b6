#include "backtest/series_run.h"

#include "backtest/plan.h"
#include "backtest/result.h"
#include "backtest/score_sums.h"
#include "base/error.h"
#include "methods/methods.h"
#include "metrics/score.h"

/* The standard suite looks only at the points before the test span. */
static void mark_suited(const bc_series_run *run, const bc_method *methods, int64_t count,
                        uint8_t *statuses) {
    int suits = -1;
    memset(statuses, BASECAST_OK, (size_t)count);
    for (int64_t m = 0; (run->job->traits & BC_IF_SUITED) && m < count; m++) {
        if (methods[m].traits & BC_IF_SUITED) {
            if (suits < 0) {
                suits = basecast__is_intermittent(
                    run->series.values, run->series.length - run->plan.test, run->work->host);
            }
            statuses[m] = suits ? BASECAST_OK : BASECAST_NOT_SUITED;
        }
    }
}

/* Each point of the panel counts the same, and a pick as much as the walk that follows it. */
static double progress_share_of(const bc_series_run *run, const basecast_plan *plan) {
    const bc_job *job = run->job;
    if (job->options.progress == NULL) {
        return 0;
    }
    const int64_t points = job->panel.offsets[job->panel.series_count] - job->panel.offsets[0];
    const int64_t walks =
        job->method_count + (run->result->picks != NULL ? job->baseline_count : 0);
    return (double)run->series.length / (double)points / (double)walks / (double)plan->origin_count;
}

static bc_column column_at(double *all, int64_t offset, int64_t stride, int64_t outer_stride) {
    return (bc_column){all == NULL ? NULL : all + offset, stride, outer_stride};
}

/* A walk that writes into the result. */
static bc_walk walk_of(const bc_series_run *run, int64_t first, int64_t count) {
    const bc_job *job = run->job;
    const basecast_result *result = run->result;
    const int64_t horizon = job->options.horizon;
    const int64_t place = run->index * job->method_count + first;
    const int64_t places = result->series_count * job->method_count;
    const int64_t cells = result->cell_count;
    const int64_t cell =
        result->origin_offsets == NULL ? 0 : result->origin_offsets[run->index] * horizon;
    const int64_t kept = 2 * job->options.level_count + job->options.quantile_count;
    const int64_t models = job->method_count - job->baseline_count;
    return (bc_walk){
        .series = run->series,
        .plan = run->plan,
        .has_default_refit = job->options.refit == 0,
        .methods = bc_run_methods(run) + first,
        .method_count = count,
        .metrics = job->metrics,
        .metric_count = job->metric_count,
        .period = job->options.period,
        .probabilities = job->probabilities,
        .statuses = result->statuses + place,
        .scores = column_at(result->scores, place, 1, places),
        .step_scores = column_at(result->step_scores, place * horizon, horizon, places * horizon),
        .forecasts = column_at(result->forecasts, first * cells + cell, cells, 0),
        .errors = column_at(result->errors, first * cells + cell, cells, 0),
        .quantiles = column_at(result->quantiles, first * kept * cells + cell, kept * cells, cells),
        .kept_quantiles = kept,
        .count = &result->counts[run->index],
        .series_index = run->index,
        .messages = models == 0 ? NULL
                                : result->messages + run->index * models +
                                      bc_max(first - job->baseline_count, 0),
        .stand_ins = job->stand_ins,
        .doubter = result->doubts == NULL ? NULL : bc_run_methods(run) + result->auto_method,
        .doubt = result->doubts == NULL ? NULL : result->doubts + run->index,
        .blanks = models == 0 ? NULL
                              : result->blanks + run->index * models +
                                    bc_max(first - job->baseline_count, 0),
        .loss_metric = job->loss_metric,
        .worker = run->worker,
        .progress_share = progress_share_of(run, &run->plan)};
}

static basecast_status walk_methods(const bc_series_run *run, int64_t first, int64_t count,
                                    int starts_late, double *errors) {
    bc_walk walk = walk_of(run, first, count);
    bc_work work = *run->work;
    if (starts_late) {
        walk.starts_late = 1;
        walk.early_origins = run->early_origins == NULL ? NULL : run->early_origins + first;
        walk.progress_share = 0;
        work.cache = NULL; /* its refits fall on other origins than those of the rest */
    }
    const int64_t cells = run->plan.origin_count * run->plan.horizon;
    bc_column *column = walk.loss_metric != NULL ? &walk.losses : &walk.errors;
    const int is_kept = column->at != NULL;
    if (errors != NULL && !is_kept) {
        *column = (bc_column){errors, cells, 0};
    }
    mark_suited(run, walk.methods, count, walk.statuses);
    BC_TRY(basecast__walk_run(&walk, &work));
    for (int64_t m = 0; errors != NULL && is_kept && m < count; m++) {
        memcpy(errors + m * cells, walk.errors.at + m * walk.errors.stride,
               (size_t)cells * sizeof *errors);
    }
    return BASECAST_OK;
}

/* Whether a baseline that was walked lacked the history for its points, or for the quantiles that
 * the loss needs, but may have it by the last origin. `losses` may be NULL. */
static int may_start_late(const bc_series_run *run, int64_t method, const double *losses) {
    const basecast_plan *plan = &run->plan;
    const int64_t cells = plan->origin_count * plan->horizon;
    const uint8_t status = run->result->statuses[run->index * run->job->method_count + method];
    const int lacks_quantiles = status == BASECAST_OK && losses != NULL &&
                                run->job->loss_metric != NULL &&
                                bc_scan_values(run->work->host, losses, cells).missing >
                                    cells - run->result->counts[run->index];
    return (status == BASECAST_TOO_SHORT || lacks_quantiles) && plan->origin_count > 1 &&
           bc_run_methods(run)[method].min_history <=
               bc_origin_at(&run->series, plan, plan->origin_count - 1);
}

basecast_status basecast__series_walk(const bc_series_run *run, int64_t first, int64_t count,
                                      double *errors) {
    BC_TRY(walk_methods(run, first, count, 0, errors));
    const int64_t cells = run->plan.origin_count * run->plan.horizon;
    const int64_t end = bc_min(first + count, run->job->baseline_count);
    for (int64_t m = first; bc_baselines_start_late(run->job) && m < end; m++) {
        double *own = errors == NULL ? NULL : errors + (m - first) * cells;
        BC_TRY(may_start_late(run, m, own) ? walk_methods(run, m, 1, 1, own) : BASECAST_OK);
    }
    return BASECAST_OK;
}

static bc_walk walk_of_naive(const bc_series_run *run, uint8_t *status) {
    const bc_job *job = run->job;
    return (bc_walk){.series = run->series,
                     .plan = run->plan,
                     .methods = &job->stand_ins[BC_NAIVE_STAND_IN],
                     .method_count = 1,
                     .metrics = job->metrics,
                     .metric_count = job->metric_count,
                     .period = job->options.period,
                     .probabilities = job->probabilities,
                     .loss_metric = job->loss_metric,
                     .statuses = status,
                     .worker = run->worker};
}

/* `naive` is not a baseline, so it is walked only if one of those has no score. */
__attribute__((cold, noinline)) static basecast_status walk_fallback(const bc_series_run *run) {
    const bc_job *job = run->job;
    const basecast_result *result = run->result;
    double *fallbacks = result->fallbacks + run->index;
    int is_needed = 0;
    for (int64_t i = 0; i < job->metric_count; i++) {
        const double *scores =
            result->scores + (i * result->series_count + run->index) * job->method_count;
        fallbacks[i * result->series_count] = 0;
        is_needed =
            is_needed || bc_scan_values(&job->host, scores, job->baseline_count).missing > 0;
    }
    if (!is_needed) {
        return BASECAST_OK;
    }
    uint8_t status = BASECAST_OK;
    bc_walk walk = walk_of_naive(run, &status);
    walk.scores = (bc_column){fallbacks, 1, result->series_count};
    return basecast__walk_run(&walk, run->work);
}

basecast_status basecast__series_fall_back(const bc_series_run *run) {
    const bc_job *job = run->job;
    const basecast_result *result = run->result;
    if (job->naive < 0) {
        return job->metric_count == 0 ? BASECAST_OK : walk_fallback(run);
    }
    for (int64_t i = 0, row = run->index; i < job->metric_count; i++, row += result->series_count) {
        result->fallbacks[row] = result->scores[row * job->method_count + job->naive];
    }
    return BASECAST_OK;
}

__attribute__((cold)) basecast_status basecast__series_walk_naive(const bc_series_run *run,
                                                                  double *errors, uint8_t *status) {
    *status = BASECAST_OK;
    bc_walk walk = walk_of_naive(run, status);
    *(walk.loss_metric != NULL ? &walk.losses : &walk.errors) = (bc_column){errors, 0, 0};
    return basecast__walk_run(&walk, run->work);
}

/* The baselines without the wrappers that keep past errors for intervals; NULL without memory. */
static const bc_method *baselines_for_points(const bc_series_run *run) {
    const bc_method *methods = bc_run_methods(run);
    if (run->job->probabilities.count == 0) {
        return methods;
    }
    bc_method *inner = BC_TAKE(run->work->arena, bc_method, run->job->baseline_count);
    for (int64_t m = 0; inner != NULL && m < run->job->baseline_count; m++) {
        inner[m] = methods[m].traits & BC_LEARNS_ERRORS ? *methods[m].inner : methods[m];
    }
    return inner;
}

__attribute__((cold, noinline)) static basecast_status walk_pick(const bc_series_run *run) {
    const bc_job *job = run->job;
    const int64_t length = run->series.length - run->plan.test;
    basecast_plan plan;
    if (basecast__plan_of_pick(&job->options, &run->plan, length, &plan) != BASECAST_OK) {
        return BASECAST_OK;
    }
    /* The second metric decides where the first is undefined for every method, as a scale can be.
     */
    const bc_metric loss = {.kind = job->options.loss == BASECAST_LOSS_SQUARED ? BC_RMSE : BC_MAE};
    const bc_metric first = job->loss_metric != NULL     ? *job->loss_metric
                            : job->purpose == BC_COMPARE ? loss
                                                         : job->metrics[0];
    const bc_metric metrics[2] = {
        first,
        {.kind = basecast__metric_terms(first.kind) & BC_BIT(BC_TERM_SQUARE) ? BC_RMSE : BC_MAE}};
    double *scores = BC_TAKE(run->work->arena, double, 2 * job->baseline_count);
    uint8_t *statuses = BC_TAKE(run->work->arena, uint8_t, job->baseline_count);
    const bc_method *methods =
        first.kind >= BC_PINBALL ? bc_run_methods(run) : baselines_for_points(run);
    if (scores == NULL || statuses == NULL || methods == NULL) {
        return BC_NO_MEMORY(run->work->error);
    }
    mark_suited(run, job->methods, job->baseline_count, statuses);
    const bc_walk walk = {
        .series = {.values = run->series.values, .length = length, .scan = run->series.scan},
        .plan = plan,
        .methods = methods,
        .method_count = job->baseline_count,
        .metrics = metrics,
        .metric_count = 2,
        .period = job->options.period,
        .probabilities = first.kind >= BC_PINBALL ? job->probabilities : (bc_probabilities){0},
        .statuses = statuses,
        .scores = {scores, 1, job->baseline_count},
        .count = &run->result->profiles[run->index].pick_count,
        .worker = run->worker,
        .progress_share = progress_share_of(run, &plan)};
    BC_TRY(basecast__walk_run(&walk, run->work));
    for (int64_t m = 0; m < job->baseline_count; m++) {
        run->result->pick_scores[run->index * job->baseline_count + m] =
            basecast__metric_badness(&first, scores[m]);
    }
    double best = NAN;
    for (int k = 0; k < 2 && isnan(best); k++) {
        for (int32_t m = 0; m < job->baseline_count; m++) {
            const double badness =
                basecast__metric_badness(&metrics[k], scores[k * job->baseline_count + m]);
            if (basecast__is_better(badness, best)) {
                best = badness;
                run->result->picks[run->index] = m;
            }
        }
    }
    return BASECAST_OK;
}

basecast_status basecast__series_pick(const bc_series_run *run) {
    return run->result->picks == NULL ? BASECAST_OK : walk_pick(run);
}

basecast_status basecast__series_evaluate(const bc_series_run *run) {
    BC_TRY(basecast__series_walk(run, 0, run->job->method_count, NULL));
    BC_TRY(basecast__series_fall_back(run));
    return basecast__series_pick(run);
}

basecast_status basecast__series_keep_walk(const bc_series_run *run, bc_kept_walk **kept) {
    if (*kept == NULL) {
        const bc_walk walk = walk_of(run, 0, run->job->method_count);
        BC_TRY(basecast__walk_keep(&walk, kept, run->work));
    }
    return basecast__walk_replan(*kept, &run->plan, progress_share_of(run, &run->plan), run->work);
}

basecast_status basecast__series_evaluate_again(const bc_series_run *run, bc_kept_walk *kept) {
    const basecast_result *result = run->result;
    const int64_t place = run->index * result->method_count;
    BC_TRY(basecast__walk_again(kept, &run->series, result->statuses + place,
                                result->scores + place, result->counts + run->index));
    BC_TRY(basecast__series_fall_back(run));
    return basecast__series_pick(run);
}

__attribute__((cold)) void basecast__series_skip(bc_series_run *run, basecast_status status) {
    const int64_t *rows = run->result->origin_offsets;
    run->plan =
        (basecast_plan){.origin_count = rows == NULL ? 0 : rows[run->index + 1] - rows[run->index],
                        .horizon = run->job->options.horizon};
    const bc_walk walk = walk_of(run, 0, run->job->method_count);
    basecast__mark_undefined(&walk, 0, walk.method_count, status);
    for (int64_t i = 0; i < walk.metric_count; i++) {
        run->result->fallbacks[i * run->result->series_count + run->index] = bc_undefined(status);
    }
}
