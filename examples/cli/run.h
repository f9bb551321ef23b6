/* The calls to the library. A panel goes through it in batches, so that results for all of its
 * series never have to be in memory at once. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "arguments.h"
#include "data.h"

typedef struct findings {
    const request *asked;
    const panel *data;
    basecast_options options; /* those that were asked for, with the period */
    basecast_result *head;    /* of the first batch */
    int64_t left_out;         /* series on which no method succeeded */

    /* Where an answer is shown: */
    basecast_summary *summary; /* of a panel */
    uint8_t *statuses;         /* [method]: OK if on any series, or else NOT_SUITED if on any */
    int64_t *pick_counts;      /* [method]: series on which it was the honest pick */
    int64_t picked;            /* series whose pick has a score */
    double pick_total;         /* the sum of those scores */

    basecast_verdict *verdicts; /* [model], over all the series */
} findings;

/* The results for the series from `first` on. */
typedef struct batch {
    const basecast_result *result;
    int64_t first;
    const basecast_verdict *verdicts; /* [series][model] */
} batch;

typedef void batch_writer(const findings *found, const batch *part);

/* Hands each batch to `write`, which may be NULL. Free the findings even if this fails. */
bool run(const request *asked, const panel *data, batch_writer *write, findings *found);
void findings_free(findings *found);

/* Such as "1 series, 144 points, monthly, period 12". */
phrase data_words(const findings *found);

/* The report draws every step from the last origin if so, and else the first step from each. */
static inline bool draws_last_origin(const basecast_plan *plan) {
    return plan->origin_count < plan->horizon;
}

/* Walks a few methods, and the file's models, over one series of the first batch again, and keeps
 * their forecasts, errors and intervals: of a large plan, only those that are drawn. NULL if that
 * fails. */
basecast_result *run_closely(const findings *found, int64_t series, const char *methods,
                             double level);

#endif
