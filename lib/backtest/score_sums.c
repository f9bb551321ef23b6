#include "backtest/score_sums.h"

#include "base/error.h"

enum { MAX_PARTS = 16, POINTS_A_PART = 1 << 16, BYTES_A_TALLY = 8 << 20 };

static int64_t cells_of(const bc_walk *walk) {
    return walk->plan.origin_count * walk->plan.horizon;
}

static double first_actual(const bc_walk *walk) {
    const basecast_plan *plan = &walk->plan;
    for (int64_t i = 0; i < plan->origin_count; i++) {
        const double *actual =
            walk->series.values + plan->first_origin + i * plan->step + plan->gap;
        for (int64_t s = i == 0 ? 0 : bc_max(0, plan->horizon - plan->step); s < plan->horizon;
             s++) {
            if (!isnan(actual[s])) {
                return actual[s];
            }
        }
    }
    return 0;
}

int64_t basecast__score_sums_plan(bc_score_sums *tally, const bc_walk *walk,
                                  const basecast_host *host) {
    const basecast_plan *plan = &walk->plan;
    const int64_t parts = bc_min(plan->origin_count * plan->step / POINTS_A_PART, MAX_PARTS);
    *tally = (bc_score_sums){.walk = walk,
                             .parts = bc_max(bc_min(parts, plan->origin_count), 1),
                             .layers = walk->step_scores.at == NULL ? 1 : 1 + plan->horizon};
    int is_scaled = 0;
    for (int64_t i = 0; i < walk->metric_count; i++) {
        const bc_metric_kind kind = walk->metrics[i].kind;
        tally->terms |= basecast__metric_terms(kind);
        tally->has_losses |= kind >= BC_PINBALL;
        tally->has_medians |= kind == BC_MDAE;
        is_scaled |= bc_metric_is_scaled(kind);
    }
    /* One of these two shows whether a forecast was left out. */
    if (tally->terms != 0 && !(tally->terms & BC_BIT(BC_TERM_SQUARE))) {
        tally->terms |= BC_BIT(BC_TERM_ABSOLUTE);
    }
    if (tally->terms & BC_BIT(BC_TERM_SHIFTED)) {
        tally->shift = first_actual(walk);
    }
    if (is_scaled) {
        tally->scale =
            basecast__scale_of(host, walk->series.values, walk->series.length - plan->test,
                               bc_max(walk->period, 1), walk->series.scan.missing > 0);
    }
    const int64_t losses = tally->has_losses ? walk->metric_count * (int64_t)sizeof(bc_sum) : 0;
    const int64_t bytes = tally->layers * (tally->parts * (int64_t)sizeof(bc_totals) + losses) +
                          (tally->has_medians ? bc_min(cells_of(walk), BYTES_A_TALLY) * 8 : 0);
    return bytes * walk->method_count <= BYTES_A_TALLY ? walk->method_count
                                                       : bc_max(BYTES_A_TALLY / bytes, 1);
}

static void *take_zeros(bc_work *work, int64_t count, size_t size) {
    void *memory = bc_arena_take(work->arena, count, size);
    return memory == NULL ? NULL : memset(memory, 0, (size_t)count * size);
}

basecast_status basecast__score_sums_open(bc_score_sums *tally, int64_t first, int64_t count,
                                          bc_work *work) {
    const bc_walk *walk = tally->walk;
    const int64_t sums = tally->layers * count;
    tally->first = first;
    tally->count = count;
    tally->totals = take_zeros(work, tally->parts * sums, sizeof(bc_totals));
    if (tally->has_losses) {
        tally->losses = take_zeros(work, sums * walk->metric_count, sizeof(bc_sum));
    }
    if (tally->has_medians) {
        tally->errors = BC_TAKE(work->arena, double, bc_times(count, cells_of(walk)));
    }
    const int lacks = tally->totals == NULL || (tally->has_losses && tally->losses == NULL) ||
                      (tally->has_medians && tally->errors == NULL);
    return lacks ? BC_NO_MEMORY(work->error) : BASECAST_OK;
}

static void merge_parts(const bc_score_sums *tally) {
    const int64_t sums = tally->layers * tally->count;
    for (int64_t part = 1; part < tally->parts; part++) {
        for (int64_t i = 0; i < sums; i++) {
            basecast__totals_merge(&tally->totals[i], &tally->totals[part * sums + i]);
        }
    }
}

static basecast_status judge(const bc_score_sums *tally, int64_t method) {
    const bc_walk *walk = tally->walk;
    if (tally->terms == 0) {
        const double *forecasts = walk->forecasts.at;
        for (int64_t i = 0; i < cells_of(walk); i++) {
            if (forecasts == NULL || !isnan(forecasts[method * walk->forecasts.stride + i])) {
                return BASECAST_OK;
            }
        }
        return bc_no_forecast(walk, &walk->methods[method]);
    }
    const bc_totals *totals = &tally->totals[method - tally->first];
    if (bc_totals_are_spoilt(totals)) {
        return bc_no_forecast(walk, &walk->methods[method]);
    }
    return totals->count == 0 ? BASECAST_EMPTY : BASECAST_OK;
}

static void blank(bc_column column, int64_t method, int64_t layers, int64_t length, double value) {
    for (int64_t layer = 0; column.at != NULL && layer < layers; layer++) {
        double *row = column.at + method * column.stride + layer * column.layer;
        for (int64_t i = 0; i < length; i++) {
            row[i] = value;
        }
    }
}

void basecast__walk_blank(const bc_walk *walk, int64_t method) {
    const double none = bc_undefined(walk->statuses[method]);
    blank(walk->scores, method, walk->metric_count, 1, none);
    blank(walk->step_scores, method, walk->metric_count, walk->plan.horizon, none);
    blank(walk->forecasts, method, 1, cells_of(walk), none);
    blank(walk->errors, method, 1, cells_of(walk), none);
    blank(walk->quantiles, method, walk->kept_quantiles, cells_of(walk), none);
}

/* The median error of one layer. Pooling reorders the errors, so it must come last. */
static double median_of(const bc_score_sums *tally, int64_t layer, int64_t method, double *column) {
    const bc_walk *walk = tally->walk;
    double *errors = tally->errors + (method - tally->first) * cells_of(walk);
    if (walk->statuses[method] != BASECAST_OK) {
        return 0;
    }
    if (layer == 0) {
        return basecast__median_error(errors, cells_of(walk));
    }
    for (int64_t i = 0; i < walk->plan.origin_count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): given whenever mdae is asked by step
        column[i] = errors[i * walk->plan.horizon + layer - 1];
    }
    return basecast__median_error(column, walk->plan.origin_count);
}

/* `column` has room for one step's errors. */
static void write_layer(const bc_score_sums *tally, int64_t layer, bc_column to, double *column) {
    const bc_walk *walk = tally->walk;
    const int64_t start = layer * tally->count;
    double *out = to.at + tally->first * to.stride + bc_max(layer - 1, 0);
    for (int64_t i = 0; i < walk->metric_count; i++, out += to.layer) {
        const bc_metric_kind kind = walk->metrics[i].kind;
        for (int64_t m = 0; (kind == BC_MDAE || kind >= BC_PINBALL) && m < tally->count; m++) {
            out[m * to.stride] =
                kind == BC_MDAE ? median_of(tally, layer, tally->first + m, column)
                                : bc_sum_value(tally->losses[(start + m) * walk->metric_count + i]);
        }
        basecast__metric_values(kind, tally->totals + start, tally->count, &tally->scale, out,
                                to.stride);
    }
}

basecast_status basecast__score_sums_close(const bc_score_sums *tally, bc_work *work) {
    const bc_walk *walk = tally->walk;
    double *column = NULL;
    if (tally->has_medians && tally->layers > 1) {
        column = BC_TAKE(work->arena, double, walk->plan.origin_count);
        if (column == NULL) {
            return BC_NO_MEMORY(work->error);
        }
    }
    merge_parts(tally);
    for (int64_t layer = 1; layer < tally->layers; layer++) {
        write_layer(tally, layer, walk->step_scores, column);
    }
    if (walk->scores.at != NULL) {
        write_layer(tally, 0, walk->scores, column);
    }
    uint8_t *statuses = walk->statuses;
    for (int64_t method = tally->first; method < tally->first + tally->count; method++) {
        const basecast_status status =
            statuses[method] == BASECAST_OK ? judge(tally, method) : statuses[method];
        if (status != BASECAST_OK) {
            statuses[method] = (uint8_t)status;
            basecast__walk_blank(walk, method);
        } else if (walk->count != NULL) {
            *walk->count = tally->totals[method - tally->first].count;
        }
    }
    return BASECAST_OK;
}
