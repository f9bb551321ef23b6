/* What a summary of version 1 stored in place of losses: the logarithms of one method's scores over
 * another's, summed in buckets of series. These are only read, merged and written again. */
#ifndef BC_SUMMARY_LOG_RATIOS_H
#define BC_SUMMARY_LOG_RATIOS_H

#include "summary/table_tests.h"

enum { BC_LOG_RATIO_BUCKETS = 128 };

typedef struct bc_wins {
    int64_t count; /* series on which both methods have a score */
    int64_t net;   /* wins less losses */
} bc_wins;

typedef struct bc_log_bucket {
    int64_t count;
    int64_t sum; /* in units of 2^-20 */
} bc_log_bucket;

typedef struct bc_log_ratios {
    bc_wins wins;
    int64_t failed_count; /* series on which only the baseline has a score */
    int64_t remainder;    /* what the buckets drop, in units of 2^-44 */
    bc_log_bucket buckets[BC_LOG_RATIO_BUCKETS];
} bc_log_ratios;

void basecast__log_ratios_merge(bc_log_ratios *ratios, const bc_log_ratios *other);
void basecast__log_ratios_serialize(bc_codec *codec, bc_log_ratios *ratios, int64_t series_count);

/* The count of series that have a ratio, and the mean of their logarithms. */
int64_t basecast__log_ratios_count(const bc_log_ratios *ratios);
double basecast__log_ratios_mean(const bc_log_ratios *ratios);

/* 1 less the geometric mean of the ratios, with a bootstrap interval over the buckets. */
bc_skill basecast__log_ratios_skill(const bc_log_ratios *ratios, double significance,
                                    uint64_t seed);

#endif
