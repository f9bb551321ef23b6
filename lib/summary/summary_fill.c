/* Adding the scores of a result to a summary, series by series. */
#include "backtest/result.h"
#include "summary/summary.h"

#include <math.h>

/* What the pass over the series reads, and its scratch. */
typedef struct source {
    const basecast_result *result;
    int64_t smape, mase, mae; /* metrics, or -1; the last may be hidden */
    int64_t naive, naive2, sparse_stand_in;
    double *scores;  /* [metric][method], of the series at hand */
    double *losses;  /* [method] */
    int64_t *filled; /* [method] */
} source;

/* The number that takes the place of scores[method]: `usual`, but for a method for sparse demand.
 */
static double stand_in_score(const source *from, const double *scores, int64_t method,
                             double usual) {
    const int has_other =
        (from->result->traits[method] & BC_IF_SUITED) && from->sparse_stand_in >= 0;
    return has_other && !isnan(scores[from->sparse_stand_in]) ? scores[from->sparse_stand_in]
                                                              : usual;
}

/* Where a baseline has no score, another's stands in, so all are compared on the same series. */
static void read_scores(const basecast_summary *summary, const source *from, int64_t series) {
    const basecast_result *result = from->result;
    const int64_t count = result->method_count;
    for (int64_t i = 0; i < result->metric_count + result->hidden_metric_count; i++) {
        const double *own = result->scores + (i * result->series_count + series) * count;
        const double fallback = result->fallbacks[i * result->series_count + series];
        for (int64_t m = 0; m < count; m++) {
            const int falls_back = m < result->baseline_count && isnan(own[m]) && !isnan(fallback);
            from->scores[i * count + m] =
                falls_back ? stand_in_score(from, own, m, fallback) : own[m];
            summary->methods[m].fallbacks += falls_back && i == 0;
        }
    }
}

static void add_means(const basecast_summary *summary, const source *from) {
    const bc_summary_shape shape = summary->shape;
    for (int64_t i = 0; i < shape.metric_count; i++) {
        const double *scores = from->scores + i * shape.method_count;
        for (int64_t m = 0; m < shape.method_count; m++) {
            if (isfinite(scores[m])) {
                bc_exact_add(&summary->methods[m].sums[i], scores[m]);
            }
        }
    }
    for (int64_t m = 0; shape.has_owa && m < shape.method_count; m++) {
        const double *smape = from->scores + from->smape * shape.method_count;
        const double *mase = from->scores + from->mase * shape.method_count;
        const double terms[BC_OWA_SUMS] = {smape[m], mase[m], smape[from->naive2],
                                           mase[from->naive2]};
        if (isfinite(terms[0]) && isfinite(terms[1]) && isfinite(terms[2]) && isfinite(terms[3])) {
            for (int i = 0; i < BC_OWA_SUMS; i++) {
                bc_exact_add(&summary->methods[m].sums[shape.metric_count + i], terms[i]);
            }
        }
    }
}

static void add_pooled(const basecast_summary *summary, const source *from, int64_t series,
                       int64_t metric) {
    const int64_t count = summary->shape.method_count;
    const bc_metric_kind kind = from->result->metrics[metric].kind;
    const int power = bc_pooling_power(kind);
    const double points = (double)from->result->counts[series];
    const double *scores = from->scores + (kind == BC_WAPE ? from->mae : metric) * count;
    const double size = kind == BC_WAPE ? from->result->profiles[series].volume : 1;
    bc_binned_sum divisor = {0};
    bc_binned_add(&divisor, points, basecast__wide_ratio(size, kind == BC_WAPE ? 100 : 1, 0, 1));
    for (int64_t m = 0; m < count; m++) {
        const double score = scores[m];
        if (isfinite(score)) {
            const int is_moderate = fabs(score) > 1e-100 && fabs(score) < 1e100;
            const bc_wide term = is_moderate ? (bc_wide){power == 2 ? score * score : score, 0}
                                             : basecast__wide_ratio(score, 1, 0, power);
            bc_binned_add(&summary->methods[m].pooled[metric].sum, points, term);
            basecast__binned_merge(&summary->methods[m].pooled[metric].divisor, &divisor);
        }
    }
}

/* Turns the first metric's scores into distances from a perfect one. */
static void add_wins(const basecast_summary *summary, const source *from) {
    double *badness = from->scores;
    for (int64_t m = 0; m < summary->shape.method_count; m++) {
        badness[m] = basecast__metric_badness(from->result->metrics, badness[m]);
    }
    const double other = badness[summary->reference];
    for (int64_t m = 0; m < summary->shape.method_count && !isnan(other); m++) {
        bc_summary_method *method = &summary->methods[m];
        if (!isnan(badness[m])) {
            method->wins.count++;
            method->wins.net +=
                (badness[m] < other * (1 - 1e-12)) - (other < badness[m] * (1 - 1e-12));
            method->spread[bc_spread_bin(badness[m], other)]++;
        }
    }
}

/* Adds a series to a table from its first `count` methods' distances from a perfect score. Where
 * one is undefined, `fallback` stands in, or else the worst of them. `from->filled` comes with the
 * blanks of any models among them. */
static void add_losses(bc_loss_table *table, const source *from, const bc_series_profile *profile,
                       int64_t points, const double *badness, int64_t count, double fallback) {
    double worst = NAN;
    for (int64_t m = 0; m < count && isnan(fallback); m++) {
        worst = fmax(worst, badness[m]);
    }
    fallback = isnan(fallback) ? worst : fallback;
    if (isnan(fallback) || points == 0) {
        return;
    }
    const int is_squared_already =
        from->result->purpose == BC_EVALUATE && from->result->metrics[0].kind == BC_MSE;
    const double scale = ldexp(1, table->weighting.is_unit_free ? 0 : -profile->exponent);
    for (int64_t m = 0; m < table->method_count; m++) {
        const int is_filled = m >= count || isnan(badness[m]);
        const double score = is_filled ? stand_in_score(from, badness, m, fallback) : badness[m];
        const double error = (is_squared_already ? sqrt(score) : score) * scale;
        from->losses[m] = (table->weighting.power == 2 ? error * error : error) * (double)points;
        from->filled[m] = is_filled                          ? points
                          : m < from->result->baseline_count ? 0
                                                             : from->filled[m];
    }
    basecast__table_add(table, &(bc_series_losses){.profile = profile,
                                                   .point_count = points,
                                                   .sums = from->losses,
                                                   .filled = from->filled});
}

static void add_to_tables(const basecast_summary *summary, const source *from, int64_t series) {
    const basecast_result *result = from->result;
    bc_panel_losses *losses = summary->losses;
    bc_series_profile profile = result->profiles[series];
    if (result->losses == NULL) {
        double *badness = from->scores;
        int is_scored = 0;
        for (int64_t m = 0; m < result->method_count; m++) {
            const double own = result->scores[series * result->method_count + m];
            is_scored |= !isnan(badness[m]);
            badness[m] = isnan(own) ? own : badness[m];
        }
        const int64_t models = result->method_count - result->baseline_count;
        for (int64_t m = 0; m < models; m++) {
            from->filled[result->baseline_count + m] = result->blanks[series * models + m];
        }
        /* The result has naive's score only if it is listed or a baseline needs it. */
        const double naive = result->fallbacks[series];
        const int has_naive = from->naive >= 0 || naive != 0;
        add_losses(&losses->whole, from, &profile, is_scored ? result->counts[series] : 0, badness,
                   result->method_count,
                   has_naive ? basecast__metric_badness(result->metrics, naive) : NAN);
    }
    for (int i = 0; i < BC_USUAL_PERIOD_COUNT; i++) {
        losses->seasons[i] += profile.season == basecast__usual_periods[i];
    }
    if (result->picks != NULL && result->picks[series] >= 0) {
        const double *badness = result->pick_scores + series * result->baseline_count;
        profile.scale = profile.history_scale;
        add_losses(&losses->before_test, from, &profile, profile.pick_count, badness,
                   result->baseline_count, from->naive >= 0 ? badness[from->naive] : NAN);
    }
}

int basecast__summary_fill(const basecast_summary *summary, const basecast_result *result) {
    const int64_t count = result->method_count;
    const int64_t metrics = result->metric_count + result->hidden_metric_count;
    double *scratch = basecast__allocate(&result->host, (metrics + 2) * count, sizeof *scratch);
    if (scratch == NULL) {
        return 0;
    }
    const int64_t naive = basecast__find_method(result, "naive");
    const source from = {result,
                         basecast__find_metric(result, BC_SMAPE, metrics),
                         basecast__find_metric(result, BC_MASE, metrics),
                         basecast__find_metric(result, BC_MAE, metrics),
                         naive < result->baseline_count ? naive : -1,
                         basecast__find_method(result, "naive2"),
                         basecast__sparse_stand_in(result),
                         scratch + 2 * count,
                         scratch + count,
                         (int64_t *)scratch};
    for (int64_t series = 0; series < result->series_count; series++) {
        if (result->facts[series].status != BASECAST_OK) {
            continue;
        }
        read_scores(summary, &from, series);
        add_means(summary, &from);
        for (int64_t i = 0; i < result->metric_count; i++) {
            add_pooled(summary, &from, series, i);
        }
        add_wins(summary, &from);
        add_to_tables(summary, &from, series);
    }
    basecast__release(&result->host, scratch);
    return 1;
}
