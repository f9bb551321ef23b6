#include "verdict/series_losses.h"

#include "backtest/result.h"
#include "inference/mean_test.h"
#include "summary/table_tests.h"

#include <float.h>
#include <math.h>

static int64_t time_of(const bc_series_sums *sums, int64_t scored) {
    const bc_series_run *run = sums->run;
    const int64_t *starts = run->job->options.starts;
    return bc_origin_at(&run->series, &run->plan, sums->origins[scored]) +
           (starts == NULL ? -run->series.length : starts[run->index]);
}

/* How many of an origin's steps from `first` up to `end` are scored. */
static int64_t points_at(const bc_series_run *run, int64_t index, int64_t first, int64_t end) {
    if (!bc_may_lack_actuals(&run->series)) {
        return end - first;
    }
    int64_t count = 0;
    for (int64_t step = first; step < end; step++) {
        count += !isnan(bc_actual_at(&run->series, &run->plan, index, step));
    }
    return count;
}

/* The narrowest bins of which there are at most `most`. */
static void find_bins(const bc_series_sums *sums, int64_t most, bc_origin_bins *bins) {
    const int64_t origins = sums->layout.count;
    /* No two origins have one time, so a bin holds at most as many as it is wide. */
    for (bins->shift = 0; most << bins->shift < origins; bins->shift++) {
    }
    for (;; bins->shift++) {
        int64_t scored = 0;
        for (bins->count = 0; scored < origins && bins->count < most; bins->count++) {
            const int64_t key = time_of(sums, scored) >> bins->shift;
            while (scored < origins && time_of(sums, scored) >> bins->shift == key) {
                scored++;
            }
            bins->keys[bins->count] = key;
            bins->ends[bins->count] = scored;
        }
        if (scored == origins) {
            return;
        }
    }
}

static int open_row(const bc_series_sums *sums, bc_loss_sums_row *row, const bc_origin_bins *bins,
                    int64_t first_step, int64_t end_step) {
    bc_arena *arena = sums->run->work->arena;
    const int64_t methods = sums->run->job->method_count + 1;
    *row = (bc_loss_sums_row){0, BC_TAKE(arena, int64_t, bins->count + methods),
                              BC_TAKE(arena, double, (bins->count + 1) * methods), NULL, NULL};
    if (row->bin_points == NULL || row->sums == NULL) {
        return 0;
    }
    row->bin_sums = row->sums + methods;
    row->filled = memset(row->bin_points + bins->count, 0, (size_t)methods * sizeof *row->filled);
    for (int64_t bin = 0, scored = 0; bin < bins->count; bin++) {
        row->bin_points[bin] = 0;
        for (; scored < bins->ends[bin]; scored++) {
            row->bin_points[bin] +=
                points_at(sums->run, sums->origins[scored], first_step, end_step);
        }
        row->point_count += row->bin_points[bin];
    }
    return 1;
}

/* The most scored origins that one surprise reaches. */
static int64_t overlap_of(const bc_series_sums *sums) {
    const int64_t lead = sums->run->plan.gap + sums->run->plan.horizon;
    int64_t overlap = 1;
    for (int64_t first = 0; first + overlap < sums->layout.count; first++) {
        while (first + overlap < sums->layout.count &&
               time_of(sums, first + overlap) - time_of(sums, first) < lead) {
            overlap++;
        }
    }
    return overlap;
}

static int find_origins(bc_series_sums *sums) {
    const bc_series_run *run = sums->run;
    const basecast_plan *plan = &run->plan;
    uint8_t *is_scored = BC_TAKE(run->work->arena, uint8_t, plan->origin_count);
    sums->origins = BC_TAKE(run->work->arena, int64_t, plan->origin_count);
    if (is_scored == NULL || sums->origins == NULL) {
        return 0;
    }
    int64_t count = 0;
    for (int64_t index = 0; index < plan->origin_count; index++) {
        is_scored[index] = points_at(run, index, 0, plan->horizon) > 0;
        sums->origins[count] = index;
        count += is_scored[index];
    }
    const int64_t first = bc_min(plan->first_origin + plan->gap, run->series.length);
    const bc_scan actuals =
        bc_scan_values(run->work->host, run->series.values + first, run->series.length - first);
    sums->layout = (bc_loss_layout){.host = run->work->host,
                                    .origin_count = plan->origin_count,
                                    .horizon = plan->horizon,
                                    .is_scored = count < plan->origin_count ? is_scored : NULL,
                                    .count = count,
                                    .power = (int)run->result->losses->shape.weighting.power,
                                    .rounding = 32 * DBL_EPSILON * actuals.largest};
    sums->layout.overlap = overlap_of(sums);
    sums->span = count == 0 ? (bc_origin_span){0}
                            : (bc_origin_span){count, time_of(sums, 0), time_of(sums, count - 1)};
    return 1;
}

int basecast__series_sums_open(bc_series_sums *sums, const bc_series_run *run) {
    const bc_panel_losses *losses = run->result->losses;
    const int64_t horizon = run->plan.horizon;
    const int64_t width = bc_steps_per_row(horizon);
    sums->run = run;
    sums->profile = &run->result->profiles[run->index];
    sums->step_rows = losses->shape.step_rows;
    sums->steps = BC_TAKE(run->work->arena, bc_loss_sums_row, sums->step_rows);
    if (sums->steps == NULL || !find_origins(sums)) {
        return 0;
    }
    find_bins(sums, BC_MAX_BINS, &sums->whole_bins);
    if (sums->step_rows > 0) {
        find_bins(sums, BC_ROW_BINS, &sums->step_bins);
    }
    int has_memory = open_row(sums, &sums->whole, &sums->whole_bins, 0, horizon);
    for (int64_t row = 0; has_memory && row < sums->step_rows; row++) {
        has_memory = open_row(sums, &sums->steps[row], &sums->step_bins, row * width,
                              bc_min((row + 1) * width, horizon));
    }
    return has_memory;
}

static void set_steps(const bc_series_sums *sums, int64_t method, const double *errors) {
    const bc_origin_bins *bins = &sums->step_bins;
    const int64_t horizon = sums->layout.horizon;
    const int64_t width = bc_steps_per_row(horizon);
    const double scale = ldexp(1, -sums->profile->exponent);
    for (int64_t row = 0; row < sums->step_rows; row++) {
        const int64_t end = bc_min((row + 1) * width, horizon);
        double total = 0;
        for (int64_t bin = 0, scored = 0; bin < bins->count; bin++) {
            double sum = 0;
            for (; scored < bins->ends[bin]; scored++) {
                for (int64_t step = row * width; step < end; step++) {
                    const double error = errors[sums->origins[scored] * horizon + step] * scale;
                    const double loss = sums->layout.power == 2 ? error * error : fabs(error);
                    sum += loss > 0 ? loss : 0;
                }
            }
            sums->steps[row].bin_sums[method * bins->count + bin] = sum;
            total += sum;
        }
        sums->steps[row].sums[method] = total;
    }
}

void basecast__series_sums_set(const bc_series_sums *sums, int64_t method,
                               const bc_losses *losses) {
    const bc_origin_bins *bins = &sums->whole_bins;
    const int exponent = (losses->shift - sums->profile->exponent) * sums->layout.power;
    const double factor = ldexp(1, (int)bc_min(exponent, DBL_MAX_EXP - 1));
    double *bin_sums = sums->whole.bin_sums + method * bins->count;
    if (bins->count == sums->layout.count) {
        for (int64_t bin = 0; bin < bins->count; bin++) {
            bin_sums[bin] = losses->values[bin] * factor;
        }
    } else {
        for (int64_t bin = 0, first = 0; bin < bins->count; first = bins->ends[bin++]) {
            bin_sums[bin] =
                bc_plain_total(losses->values + first, bins->ends[bin] - first) * factor;
        }
    }
    sums->whole.sums[method] = fmin(bc_plain_total(bin_sums, bins->count), BC_MAX_LOSS);
    if (sums->step_rows > 0) {
        set_steps(sums, method, losses->errors);
    }
}

__attribute__((cold)) void basecast__series_sums_count_blanks(const bc_series_sums *sums,
                                                              int64_t method, int64_t blanks) {
    const bc_series_run *run = sums->run;
    const basecast_model *model = run->job->methods[method].model;
    const int64_t horizon = run->plan.horizon;
    sums->whole.filled[method] = blanks;
    for (int64_t cell = 0; sums->step_rows > 0 && cell < run->plan.origin_count * horizon; cell++) {
        const int64_t at = model->forecast_offsets[run->index] + cell;
        int is_blank = isnan(model->forecasts[at]) != 0;
        for (int64_t i = 0; run->job->loss_metric != NULL && i < model->probability_count; i++) {
            is_blank |= isnan(model->quantiles[i * model->forecast_count + at]) != 0;
        }
        sums->steps[cell % horizon / bc_steps_per_row(horizon)].filled[method] +=
            is_blank && points_at(run, cell / horizon, cell % horizon, cell % horizon + 1) > 0;
    }
}

__attribute__((cold)) void basecast__series_sums_count_early(const bc_series_sums *sums,
                                                             int64_t method) {
    const bc_series_run *run = sums->run;
    const int64_t horizon = run->plan.horizon;
    for (int64_t index = 0; index < run->early_origins[method]; index++) {
        for (int64_t step = 0; step < horizon; step++) {
            const int64_t points = points_at(run, index, step, step + 1);
            sums->whole.filled[method] += points;
            if (sums->step_rows > 0) {
                sums->steps[step / bc_steps_per_row(horizon)].filled[method] += points;
            }
        }
    }
}

static void copy_in_row(const bc_loss_sums_row *row, int64_t bins, int64_t method, int64_t from) {
    row->sums[method] = row->sums[from];
    row->filled[method] = row->point_count;
    memcpy(row->bin_sums + method * bins, row->bin_sums + from * bins,
           (size_t)bins * sizeof *row->bin_sums);
}

void basecast__series_sums_copy(const bc_series_sums *sums, int64_t method, int64_t from) {
    copy_in_row(&sums->whole, sums->whole_bins.count, method, from);
    for (int64_t row = 0; row < sums->step_rows; row++) {
        copy_in_row(&sums->steps[row], sums->step_bins.count, method, from);
    }
}

static void add_to_table(const bc_series_sums *sums, const bc_loss_sums_row *row,
                         const bc_origin_bins *bins, bc_loss_table *table) {
    if (row->point_count > 0) {
        basecast__table_add(table, &(bc_series_losses){sums->profile, row->point_count, row->sums,
                                                       row->filled, bins->shift, bins->count,
                                                       bins->keys, row->bin_points, row->bin_sums});
    }
}

static void add_to_pairs(const bc_series_sums *sums, bc_panel_losses *losses) {
    const bc_weighting *weighting = &losses->shape.weighting;
    const int64_t *numbers = sums->run->job->options.series_numbers;
    const int64_t baselines = bc_losses_baselines(losses);
    const bc_wide factor =
        weighting->kind == BASECAST_WEIGHTS_EQUAL
            ? basecast__weighted_factor(weighting, sums->profile, sums->whole.point_count)
            : basecast__total_factor(weighting, sums->profile);
    bc_model_pair *pair = losses->pairs;
    for (int64_t m = baselines; m < losses->shape.method_count; m++) {
        const double own = sums->whole.sums[m];
        for (int64_t b = 0; b < baselines; b++, pair++) {
            const double other = sums->whole.sums[b];
            const double own_score = weighting->power == 2 ? sqrt(own) : own;
            const double other_score = weighting->power == 2 ? sqrt(other) : other;
            const double size = fabs(own - other) * factor.mantissa;
            pair->spread[bc_spread_bin(own_score, other_score)]++;
            if (numbers != NULL && size > 0) {
                const double ratio = basecast__score_ratio(own_score, other_score);
                basecast__extremes_add(own < other ? &pair->gains : &pair->losses,
                                       (bc_extreme){log2(size) + factor.exponent,
                                                    numbers[sums->run->index],
                                                    basecast__skill_from_ratio(ratio, NAN).value});
            }
        }
    }
}

void basecast__series_sums_add(const bc_series_sums *sums, bc_panel_losses *losses) {
    const int32_t *segments = sums->run->job->options.segments;
    add_to_table(sums, &sums->whole, &sums->whole_bins, &losses->whole);
    if (segments != NULL) {
        add_to_table(sums, &sums->whole, &sums->whole_bins,
                     &losses->segments[segments[sums->run->index]]);
    }
    for (int64_t row = 0; row < sums->step_rows; row++) {
        add_to_table(sums, &sums->steps[row], &sums->step_bins, &losses->steps[row]);
    }
    if (bc_pair_count(&losses->shape) > 0) {
        add_to_pairs(sums, losses);
    }
    bc_span_merge(&losses->origins, sums->span);
}
