/* Splits a walk into tasks that threads can share. */
#include "backtest/walk.h"

#include "backtest/given.h"
#include "backtest/stepwise.h"
#include "base/error.h"

/* Below this many forecasts, a thread costs more than it saves. */
enum { FORECASTS_FOR_THREADS = 1 << 18, COST_OF_ESTIMATING = 256 };

/* Adjacent methods that sweep together, or one method, over a part of the origins or all. */
typedef struct walk_task {
    const bc_method *methods;
    int32_t count;
    int16_t part; /* or -1 */
    int16_t is_sweep;
} walk_task;

typedef struct task_list {
    bc_score_sums sums;
    walk_task *tasks;
    int64_t count;
    int64_t cost;
    int has_stepwise;
} task_list;

static int sweeps(const bc_walk *walk, const bc_method *method) {
    return method->family->sweep != NULL && walk->probabilities.count == 0 && !walk->starts_late;
}

/* Sets the span to the plan's origins from `from` up to `to`. */
static inline void set_origins(bc_span *span, const bc_walk *walk, int64_t from, int64_t to) {
    span->first_origin = bc_origin_at(&walk->series, &walk->plan, from);
    span->origin_count = bc_origin_at(&walk->series, &walk->plan, to - 1) - span->first_origin + 1;
}

static void select_part(bc_scorer *scorer, bc_span *span, int64_t part) {
    const bc_score_sums *sums = scorer->sums;
    const int64_t count = sums->walk->plan.origin_count;
    set_origins(span, sums->walk, part < 0 ? 0 : count * part / sums->parts,
                part < 0 ? count : count * (part + 1) / sums->parts);
    scorer->part = bc_max(part, 0);
}

static __attribute__((cold)) basecast_status keep_message(const bc_walk *walk, int64_t method,
                                                          const char *message, bc_work *work) {
    if (walk->messages == NULL || !(walk->methods[method].traits & BC_CHALLENGER)) {
        return BASECAST_OK;
    }
    const int64_t challenger = bc_challenger_index(walk, method);
    const size_t size = strlen(message) + 1;
    char *copy = basecast__allocate(work->host, 1, size);
    if (copy == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    basecast__release(work->host, walk->messages[challenger]);
    walk->messages[challenger] = memcpy(copy, message, size);
    return BASECAST_OK;
}

/* A method's own failure becomes its status. */
__attribute__((noinline)) static basecast_status step_through(bc_scorer *scorer, int64_t method) {
    bc_work *work = scorer->work;
    basecast_error error;
    error.message[0] = '\0';
    scorer->work = &(bc_work){work->host, work->arena, &error, work->cache};
    const basecast_model *model = scorer->sums->walk->methods[method].model;
    const basecast_status status = model != NULL && model->forecasts != NULL
                                       ? basecast__score_given(scorer, method)
                                       : basecast__walk_stepwise(scorer, method);
    scorer->work = work;
    if (status == BASECAST_NO_MEMORY || status == BASECAST_CANCELLED) {
        return BC_FAIL(work->error, status, "%s", error.message);
    }
    const bc_walk *walk = scorer->sums->walk;
    walk->statuses[method] = (uint8_t)status;
    return status == BASECAST_OK ? status : keep_message(walk, method, error.message, work);
}

static inline basecast_status run_tasks(const walk_task *task, const walk_task *end,
                                        bc_scorer *scorer) {
    const bc_walk *walk = scorer->sums->walk;
    bc_work *work = scorer->work;
    bc_scorer_start(scorer);
    bc_span span = {.values = walk->series.values,
                    .length = walk->series.length,
                    .has_holes = walk->series.scan.missing > 0,
                    .reach = walk->plan.gap + walk->plan.horizon};
    set_origins(&span, walk, 0, walk->plan.origin_count);
    const bc_arena_mark mark = bc_arena_here(work->arena);
    int64_t swept = 0;
    for (; task < end; task++) {
        if (scorer->sums->parts > 1) {
            select_part(scorer, &span, task->part);
        }
        BC_TRY(task->is_sweep ? task->methods->family->sweep(task->methods, task->count, &span,
                                                             &scorer->sink, work)
                              : step_through(scorer, task->methods - walk->methods));
        bc_arena_rewind(work->arena, mark);
        swept += task->is_sweep ? task->count : 0;
    }
    const int64_t forecasts = scorer->is_brief ? swept * walk->plan.origin_count : 0;
    return bc_scorer_progress(scorer, forecasts, forecasts * (1 + (walk->plan.horizon >> 2)));
}

static basecast_status walk_tasks(const task_list *all, int64_t from, int64_t to, bc_worker *worker,
                                  bc_work *work) {
    const bc_arena_mark start = bc_arena_here(work->arena);
    bc_scorer scorer;
    BC_TRY(basecast__scorer_open(&scorer, &all->sums, all->has_stepwise, worker, work));
    BC_TRY(run_tasks(all->tasks + from, all->tasks + to, &scorer));
    bc_arena_rewind(work->arena, start);
    return BASECAST_OK;
}

static basecast_status walk_one_task(void *argument, int64_t item, bc_worker *worker,
                                     bc_arena *arena, basecast_error *error) {
    return walk_tasks(argument, item, item + 1, worker,
                      &(bc_work){arena->host, arena, error, NULL});
}

/* Tasks that cannot be split come first, so that the small ones even out the threads. */
static basecast_status list_tasks(task_list *all, bc_work *work) {
    const bc_score_sums *sums = &all->sums;
    const bc_walk *walk = sums->walk;
    const bc_method *methods = walk->methods;
    const int64_t room = sums->count * sums->parts;
    walk_task *tasks = BC_TAKE(work->arena, walk_task, 2 * room);
    if (tasks == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    walk_task *front = tasks + room;
    walk_task *back = front;
    const int32_t end = (int32_t)(sums->first + sums->count);
    all->cost = sums->count;
    all->has_stepwise = 0;
    for (int32_t m = (int32_t)sums->first, next = m + 1; m < end; m = next++) {
        if (walk->statuses[m] != BASECAST_OK) {
            continue;
        }
        const int is_sweep = sweeps(walk, &methods[m]);
        if (!is_sweep || !(methods[m].traits & BC_LOCAL)) {
            *--front = (walk_task){&methods[m], 1, -1, (int16_t)is_sweep};
            all->cost += is_sweep ? 0 : COST_OF_ESTIMATING;
            all->has_stepwise |= !is_sweep;
            continue;
        }
        while (next < end && walk->statuses[next] == BASECAST_OK &&
               methods[next].family->sweep == methods[m].family->sweep &&
               (methods[next].traits & BC_LOCAL)) {
            next++;
        }
        for (int32_t part = 0; part < sums->parts; part++) {
            *back++ = (walk_task){&methods[m], next - m, (int16_t)part, 1};
        }
    }
    all->tasks = front;
    all->count = back - front;
    return BASECAST_OK;
}

static void mark_too_short(const bc_walk *walk) {
    const bc_method *methods = walk->methods;
    const int64_t first_origin = walk->plan.first_origin;
    uint8_t *statuses = walk->statuses;
    for (int64_t m = 0, count = walk->method_count; m < count; m++) {
        if (methods[m].min_history > first_origin && statuses[m] == BASECAST_OK) {
            statuses[m] = BASECAST_TOO_SHORT;
        }
    }
}

static int wants_threads(const task_list *all) {
    const bc_walk *walk = all->sums.walk;
    return all->cost * walk->plan.origin_count >= FORECASTS_FOR_THREADS &&
           walk->worker->threads > 1;
}

basecast_status basecast__walk_run(const bc_walk *walk, bc_work *work) {
    if (!walk->starts_late) {
        mark_too_short(walk);
    }
    const bc_arena_mark mark = bc_arena_here(work->arena);
    task_list all;
    const int64_t batch = basecast__score_sums_plan(&all.sums, walk);
    for (int64_t first = 0; first < walk->method_count; first += batch) {
        BC_TRY(basecast__score_sums_open(&all.sums, first,
                                         bc_min(batch, walk->method_count - first), work));
        basecast__score_sums_start(&all.sums, work->host);
        BC_TRY(list_tasks(&all, work));
        if (wants_threads(&all)) {
            BC_TRY(basecast__share_tasks(walk->worker, walk->worker->threads, all.count,
                                         walk_one_task, &all, work->arena, work->error));
        } else {
            BC_TRY(walk_tasks(&all, 0, all.count, walk->worker, work));
        }
        BC_TRY(basecast__score_sums_close(&all.sums, work));
        bc_arena_rewind(work->arena, mark);
    }
    return BASECAST_OK;
}

struct bc_kept_walk {
    bc_walk walk;
    task_list all;
    bc_scorer scorer;
    bc_arena_mark before_tasks, before_scorer;
    int has_every_task;      /* no method was too short for the last plan */
    int64_t longest_history; /* that a method needs */
    uint8_t statuses[];      /* as a series with that plan starts with them */
};

basecast_status basecast__walk_keep(const bc_walk *walk, bc_kept_walk **kept, bc_work *work) {
    bc_kept_walk *self =
        basecast__arena_take(work->arena, (int64_t)sizeof *self + walk->method_count, 1);
    if (self == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    self->walk = *walk;
    self->has_every_task = 0;
    self->longest_history = 0;
    for (int64_t m = 0; m < walk->method_count; m++) {
        self->longest_history = bc_max(self->longest_history, walk->methods[m].min_history);
    }
    basecast__score_sums_plan(&self->all.sums, &self->walk);
    BC_TRY(basecast__score_sums_open(&self->all.sums, 0, walk->method_count, work));
    self->before_tasks = bc_arena_here(work->arena);
    *kept = self;
    return BASECAST_OK;
}

basecast_status basecast__walk_replan(bc_kept_walk *kept, const basecast_plan *plan,
                                      double progress_share, bc_work *work) {
    bc_walk *walk = &kept->walk;
    walk->plan = *plan;
    walk->progress_share = progress_share;
    const int suits_all = plan->first_origin >= kept->longest_history;
    if (!suits_all || !kept->has_every_task) {
        bc_arena_rewind(work->arena, kept->before_tasks);
        walk->statuses = memset(kept->statuses, BASECAST_OK, (size_t)walk->method_count);
        mark_too_short(walk);
        BC_TRY(list_tasks(&kept->all, work));
        kept->before_scorer = bc_arena_here(work->arena);
        kept->has_every_task = suits_all;
    }
    bc_arena_rewind(work->arena, kept->before_scorer);
    return basecast__scorer_open(&kept->scorer, &kept->all.sums, kept->all.has_stepwise,
                                 walk->worker, work);
}

basecast_status basecast__walk_again(bc_kept_walk *kept, const bc_series *series, uint8_t *statuses,
                                     double *scores, int64_t *count) {
    bc_walk *walk = &kept->walk;
    walk->series.values = series->values;
    walk->series.length = series->length;
    walk->series.scan.missing = series->scan.missing;
    walk->series.scan.largest = series->scan.largest;
    walk->statuses = memcpy(statuses, kept->statuses, (size_t)walk->method_count);
    walk->scores.at = scores;
    walk->count = count;
    basecast__score_sums_start(&kept->all.sums, kept->scorer.work->host);
    BC_TRY(run_tasks(kept->all.tasks, kept->all.tasks + kept->all.count, &kept->scorer));
    return basecast__score_sums_close(&kept->all.sums, kept->scorer.work);
}
