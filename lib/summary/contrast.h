/* One method against another over the series of a panel, by the logarithms of their scores' ratios.
 *
 * Everything is an integer, so contrasts merge exactly and in any order. Series fall into a fixed
 * number of buckets by a hash of their scores. Buckets are then independent, and stand for the
 * series in tests and resampling; copies of one series share a bucket and count as one. */
#ifndef BC_SUMMARY_CONTRAST_H
#define BC_SUMMARY_CONTRAST_H

#include "base/codec.h"

enum {
    BC_BUCKETS = 128,
    BC_LOG_BITS = 44,   /* binary places of a logarithm */
    BC_COARSE_BITS = 20 /* those that a bucket keeps */
};

/* A score as basecast__log_score() gives it: its logarithm in fixed point, or one of these. */
#define BC_LOG_OF_ZERO (-(INT64_C(1) << 60))
#define BC_NO_LOG INT64_MIN

typedef struct bc_bucket {
    int64_t count;
    int64_t sum;
} bc_bucket;

typedef struct bc_contrast {
    int64_t contests;  /* series on which both have a score; it has no ratio if one is zero */
    int64_t margin;    /* wins less losses */
    int64_t forfeits;  /* series on which only the baseline has a score; counted for models */
    int64_t remainder; /* the binary places that the buckets drop */
    bc_bucket buckets[BC_BUCKETS];
} bc_contrast;

int64_t basecast__log_score(double badness);

static inline void bc_contrast_add(bc_contrast *contrast, int64_t own, int64_t other, int bucket) {
    enum { DROPPED = BC_LOG_BITS - BC_COARSE_BITS, TIE = 16 /* about 1e-12 */ };
    if (own == BC_NO_LOG || other == BC_NO_LOG) {
        return;
    }
    const int64_t ratio = own - other;
    contrast->contests++;
    contrast->margin += (ratio < -TIE) - (ratio > TIE);
    if (own != BC_LOG_OF_ZERO && other != BC_LOG_OF_ZERO) {
        const int64_t coarse = (ratio + (INT64_C(1) << (DROPPED - 1))) >> DROPPED;
        contrast->buckets[bucket].count++;
        contrast->buckets[bucket].sum += coarse;
        contrast->remainder += ratio - coarse * (INT64_C(1) << DROPPED);
    }
}

void basecast__contrast_merge(bc_contrast *contrast, const bc_contrast *other);
void basecast__contrast_serialize(bc_codec *codec, bc_contrast *contrast, int64_t series_count);

/* A contrast's buckets that are not empty. */
typedef struct bc_ratios {
    int64_t count; /* series */
    double mean;   /* of their log ratios, or undefined */
    int used;
    bc_bucket buckets[BC_BUCKETS];
} bc_ratios;

void basecast__contrast_read(const bc_contrast *contrast, bc_ratios *ratios);

/* The p-value for the mean being below zero (`side` -1) or above it (1), or undefined. */
double basecast__ratios_test(const bc_ratios *ratios, int side);

/* The skill, and its bootstrap interval. */
void basecast__ratios_skill(const bc_ratios *ratios, double significance, uint64_t seed,
                            double *skill, double *low, double *high);

#endif
