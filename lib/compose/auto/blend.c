/* The blend between fits.
 *
 * A value beyond the limit of the bands is doubted: the members are given half the limit in its
 * place. If the next two are far out on the same side, the level has shifted. The shift is then
 * kept outside the members, so that it holds at once and is not taken for a trend. An early
 * return to the old level undoes it. */
#include "compose/auto/blend.h"

#include "compose/auto/cycle_smoother.h"
#include "method/bands.h"
#include "methods/regression/linear.h"
#include "methods/smoothing/holt_winters.h"
#include "methods/smoothing/stl.h"

#include <inttypes.h>
#include <stdio.h>

/* After this many doubted values in a row, the next on the same side confirms a shift. */
enum { DOUBTS_BEFORE_SHIFT = 2 };

/* A shift can be undone for this many values, or for four periods if that is more. */
enum { MIN_UNDO_SPAN = 32 };

const bc_filter *const basecast__blend_filters[BC_BLEND_MEMBERS] = {
    &basecast__stl_filter,  &basecast__holt_winters_filter, &basecast__linear_filter,
    &basecast__cycle_drift, &basecast__cycle_ewma,          &basecast__cycle_ewma,
};

int64_t basecast__blend_lay_out(const bc_periods *cycles, int64_t offsets[BC_BLEND_MEMBERS]) {
    int64_t size = (int64_t)sizeof(bc_blend) + 2 * cycles->lengths[0] * (int64_t)sizeof(double);
    for (int m = 0; m < BC_BLEND_MEMBERS; m++) {
        const bc_periods own = bc_member_cycles(cycles, m);
        offsets[m] = size;
        size += basecast__blend_filters[m]->size(&own);
    }
    return size;
}

static void blend_points(bc_blend *self, const bc_auto_series *series, int64_t first, int64_t steps,
                         double *points) {
    for (int64_t s = 0; s < steps; s++) {
        points[s] = self->offset;
    }
    for (int m = 0; m < BC_BLEND_MEMBERS; m++) {
        if (self->weights[m] > 0) {
            basecast__blend_filters[m]->add_forecasts(
                bc_blend_member(self, m), self->weights[m] * self->ratio, first, steps, points);
        }
    }
    const int64_t period = series->cycles.lengths[0];
    int64_t phase = bc_phase_after(series->phase, first, period);
    for (int64_t s = 0; s < steps; s++, phase = bc_next_phase(phase, period)) {
        const double point = self->factors[phase] <= 0
                                 ? self->factors[period + phase]
                                 : bc_range_hold(&series->range, first + s + 1, points[s]);
        points[s] = point < 0 && !series->has_negative ? 0 : point;
    }
}

void basecast__blend_look_ahead(bc_blend *self, const bc_auto_series *series) {
    blend_points(self, series, 0, 1, &self->next);
}

void basecast__blend_predict(bc_blend *self, const bc_auto_series *series, int64_t first,
                             int64_t steps, double *points) {
    if (first == 0 && steps == 1) {
        points[0] = self->next;
    } else {
        blend_points(self, series, first, steps, points);
    }
}

/* Moves the level by `change`: in proportion while everything is positive, and else by adding. */
static void shift_level(bc_blend *self, const bc_auto_series *series, double change) {
    const double ratio = (self->next + change) / self->next;
    if (!(self->undo_left > 0)) { /* shifts in quick succession are undone together */
        self->old_ratio = self->ratio;
        self->old_offset = self->offset;
    }
    self->undo_left = (double)bc_max(4 * series->cycles.lengths[0], MIN_UNDO_SPAN);
    if (series->range.low > 0 && self->next > 0 && ratio > 0.01 && ratio < 100) {
        self->ratio *= ratio;
        self->offset *= ratio;
        self->errors.anchor *= ratio;
    } else {
        self->offset += change;
    }
    self->next += change;
}

/* Undoes the latest shift if a value is over `reach` from the new level, and much nearer the old.
 */
static void undo_shift(bc_blend *self, bc_auto_series *series, double value, double reach) {
    const double ratio = self->old_ratio / self->ratio;
    const double old_next = (self->next - self->offset) * ratio + self->old_offset;
    self->undo_left -= 1;
    if (fmax(3 * fabs(value - old_next), reach) < fabs(value - self->next)) {
        self->ratio = self->old_ratio;
        self->offset = self->old_offset;
        self->errors.anchor *= ratio;
        self->next = old_next;
        self->undo_left = 0;
        series->doubt = 0;
    }
}

/* Returns the value as far as it is believed. */
static double weigh_value(bc_blend *self, bc_auto_series *series, double value, int64_t missed) {
    const double factor = self->factors[series->phase];
    const double limit = basecast__errors_limit(&self->errors) + BC_ROUNDING_ERROR;
    double unit = basecast__errors_unit(&self->errors, self->next, factor, missed + 1);
    if (self->undo_left > 0) {
        undo_shift(self, series, value, limit * unit);
        unit = basecast__errors_unit(&self->errors, self->next, factor, missed + 1);
    }
    const double side = (double)series->doubt, toward_doubt = side * (value - self->next);
    const int is_in_run = toward_doubt > 0.5 * limit * unit;
    if (is_in_run && self->doubted_run >= DOUBTS_BEFORE_SHIFT) {
        shift_level(self, series, side * fmin(toward_doubt, 2 * self->doubted_error));
        unit = basecast__errors_unit(&self->errors, self->next, factor, missed + 1);
        self->doubted_run = 0;
    }
    const double error = value - self->next, size = fabs(error) / unit;
    const int continues = is_in_run && self->doubted_run > 0;
    if (!continues &&
        (!(size > limit) || basecast__errors_excuse(&self->errors, error, unit, limit))) {
        series->doubt = 0;
        basecast__errors_learn(&self->errors, size < limit ? size : limit);
        return value;
    }
    /* After a run of exact forecasts the limit is zero, and would hold the bands there. */
    basecast__errors_learn(&self->errors, fmin(size, limit > 2 * BC_ROUNDING_ERROR ? limit : 1));
    series->doubt = error > 0 ? 1 : -1;
    self->doubted_run = continues ? self->doubted_run + 1 : 1;
    self->doubted_error = continues ? fmin(self->doubted_error, fabs(error)) : fabs(error);
    return self->next + copysign(0.5 * (limit - BC_ROUNDING_ERROR) * unit, error);
}

void basecast__blend_update(bc_blend *self, bc_auto_series *series, double value, int64_t missed) {
    double *factor = &self->factors[series->phase];
    if (*factor <= 0 && !isnan(value)) { /* the members take a closed phase as missing */
        double *level = factor + series->cycles.lengths[0];
        *factor = BC_FLUSH(0.75 * *factor - 0.25 * fabs(value - *level));
        *level = BC_FLUSH(0.5 * (*level + value));
        series->doubt = 0;
        value = NAN;
    } else if (!isnan(value)) {
        value = weigh_value(self, series, value, missed);
        value = (value - self->offset) / self->ratio;
    }
    for (int m = 0; m < BC_BLEND_MEMBERS; m++) {
        if (self->weights[m] > 0) {
            basecast__blend_filters[m]->update(bc_blend_member(self, m), value);
        }
    }
}

void basecast__blend_quantiles(const bc_blend *self, const bc_auto_series *series, int64_t first,
                               int64_t steps, const double *points, const bc_probabilities *wanted,
                               double *rows, int64_t stride, const basecast_host *host) {
    const bc_error_model *errors = &self->errors;
    const int64_t period = series->cycles.lengths[0];
    /* The last row holds the widths until it is written itself. */
    double *widths = rows + (wanted->count - 1) * stride;
    int64_t phase = bc_phase_after(series->phase, first, period);
    for (int64_t s = 0; s < steps; s++, phase = bc_next_phase(phase, period)) {
        const int64_t lead = series->range.missed + first + s + 1;
        const double factor = self->factors[phase];
        widths[s] = factor < 0 ? -factor
                               : basecast__errors_size(errors, lead) *
                                     basecast__errors_unit(errors, points[s], factor, lead);
    }
    bc_bands rule = {.points = points,
                     .sizes = widths,
                     .steps = steps,
                     .origins = 1,
                     .origin_stride = steps,
                     .has_floor = !series->has_negative};
    for (int64_t done = 0; done < wanted->count; done += BC_BAND_ROWS) {
        rule.row_count = bc_min(wanted->count - done, BC_BAND_ROWS);
        for (int64_t q = 0; q < rule.row_count; q++) {
            rule.multiples[q] = basecast__errors_multiple(errors, wanted->normal[done + q]);
        }
        BC_KERNELS(basecast__bands, host->instruction_set)
            ->write(&rule, rows + done * stride, stride);
    }
}

void basecast__blend_serialize(bc_blend *self, const bc_periods *cycles, bc_codec *codec) {
    if (codec->is_reading) {
        basecast__blend_lay_out(cycles, self->offsets);
    }
    basecast__codec_numbers(codec, self->weights, BC_BLEND_MEMBERS);
    basecast__codec_numbers(codec, (double *)&self->errors, sizeof self->errors / sizeof(double));
    double *const fields[] = {&self->ratio,         &self->offset,    &self->old_ratio,
                              &self->old_offset,    &self->undo_left, &self->doubted_run,
                              &self->doubted_error, &self->next};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        bc_codec_number(codec, fields[i]);
    }
    basecast__codec_numbers(codec, self->factors, 2 * cycles->lengths[0]);
    for (int m = 0; m < BC_BLEND_MEMBERS; m++) {
        const bc_periods own = bc_member_cycles(cycles, m);
        if (self->weights[m] > 0) {
            basecast__blend_filters[m]->serialize(bc_blend_member(self, m), &own, codec);
        }
    }
}

enum { MEMBER_NAME_ROOM = 64 };

typedef struct named_weight {
    char name[MEMBER_NAME_ROOM];
    double weight;
} named_weight;

static void name_member(int member, const bc_periods *cycles, int is_usual,
                        char name[MEMBER_NAME_ROOM]) {
    static const char *const words[] = {"stl", "holt_winters", "linear"};
    const int64_t period = cycles->lengths[0];
    if (member > BC_BLEND_DRIFT) {
        snprintf(name, MEMBER_NAME_ROOM, "seasonal_ewma:%" PRId64 ":0.5",
                 bc_member_cycles(cycles, member).lengths[0]);
    } else if (member == BC_BLEND_DRIFT) {
        snprintf(name, MEMBER_NAME_ROOM, "%sdrift", period > 1 ? "seasonal_" : "");
    } else {
        const int listed = is_usual || period == 1           ? 0
                           : member == BC_BLEND_HOLT_WINTERS ? 1
                                                             : BC_MAX_CYCLES;
        int length = snprintf(name, MEMBER_NAME_ROOM, "%s", words[member]);
        for (int c = 0; c < listed && cycles->lengths[c] > 0; c++) {
            length += snprintf(name + length, (size_t)(MEMBER_NAME_ROOM - length), ":%" PRId64,
                               cycles->lengths[c]);
        }
    }
}

__attribute__((cold)) void basecast__blend_describe(const bc_blend *self, const bc_periods *cycles,
                                                    int64_t period, bc_visit_estimate *visit,
                                                    void *context) {
    const int is_usual =
        cycles->lengths[0] == period && cycles->lengths[2] == 0 &&
        (cycles->lengths[1] == 0 || cycles->lengths[1] == basecast__longer_period(period));
    named_weight all[BC_BLEND_MEMBERS + BC_STL_SMOOTHERS];
    int count = 0;
    for (int m = 0; m < BC_BLEND_MEMBERS; m++) {
        const bc_stl *stl = bc_blend_member(self, BC_BLEND_STL);
        if (self->weights[m] > 0 && m == BC_BLEND_STL && stl->season_count == 0) {
            /* Without a season, stl is just its smoothers. */
            for (int f = 0; f < BC_STL_SMOOTHERS; f++, count++) {
                snprintf(all[count].name, sizeof all[count].name, "%s",
                         basecast__stl_smoother_names[f]);
                all[count].weight = self->weights[m] * stl->smoothers[f].share;
            }
        } else if (self->weights[m] > 0) {
            name_member(m, cycles, is_usual, all[count].name);
            all[count++].weight = self->weights[m];
        }
    }
    for (int told = 0; told < count; told++) {
        named_weight *heaviest = all;
        for (int i = 1; i < count; i++) {
            heaviest = all[i].weight > heaviest->weight ? all + i : heaviest;
        }
        if (heaviest->weight > 0) {
            visit(context, heaviest->name, heaviest->weight);
        }
        heaviest->weight = 0;
    }
}
