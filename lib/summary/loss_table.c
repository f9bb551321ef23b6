#include "summary/loss_table.h"

#include "base/error.h"
#include "base/limits.h"

int64_t basecast__table_bytes(const bc_loss_table *table) {
    const int64_t rows = 1 + table->bucket_capacity + table->bin_capacity;
    return table->method_count * (int64_t)sizeof(int64_t) +
           rows * bc_table_width(table) * (int64_t)sizeof(bc_binned_sum);
}

static void clear_row(const bc_loss_table *table, bc_binned_sum *row) {
    memset(row, 0, (size_t)bc_table_width(table) * sizeof *row);
}

void basecast__table_place(bc_loss_table *table, char *memory) {
    table->filled = memset(memory, 0, (size_t)table->method_count * sizeof *table->filled);
    table->totals = (bc_binned_sum *)(table->filled + table->method_count);
    table->buckets = table->totals + bc_table_width(table);
    table->bins = table->buckets + table->bucket_capacity * bc_table_width(table);
    clear_row(table, table->totals);
}

/* The row of a bucket that gains `count` series. */
static bc_binned_sum *enter_bucket(bc_loss_table *table, int64_t bucket, int64_t count) {
    bc_binned_sum *row = table->buckets + bucket * bc_table_width(table);
    if (table->bucket_counts[bucket] == 0) {
        clear_row(table, row);
    }
    bc_add_count(&table->bucket_counts[bucket], count);
    return row;
}

static void widen_bins(bc_loss_table *table) {
    const int64_t width = bc_table_width(table);
    int64_t kept = 0;
    for (int64_t bin = 0; bin < table->bin_count; bin++) {
        const int64_t key = table->bin_keys[bin] >> 1;
        const bc_binned_sum *row = table->bins + bin * width;
        if (kept > 0 && table->bin_keys[kept - 1] == key) {
            basecast__binned_merge_all(table->bins + (kept - 1) * width, row, width);
        } else {
            memmove(table->bins + kept * width, row, (size_t)width * sizeof *row);
            table->bin_keys[kept++] = key;
        }
    }
    table->bin_count = kept;
    table->bin_shift++;
}

/* The row of the bin that holds another bin, whose width is 2^shift. */
static bc_binned_sum *enter_bin(bc_loss_table *table, int64_t key, int64_t shift) {
    const int64_t width = bc_table_width(table);
    for (;; widen_bins(table)) {
        if (table->bin_shift < shift) {
            continue;
        }
        const int64_t wide_key = key >> (table->bin_shift - shift);
        int64_t bin = 0;
        for (int64_t end = table->bin_count; bin < end;) {
            const int64_t middle = (bin + end) / 2;
            bin = table->bin_keys[middle] < wide_key ? middle + 1 : bin;
            end = table->bin_keys[middle] < wide_key ? end : middle;
        }
        bc_binned_sum *row = table->bins + bin * width;
        if (bin < table->bin_count && table->bin_keys[bin] == wide_key) {
            return row;
        }
        if (table->bin_count < table->bin_capacity) {
            const size_t later = (size_t)(table->bin_count++ - bin);
            memmove(table->bin_keys + bin + 1, table->bin_keys + bin, later * sizeof key);
            memmove(row + width, row, later * (size_t)width * sizeof *row);
            table->bin_keys[bin] = wide_key;
            clear_row(table, row);
            return row;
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
    add_row(table, enter_bucket(table, profile->hash % table->bucket_capacity, 1), &factors,
            series->sums, 1, points);
    for (int64_t bin = 0; bin < series->bin_count; bin++) {
        if (series->bin_points[bin] > 0) {
            add_row(table, enter_bin(table, series->bin_keys[bin], series->bin_shift), &factors,
                    series->bin_sums + bin, series->bin_count, series->bin_points[bin]);
        }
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
    for (int64_t bucket = 0; bucket < table->bucket_capacity; bucket++) {
        if (other->bucket_counts[bucket] > 0) {
            basecast__binned_merge_all(enter_bucket(table, bucket, other->bucket_counts[bucket]),
                                       other->buckets + bucket * width, width);
        }
    }
    for (int64_t bin = 0; bin < other->bin_count; bin++) {
        basecast__binned_merge_all(enter_bin(table, other->bin_keys[bin], other->bin_shift),
                                   other->bins + bin * width, width);
    }
}

static void serialize_row(bc_codec *codec, const bc_loss_table *table, bc_binned_sum *row) {
    if (codec->is_reading) {
        clear_row(table, row);
    }
    basecast__binned_serialize(codec, row, bc_table_width(table), 0);
}

void basecast__table_serialize(bc_codec *codec, bc_loss_table *table) {
    const int64_t width = bc_table_width(table);
    basecast__codec_integer(codec, &table->series_count, 0, BC_MAX_SUMMARISED);
    basecast__codec_integer(codec, &table->unscaled_count, 0, table->series_count);
    basecast__codec_integer(codec, &table->point_count, table->series_count, BC_MAX_COUNT);
    for (int64_t m = 0; m < table->method_count; m++) {
        basecast__codec_integer(codec, &table->filled[m], 0, table->point_count);
    }
    serialize_row(codec, table, table->totals);
    for (int64_t bucket = 0; bucket < table->bucket_capacity; bucket++) {
        basecast__codec_integer(codec, &table->bucket_counts[bucket], 0, table->series_count);
        if (table->bucket_counts[bucket] > 0) {
            serialize_row(codec, table, table->buckets + bucket * width);
        }
    }
    basecast__codec_integer(codec, &table->bin_shift, 0, 60);
    basecast__codec_integer(codec, &table->bin_count, 0, table->bin_capacity);
    const int64_t furthest = BC_MAX_COUNT >> table->bin_shift;
    for (int64_t bin = 0; bin < table->bin_count; bin++) {
        const int64_t lowest = bin == 0 ? -furthest : table->bin_keys[bin - 1] + 1;
        basecast__codec_integer(codec, &table->bin_keys[bin], lowest, furthest);
        serialize_row(codec, table, table->bins + bin * width);
    }
}

bc_binned_sum basecast__table_weighted(const bc_loss_table *table, int64_t column) {
    bc_binned_sum sum = {0};
    for (int64_t bucket = 0; bucket < table->bucket_capacity; bucket++) {
        if (table->bucket_counts[bucket] > 0) {
            basecast__binned_merge(&sum, &table->buckets[bucket * bc_table_width(table) + column]);
        }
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
