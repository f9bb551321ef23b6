#include "methods/window/window.h"

#include "method/latest.h"
#include "stats/scan.h"

/* A block is a few times its widest window, so that the overlap costs little. Short of
 * that, its rows together hold about ROOM_IN_CACHE values; and never more than MAX_ROOM, unless
 * one row does. */
enum { ROOM_IN_CACHE = 4096, MIN_BLOCK = 256, MAX_ROOM = 1 << 18 };

/* Adjacent methods that share their blocks. */
typedef struct run {
    int64_t breadth;
    const bc_method *methods;
    int64_t count;
    int64_t period;
    int64_t behind; /* points that the widest window covers */
    int64_t ahead;  /* levels past a block's last origin */
    int64_t block;  /* origins */
    int64_t windows[BC_MAX_WINDOW_ROWS];
    double *rows[BC_MAX_WINDOW_ROWS];
    bc_forecast_block blocks[BC_MAX_WINDOW_ROWS];
} run;

static void plan_run(run *next, const bc_method *methods, int64_t most, const bc_span *span) {
    const int64_t period = methods[0].period;
    const int64_t longest = span->origin_count + period;

    int64_t count = 1;
    next->windows[0] = methods[0].window;
    for (; count < bc_min(most, BC_MAX_WINDOW_ROWS); count++) {
        const int64_t window = methods[count].window;
        const int64_t room = (count + 1) * bc_min(next->breadth * window * period, longest);
        if (methods[count].period != period || window <= next->windows[count - 1] ||
            room > MAX_ROOM) {
            break;
        }
        next->windows[count] = window;
    }
    next->methods = methods;
    next->count = count;
    next->period = period;
    next->behind = next->windows[count - 1] * period;
    next->ahead = bc_min(period, span->reach) - 1;
    next->block = span->origin_count;
    if (next->block > MIN_BLOCK) {
        /* A power of two of periods divides evenly among the tiles of a median. */
        int64_t periods = next->breadth;
        while (periods < next->breadth * next->windows[count - 1]) {
            periods *= 2;
        }
        const int64_t wanted = bc_max(periods * period, ROOM_IN_CACHE / (count + 1));
        next->block = bc_min(bc_round_up(wanted, MIN_BLOCK), next->block);
    }
}

/* Near the ends of the series, a block's values are a copy with margins. */
__attribute__((noinline)) static basecast_status copy_values(bc_window_block *block, int64_t behind,
                                                             const bc_span *span, int64_t origin,
                                                             bc_work *work) {
    const int64_t from = bc_max(origin - behind, 0);
    const int64_t to = origin + block->length - block->period;
    const int64_t margin = BC_MAX_LANES + from - (origin - behind);
    double *copy = BC_TAKE(work->arena, double, margin + (to - from) + BC_MAX_LANES);
    if (copy == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    memset(copy, 0, BC_MAX_LANES * sizeof *copy);
    for (int64_t i = BC_MAX_LANES; i < margin; i++) {
        copy[i] = NAN;
    }
    memcpy(copy + margin, span->values + from, (size_t)(to - from) * sizeof *copy);
    memset(copy + margin + (to - from), 0, BC_MAX_LANES * sizeof *copy);
    block->at = copy + margin + (origin - from);
    return BASECAST_OK;
}

static basecast_status find_values(bc_window_block *block, int64_t behind, const bc_span *span,
                                   int64_t origin, bc_work *work) {
    const int64_t from = origin - behind;
    const int64_t to = origin + block->length - block->period;
    block->has_holes =
        from < 0 ||
        (span->has_holes && bc_scan_values(work->host, span->values + from, to - from).missing > 0);
    block->at = span->values + origin;
    return from >= BC_MAX_LANES && to + BC_MAX_LANES <= span->length
               ? BASECAST_OK
               : copy_values(block, behind, span, origin, work);
}

static basecast_status take_rows(run *some, bc_work *work) {
    const int64_t stride = bc_round_up(some->block + some->ahead, BC_MAX_LANES) + BC_MAX_LANES;
    double *memory = BC_TAKE(work->arena, double, bc_times(stride, some->count));
    if (memory == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t r = 0; r < some->count; r++) {
        some->rows[r] = memory + r * stride;
        some->blocks[r] = (bc_forecast_block){some->rows[r], NULL, some->period};
    }
    return BASECAST_OK;
}

/* A window is empty only where each narrower one is. */
__attribute__((noinline)) static void fill_empty_windows(const bc_window_block *block,
                                                         bc_latest *latest, int64_t origin,
                                                         const basecast_host *host) {
    if (bc_scan_values(host, block->rows[0], block->length).missing == 0) {
        return;
    }
    basecast__latest_fill(latest, origin, block->length, host);
    const bc_latest_kernels *kernels = BC_KERNELS(basecast__latests, host->instruction_set);
    int64_t r = 0;
    while (r < block->count && kernels->patch(block->rows[r], latest->row, block->length)) {
        r++;
    }
}

static basecast_status sweep_run(bc_window_statistic *statistic, run *some, const bc_span *span,
                                 bc_sink *sink, bc_work *work) {
    BC_TRY(take_rows(some, work));
    bc_latest latest;
    if (span->has_holes) {
        BC_TRY(basecast__latest_open(&latest, span->values, some->period, some->block + some->ahead,
                                     work));
    }
    const bc_arena_mark mark = bc_arena_here(work->arena);
    const int64_t end = span->first_origin + span->origin_count;
    for (int64_t origin = span->first_origin; origin < end; origin += some->block) {
        const int64_t count = bc_min(some->block, end - origin);
        bc_window_block block = {.length = count + some->ahead,
                                 .period = some->period,
                                 .windows = some->windows,
                                 .count = some->count,
                                 .rows = some->rows};
        BC_TRY(find_values(&block, some->behind, span, origin, work));
        BC_TRY(statistic(&block, work));
        bc_arena_rewind(work->arena, mark);
        if (span->has_holes && block.has_holes) {
            fill_empty_windows(&block, &latest, origin, work->host);
        }
        BC_TRY(sink->take(sink, some->methods, some->blocks, some->count, origin, count));
    }
    return BASECAST_OK;
}

basecast_status basecast__sweep_windows(bc_window_statistic *statistic, int64_t breadth,
                                        const bc_method *methods, int64_t count,
                                        const bc_span *span, bc_sink *sink, bc_work *work) {
    const bc_arena_mark mark = bc_arena_here(work->arena);
    run some;
    some.breadth = breadth;
    for (int64_t first = 0; first < count; first += some.count) {
        plan_run(&some, methods + first, count - first, span);
        BC_TRY(sweep_run(statistic, &some, span, sink, work));
        bc_arena_rewind(work->arena, mark);
    }
    return BASECAST_OK;
}
