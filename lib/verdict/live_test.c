#include "verdict/live_test.h"

#include "inference/loss_test.h"
#include "verdict/decision.h"

enum {
    FIRST_TEST = 32, /* points, or four leads if that is more */
    BINS_BETWEEN_RECENT_TESTS = 8,
};

/* The share of the significance that each test of the latest losses gets. */
#define RECENT_SHARE 0.1

/* The model is the last of a span's methods. */
static int64_t model_in(const bc_bin_span *span) {
    return span->method_count - 1;
}

static double total_loss(const bc_bin_span *span, int64_t method) {
    double losses[BC_LOSS_BINS];
    return basecast__span_losses(span, method, losses);
}

static int64_t toughest_in(const bc_bin_span *span) {
    int64_t toughest = 0;
    double least = INFINITY;
    for (int64_t b = 0; b < model_in(span); b++) {
        const double loss = total_loss(span, b);
        toughest = loss < least ? b : toughest;
        least = loss < least ? loss : least;
    }
    return toughest;
}

static int model_trails(const bc_bin_span *span, int64_t baseline) {
    return total_loss(span, model_in(span)) > total_loss(span, baseline);
}

/* The slow cosines of the bins are nearly those of the points, so the points set how many. */
static bc_mean_test test_of_bins(const bc_bin_span *span, int64_t lead) {
    bc_mean_test test = basecast__serial_test(span->count * span->width, lead);
    test.count = span->count;
    test.overlap = bc_ceil_div(lead, span->width);
    test.freedom = bc_min(test.freedom, span->count / 2);
    return test;
}

/* The model and one baseline, ready to be tested. It points into itself. */
typedef struct loss_pair {
    bc_loss_test test;
    bc_losses model, baseline;
    double values[2][BC_LOSS_BINS];
    double scratch[2 * BC_LOSS_BINS];
} loss_pair;

static void open_pair(loss_pair *pair, const basecast_monitor *monitor, const bc_bin_span *span,
                      int64_t baseline) {
    const double sums[2] = {basecast__span_losses(span, model_in(span), pair->values[0]),
                            basecast__span_losses(span, baseline, pair->values[1])};
    const double larger = fmax(sums[0], sums[1]);
    const double unit = larger > 0 ? larger : 1;
    for (int64_t i = 0; i < span->count; i++) {
        pair->values[0][i] /= unit;
        pair->values[1][i] /= unit;
    }
    const double count = (double)span->count;
    pair->model = (bc_losses){.values = pair->values[0], .mean = sums[0] / unit / count};
    pair->baseline = (bc_losses){.values = pair->values[1], .mean = sums[1] / unit / count};
    pair->test = (bc_loss_test){.layout = {.host = &monitor->host,
                                           .origin_count = span->count,
                                           .horizon = 1,
                                           .count = span->count,
                                           .overlap = 1,
                                           .power = (int)monitor->losses.power},
                                .mean = test_of_bins(span, monitor->settings.lead),
                                .scratch = pair->scratch};
}

static int64_t first_test(const basecast_monitor *monitor) {
    int64_t count = FIRST_TEST;
    while (count < 4 * monitor->settings.lead) {
        count *= 2;
    }
    return count;
}

int64_t basecast__live_test_next(const basecast_monitor *monitor) {
    int64_t count = first_test(monitor);
    while (count <= monitor->losses.count) {
        count *= 2;
    }
    return count;
}

static double corrected(const bc_mean_test *test, double statistic, double factor) {
    const double p_value = basecast__statistic_p_value(test, statistic);
    return isnan(p_value) ? p_value : fmin(1, p_value * factor);
}

/* What an earlier test found stands for as long as the total loss agrees with it. */
static int replaces(double p_value, double earlier, int still_agrees) {
    return !still_agrees || isnan(earlier) || p_value < earlier;
}

/* As in a backtest, a win takes the weakest of the tests, and a loss the strongest. */
static void test_whole(basecast_monitor *monitor) {
    bc_findings *findings = &monitor->findings;
    const bc_bin_span span = basecast__whole_span(&monitor->losses);
    const double k = 1 + ilogb((double)monitor->losses.count / (double)first_test(monitor));
    const double factor = k * (k + 1);
    const int64_t toughest = toughest_in(&span);
    loss_pair pair;
    open_pair(&pair, monitor, &span, toughest);
    const bc_model_lead over_toughest =
        basecast__test_toughest(&pair.test, &pair.model, &pair.baseline);
    double better = over_toughest.statistic;
    double worse = NAN;
    int64_t loses_to = toughest;
    for (int64_t b = 0; b < model_in(&span); b++) {
        open_pair(&pair, monitor, &span, b);
        const bc_pair_statistics found =
            basecast__test_pair(&pair.test, &pair.model, &pair.baseline);
        if (b != toughest) {
            better = bc_weaker(better, basecast__test_other(&pair.test, &pair.model, &pair.baseline,
                                                            found.better, over_toughest));
        }
        if (isnan(worse) || found.worse < worse) {
            worse = found.worse;
            loses_to = b;
        }
        findings->margins[b] =
            pair.baseline.mean > 0
                ? basecast__log_ratio_margin(&pair.test, &pair.model, &pair.baseline,
                                             monitor->settings.significance / factor)
                : bc_undefined(BASECAST_ZERO_SCALE);
    }
    const bc_mean_test test = test_of_bins(&span, monitor->settings.lead);
    const double p_beats = corrected(&test, better, factor);
    if (replaces(p_beats, findings->p_beats, !model_trails(&span, toughest))) {
        findings->p_beats = p_beats;
    }
    const double p_loses = corrected(&test, worse, factor * (double)model_in(&span));
    if (replaces(p_loses, findings->p_loses, model_trails(&span, findings->loses_to))) {
        findings->p_loses = p_loses;
        findings->loses_to = loses_to;
    }
}

/* The alarm stays until the model's latest losses are no longer above any baseline's. */
static void test_recent(basecast_monitor *monitor) {
    bc_findings *findings = &monitor->findings;
    const bc_bin_span span = basecast__recent_span(&monitor->losses);
    const int64_t toughest = toughest_in(&span);
    if (!model_trails(&span, toughest)) {
        findings->lately_loses_to = -1;
    } else if (findings->lately_loses_to >= 0) {
        findings->lately_loses_to = toughest;
    } else {
        loss_pair pair;
        open_pair(&pair, monitor, &span, toughest);
        const double worse = basecast__test_pair(&pair.test, &pair.model, &pair.baseline).worse;
        if (corrected(&pair.test.mean, worse, (double)model_in(&span)) <
            RECENT_SHARE * monitor->settings.significance) {
            findings->lately_loses_to = toughest;
        }
    }
}

void basecast__live_test_run(basecast_monitor *monitor) {
    const bc_loss_bins *losses = &monitor->losses;
    bc_findings *findings = &monitor->findings;
    if ((losses->count & (losses->count - 1)) == 0 && losses->count >= first_test(monitor)) {
        test_whole(monitor);
    }
    findings->has_won |= findings->p_beats < monitor->settings.significance &&
                         !bc_fills_too_many(monitor->running.missed, losses->count);
    if (findings->has_won && losses->recent_filled == 0 &&
        losses->recent_bin % BINS_BETWEEN_RECENT_TESTS == 1) {
        test_recent(monitor);
    }
}

double basecast__recent_skill(const basecast_monitor *monitor, int64_t *count) {
    const bc_bin_span span = basecast__recent_span(&monitor->losses);
    *count = span.count * span.width;
    if (*count == 0) {
        return bc_undefined(BASECAST_EMPTY);
    }
    const double ratio = basecast__score_ratio(total_loss(&span, model_in(&span)),
                                               total_loss(&span, toughest_in(&span)));
    return isnan(ratio) ? ratio : 1 - (monitor->losses.power == 2 ? sqrt(ratio) : ratio);
}
