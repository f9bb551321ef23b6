/* The result of evaluate, forecast or compare. */
#ifndef BC_WALK_RESULT_H
#define BC_WALK_RESULT_H

#include "walk/job.h"

typedef struct bc_series_facts {
    int64_t length;
    int64_t detail : 56; /* the `test` that was asked for, or the position of an infinity */
    uint64_t status : 8;
} bc_series_facts;

/* One allocation holds it all, but for `messages` and `comparison`. */
struct basecast_result {
    bc_purpose purpose;
    basecast_options options; /* the job's, without its pointers */
    basecast_host host;
    int64_t series_count;
    int64_t method_count;
    int64_t baseline_count;
    int64_t metric_count;
    bc_names method_names;
    bc_names metric_names;
    bc_metric *metrics;
    int64_t *needs; /* [method]: points of history */

    bc_series_facts *facts; /* [series] */
    uint8_t *statuses;      /* [series][method] */
    int64_t *counts;        /* [series] */
    int32_t *picks;         /* [series] */
    double *scores;         /* [metric][series][method] */
    double *step_scores;    /* [metric][series][method][step] */

    int64_t *origin_offsets; /* [series + 1] */
    int64_t cell_count;      /* rows times steps */
    double *forecasts;       /* [method][row][step] */
    double *errors;          /* [method][row][step] */
    double *quantiles;       /* [method][bound or quantile][row][step] */

    char **messages;  /* [series][model]: what a model that failed reported, or NULL */
    void *comparison; /* one allocation that lib/verdict/ fills; released with the result */
};

basecast_status bc_result_create(const bc_job *job, basecast_result **result,
                                 basecast_error *error);

#endif
