/* Each method's loss over a set of series: in total, by bucket of series and by bin of time.
 *
 * A bucket holds the series whose hashes start with the same bits, so copies of a series count as
 * one. Buckets are as independent as the series, and stand for them in tests. A bin holds the
 * origins of neighbouring times. Only buckets and bins that hold something are kept, and they widen
 * when there are too many. So a table is bounded, and the same in whatever order it was filled. */
#ifndef BC_SUMMARY_LOSS_TABLE_H
#define BC_SUMMARY_LOSS_TABLE_H

#include "backtest/profile.h"
#include "summary/binned_sum.h"

enum { BC_MAX_BUCKETS = 64, BC_MAX_BINS = 128 };

/* A row of sums has a column for each method, and then these. */
enum {
    BC_WEIGHT_COLUMN, /* what the methods' sums are divided by, to give mean losses */
    BC_SIZE_COLUMN,   /* how large a loss to expect, by the series' scales */
    BC_EXTRA_COLUMNS
};

/* No count of forecasts goes above this, and no time is further from 0. */
#define BC_MAX_COUNT (INT64_C(1) << 61)

/* Losses are cut down to this, in the unit of their series, so that sums of them stay finite. */
#define BC_MAX_LOSS 1e280

typedef struct bc_weighting {
    int64_t kind;         /* BASECAST_WEIGHTS_* */
    int64_t power;        /* of the errors, in a loss: 1 or 2 */
    int64_t is_unit_free; /* as a percentage is, so that it needs no scale */
} bc_weighting;

/* Buckets or bins: a row of sums for each range of 2^shift hashes or times. */
typedef struct bc_ranges {
    int64_t capacity;
    int64_t shift;
    int64_t count;
    int64_t keys[BC_MAX_BINS]; /* hash or time >> shift, rising */
    bc_binned_sum *sums;       /* [range][column], weighted */
} bc_ranges;

typedef struct bc_loss_table {
    bc_weighting weighting;
    int64_t method_count;

    int64_t series_count;
    int64_t unscaled_count; /* of those, the series that are only in `totals` */
    int64_t point_count;
    int64_t *filled;       /* [method]: points at which another method stood in */
    bc_binned_sum *totals; /* [column], in the data's units */

    bc_ranges buckets, bins;
} bc_loss_table;

/* One series' losses, as sums over points of errors in the unit of its profile. */
typedef struct bc_series_losses {
    const bc_series_profile *profile;
    int64_t point_count;
    const double *sums;    /* [method] */
    const int64_t *filled; /* [method] */

    int64_t bin_shift;
    int64_t bin_count;
    const int64_t *bin_keys;
    const int64_t *bin_points; /* [bin]; may be 0 */
    const double *bin_sums;    /* [method][bin] */
} bc_series_losses;

static inline int64_t bc_table_width(const bc_loss_table *table) {
    return table->method_count + BC_EXTRA_COLUMNS;
}

static inline void bc_add_count(int64_t *count, int64_t more) {
    *count = bc_min(*count + more, BC_MAX_COUNT);
}

/* For a table with only its weighting, method count and capacities set: the bytes that its arrays
 * need, and their placing in such memory. */
int64_t basecast__table_bytes(const bc_loss_table *table);
void basecast__table_place(bc_loss_table *table, char *memory);

/* What a series' sum of losses is multiplied by: in the totals, or in the weighted sums. */
bc_wide basecast__total_factor(const bc_weighting *weighting, const bc_series_profile *profile);
bc_wide basecast__weighted_factor(const bc_weighting *weighting, const bc_series_profile *profile,
                                  int64_t point_count);

void basecast__table_add(bc_loss_table *table, const bc_series_losses *series);
void basecast__table_merge(bc_loss_table *table, const bc_loss_table *other);
void basecast__table_serialize(bc_codec *codec, bc_loss_table *table);

/* Whether the method has a loss of its own on any series. */
static inline int bc_table_has(const bc_loss_table *table, int64_t method) {
    return table->filled[method] < table->point_count;
}

/* One series needs no weights, and series without scales have none. */
static inline int bc_table_ranks_by_totals(const bc_loss_table *table) {
    return table->series_count <= 1 || table->series_count == table->unscaled_count;
}

/* A column's sum over the buckets. */
bc_binned_sum basecast__table_weighted(const bc_loss_table *table, int64_t column);

/* A method's mean loss, or the root of that for squared errors: the score that ranks it, and the
 * same in the data's units. */
double basecast__table_score(const bc_loss_table *table, int64_t method);
double basecast__table_total_score(const bc_loss_table *table, int64_t method);

/* The best by such a score of the first `count` methods that the table has, or -1. */
int64_t basecast__table_best(const bc_loss_table *table, int64_t count,
                             double (*score)(const bc_loss_table *, int64_t));

#endif
