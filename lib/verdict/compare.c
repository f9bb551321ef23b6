#include "verdict/compare.h"

#include "backtest/panel_run.h"
#include "base/error.h"
#include "inference/confidence_set.h"
#include "stats/scale.h"
#include "summary/summary.h"
#include "verdict/comparison.h"
#include "verdict/decision.h"
#include "verdict/series_verdict.h"

#include <inttypes.h>

/* Errors that are held at once: this many, or else twice the series, or else one method's. */
enum { BATCH_CELLS = 1 << 16 };

/* A model repeats the last value if it strays from it by less than this share of the actuals'
 * moves, and is too close to the actuals with less than this share of every baseline's score. */
#define COPYING_DISTANCE 0.3
#define TOO_CLOSE_RATIO 0.05

/* Each thread adds its series to losses that no other is using. They merge exactly at the end. */
typedef struct bc_losses_slot {
    atomic_flag is_taken;
    bc_panel_losses *losses;
} bc_losses_slot;

typedef struct series_comparison {
    const bc_series_run *run;
    bc_series_sums sums;
    bc_series_evidence evidence;
    bc_bootstrap *bootstrap; /* NULL if no confidence set is made */
    uint8_t *is_near_last;   /* [model] */
} series_comparison;

static int stays_near_last_value(const series_comparison *series, const double *errors) {
    const bc_series_run *run = series->run;
    const basecast_plan *plan = &run->plan;
    const double *values = run->series.values;
    const double scale = bc_scale_for(run->series.scan.largest);
    double strays = 0;
    double moves = 0;
    for (int64_t index = 0; index < plan->origin_count; index++) {
        const int64_t origin = bc_origin_at(&run->series, plan, index);
        for (int64_t step = 0; step < plan->horizon; step++) {
            const double error = errors[index * plan->horizon + step] * scale;
            const double move =
                bc_actual_at(&run->series, plan, index, step) * scale - values[origin - 1] * scale;
            strays += isnan(move) ? 0 : (move - error) * (move - error);
            moves += isnan(move) ? 0 : move * move;
        }
    }
    return strays < COPYING_DISTANCE * COPYING_DISTANCE * moves;
}

/* The reason of the first error or pinball loss that is undefined although it has an actual. */
static __attribute__((cold)) basecast_status why_undefined(const bc_series_run *run,
                                                           const double *errors) {
    const int64_t horizon = run->plan.horizon;
    for (int64_t i = 0; run->job->loss_metric != NULL && i < run->plan.origin_count * horizon;
         i++) {
        if (isnan(errors[i]) &&
            !isnan(bc_actual_at(&run->series, &run->plan, i / horizon, i % horizon))) {
            const basecast_status reason = basecast_reason(errors[i]);
            return reason == BASECAST_EMPTY ? BASECAST_TOO_FEW_POINTS : reason;
        }
    }
    return BASECAST_OUT_OF_RANGE;
}

/* Fills in the losses and the sums of a method that was walked, and returns its status. */
static basecast_status take_losses(series_comparison *series, int64_t method,
                                   basecast_status status, const double *errors,
                                   bc_losses *losses) {
    const bc_loss_layout *layout = &series->sums.layout;
    const int64_t points = series->sums.whole.point_count;
    const int64_t cells = layout->origin_count * layout->horizon;
    if (status != BASECAST_OK || points == 0) {
        return status != BASECAST_OK ? status : BASECAST_EMPTY;
    }
    /* An error that overflowed is undefined, and must not pass for a missing actual. */
    if (bc_scan_values(layout->host, errors, cells).missing != cells - points) {
        return why_undefined(series->run, errors);
    }
    basecast__losses_fill(layout, errors, losses);
    basecast__series_sums_set(&series->sums, method, losses);
    return BASECAST_OK;
}

static void take_errors(series_comparison *series, int64_t method, const double *errors) {
    const basecast_result *result = series->run->result;
    bc_series_evidence *evidence = &series->evidence;
    const int64_t cell = series->run->index * result->method_count + method;
    const int64_t model = method - result->baseline_count;
    bc_losses *losses = model >= 0 ? &evidence->models[model].losses : &evidence->baseline;
    const basecast_status status =
        take_losses(series, method, result->statuses[cell], errors, losses);
    evidence->statuses[method] = status;
    if (result->comparison->confidence_set != NULL) {
        result->comparison->confidence_set[cell] =
            bc_undefined(status == BASECAST_OK ? BASECAST_TOO_FEW_POINTS : status);
    }
    if (status == BASECAST_OK && series->bootstrap != NULL) {
        basecast__bootstrap_add(series->bootstrap, method, losses);
    }
    if (status == BASECAST_OK && model < 0) {
        if (series->run->early_origins[method] > 0) {
            basecast__series_sums_count_early(&series->sums, method);
        }
        basecast__evidence_add_baseline(evidence, method);
    } else if (status == BASECAST_OK) {
        const int64_t models = result->method_count - result->baseline_count;
        const int64_t blanks = result->blanks[series->run->index * models + model];
        if (blanks > 0) {
            basecast__series_sums_count_blanks(&series->sums, method, blanks);
        }
        basecast__evidence_add_model(evidence, model);
        series->is_near_last[model] =
            series->run->job->loss_metric == NULL && stays_near_last_value(series, errors);
    }
}

static basecast_status walk_in_batches(series_comparison *series, int64_t first, int64_t count) {
    const bc_series_run *run = series->run;
    const int64_t cells = bc_times(run->plan.origin_count, run->plan.horizon);
    const int64_t batch =
        bc_min(count, bc_max(1, bc_max(BATCH_CELLS, 2 * run->series.length) / cells));
    const bc_arena_mark mark = bc_arena_here(run->work->arena);
    double *errors = BC_TAKE(run->work->arena, double, bc_times(batch, cells));
    if (errors == NULL) {
        return BC_NO_MEMORY(run->work->error);
    }
    for (int64_t done = 0; done < count; done += batch) {
        const int64_t walked = bc_min(batch, count - done);
        BC_TRY(basecast__series_walk(run, first + done, walked, errors));
        for (int64_t m = 0; m < walked; m++) {
            take_errors(series, first + done + m, errors + m * cells);
        }
        if (first == 0) {
            basecast__evidence_end_batch(&series->evidence, done, walked, errors);
        }
    }
    bc_arena_rewind(run->work->arena, mark);
    return BASECAST_OK;
}

/* Sums the losses of `naive`, which the job does not list, after those of its methods. */
static __attribute__((cold, noinline)) basecast_status
walk_unlisted_naive(series_comparison *series, int64_t *index) {
    const bc_series_run *run = series->run;
    const int64_t cells = run->plan.origin_count * run->plan.horizon;
    double *errors = BC_TAKE(run->work->arena, double, cells);
    if (errors == NULL) {
        return BC_NO_MEMORY(run->work->error);
    }
    uint8_t status = BASECAST_OK;
    BC_TRY(basecast__series_walk_naive(run, errors, &status));
    const int64_t spare = run->job->method_count;
    if (take_losses(series, spare, status, errors, &series->evidence.baseline) == BASECAST_OK) {
        *index = spare;
    }
    return BASECAST_OK;
}

/* In a summary, `naive` stands in for a baseline that could not be scored, and the reference for a
 * model. Where `naive` could not be scored either, the toughest does; without one, nothing counts.
 */
static basecast_status find_stand_ins(series_comparison *series, int *is_complete) {
    const bc_job *job = series->run->job;
    const basecast_status *statuses = series->evidence.statuses;
    int64_t naive = series->evidence.toughest_index;
    if (job->naive >= 0 && statuses[job->naive] == BASECAST_OK) {
        naive = job->naive;
    } else if (job->naive < 0 && series->evidence.scored_baselines < job->baseline_count) {
        BC_TRY(walk_unlisted_naive(series, &naive));
    }
    *is_complete = naive >= 0;
    const basecast_result *result = series->run->result;
    const int64_t for_sparse = result->comparison->sparse_stand_in;
    for (int64_t m = 0; *is_complete && m < job->method_count; m++) {
        if (statuses[m] == BASECAST_OK) {
            continue;
        }
        const int is_sparse = (result->traits[m] & BC_IF_SUITED) && for_sparse >= 0 &&
                              statuses[for_sparse] == BASECAST_OK;
        basecast__series_sums_copy(&series->sums, m,
                                   is_sparse                 ? for_sparse
                                   : m < job->baseline_count ? naive
                                                             : result->losses->shape.reference);
    }
    return BASECAST_OK;
}

/* Adds the absolute values of a series that holds no infinity. */
static void add_volume(bc_binned_sum *volume, const basecast_host *host, const double *values,
                       int64_t length) {
    const double scale = bc_scale_for(bc_scan_values(host, values, length).largest);
    double sum = 0;
    for (int64_t t = 0; t < length; t++) {
        sum += isnan(values[t]) ? 0 : fabs(values[t]) * scale;
    }
    bc_binned_add(volume, sum, basecast__wide_ratio(1, scale, 0, 1));
}

static void add_model_facts(const series_comparison *series, const basecast_verdict *verdicts,
                            bc_panel_losses *losses) {
    for (int64_t m = 0; m < losses->shape.model_count; m++) {
        const basecast_verdict *verdict = &verdicts[m];
        bc_model_facts *facts = &losses->models[m];
        facts->verdict = losses->whole.series_count == 1 ? *verdict : (basecast_verdict){0};
        if (verdict->count >= BC_MIN_TEST_VALUES) {
            facts->copying_count +=
                series->is_near_last[m] && verdict->outcome != BASECAST_VERDICT_BEATS;
            facts->too_close_count += verdict->score < TOO_CLOSE_RATIO * verdict->baseline_score &&
                                      verdict->reason != BASECAST_SAME_LOSSES &&
                                      series->sums.profile->scale > 0;
        }
    }
}

static basecast_status add_to_panel(series_comparison *series, const basecast_verdict *verdicts) {
    const bc_series_run *run = series->run;
    int is_complete = 0;
    BC_TRY(find_stand_ins(series, &is_complete));
    bc_binned_sum volume = {0};
    add_volume(&volume, run->work->host, run->series.values, run->series.length);

    bc_losses_slot *slots = run->result->comparison->slots;
    bc_losses_slot *slot = slots;
    while (atomic_flag_test_and_set(&slot->is_taken)) {
        slot = slots + (slot - slots + 1) % run->job->options.threads;
    }
    if (slot->losses == NULL) {
        slot->losses = basecast__panel_losses_create(&run->result->losses->shape, run->work->host);
    }
    bc_panel_losses *losses = slot->losses;
    if (losses != NULL) {
        basecast__binned_merge(&losses->volume, &volume);
        losses->unjudged_count += !is_complete && series->sums.whole.point_count > 0;
    }
    if (losses != NULL && is_complete) {
        basecast__binned_merge(&losses->scored_volume, &volume);
        basecast__series_sums_add(&series->sums, losses);
        add_model_facts(series, verdicts, losses);
    }
    atomic_flag_clear(&slot->is_taken);
    return losses == NULL ? BC_NO_MEMORY(run->work->error) : BASECAST_OK;
}

static basecast_status compare_series(const bc_series_run *planned) {
    bc_series_run own = *planned;
    const bc_series_run *run = &own;
    const bc_job *job = run->job;
    const bc_comparison *comparison = run->result->comparison;
    const int64_t model_count = job->method_count - job->baseline_count;
    bc_arena *arena = run->work->arena;
    series_comparison series = {.run = run, .is_near_last = BC_TAKE(arena, uint8_t, model_count)};
    double *numbers = BC_TAKE(arena, double, model_count);
    int32_t *order = BC_TAKE(arena, int32_t, model_count);
    own.early_origins = BC_TAKE(arena, int64_t, job->baseline_count);
    if (series.is_near_last == NULL || numbers == NULL || order == NULL ||
        own.early_origins == NULL || !basecast__series_sums_open(&series.sums, run) ||
        !basecast__evidence_open(&series.evidence, &series.sums)) {
        return BC_NO_MEMORY(run->work->error);
    }
    memset(own.early_origins, 0, (size_t)job->baseline_count * sizeof *own.early_origins);
    bc_bootstrap bootstrap;
    if (comparison->confidence_set != NULL && series.evidence.test.mean.freedom > 0) {
        const basecast_test_options resampling = {.seed = job->options.seed};
        if (!basecast__bootstrap_open(&bootstrap, &series.sums.layout, job->method_count,
                                      &resampling, arena)) {
            return BC_NO_MEMORY(run->work->error);
        }
        series.bootstrap = &bootstrap;
    }
    BC_TRY(walk_in_batches(&series, job->baseline_count, model_count));
    BC_TRY(walk_in_batches(&series, 0, job->baseline_count));
    BC_TRY(basecast__series_fall_back(run));
    BC_TRY(basecast__series_pick(run));

    basecast_verdict *verdicts = comparison->verdicts + run->index * model_count;
    for (int64_t m = 0; m < model_count; m++) {
        verdicts[m] = basecast__series_verdict(&series.evidence, m);
    }
    basecast__decide(verdicts, model_count, job->options.significance, numbers, order);
    if (series.bootstrap != NULL &&
        !basecast__confidence_set(series.bootstrap, BASECAST_STATISTIC_RANGE, arena,
                                  comparison->confidence_set + run->index * job->method_count)) {
        return BC_NO_MEMORY(run->work->error);
    }
    return add_to_panel(&series, verdicts);
}

static basecast_status shape_losses(const bc_job *job, bc_losses_shape *shape,
                                    basecast_error *error) {
    const basecast_options *options = &job->options;
    const int keeps_steps = (options->keep & BASECAST_KEEP_STEP_VERDICTS) && options->horizon > 1;
    *shape = (bc_losses_shape){
        .weighting = {options->weighting, bc_ranking_power(BC_COMPARE, options->loss, NULL), 0},
        .method_count = job->method_count,
        .model_count = job->method_count - job->baseline_count,
        .step_rows = keeps_steps ? bc_step_rows(options->horizon) : 0};
    for (int64_t i = 0; options->segments != NULL && i < job->panel.series_count; i++) {
        shape->segment_count = bc_max(shape->segment_count, options->segments[i] + 1);
    }
    const int64_t cells = (shape->step_rows + shape->segment_count) * shape->method_count;
    if (cells > BC_MAX_ROW_METHODS) {
        return BC_FAIL(error, BASECAST_OVER_LIMIT,
                       "the rows of the breakdowns times the methods are %" PRId64
                       "; the limit is %d",
                       cells, BC_MAX_ROW_METHODS);
    }
    return BASECAST_OK;
}

static void add_unplanned_series(const bc_job *job, basecast_result *result) {
    const int64_t *offsets = job->panel.offsets;
    for (int64_t series = 0; series < result->series_count; series++) {
        const basecast_status status = result->facts[series].status;
        if (status != BASECAST_OK) {
            basecast__comparison_blank(result, series);
        }
        if (status != BASECAST_OK && status != BASECAST_INFINITE &&
            offsets[series + 1] > offsets[series]) {
            add_volume(&result->losses->volume, &job->host, job->panel.values + offsets[series],
                       offsets[series + 1] - offsets[series]);
        }
    }
}

__attribute__((cold)) basecast_status basecast__compare(const bc_job *job, basecast_result *result,
                                                        bc_work *work) {
    bc_losses_shape shape;
    BC_TRY(shape_losses(job, &shape, work->error));
    const int64_t reference = basecast__usual_reference(result);
    shape.reference = reference < job->baseline_count ? reference : 0;
    result->comparison = basecast__comparison_create(result);
    result->losses = basecast__panel_losses_create(&shape, &job->host);
    bc_losses_slot *slots = BC_TAKE(work->arena, bc_losses_slot, job->options.threads);
    if (result->comparison == NULL || result->losses == NULL || slots == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t i = 0; i < job->options.threads; i++) {
        atomic_flag_clear(&slots[i].is_taken);
        slots[i].losses = i == 0 ? result->losses : NULL;
    }
    result->comparison->slots = slots;
    result->comparison->sparse_stand_in = basecast__sparse_stand_in(result);
    const basecast_status status = basecast__job_run(job, result, compare_series, work);
    result->comparison->slots = NULL;
    for (int64_t i = 1; i < job->options.threads; i++) {
        if (slots[i].losses != NULL) {
            basecast__panel_losses_merge(result->losses, slots[i].losses);
            basecast__release(&job->host, slots[i].losses);
        }
    }
    if (status == BASECAST_OK) {
        add_unplanned_series(job, result);
    }
    return status;
}
