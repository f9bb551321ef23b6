#include "backtest/score_sums.h"

#include "base/error.h"

enum { MAX_PARTS = 16, MAX_SUMS_BYTES = 8 << 20 };

static int64_t cells_of(const bc_walk *walk) {
    return walk->plan.origin_count * walk->plan.horizon;
}

static double first_actual(const bc_walk *walk) {
    const basecast_plan *plan = &walk->plan;
    for (int64_t i = 0; i < plan->origin_count; i++) {
        for (int64_t s = 0; s < plan->horizon; s++) {
            const double actual = bc_actual_at(&walk->series, plan, i, s);
            if (!isnan(actual)) {
                return actual;
            }
        }
    }
    return 0;
}

int64_t basecast__score_sums_plan(bc_score_sums *sums, const bc_walk *walk) {
    const basecast_plan *plan = &walk->plan;
    const int64_t parts = walk->series.origins != NULL
                              ? 1
                              : bc_min(plan->origin_count * plan->step / BC_PART_POINTS, MAX_PARTS);
    unsigned terms = 0;
    int has_losses = 0, has_medians = 0, is_scaled = 0;
    for (int64_t i = 0; i < walk->metric_count; i++) {
        const bc_metric_kind kind = walk->metrics[i].kind;
        terms |= basecast__metric_terms(kind);
        has_losses |= kind >= BC_PINBALL;
        has_medians |= kind == BC_MDAE;
        is_scaled |= bc_metric_is_scaled(kind);
    }
    /* A missing forecast shows as NaN in the absolute or the squared sum, so one is always kept. */
    if (terms != 0 && !(terms & BC_BIT(BC_TERM_SQUARE))) {
        terms |= BC_BIT(BC_TERM_ABSOLUTE);
    }
    *sums = (bc_score_sums){.walk = walk,
                            .parts = bc_max(bc_min(parts, plan->origin_count), 1),
                            .layers = walk->step_scores.at == NULL ? 1 : 1 + plan->horizon,
                            .terms = terms,
                            .has_losses = has_losses,
                            .has_medians = has_medians,
                            .is_scaled = is_scaled};
    const int64_t losses = sums->has_losses ? walk->metric_count * (int64_t)sizeof(bc_sum) : 0;
    const int64_t bytes = sums->layers * (sums->parts * (int64_t)sizeof(bc_totals) + losses) +
                          (sums->has_medians ? bc_min(cells_of(walk), MAX_SUMS_BYTES) * 8 : 0);
    return bytes * walk->method_count <= MAX_SUMS_BYTES ? walk->method_count
                                                        : bc_max(MAX_SUMS_BYTES / bytes, 1);
}

basecast_status basecast__score_sums_open(bc_score_sums *sums, int64_t first, int64_t count,
                                          bc_work *work) {
    const bc_walk *walk = sums->walk;
    const int64_t per_part = sums->layers * count;
    sums->first = first;
    sums->count = count;
    sums->totals = BC_TAKE(work->arena, bc_totals, sums->parts * per_part);
    if (sums->has_losses) {
        sums->losses = BC_TAKE(work->arena, bc_sum, per_part * walk->metric_count);
    }
    if (sums->has_medians) {
        sums->errors = BC_TAKE(work->arena, double, bc_times(count, cells_of(walk)));
    }
    const int lacks = sums->totals == NULL || (sums->has_losses && sums->losses == NULL) ||
                      (sums->has_medians && sums->errors == NULL);
    return lacks ? BC_NO_MEMORY(work->error) : BASECAST_OK;
}

void basecast__score_sums_start(bc_score_sums *sums, const basecast_host *host) {
    const bc_walk *walk = sums->walk;
    const int64_t per_part = sums->layers * sums->count;
    if (sums->parts > 1 || (sums->terms & ~BC_USUAL_TERMS)) {
        memset(sums->totals, 0, (size_t)(sums->parts * per_part) * sizeof(bc_totals));
    } else {
        for (bc_totals *totals = sums->totals, *end = totals + per_part; totals < end; totals++) {
            bc_totals_clear_usual(totals);
        }
    }
    if (sums->has_losses) {
        memset(sums->losses, 0, (size_t)(per_part * walk->metric_count) * sizeof(bc_sum));
    }
    if (sums->terms & BC_BIT(BC_TERM_SHIFTED)) {
        sums->shift = first_actual(walk);
    }
    if (sums->is_scaled) {
        sums->scale =
            basecast__scale_of(host, walk->series.values, walk->series.length - walk->plan.test,
                               bc_max(walk->period, 1), walk->series.scan.missing > 0);
    }
}

static void merge_parts(const bc_score_sums *sums) {
    const int64_t per_part = sums->layers * sums->count;
    for (int64_t part = 1; part < sums->parts; part++) {
        for (int64_t i = 0; i < per_part; i++) {
            basecast__totals_merge(&sums->totals[i], &sums->totals[part * per_part + i]);
        }
    }
}

/* The status of a method that was run but has no sound sums. */
__attribute__((pure)) static basecast_status status_without_sums(const bc_score_sums *sums,
                                                                 int64_t method) {
    const bc_walk *walk = sums->walk;
    if (sums->terms == 0) {
        const double *forecasts = walk->forecasts.at;
        for (int64_t i = 0; i < cells_of(walk); i++) {
            if (forecasts == NULL || !isnan(forecasts[method * walk->forecasts.stride + i])) {
                return BASECAST_OK;
            }
        }
    } else if (!bc_totals_are_spoilt(&sums->totals[method - sums->first])) {
        return BASECAST_EMPTY;
    }
    return bc_no_forecast(walk, &walk->methods[method]);
}

static inline void fill_column(const bc_column *column, int64_t first, int64_t count,
                               int64_t layers, int64_t length, double value) {
    for (int64_t layer = 0; column->at != NULL && layer < layers; layer++) {
        double *rows = column->at + first * column->stride + layer * column->outer_stride;
        const int64_t together = column->stride == length ? count : 1;
        for (int64_t m = 0; m < count; m += together) {
            bc_repeat_forecast(value, together * length, rows + m * column->stride);
        }
    }
}

void basecast__mark_undefined(const bc_walk *walk, int64_t first, int64_t count,
                              basecast_status status) {
    const double none = bc_undefined(status);
    memset(walk->statuses + first, status, (size_t)count);
    fill_column(&walk->scores, first, count, walk->metric_count, 1, none);
    fill_column(&walk->step_scores, first, count, walk->metric_count, walk->plan.horizon, none);
    const bc_column *const of_cells[] = {&walk->quantiles, &walk->forecasts, &walk->errors,
                                         &walk->losses};
    for (int i = 0; i < 4; i++) {
        fill_column(of_cells[i], first, count, i == 0 ? walk->kept_quantiles : 1, cells_of(walk),
                    none);
    }
}

/* The median error of one layer. Pooling reorders the errors, so it must come last. */
static double median_of(const bc_score_sums *sums, int64_t layer, int64_t method, double *column) {
    const bc_walk *walk = sums->walk;
    double *errors = sums->errors + (method - sums->first) * cells_of(walk);

    if (layer == 0) {
        return basecast__median_error(errors, cells_of(walk));
    }
    for (int64_t i = 0; i < walk->plan.origin_count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): given whenever mdae is asked by step
        column[i] = errors[i * walk->plan.horizon + layer - 1];
    }
    return basecast__median_error(column, walk->plan.origin_count);
}

/* What a metric needs besides the totals. `column` has room for one step's errors. */
static void write_own(const bc_score_sums *sums, int64_t layer, int64_t metric, int64_t from,
                      int64_t count, double *out, int64_t stride, double *column) {
    const bc_walk *walk = sums->walk;
    for (int64_t m = from; m < from + count; m++, out += stride) {
        *out = walk->metrics[metric].kind == BC_MDAE
                   ? median_of(sums, layer, sums->first + m, column)
                   : bc_sum_value(
                         sums->losses[(layer * sums->count + m) * walk->metric_count + metric]);
    }
}

/* The scores of `count` methods. `from` counts from the first of the sums. */
static inline void write_layer(const bc_score_sums *sums, int64_t layer, int64_t from,
                               int64_t count, const bc_column *to, double *column) {
    const bc_walk *walk = sums->walk;
    const bc_totals *totals = sums->totals + layer * sums->count + from;
    double *out = to->at + (sums->first + from) * to->stride + bc_max(layer - 1, 0);
    for (int64_t i = 0; i < walk->metric_count; i++, out += to->outer_stride) {
        const bc_metric_kind kind = walk->metrics[i].kind;
        if (kind == BC_MDAE || kind >= BC_PINBALL) {
            write_own(sums, layer, i, from, count, out, to->stride, column);
        }
        basecast__metric_values(kind, totals, count, &sums->scale, out, to->stride);
    }
}

static basecast_status write_steps(const bc_score_sums *sums, int64_t from, int64_t count,
                                   bc_work *work) {
    const bc_arena_mark mark = bc_arena_here(work->arena);
    double *column =
        BC_TAKE(work->arena, double, sums->has_medians ? sums->walk->plan.origin_count : 1);
    if (column == NULL) {
        return BC_NO_MEMORY(work->error);
    }
    for (int64_t layer = 1; layer < sums->layers; layer++) {
        write_layer(sums, layer, from, count, &sums->walk->step_scores, column);
    }
    bc_arena_rewind(work->arena, mark);
    return BASECAST_OK;
}

static inline basecast_status status_of(const bc_score_sums *sums, const uint8_t *statuses,
                                        const bc_totals *totals, int64_t m) {
    if (statuses[m] != BASECAST_OK) {
        return statuses[m];
    }
    return totals[m].count > 0 && !bc_totals_are_spoilt(&totals[m])
               ? BASECAST_OK
               : status_without_sums(sums, sums->first + m);
}

/* Adjacent methods of one status are finished together. */
basecast_status basecast__score_sums_close(const bc_score_sums *sums, bc_work *work) {
    const bc_walk *walk = sums->walk;
    const uint8_t *statuses = walk->statuses + sums->first;
    const bc_totals *totals = sums->totals;
    if (sums->parts > 1) {
        merge_parts(sums);
    }
    for (int64_t from = 0, to = 1; from < sums->count; from = to++) {
        const basecast_status status = status_of(sums, statuses, totals, from);
        while (to < sums->count && status_of(sums, statuses, totals, to) == status) {
            to++;
        }
        if (status != BASECAST_OK) {
            basecast__mark_undefined(walk, sums->first + from, to - from, status);
            continue;
        }
        if (sums->layers > 1) {
            BC_TRY(write_steps(sums, from, to - from, work));
        }
        if (walk->scores.at != NULL) {
            write_layer(sums, 0, from, to - from, &walk->scores, NULL);
        }
        if (walk->count != NULL) {
            *walk->count = totals[to - 1].count;
        }
    }
    return BASECAST_OK;
}
