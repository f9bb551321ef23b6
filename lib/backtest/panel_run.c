#include "backtest/panel_run.h"

#include "backtest/result.h"
#include "base/error.h"
#include "method/fit_cache.h"

/* Threads take series in batches; a few long series are each shared by all the threads. */
enum { BATCHES_PER_THREAD = 64, LARGEST_BATCH = 512, FEW_PER_THREAD = 4, LONG_SERIES = 1 << 18 };

static basecast_status inspect_series(bc_series_run *run) {
    const bc_job *job = run->job;
    bc_series *series = &run->series;
    series->length = job->panel.offsets[run->index + 1] - job->panel.offsets[run->index];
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
    *facts = (bc_series_facts){series->length, basecast__job_test(job, run->index), BASECAST_OK};
    if (isinf(series->scan.largest)) {
        facts->status = BASECAST_INFINITE;
        facts->length = 0;
        while (series->values != NULL && !isinf(series->values[facts->length])) {
            facts->length++;
        }
    } else if (series->scan.missing == series->length) {
        facts->status = BASECAST_EMPTY;
    } else if (run->kept_walk == NULL) {
        facts->status = basecast__job_plan(job, run->index, &run->plan, NULL);
    }
    return facts->status;
}

/* The test span, the honest pick and past errors each make about as many fits. */
static basecast_status open_cache(const bc_series_run *run) {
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

/* Whether the walks of two series of one length differ in nothing but their values and scores. */
static int are_walks_alike(const bc_job *job) {
    const basecast_options *options = &job->options;
    int traits = 0;
    for (int64_t m = 0; job->panel.series_count > 1 && m < job->method_count; m++) {
        traits |= job->methods[m].traits;
    }
    return job->purpose == BC_EVALUATE && job->metric_count > 0 && options->tests == NULL &&
           options->origins == NULL && (options->keep & ~BASECAST_KEEP_PICKS) == 0 &&
           !(traits & (BC_CHALLENGER | BC_IF_SUITED));
}

static int has_length_of_next(const bc_series_run *run, int64_t end) {
    const int64_t *offsets = run->job->panel.offsets + run->index;
    return run->index + 1 < end && offsets[2] - offsets[1] == run->series.length;
}

static basecast_status visit_batch(void *argument, int64_t item, bc_worker *worker, bc_arena *arena,
                                   basecast_error *error) {
    const panel_run *all = argument;
    basecast_result *result = all->result;
    bc_work work = {arena->host, arena, error, NULL};
    bc_series_run run = {.job = all->job, .result = result, .worker = worker, .work = &work};
    const bc_arena_mark start = bc_arena_here(arena);
    const int64_t end = bc_min((item + 1) * all->batch, result->series_count);
    for (run.index = item * all->batch; run.index < end; run.index++) {
        result->counts[run.index] = 0;
        if (result->picks != NULL) {
            result->picks[run.index] = -1;
        }
        const basecast_status status = inspect_series(&run);
        const int is_repeated =
            status == BASECAST_OK && all->keeps_walks && has_length_of_next(&run, end);
        if (is_repeated && run.kept_walk == NULL) {
            BC_TRY(basecast__series_keep_walk(&run));
        }
        if (status == BASECAST_OK) {
            const bc_arena_mark mark = bc_arena_here(arena);
            BC_TRY(basecast__series_profile(&run));
            BC_TRY(open_cache(&run));
            BC_TRY(all->visit(&run));
            bc_arena_rewind(arena, mark);
        } else if (all->job->panel.is_alone) {
            return basecast__result_series_plan(result, 0, &run.plan, error);
        } else {
            basecast__series_skip(&run, status);
        }
        if (!is_repeated || run.kept_walk == NULL) {
            run.kept_walk = NULL;
            bc_arena_rewind(arena, start);
        }
        BC_TRY(bc_count_progress(worker, 0, run.series.length, error));
    }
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
    panel_run all = {job, result, visit,
                     bc_min(bc_max(count / (threads * BATCHES_PER_THREAD), 1), LARGEST_BATCH),
                     are_walks_alike(job)};
    BC_TRY(basecast__share_tasks(&worker, has_few ? 1 : threads, bc_ceil_div(count, all.batch),
                                 visit_batch, &all, work->arena, work->error));
    if (progress.report == NULL) {
        return BASECAST_OK;
    }
    progress.done = 0;
    worker.share = 1;
    return basecast__report_progress(&worker, work->error);
}
