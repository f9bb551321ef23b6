#include "summary/loss_table.h"

#include "base/error.h"
#include "base/limits.h"

int64_t basecast__table_bytes(const bc_loss_table *table) {
    const int64_t rows = 1 + table->buckets.capacity + table->bins.capacity;
    return table->method_count * (int64_t)sizeof(int64_t) +
           rows * bc_table_width(table) * (int64_t)sizeof(bc_binned_sum);
}

static void clear_row(const bc_loss_table *table, bc_binned_sum *row) {
    memset(row, 0, (size_t)bc_table_width(table) * sizeof *row);
}

void basecast__table_place(bc_loss_table *table, char *memory) {
    table->filled = memset(memory, 0, (size_t)table->method_count * sizeof *table->filled);
    table->totals = (bc_binned_sum *)(table->filled + table->method_count);
    table->buckets.sums = table->totals + bc_table_width(table);
    table->bins.sums = table->buckets.sums + table->buckets.capacity * bc_table_width(table);
    clear_row(table, table->totals);
}

static void widen_ranges(bc_ranges *ranges, int64_t width) {
    int64_t kept = 0;
    for (int64_t i = 0; i < ranges->count; i++) {
        const int64_t key = ranges->keys[i] >> 1;
        const bc_binned_sum *row = ranges->sums + i * width;
        if (kept > 0 && ranges->keys[kept - 1] == key) {
            basecast__binned_merge_all(ranges->sums + (kept - 1) * width, row, width);
            continue;
        }
        if (kept < i) {
            memcpy(ranges->sums + kept * width, row, (size_t)width * sizeof *row);
        }
        ranges->keys[kept++] = key;
    }
    ranges->count = kept;
    ranges->shift++;
}

/* The row of the range that holds another range, of 2^shift hashes or times. */
static bc_binned_sum *enter_range(bc_ranges *ranges, int64_t width, int64_t key, int64_t shift) {
    for (;; widen_ranges(ranges, width)) {
        if (ranges->shift < shift) {
            continue;
        }
        const int64_t wide_key = key >> (ranges->shift - shift);
        /* Where the keys count up from 0, as a large panel's buckets do, there is no search. */
        const int is_direct =
            wide_key >= 0 && wide_key < ranges->count && ranges->keys[wide_key] == wide_key;
        int64_t i = is_direct ? wide_key : 0;
        for (int64_t end = is_direct ? i : ranges->count; i < end;) {
            const int64_t middle = (i + end) / 2;
            i = ranges->keys[middle] < wide_key ? middle + 1 : i;
            end = ranges->keys[middle] < wide_key ? end : middle;
        }
        bc_binned_sum *row = ranges->sums + i * width;
        if (i < ranges->count && ranges->keys[i] == wide_key) {
            return row;
        }
        if (ranges->count < ranges->capacity) {
            const size_t later = (size_t)(ranges->count++ - i);
            memmove(ranges->keys + i + 1, ranges->keys + i, later * sizeof key);
            memmove(row + width, row, later * (size_t)width * sizeof *row);
            ranges->keys[i] = wide_key;
            return memset(row, 0, (size_t)width * sizeof *row);
        }
    }
}

static bc_wide wide_product(bc_wide a, bc_wide b) {
    return (bc_wide){a.mantissa * b.mantissa, a.exponent + b.exponent};
}

bc_wide basecast__total_factor(const bc_weighting *weighting, const bc_series_profile *profile) {
    if (!weighting->is_unit_free) {
        return basecast__wide_ratio(profile->weight, 1, profile->exponent, (int)weighting->power);
    }
    const double volume = weighting->kind == BASECAST_WEIGHTS_VOLUME ? profile->volume : 1;
    return wide_product(basecast__wide_ratio(profile->weight, 1, 0, 1),
                        basecast__wide_ratio(volume, 1, 0, 1));
}

bc_wide basecast__weighted_factor(const bc_weighting *weighting, const bc_series_profile *profile,
                                  int64_t point_count) {
    if (weighting->kind == BASECAST_WEIGHTS_VOLUME) {
        return basecast__total_factor(weighting, profile);
    }
    const bc_wide share = {1 / (double)point_count, 0};
    if (weighting->is_unit_free) {
        return wide_product(share, basecast__total_factor(weighting, profile));
    }
    return profile->scale == 0
               ? (bc_wide){0, 0}
               : wide_product(share,
                              basecast__wide_ratio(profile->weight, profile->scale,
                                                   profile->exponent, (int)weighting->power));
}

/* What a loss is multiplied by, and what each point adds to the last two columns. */
typedef struct row_factors {
    bc_wide loss, weight, size;
} row_factors;

static row_factors factors_for(const bc_weighting *weighting, const bc_series_profile *profile,
                               bc_wide loss, int is_total) {
    if (weighting->is_unit_free) {
        return (row_factors){loss, loss, loss};
    }
    const bc_wide size = wide_product(
        loss, basecast__wide_ratio(profile->scale, 1, -profile->exponent, (int)weighting->power));
    const int counts_points = is_total || weighting->kind == BASECAST_WEIGHTS_VOLUME;
    return (row_factors){loss, counts_points ? (bc_wide){1, 0} : size, size};
}

static void add_row(const bc_loss_table *table, bc_binned_sum *row, const row_factors *factors,
                    const double *sums, int64_t stride, int64_t points) {
    const int64_t count = table->method_count;
    basecast__binned_add_row(row, sums, stride, count, BC_MAX_LOSS, factors->loss);
    bc_binned_add(&row[count + BC_WEIGHT_COLUMN], (double)points, factors->weight);
    bc_binned_add(&row[count + BC_SIZE_COLUMN], (double)points, factors->size);
}

void basecast__table_add(bc_loss_table *table, const bc_series_losses *series) {
    const bc_weighting *weighting = &table->weighting;
    const bc_series_profile *profile = series->profile;
    const int64_t points = series->point_count;
    table->series_count++;
    bc_add_count(&table->point_count, points);
    for (int64_t m = 0; m < table->method_count; m++) {
        bc_add_count(&table->filled[m], series->filled[m]);
    }
    row_factors factors =
        factors_for(weighting, profile, basecast__total_factor(weighting, profile), 1);
    add_row(table, table->totals, &factors, series->sums, 1, points);
    if (profile->scale == 0 && weighting->kind != BASECAST_WEIGHTS_VOLUME &&
        !weighting->is_unit_free) {
        table->unscaled_count++;
        return;
    }
    factors =
        factors_for(weighting, profile, basecast__weighted_factor(weighting, profile, points), 0);
    const int64_t width = bc_table_width(table);
    add_row(table, enter_range(&table->buckets, width, profile->hash, 0), &factors, series->sums, 1,
            points);
    for (int64_t bin = 0; bin < series->bin_count; bin++) {
        if (series->bin_points[bin] > 0) {
            add_row(table,
                    enter_range(&table->bins, width, series->bin_keys[bin], series->bin_shift),
                    &factors, series->bin_sums + bin, series->bin_count, series->bin_points[bin]);
        }
    }
}

static void merge_ranges(bc_ranges *ranges, const bc_ranges *other, int64_t width) {
    for (int64_t i = 0; i < other->count; i++) {
        basecast__binned_merge_all(enter_range(ranges, width, other->keys[i], other->shift),
                                   other->sums + i * width, width);
    }
}

void basecast__table_merge(bc_loss_table *table, const bc_loss_table *other) {
    const int64_t width = bc_table_width(table);
    bc_add_count(&table->series_count, other->series_count);
    bc_add_count(&table->unscaled_count, other->unscaled_count);
    bc_add_count(&table->point_count, other->point_count);
    for (int64_t m = 0; m < table->method_count; m++) {
        bc_add_count(&table->filled[m], other->filled[m]);
    }
    basecast__binned_merge_all(table->totals, other->totals, width);
    merge_ranges(&table->buckets, &other->buckets, width);
    merge_ranges(&table->bins, &other->bins, width);
}

static void serialize_row(bc_codec *codec, const bc_loss_table *table, bc_binned_sum *row) {
    if (codec->is_reading) {
        clear_row(table, row);
    }
    basecast__binned_serialize(codec, row, bc_table_width(table), 0);
}

static void serialize_ranges(bc_codec *codec, const bc_loss_table *table, bc_ranges *ranges) {
    const int has_times = ranges == &table->bins;
    basecast__codec_integer(codec, &ranges->shift, 0, has_times ? 60 : 32);
    basecast__codec_integer(codec, &ranges->count, 0, ranges->capacity);
    const int64_t highest = (has_times ? BC_MAX_COUNT : (int64_t)UINT32_MAX) >> ranges->shift;
    int64_t lowest = has_times ? -highest : 0;
    for (int64_t i = 0; i < ranges->count; i++) {
        basecast__codec_integer(codec, &ranges->keys[i], lowest, highest);
        serialize_row(codec, table, ranges->sums + i * bc_table_width(table));
        lowest = ranges->keys[i] + 1;
    }
}

__attribute__((cold)) void basecast__table_serialize(bc_codec *codec, bc_loss_table *table) {
    basecast__codec_integer(codec, &table->series_count, 0, BC_MAX_SUMMARISED);
    basecast__codec_integer(codec, &table->unscaled_count, 0, table->series_count);
    basecast__codec_integer(codec, &table->point_count, table->series_count, BC_MAX_COUNT);
    for (int64_t m = 0; m < table->method_count; m++) {
        basecast__codec_integer(codec, &table->filled[m], 0, table->point_count);
    }
    serialize_row(codec, table, table->totals);
    serialize_ranges(codec, table, &table->buckets);
    serialize_ranges(codec, table, &table->bins);
}

bc_binned_sum basecast__table_weighted(const bc_loss_table *table, int64_t column) {
    bc_binned_sum sum = {0};
    for (int64_t bucket = 0; bucket < table->buckets.count; bucket++) {
        basecast__binned_merge(&sum, &table->buckets.sums[bucket * bc_table_width(table) + column]);
    }
    return sum;
}

double basecast__table_total_score(const bc_loss_table *table, int64_t method) {
    if (table->point_count == 0) {
        return bc_undefined(BASECAST_EMPTY);
    }
    return basecast__binned_root(&table->totals[method],
                                 &table->totals[table->method_count + BC_WEIGHT_COLUMN],
                                 (int)table->weighting.power);
}

double basecast__table_score(const bc_loss_table *table, int64_t method) {
    if (bc_table_ranks_by_totals(table)) {
        return basecast__table_total_score(table, method);
    }
    const bc_binned_sum loss = basecast__table_weighted(table, method);
    const bc_binned_sum weight =
        basecast__table_weighted(table, table->method_count + BC_WEIGHT_COLUMN);
    return basecast__binned_root(&loss, &weight, (int)table->weighting.power);
}

int64_t basecast__table_best(const bc_loss_table *table, int64_t count,
                             double (*score)(const bc_loss_table *, int64_t)) {
    int64_t best = -1;
    double least = NAN;
    for (int64_t m = 0; m < count; m++) {
        const double found = score(table, m);
        if (bc_table_has(table, m) && basecast__is_better(found, least)) {
            best = m;
            least = found;
        }
    }
    return best;
}
