#include "summary/table_tests.h"

#include "base/error.h"

static double relative_value(const bc_binned_sum *sum, int exponent) {
    const bc_wide value = basecast__binned_value(sum);
    return ldexp(value.mantissa, (int)bc_min(value.exponent - exponent, 64));
}

/* Each bin's expected loss, as a share of the largest. Without scales, every point counts alike. */
static void find_sizes(const bc_loss_table *table, double *sizes) {
    int64_t column = table->method_count + BC_SIZE_COLUMN;
    bc_binned_sum all = basecast__table_weighted(table, column);
    if (all.top == 0) {
        column = table->method_count + BC_WEIGHT_COLUMN;
        all = basecast__table_weighted(table, column);
    }
    const int exponent = basecast__binned_value(&all).exponent;
    double largest = 1e-9;
    for (int64_t bin = 0; bin < table->bins.count; bin++) {
        sizes[bin] =
            fmax(1e-9,
                 relative_value(&table->bins.sums[bin * bc_table_width(table) + column], exponent));
        largest = fmax(largest, sizes[bin]);
    }
    for (int64_t bin = 0; bin < table->bins.count; bin++) {
        sizes[bin] /= largest;
    }
}

/* In a ragged panel some times hold many series and others few. Time is therefore cut again, into
 * slices that hold equal shares of the expected loss: as many as the bins are worth, by Kish's
 * effective count. Where the bins are equal, the slices are the bins. */
static bc_mean_test slice_time(const bc_loss_table *table, int64_t lead, double *edges) {
    double sizes[BC_MAX_BINS];
    find_sizes(table, sizes);
    const int64_t lead_in_bins = ((lead - 1) >> table->bins.shift) + 1;
    double sum = 0;
    double squares = 0;
    double overlap = 1;
    for (int64_t bin = 0; bin < table->bins.count; bin++) {
        edges[bin] = sum;
        sum += sizes[bin];
        squares += sizes[bin] * sizes[bin];
        double reached = 0;
        for (int64_t later = bin; later < table->bins.count &&
                                  table->bins.keys[later] - table->bins.keys[bin] < lead_in_bins;
             later++) {
            reached += sizes[later];
        }
        overlap = fmax(overlap, reached);
    }
    const int64_t slices = table->bins.count == 0 ? 0 : (int64_t)(sum * sum / squares + 0.5);
    for (int64_t bin = 0; bin < table->bins.count; bin++) {
        edges[bin] *= (double)slices / sum;
    }
    edges[table->bins.count] = (double)slices;
    return basecast__serial_test(slices, (int64_t)(overlap + 0.5));
}

void basecast__table_tests_open(bc_table_tests *tests, const bc_loss_table *table, int64_t lead,
                                const basecast_host *host) {
    tests->table = table;
    tests->tests[BC_OVER_TIME].mean = slice_time(table, lead, tests->edges);
    tests->tests[BC_ACROSS_SERIES].mean = basecast__independent_test(table->buckets.count);
    for (bc_loss_test *test = tests->tests; test < tests->tests + BC_TABLE_TESTS; test++) {
        test->layout = (bc_loss_layout){.host = host,
                                        .origin_count = test->mean.count,
                                        .horizon = 1,
                                        .count = test->mean.count,
                                        .overlap = 1,
                                        .power = (int)table->weighting.power};
        test->scratch = tests->scratch;
    }
}

/* A bin's loss is spread evenly over the part of the slices that it covers. */
static void fill_slices(const bc_table_tests *tests, int64_t method, int exponent, double *slices) {
    const bc_loss_table *table = tests->table;
    const int64_t count = tests->tests[BC_OVER_TIME].mean.count;
    memset(slices, 0, (size_t)count * sizeof *slices);
    for (int64_t bin = 0; bin < table->bins.count; bin++) {
        const double loss =
            relative_value(&table->bins.sums[bin * bc_table_width(table) + method], exponent);
        const double start = tests->edges[bin];
        const double end = tests->edges[bin + 1];
        for (int64_t slice = (int64_t)start; slice < count && (double)slice < end; slice++) {
            const double covered = fmin(end, (double)slice + 1) - fmax(start, (double)slice);
            slices[slice] += end > start ? loss * (covered / (end - start)) : loss;
        }
    }
}

void basecast__table_losses(const bc_table_tests *tests, int64_t method, bc_table_losses *losses) {
    const bc_loss_table *table = tests->table;
    const int power = (int)table->weighting.power;
    const bc_binned_sum all = basecast__table_weighted(table, method);
    const int shift = all.top == 0 ? 0 : basecast__binned_value(&all).exponent / power;
    fill_slices(tests, method, shift * power, losses->values[BC_OVER_TIME]);
    for (int64_t bucket = 0; bucket < table->buckets.count; bucket++) {
        losses->values[BC_ACROSS_SERIES][bucket] = relative_value(
            &table->buckets.sums[bucket * bc_table_width(table) + method], shift * power);
    }
    for (int i = 0; i < BC_TABLE_TESTS; i++) {
        const int64_t count = tests->tests[i].mean.count;
        double mean = 0;
        for (int64_t t = 0; t < count; t++) {
            mean += losses->values[i][t] / (double)count;
        }
        losses->of[i] = (bc_losses){.values = losses->values[i], .mean = mean, .shift = shift};
    }
}

double basecast__score_ratio(double own, double other) {
    if (isnan(own) || isnan(other)) {
        return isnan(own) ? own : other;
    }
    return other == 0 ? bc_undefined(BASECAST_ZERO_SCALE) : bc_in_range(own / other);
}

bc_skill basecast__skill_from_ratio(double ratio, double margin) {
    if (isnan(ratio)) {
        return (bc_skill){ratio, ratio, ratio};
    }
    if (isnan(margin)) {
        return (bc_skill){1 - ratio, margin, margin};
    }
    return (bc_skill){1 - ratio, bc_in_range(1 - ratio * exp(margin)), 1 - ratio * exp(-margin)};
}

bc_skill basecast__table_skill(const bc_table_tests *tests, int64_t method, int64_t other,
                               double significance) {
    const double ratio = basecast__score_ratio(basecast__table_score(tests->table, method),
                                               basecast__table_score(tests->table, other));
    bc_table_losses own;
    bc_table_losses others;
    basecast__table_losses(tests, method, &own);
    basecast__table_losses(tests, other, &others);
    double margin = bc_undefined(BASECAST_TOO_FEW_POINTS);
    for (int i = 0; i < BC_TABLE_TESTS; i++) {
        if (tests->tests[i].mean.freedom > 0 && others.of[i].mean > 0) {
            margin = fmax(margin, basecast__log_ratio_margin(&tests->tests[i], &own.of[i],
                                                             &others.of[i], significance));
        }
    }
    return basecast__skill_from_ratio(ratio, margin);
}
