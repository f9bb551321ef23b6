/* The calls to the library. A panel goes through it in batches, so that results for all of its
 * series never have to be in memory at once. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "data.h"

typedef struct findings {
    const request *asked;
    const panel *data;
    basecast_options options;  /* for the whole panel */
    basecast_result *alone;    /* if there is one series */
    basecast_summary *summary; /* of all the batches, if anything shows it */
    int64_t *series_numbers;
    int8_t *doubts;   /* [series]: basecast_result_doubts() */
    int64_t left_out; /* series on which no method succeeded */
} findings;

/* Shows the result for the series from `first` on. */
typedef void batch_writer(const findings *found, const basecast_result *result, int64_t first);

/* Hands each batch to `write`, which may be NULL. */
void run(const request *asked, const panel *data, batch_writer *write, findings *found);
void findings_free(findings *found);

#endif
