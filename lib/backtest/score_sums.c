#include "backtest/score_sums.h"

#include "base/error.h"

enum { MAX_PARTS = 16, POINTS_PER_PART = 1 << 16, MAX_SUMS_BYTES = 8 << 20 };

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
    const int64_t parts =
        walk->series.origins != NULL
            ? 1
            : bc_min(plan->origin_count * plan->step / POINTS_PER_PART, MAX_PARTS);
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
    memset(sums->totals, 0, (size_t)(sums->parts * per_part) * sizeof(bc_totals));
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

static basecast_status status_of_method(const bc_score_sums *sums, int64_t method) {
    const bc_walk *walk = sums->walk;
    if (sums->terms == 0) {
        const double *forecasts = walk->forecasts.at;
        for (int64_t i = 0; i < cells_of(walk); i++) {
            if (forecasts == NULL || !isnan(forecasts[method * walk->forecasts.stride + i])) {
                return BASECAST_OK;
            }
        }
        return bc_no_forecast(walk, &walk->methods[method]);
    }
    const bc_totals *totals = &sums->totals[method - sums->first];
    if (bc_totals_are_spoilt(totals)) {
        return bc_no_forecast(walk, &walk->methods[method]);
    }
    return totals->count == 0 ? BASECAST_EMPTY : BASECAST_OK;
}

static void fill_column(bc_column column, int64_t method, int64_t layers, int64_t length,
                        double value) {
    for (int64_t layer = 0; column.at != NULL && layer < layers; layer++) {
        double *row = column.at + method * column.stride + layer * column.outer_stride;
        for (int64_t i = 0; i < length; i++) {
            row[i] = value;
        }
    }
}

void basecast__mark_undefined(const bc_walk *walk, int64_t method) {
    const double none = bc_undefined(walk->statuses[method]);
    fill_column(walk->scores, method, walk->metric_count, 1, none);
    fill_column(walk->step_scores, method, walk->metric_count, walk->plan.horizon, none);
    fill_column(walk->forecasts, method, 1, cells_of(walk), none);
    fill_column(walk->errors, method, 1, cells_of(walk), none);
    fill_column(walk->losses, method, 1, cells_of(walk), none);
    fill_column(walk->quantiles, method, walk->kept_quantiles, cells_of(walk), none);
}

/* The median error of one layer. Pooling reorders the errors, so it must come last. */
static double median_of(const bc_score_sums *sums, int64_t layer, int64_t method, double *column) {
    const bc_walk *walk = sums->walk;
    double *errors = sums->errors + (method - sums->first) * cells_of(walk);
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
static void write_layer(const bc_score_sums *sums, int64_t layer, bc_column to, double *column) {
    const bc_walk *walk = sums->walk;
    const int64_t start = layer * sums->count;
    double *out = to.at + sums->first * to.stride + bc_max(layer - 1, 0);
    for (int64_t i = 0; i < walk->metric_count; i++, out += to.outer_stride) {
        const bc_metric_kind kind = walk->metrics[i].kind;
        for (int64_t m = 0; (kind == BC_MDAE || kind >= BC_PINBALL) && m < sums->count; m++) {
            out[m * to.stride] =
                kind == BC_MDAE ? median_of(sums, layer, sums->first + m, column)
                                : bc_sum_value(sums->losses[(start + m) * walk->metric_count + i]);
        }
        basecast__metric_values(kind, sums->totals + start, sums->count, &sums->scale, out,
                                to.stride);
    }
}

basecast_status basecast__score_sums_close(const bc_score_sums *sums, bc_work *work) {
    const bc_walk *walk = sums->walk;
    double *column = NULL;
    if (sums->has_medians && sums->layers > 1) {
        column = BC_TAKE(work->arena, double, walk->plan.origin_count);
        if (column == NULL) {
            return BC_NO_MEMORY(work->error);
        }
    }
    merge_parts(sums);
    for (int64_t layer = 1; layer < sums->layers; layer++) {
        write_layer(sums, layer, walk->step_scores, column);
    }
    if (walk->scores.at != NULL) {
        write_layer(sums, 0, walk->scores, column);
    }
    uint8_t *statuses = walk->statuses;
    for (int64_t method = sums->first; method < sums->first + sums->count; method++) {
        const basecast_status status =
            statuses[method] == BASECAST_OK ? status_of_method(sums, method) : statuses[method];
        if (status != BASECAST_OK) {
            statuses[method] = (uint8_t)status;
            basecast__mark_undefined(walk, method);
        } else if (walk->count != NULL) {
            *walk->count = sums->totals[method - sums->first].count;
        }
    }
    return BASECAST_OK;
}
