/* Splits a walk into stretches that threads can share. */
#include "walk/walk.h"

#include "base/error.h"
#include "walk/stepwise.h"

/* Below this many forecasts, a thread costs more than it saves. */
enum { FORECASTS_FOR_THREADS = 1 << 18, COST_OF_ESTIMATING = 256 };

/* Adjacent methods that sweep together, or one method, over a part of the origins or all. */
typedef struct stretch {
    int32_t first;
    int32_t count;
    int32_t part; /* or -1 */
} stretch;

typedef struct route {
    bc_tally tally;
    stretch *stretches;
    int64_t count;
    int64_t cost;
} route;

static int sweeps(const bc_walk *walk, const bc_method *method) {
    return method->family->sweep != NULL && walk->odds.count == 0;
}

static basecast_status sweep_stretch(bc_ledger *ledger, stretch some) {
    const bc_walk *walk = ledger->tally->walk;
    const basecast_plan *plan = &walk->plan;
    const int64_t parts = ledger->tally->parts;
    const int is_whole = some.part < 0 || parts == 1;
    const int64_t from = is_whole ? 0 : plan->origin_count * some.part / parts;
    const int64_t to = is_whole ? plan->origin_count : plan->origin_count * (some.part + 1) / parts;
    const bc_span span = {.values = walk->series.values,
                          .length = walk->series.length,
                          .has_holes = walk->series.scan.missing > 0,
                          .first_origin = plan->first_origin + from * plan->step,
                          .origin_count = (to - from - 1) * plan->step + 1,
                          .reach = plan->gap + plan->horizon};
    const bc_method *methods = &walk->methods[some.first];
    return methods->family->sweep(methods, some.count, &span, &ledger->sink, ledger->work);
}

static basecast_status keep_message(const bc_walk *walk, int64_t method, const char *message,
                                    bc_work *work) {
    if (walk->messages == NULL || !(walk->methods[method].traits & BC_CHALLENGER)) {
        return BASECAST_OK;
    }
    int64_t challenger = 0;
    while (challenger < method && (walk->methods[method - challenger - 1].traits & BC_CHALLENGER)) {
        challenger++;
    }
    const size_t size = strlen(message) + 1;
    char *copy = bc_allocate(work->host, 1, size);
    if (copy == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    bc_release(work->host, walk->messages[challenger]);
    walk->messages[challenger] = memcpy(copy, message, size);
    return BASECAST_OK;
}

/* A method's own failure becomes its status. */
static basecast_status step_through(bc_ledger *ledger, int64_t method) {
    bc_work *work = ledger->work;
    basecast_error error;
    error.message[0] = '\0';
    ledger->work = &(bc_work){work->host, work->arena, &error};
    const basecast_status status = bc_walk_stepwise(ledger, method);
    ledger->work = work;
    if (status == BASECAST_NO_MEMORY || status == BASECAST_CANCELLED) {
        return BC_FAIL(work->error, status, "%s", error.message);
    }
    const bc_walk *walk = ledger->tally->walk;
    walk->statuses[method] = (uint8_t)status;
    return status == BASECAST_OK ? status : keep_message(walk, method, error.message, work);
}

static basecast_status walk_stretch(void *argument, int64_t item, bc_crew *crew, bc_arena *arena,
                                    basecast_error *error) {
    const route *all = argument;
    const stretch some = all->stretches[item];
    const int is_sweep = sweeps(all->tally.walk, &all->tally.walk->methods[some.first]);
    const bc_arena_mark mark = bc_arena_here(arena);
    bc_work work = {arena->host, arena, error};
    bc_ledger ledger;
    BC_TRY(bc_ledger_open(&ledger, &all->tally, bc_max(some.part, 0), !is_sweep, crew, &work));
    BC_TRY(is_sweep ? sweep_stretch(&ledger, some) : step_through(&ledger, some.first));
    bc_arena_rewind(arena, mark);
    return BASECAST_OK;
}

/* Stretches that cannot be split come first, so that the small ones even out the threads. */
static basecast_status plan_route(route *all, bc_work *work) {
    const bc_tally *tally = &all->tally;
    const bc_walk *walk = tally->walk;
    const bc_method *methods = walk->methods;
    const int64_t room = tally->count * tally->parts;
    stretch *stretches = BC_TAKE(work->arena, stretch, 2 * room);
    if (stretches == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    stretch *front = stretches + room;
    stretch *back = front;
    const int32_t end = (int32_t)(tally->first + tally->count);
    all->cost = tally->count;
    for (int32_t m = (int32_t)tally->first, next = m + 1; m < end; m = next++) {
        if (walk->statuses[m] != BASECAST_OK) {
            continue;
        }
        if (!sweeps(walk, &methods[m]) || !(methods[m].traits & BC_LOCAL)) {
            *--front = (stretch){m, 1, -1};
            all->cost += sweeps(walk, &methods[m]) ? 0 : COST_OF_ESTIMATING;
            continue;
        }
        while (next < end && walk->statuses[next] == BASECAST_OK &&
               methods[next].family->sweep == methods[m].family->sweep &&
               (methods[next].traits & BC_LOCAL)) {
            next++;
        }
        for (int32_t part = 0; part < tally->parts; part++) {
            *back++ = (stretch){m, next - m, part};
        }
    }
    all->stretches = front;
    all->count = back - front;
    return BASECAST_OK;
}

basecast_status bc_walk_run(const bc_walk *walk, bc_work *work) {
    for (int64_t m = 0; m < walk->method_count; m++) {
        if (walk->methods[m].least > walk->plan.first_origin && walk->statuses[m] == BASECAST_OK) {
            walk->statuses[m] = BASECAST_TOO_SHORT;
        }
    }
    const bc_arena_mark mark = bc_arena_here(work->arena);
    route all;
    const int64_t batch = bc_tally_plan(&all.tally, walk, work->host);
    for (int64_t first = 0; first < walk->method_count; first += batch) {
        BC_TRY(bc_tally_open(&all.tally, first, bc_min(batch, walk->method_count - first), work));
        BC_TRY(plan_route(&all, work));
        const int is_large = all.cost * walk->plan.origin_count >= FORECASTS_FOR_THREADS;
        BC_TRY(bc_crew_share(walk->crew, walk->crew != NULL && is_large ? walk->crew->threads : 1,
                             all.count, walk_stretch, &all, work->arena, work->error));
        BC_TRY(bc_tally_close(&all.tally, work));
        bc_arena_rewind(work->arena, mark);
    }
    return BASECAST_OK;
}
