/* The result of evaluate, forecast or compare. */
#ifndef BC_BACKTEST_RESULT_H
#define BC_BACKTEST_RESULT_H

#include "backtest/profile.h"

typedef struct bc_series_facts {
    int64_t length; /* or, with BASECAST_INFINITE, the position of the infinity */
    int64_t test;   /* as it was asked for */
    basecast_status status;
} bc_series_facts;

/* One allocation holds it all, but for each message and the last two fields. */
struct basecast_result {
    bc_purpose purpose;
    basecast_options options; /* the job's; its pointers are stale */
    basecast_host host;
    int64_t series_count;
    int64_t method_count;
    int64_t baseline_count;
    int64_t metric_count;
    int64_t hidden_metric_count; /* after those, in every array of metrics */
    bc_names method_names;
    bc_names metric_names;
    bc_metric *metrics;
    int64_t *needs;  /* [method]: points of history */
    int32_t *traits; /* [method] */

    bc_series_facts *facts;      /* [series] */
    uint8_t *statuses;           /* [series][method] */
    int64_t *counts;             /* [series] */
    bc_series_profile *profiles; /* [series], for those that were walked */
    double *pick_scores; /* [series][baseline]: the badness behind each pick that was made */
    int32_t *picks;      /* [series] */
    double *scores;      /* [metric][series][method] */
    double
        *fallbacks; /* [metric][series]: the scores of `naive`, which stand in for missing ones */
    double *step_scores; /* [metric][series][method][step] */

    int64_t *origin_offsets; /* [series + 1] */
    int64_t *origins;        /* [row], if they were given as a list */
    int64_t cell_count;      /* rows times steps */
    double *forecasts;       /* [method][row][step] */
    double *errors;          /* [method][row][step] */
    double *quantiles;       /* [method][bound or quantile][row][step] */

    int8_t *doubts;      /* [series], in a forecast by auto */
    int64_t auto_method; /* its index then */

    int64_t *blanks; /* [series][model] */
    char **messages; /* [series][model]: what a model that failed reported, or NULL */
    /* One allocation each, which a comparison adds; released with the result. */
    struct bc_comparison *comparison;
    struct bc_panel_losses *losses;
};

basecast_status basecast__result_create(const bc_job *job, basecast_result **result,
                                        basecast_error *error);

/* The plan that a series followed, or its status and the cause. */
basecast_status basecast__result_series_plan(const basecast_result *result, int64_t series,
                                             basecast_plan *plan, basecast_error *error);

#endif
