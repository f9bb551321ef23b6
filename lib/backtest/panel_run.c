#include "backtest/panel_run.h"

#include "backtest/result.h"
#include "base/error.h"
#include "method/fit_cache.h"

/* Threads take series in batches; a few long series are each shared by all the threads. */
enum { BATCHES_PER_THREAD = 64, LARGEST_BATCH = 512, FEW_PER_THREAD = 4, LONG_SERIES = 1 << 18 };

/* With `has_plan`, the run holds the series' plan already. */
static inline basecast_status inspect_series(bc_series_run *run, int has_plan) {
    const bc_job *job = run->job;
    bc_series *series = &run->series;
    series->values =
        series->length == 0 ? NULL : job->panel.values + job->panel.offsets[run->index];
    series->scan = bc_scan_values(&job->host, series->values, series->length);
    if (job->options.origins != NULL) {
        const int64_t first = job->options.origin_offsets[run->index];
        series->origins = job->options.origins + first;
        series->is_scored = job->options.is_scored == NULL
                                ? NULL
                                : job->options.is_scored + first * job->options.horizon;
    }
    bc_series_facts *facts = &run->result->facts[run->index];
    *facts = (bc_series_facts){series->length,
                               has_plan ? job->options.test : basecast__job_test(job, run->index),
                               BASECAST_OK};
    if (series->scan.largest == INFINITY) {
        facts->status = BASECAST_INFINITE;
        facts->length = 0;
        while (series->values != NULL && !isinf(series->values[facts->length])) {
            facts->length++;
        }
    } else if (series->scan.missing == series->length) {
        facts->status = BASECAST_EMPTY;
    } else if (!has_plan) {
        facts->status = basecast__job_plan(job, run->index, &run->plan, NULL);
    }
    return facts->status;
}

/* The test span, the honest pick and past errors each make about as many fits. */
static inline basecast_status open_cache(const bc_series_run *run) {
    bc_work *work = run->work;
    if (run->job->fitted_bytes > 0) {
        work->cache =
            basecast__fit_cache_create(work->arena, run->series.values, run->series.length,
                                       2 * run->plan.fit_count + 4, run->job->fitted_bytes);
    }
    return run->job->fitted_bytes > 0 && work->cache == NULL ? BC_NO_MEMORY(work->error)
                                                             : BASECAST_OK;
}

typedef struct panel_run {
    const bc_job *job;
    basecast_result *result;
    bc_visit *visit;
    int64_t batch;
    int keeps_walks;
} panel_run;

/* Whether the walks of the series differ in nothing but their plans, values and scores. */
static int are_walks_alike(const bc_job *job) {
    const basecast_options *options = &job->options;
    if (job->purpose != BC_EVALUATE || job->metric_count == 0 || job->probabilities.count > 0 ||
        options->origins != NULL || (options->keep & ~BASECAST_KEEP_PICKS) != 0) {
        return 0;
    }
    int are_alike = !(job->traits & (BC_CHALLENGER | BC_IF_SUITED));
    for (int64_t i = 0; i < job->metric_count; i++) {
        are_alike &= job->metrics[i].kind != BC_MDAE;
    }
    return are_alike;
}

/* `kept` may be NULL. */
static inline basecast_status visit_series(const panel_run *all, const bc_series_run *run,
                                           bc_kept_walk *kept) {
    const bc_arena_mark mark = bc_arena_here(run->work->arena);
    BC_TRY(basecast__series_profile(run));
    BC_TRY(open_cache(run));
    BC_TRY(kept == NULL ? all->visit(run) : basecast__series_evaluate_again(run, kept));
    bc_arena_rewind(run->work->arena, mark);
    return BASECAST_OK;
}

static basecast_status visit_batch(void *argument, int64_t item, bc_worker *worker, bc_arena *arena,
                                   basecast_error *error) {
    const panel_run *all = argument;
    const bc_job *job = all->job;
    basecast_result *result = all->result;
    bc_work work = {arena->host, arena, error, NULL};
    bc_series_run run = {.job = job, .result = result, .worker = worker, .work = &work};
    bc_kept_walk *kept = NULL;
    int64_t ready_length = -1; /* of a series for which `kept` and the plan are ready */
    const bc_arena_mark start = bc_arena_here(arena);
    const int64_t end = bc_min((item + 1) * all->batch, result->series_count);
    for (run.index = item * all->batch; run.index < end; run.index++) {
        const int64_t length = job->panel.offsets[run.index + 1] - job->panel.offsets[run.index];
        run.series.length = length;
        result->counts[run.index] = 0;
        if (result->picks != NULL) {
            result->picks[run.index] = -1;
        }
        const basecast_status status = inspect_series(&run, length == ready_length);
        if (status != BASECAST_OK && job->panel.is_alone) {
            return basecast__result_series_plan(result, 0, &run.plan, error);
        }
        if (status != BASECAST_OK) {
            basecast__series_skip(&run, status);
            ready_length = -1;
        } else {
            const int is_kept =
                all->keeps_walks && length <= BC_PART_POINTS && length > job->options.window;
            if (length != ready_length && is_kept) {
                BC_TRY(basecast__series_keep_walk(&run, &kept));
            }
            ready_length = is_kept && job->options.tests == NULL ? length : -1;
            BC_TRY(visit_series(all, &run, is_kept ? kept : NULL));
        }
        BC_TRY(bc_count_progress(worker, 0, length, error));
    }
    bc_arena_rewind(arena, start);
    return BASECAST_OK;
}

basecast_status basecast__job_run(const bc_job *job, basecast_result *result, bc_visit *visit,
                                  bc_work *work) {
    const int64_t count = job->panel.series_count;
    const int64_t threads = job->options.threads;
    const int64_t points = job->panel.offsets[count] - job->panel.offsets[0];
    const int has_few = count < FEW_PER_THREAD * threads && points >= count * LONG_SERIES;
    bc_progress progress = {job->options.progress, job->options.progress_context, 0, BASECAST_OK,
                            ATOMIC_FLAG_INIT};
    bc_worker worker = {&progress, threads, 1, 0, 0};
    const int64_t batches = threads == 1 ? 1 : threads * BATCHES_PER_THREAD;
    const int64_t batch = bc_min(bc_max(count / batches, 1), LARGEST_BATCH);
    panel_run all = {job, result, visit, batch, batch > 1 && are_walks_alike(job)};
    BC_TRY(basecast__share_tasks(&worker, has_few ? 1 : threads, bc_ceil_div(count, all.batch),
                                 visit_batch, &all, work->arena, work->error));
    if (progress.report == NULL) {
        return BASECAST_OK;
    }
    progress.done = 0;
    worker.share = 1;
    return basecast__report_progress(&worker, work->error);
}
