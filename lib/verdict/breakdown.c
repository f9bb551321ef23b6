/* Where a model adds value: by lead time, by segment, over time and series by series. */
#include "base/abi.h"
#include "base/error.h"
#include "base/traps.h"
#include "verdict/decision.h"
#include "verdict/panel_verdict.h"

#include <inttypes.h>

int64_t basecast_summary_row_count(const basecast_summary *summary, int32_t by) {
    if (summary == NULL || summary->shape.is_old || summary->shape.model_count == 0) {
        return 0;
    }
    const bc_panel_losses *losses = summary->losses;
    if (by == BASECAST_BY_STEP) {
        return summary->settings[BC_SETTING_HORIZON] == 1 ? 1 : losses->shape.step_rows;
    }
    return by == BASECAST_BY_SEGMENT ? losses->shape.segment_count
           : by == BASECAST_BY_TIME  ? losses->whole.bins.count
                                     : 0;
}

static int64_t used_rows(const bc_loss_table *tables, int64_t count) {
    int64_t used = 0;
    for (int64_t row = 0; row < count; row++) {
        used += tables[row].series_count > 0;
    }
    return bc_max(used, 1);
}

static basecast_status step_verdict(const basecast_summary *summary, int64_t row, int64_t model,
                                    basecast_verdict *verdict, basecast_error *error) {
    const bc_panel_losses *losses = summary->losses;
    if (losses->shape.step_rows == 0) {
        return basecast__panel_verdict(summary, model, verdict, error);
    }
    const int64_t width = bc_steps_per_row(summary->settings[BC_SETTING_HORIZON]);
    const int64_t first = summary->settings[BC_SETTING_GAP] + row * width + 1;
    const bc_panel_part part = {&losses->steps[row],
                                bc_min(first + width - 1, bc_summary_lead(summary)),
                                used_rows(losses->steps, losses->shape.step_rows)};
    BC_TRY(basecast__part_verdict(summary, &part, model, verdict, error));
    verdict->first = first;
    verdict->last = part.lead;
    return BASECAST_OK;
}

static basecast_status segment_verdict(const basecast_summary *summary, int64_t row, int64_t model,
                                       basecast_verdict *verdict, basecast_error *error) {
    const bc_panel_losses *losses = summary->losses;
    const bc_panel_part part = {&losses->segments[row], bc_summary_lead(summary),
                                used_rows(losses->segments, losses->shape.segment_count)};
    BC_TRY(basecast__part_verdict(summary, &part, model, verdict, error));
    verdict->first = verdict->last = row;
    return BASECAST_OK;
}

static int64_t toughest_of(const basecast_summary *summary) {
    return basecast__table_best(&summary->losses->whole, bc_summary_baselines(summary),
                                basecast__table_score);
}

static basecast_verdict time_verdict(const basecast_summary *summary, int64_t row, int64_t model) {
    const bc_loss_table *table = &summary->losses->whole;
    const int64_t method = bc_summary_baselines(summary) + model;
    const int64_t toughest = toughest_of(summary);
    const int has_both = toughest >= 0 && bc_table_has(table, method);
    basecast_verdict verdict =
        basecast__no_verdict(has_both ? BASECAST_VERDICT_INCONCLUSIVE : BASECAST_VERDICT_FAILED,
                             has_both ? BASECAST_UNSUPPORTED : BASECAST_FAILED);
    const int64_t width = INT64_C(1) << table->bins.shift;
    verdict.first = bc_max(table->bins.keys[row] * width, summary->losses->origins.first_time);
    verdict.last =
        bc_min(table->bins.keys[row] * width + width - 1, summary->losses->origins.last_time);
    if (has_both) {
        const bc_binned_sum *sums = table->bins.sums + row * bc_table_width(table);
        const bc_binned_sum *weight = &sums[table->method_count + BC_WEIGHT_COLUMN];
        const int power = (int)table->weighting.power;
        verdict.baseline = toughest;
        verdict.score = basecast__binned_root(&sums[method], weight, power);
        verdict.baseline_score = basecast__binned_root(&sums[toughest], weight, power);
        const double ratio = basecast__score_ratio(verdict.score, verdict.baseline_score);
        verdict.skill = basecast__skill_from_ratio(ratio, NAN).value;
    }
    return verdict;
}

basecast_status basecast_summary_breakdown(const basecast_summary *summary, int32_t by, int64_t row,
                                           int64_t model, basecast_verdict *verdict,
                                           basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_TRY(basecast__check_model(summary, model, error));
    const int64_t rows = basecast_summary_row_count(summary, by);
    if (rows == 0) {
        return BC_INVALID(error, "the summary has no such breakdown: by step needs "
                                 "BASECAST_KEEP_STEP_VERDICTS, and by segment needs segments");
    }
    BC_TRY(basecast__summary_check_index("row", row, rows, error));
    basecast_verdict found;
    if (by == BASECAST_BY_TIME) {
        found = time_verdict(summary, row, model);
    } else {
        BC_TRY(by == BASECAST_BY_STEP ? step_verdict(summary, row, model, &found, error)
                                      : segment_verdict(summary, row, model, &found, error));
    }
    return basecast__struct_write(verdict, &found, sizeof found, "verdict", error);
}

/* A model against the toughest baseline; it is empty if there is none. */
static const bc_model_pair *toughest_pair(const basecast_summary *summary, int64_t model) {
    static const bc_model_pair empty;
    const int64_t toughest = summary->shape.is_old ? -1 : toughest_of(summary);
    return toughest < 0 ? &empty
                        : &summary->losses->pairs[model * bc_summary_baselines(summary) + toughest];
}

basecast_status basecast_summary_extremes(const basecast_summary *summary, int64_t model,
                                          int32_t side, int64_t *numbers, double *skills,
                                          int64_t capacity, int64_t *count, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_TRY(basecast__check_model(summary, model, error));
    BC_NEED(numbers, error);
    BC_NEED(skills, error);
    BC_NEED(count, error);
    if ((side != 1 && side != -1) || capacity < 0) {
        return BC_INVALID(error, "side must be 1 or -1, and capacity cannot be negative");
    }
    const bc_model_pair *pair = toughest_pair(summary, model);
    const bc_extremes *extremes = side == 1 ? &pair->gains : &pair->losses;
    *count = bc_min(capacity, extremes->count);
    for (int64_t i = 0; i < *count; i++) {
        numbers[i] = extremes->series[i].number;
        skills[i] = extremes->series[i].skill;
    }
    return BASECAST_OK;
}

basecast_status basecast_summary_spread(const basecast_summary *summary, int64_t method,
                                        int64_t *counts, int64_t capacity, basecast_error *error) {
    BC_HOLD_TRAPS;
    BC_NEED(summary, error);
    BC_NEED(counts, error);
    BC_TRY(basecast__summary_check_index("method", method, summary->shape.method_count, error));
    if (capacity < BASECAST_SPREAD_BINS) {
        return BC_INVALID(error, "capacity is %" PRId64 ", but there are %d bins", capacity,
                          BASECAST_SPREAD_BINS);
    }
    const int64_t model = method - bc_summary_baselines(summary);
    memcpy(counts,
           model >= 0 ? toughest_pair(summary, model)->spread : summary->methods[method].spread,
           BASECAST_SPREAD_BINS * sizeof *counts);
    return BASECAST_OK;
}
