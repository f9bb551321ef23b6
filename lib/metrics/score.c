#include "metrics/score.h"

#include "base/error.h"
#include "metrics/changes.h"
#include "metrics/quantile_loss.h"
#include "stats/select.h"

#include <float.h>

unsigned basecast__metric_terms(bc_metric_kind kind) {
    static const unsigned terms[BC_METRIC_KINDS] = {
        [BC_ME] = BC_BIT(BC_TERM_ERROR),
        [BC_MAE] = BC_BIT(BC_TERM_ABSOLUTE),
        [BC_MSE] = BC_BIT(BC_TERM_SQUARE),
        [BC_RMSE] = BC_BIT(BC_TERM_SQUARE),
        [BC_MPE] = BC_BIT(BC_TERM_PERCENT) | BC_BIT(BC_TERM_ZERO),
        [BC_MAPE] = BC_BIT(BC_TERM_MAGNITUDE) | BC_BIT(BC_TERM_ZERO),
        [BC_SMAPE] = BC_BIT(BC_TERM_SYMMETRIC),
        [BC_WAPE] = BC_BIT(BC_TERM_ABSOLUTE) | BC_BIT(BC_TERM_SIZE),
        [BC_MASE] = BC_BIT(BC_TERM_ABSOLUTE),
        [BC_RMSSE] = BC_BIT(BC_TERM_SQUARE),
        [BC_R2] = BC_BIT(BC_TERM_SQUARE) | BC_BIT(BC_TERM_SHIFTED) | BC_BIT(BC_TERM_SHIFTED_SQUARE),
        [BC_THEIL_U] = BC_BIT(BC_TERM_ABSOLUTE) | BC_TERMS_WITH_PREVIOUS,
    };
    /* Some term must count the points and notice a forecast that was left out. */
    return terms[kind] != 0 ? terms[kind] : BC_BIT(BC_TERM_ABSOLUTE);
}

static double mean_of(const bc_totals *totals, bc_term term) {
    return bc_totals_sum(totals, term) / (double)totals->count;
}

static inline double root_of(const bc_totals *totals, bc_term term) {
    return bc_squares_root(bc_totals_squares(totals, term), (double)totals->count);
}

__attribute__((noinline)) static bc_scale careful_scale(const basecast_host *host,
                                                        const double *history, int64_t length,
                                                        int64_t period, int has_holes) {
    bc_totals totals = {0};
    if (length > period) {
        const bc_targets targets = {.actual = history + period,
                                    .count = length - period,
                                    .horizon = 1,
                                    .has_holes = has_holes,
                                    .skips_unforecast = has_holes};
        bc_totals_add(host, &targets, &(bc_forecast_block){history, NULL, 1}, 1,
                      BC_BIT(BC_TERM_ABSOLUTE) | BC_BIT(BC_TERM_SQUARE), &totals);
    }
    if (totals.count == 0) {
        const double none = bc_undefined(BASECAST_TOO_FEW_POINTS);
        return (bc_scale){none, none};
    }
    return (bc_scale){mean_of(&totals, BC_TERM_ABSOLUTE), root_of(&totals, BC_TERM_SQUARE)};
}

/* Most histories are short and of ordinary size, and need no compensation or rescaling. */
bc_scale basecast__scale_of(const basecast_host *host, const double *history, int64_t length,
                            int64_t period, int has_holes) {
    if (length > period && length - period <= BC_MAX_PLAIN_SUM) {
        const bc_change_sums sums =
            BC_KERNELS(basecast__changes, host->instruction_set)
                ->sum(history, history + period, length - period, has_holes);
        if (bc_changes_are_in_range(&sums)) {
            const double count = (double)sums.count;
            return (bc_scale){sums.absolute / count, sqrt(sums.squares / count)};
        }
    }
    return careful_scale(host, history, length, period, has_holes);
}

static int scores_interval(const bc_metric *metric, int64_t first_row) {
    return metric->kind >= BC_COVERAGE && metric->first_row == first_row;
}

/* One pass serves all the metrics of an interval, when the first of them comes. Winkler's score is
 * the width plus 2 / A times the distance outside, for an interval that misses a share A. CRPS is
 * twice the mean pinball loss. */
void basecast__add_quantile_losses(const basecast_host *host, const bc_metric *metrics,
                                   int64_t metric_count, const bc_quantile_rows *given,
                                   bc_sum *losses) {
    const bc_quantile_kernels *kernels =
        BC_KERNELS(basecast__quantile_losses, host->instruction_set);
    for (int64_t i = 0; i < metric_count; i++) {
        const bc_metric *metric = &metrics[i];
        if (metric->kind < BC_PINBALL) {
            continue;
        }
        const double *rows = given->rows + metric->first_row * given->stride;
        const double *probabilities = given->probabilities + metric->first_row;
        if (metric->kind < BC_COVERAGE) {
            double loss = 0;
            for (int64_t row = 0; row < metric->row_count; row++) {
                loss += kernels->pinball(given->actual, rows + row * given->stride, given->count,
                                         probabilities[row]);
            }
            bc_sum_add(&losses[i],
                       (metric->kind == BC_CRPS ? 2 : 1) * loss / (double)metric->row_count);
            continue;
        }
        int64_t first = 0;
        while (!scores_interval(&metrics[first], metric->first_row)) {
            first++;
        }
        if (first < i) {
            continue;
        }
        const bc_interval_sums sums =
            kernels->intervals(given->actual, rows, rows + given->stride, given->count);
        for (int64_t j = i; j < metric_count; j++) {
            if (scores_interval(&metrics[j], metric->first_row)) {
                bc_sum_add(&losses[j], metrics[j].kind == BC_COVERAGE
                                           ? sums.covered
                                           : sums.widths + sums.outside / probabilities[0]);
            }
        }
    }
}

double basecast__median_error(double *errors, int64_t count) {
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        const double error = errors[i];
        errors[kept] = fabs(error);
        kept += !isnan(error);
    }
    return kept == 0 ? bc_undefined(BASECAST_EMPTY) : basecast__median(errors, kept);
}

/* A number that shrank to nothing is as far out of range as one that grew past the end. */
static double unless_vanished(double value, double from) {
    return fabs(value) < DBL_MIN && from != 0 ? bc_undefined(BASECAST_OUT_OF_RANGE)
                                              : bc_in_range(value);
}

static double ratio(double value, double scale, basecast_status if_zero) {
    if (basecast_reason(scale) == BASECAST_TOO_FEW_POINTS) {
        return scale;
    }
    return scale == 0 ? bc_undefined(if_zero) : unless_vanished(value / scale, value);
}

static double percentage(const bc_totals *totals, bc_term term) {
    return bc_totals_sum(totals, BC_TERM_ZERO) > 0 ? bc_undefined(BASECAST_ZERO_ACTUAL)
                                                   : bc_in_range(100 * mean_of(totals, term));
}

/* The actuals were summed around one of their own, so their variance loses few digits. */
static double r_squared(const bc_totals *totals) {
    const double spread = root_of(totals, BC_TERM_SHIFTED_SQUARE);
    if (spread == 0) {
        return bc_undefined(BASECAST_ZERO_SCALE);
    }
    const double offset = mean_of(totals, BC_TERM_SHIFTED) / spread;
    const double error = root_of(totals, BC_TERM_SQUARE) / spread;
    return bc_in_range(1 - error * error / (1 - offset * offset));
}

static double theil_u(const bc_totals *totals) {
    const double change = root_of(totals, BC_TERM_CHANGE);
    if (!isfinite(change)) {
        return bc_undefined(BASECAST_ZERO_ACTUAL);
    }
    return ratio(root_of(totals, BC_TERM_RELATIVE), change,
                 totals->count < 2 ? BASECAST_TOO_FEW_POINTS : BASECAST_ZERO_SCALE);
}

static double quantile_score(bc_metric_kind kind, double loss, const bc_scale *scale) {
    if (isnan(loss)) {
        const basecast_status reason = basecast_reason(loss);
        return bc_undefined(reason == BASECAST_EMPTY ? BASECAST_TOO_FEW_POINTS : reason);
    }
    return kind == BC_MSIS ? ratio(loss, scale->absolute, BASECAST_ZERO_SCALE) : bc_in_range(loss);
}

double basecast__metric_value(bc_metric_kind kind, const bc_totals *totals, double own,
                              const bc_scale *scale) {
    if (totals->count == 0) {
        return bc_undefined(BASECAST_EMPTY);
    }
    switch (kind) {
    case BC_ME:
        return bc_in_range(mean_of(totals, BC_TERM_ERROR));
    case BC_MAE:
        return bc_in_range(mean_of(totals, BC_TERM_ABSOLUTE));
    case BC_MSE: {
        const double root = root_of(totals, BC_TERM_SQUARE);
        const bc_squares *squares = bc_totals_squares(totals, BC_TERM_SQUARE);
        const int is_plain = squares->tiny == 0 && squares->huge == 0;
        const double plain = bc_sum_value(squares->plain) / (double)totals->count;
        return unless_vanished(is_plain ? plain : root * root, root);
    }
    case BC_RMSE:
        return bc_in_range(root_of(totals, BC_TERM_SQUARE));
    case BC_MDAE:
        return bc_in_range(own);
    case BC_MPE:
        return percentage(totals, BC_TERM_PERCENT);
    case BC_MAPE:
        return percentage(totals, BC_TERM_MAGNITUDE);
    case BC_SMAPE:
        return bc_in_range(100 * mean_of(totals, BC_TERM_SYMMETRIC));
    case BC_WAPE:
        return ratio(100 * mean_of(totals, BC_TERM_ABSOLUTE), mean_of(totals, BC_TERM_SIZE),
                     BASECAST_ZERO_ACTUAL);
    case BC_MASE:
        return ratio(mean_of(totals, BC_TERM_ABSOLUTE), scale->absolute, BASECAST_ZERO_SCALE);
    case BC_RMSSE:
        return ratio(root_of(totals, BC_TERM_SQUARE), scale->root_square, BASECAST_ZERO_SCALE);
    case BC_R2:
        return r_squared(totals);
    case BC_THEIL_U:
        return theil_u(totals);
    default:
        return quantile_score(kind, own / (double)totals->count, scale);
    }
}

static inline int has_plain_squares(const bc_totals *totals) {
    const bc_squares *squares = bc_totals_squares(totals, BC_TERM_SQUARE);
    return !(squares->tiny + squares->huge > 0);
}

static inline double plain_squares(const bc_totals *totals) {
    return bc_sum_value(bc_totals_squares(totals, BC_TERM_SQUARE)->plain);
}

/* Nearly every score is an rmse or an mae from sums of ordinary size. The time of an rmse goes to
 * the division and the root, which compilers do for two neighbours at once. */
void basecast__metric_values(bc_metric_kind kind, const bc_totals *totals, int64_t count,
                             const bc_scale *scale, double *out, int64_t stride) {
    const bc_totals *const end = totals + count;
    for (; kind == BC_RMSE && stride == 1 && totals < end; totals += 2, out += 2) {
        const bc_totals *next = totals + 1 < end ? totals + 1 : totals;
        if (totals->count == 0 || next->count != totals->count || !has_plain_squares(totals) ||
            !has_plain_squares(next)) {
            break;
        }
        double roots[2] = {plain_squares(totals), plain_squares(next)};
        for (int i = 0; i < 2; i++) {
            roots[i] = sqrt(roots[i] / (double)totals->count);
        }
        if (next == totals) {
            out[0] = roots[0];
            return;
        }
        memcpy(out, roots, sizeof roots);
    }
    for (; kind == BC_MAE && totals < end; totals++, out += stride) {
        const double mean = mean_of(totals, BC_TERM_ABSOLUTE);
        *out = mean <= DBL_MAX ? mean : basecast__metric_value(kind, totals, 0, scale);
    }
    for (const int has_own = kind == BC_MDAE || kind >= BC_PINBALL; totals < end;
         totals++, out += stride) {
        *out = basecast__metric_value(kind, totals, has_own ? *out : 0, scale);
    }
}
