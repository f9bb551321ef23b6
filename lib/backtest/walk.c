/* Splits a walk into tasks that threads can share. */
#include "backtest/walk.h"

#include "backtest/given.h"
#include "backtest/stepwise.h"
#include "base/error.h"

/* Below this many forecasts, a thread costs more than it saves. */
enum { FORECASTS_FOR_THREADS = 1 << 18, COST_OF_ESTIMATING = 256 };

/* Adjacent methods that sweep together, or one method, over a part of the origins or all. */
typedef struct walk_task {
    int32_t first;
    int32_t count;
    int32_t part; /* or -1 */
} walk_task;

typedef struct task_list {
    bc_score_sums sums;
    walk_task *tasks;
    int64_t count;
    int64_t cost;
    int has_stepwise;
} task_list;

static int sweeps(const bc_walk *walk, const bc_method *method) {
    return method->family->sweep != NULL && walk->probabilities.count == 0;
}

static void narrow_to_part(bc_span *span, const bc_score_sums *sums, int64_t part) {
    const basecast_plan *plan = &sums->walk->plan;
    const int64_t from = part < 0 ? 0 : plan->origin_count * part / sums->parts;
    const int64_t to =
        part < 0 ? plan->origin_count : plan->origin_count * (part + 1) / sums->parts;
    span->first_origin = bc_origin_at(&sums->walk->series, plan, from);
    span->origin_count = bc_origin_at(&sums->walk->series, plan, to - 1) - span->first_origin + 1;
}

static basecast_status keep_message(const bc_walk *walk, int64_t method, const char *message,
                                    bc_work *work) {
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
static basecast_status step_through(bc_scorer *scorer, int64_t method) {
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

static basecast_status walk_tasks(const task_list *all, int64_t from, int64_t to, bc_worker *worker,
                                  bc_work *work) {
    const bc_score_sums *sums = &all->sums;
    const bc_walk *walk = sums->walk;
    const bc_arena_mark start = bc_arena_here(work->arena);
    bc_scorer scorer;
    BC_TRY(basecast__scorer_open(&scorer, sums, all->has_stepwise, worker, work));
    bc_span span = {.values = walk->series.values,
                    .length = walk->series.length,
                    .has_holes = walk->series.scan.missing > 0,
                    .reach = walk->plan.gap + walk->plan.horizon};
    narrow_to_part(&span, sums, -1);
    const bc_arena_mark mark = bc_arena_here(work->arena);
    for (const walk_task *task = all->tasks + from; task < all->tasks + to; task++) {
        const bc_method *methods = &walk->methods[task->first];
        if (sums->parts > 1) {
            narrow_to_part(&span, sums, task->part);
            scorer.part = bc_max(task->part, 0);
        }
        BC_TRY(sweeps(walk, methods)
                   ? methods->family->sweep(methods, task->count, &span, &scorer.sink, work)
                   : step_through(&scorer, task->first));
        bc_arena_rewind(work->arena, mark);
    }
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
        if (!sweeps(walk, &methods[m]) || !(methods[m].traits & BC_LOCAL)) {
            *--front = (walk_task){m, 1, -1};
            all->cost += sweeps(walk, &methods[m]) ? 0 : COST_OF_ESTIMATING;
            all->has_stepwise |= !sweeps(walk, &methods[m]);
            continue;
        }
        while (next < end && walk->statuses[next] == BASECAST_OK &&
               methods[next].family->sweep == methods[m].family->sweep &&
               (methods[next].traits & BC_LOCAL)) {
            next++;
        }
        for (int32_t part = 0; part < sums->parts; part++) {
            *back++ = (walk_task){m, next - m, part};
        }
    }
    all->tasks = front;
    all->count = back - front;
    return BASECAST_OK;
}

static basecast_status walk_batches(const bc_walk *walk, bc_work *work) {
    const bc_arena_mark mark = bc_arena_here(work->arena);
    task_list all;
    const int64_t batch = basecast__score_sums_plan(&all.sums, walk, work->host);
    for (int64_t first = 0; first < walk->method_count; first += batch) {
        BC_TRY(basecast__score_sums_open(&all.sums, first,
                                         bc_min(batch, walk->method_count - first), work));
        BC_TRY(list_tasks(&all, work));
        const int is_large = all.cost * walk->plan.origin_count >= FORECASTS_FOR_THREADS;
        if (is_large && walk->worker->threads > 1) {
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

basecast_status basecast__walk_run(const bc_walk *walk, bc_work *work) {
    const bc_method *methods = walk->methods;
    const int64_t first_origin = walk->plan.first_origin;
    uint8_t *statuses = walk->statuses;
    for (int64_t m = 0, count = walk->method_count; m < count; m++) {
        if (methods[m].min_history > first_origin && statuses[m] == BASECAST_OK) {
            statuses[m] = BASECAST_TOO_SHORT;
        }
    }
    return walk_batches(walk, work);
}
