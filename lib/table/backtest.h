/* A user's forecasts as the plan of a run. The steps, in their order:
 *
 *     backtest_keys.c      which columns hold the ids, times, cutoffs and actuals?
 *     backtest_models.c    which columns are models, and which their quantiles?
 *     backtest_series.c    which series is each row in?
 *     backtest_rows.c      which point and lead time is each row?
 *     backtest_cells.c     the origins, and the forecasts as [origin][step]
 *     backtest_absent.c    which rows were left out?
 *     backtest_checks.c    do the numbers make sense?
 *
 * backtest_beside.c does the rows and the cells for forecasts that stand beside the actuals. */
#ifndef BC_TABLE_BACKTEST_H
#define BC_TABLE_BACKTEST_H

#include "table/table.h"
#include <basecast.h>

struct basecast_backtest {
    const basecast_table *history;
    bc_arena arena;
    basecast_backtest_options options; /* its pointers are good only while the backtest is made */
    basecast_backtest_info info;
    basecast_model *models;        /* [model], for the whole history */
    basecast_model *batch;         /* the same for the series of basecast_backtest_apply() */
    const basecast_model **listed; /* `batch`, and then the caller's own models */
    int64_t *forecast_offsets;
    int64_t furthest_lead;  /* of any row, scored or not */
    int64_t lead_shift;     /* what turns the rows' leads into steps ahead */
    const int64_t *covered; /* `row_counts`, with 0 where the rows are too few to expect one */
    char metrics[256];      /* the default list */
    char notes[2048];
};

typedef struct bc_model_columns {
    bc_cell name;
    const bc_frame_column *points;
    const bc_frame_column **columns; /* `points`, and then the quantiles by rising probability */
    double *probabilities;
    int64_t probability_count;
} bc_model_columns;

typedef struct bc_backtest_columns {
    const char **ids;
    int64_t id_count;
    uint64_t lacking_ids; /* bit i: rows are matched without the history's i-th id */
    bc_frame_column *time, *cutoff, *lead, *actual; /* NULL for one that is not there */
    bc_model_columns *models;
    int64_t model_count;
    int64_t forecast_count; /* of columns, over all the models */
} bc_backtest_columns;

/* Where each row lies in the history. Each step overwrites or releases the arrays of the one
 * before, so that a row never takes more than these three numbers. */
typedef struct bc_backtest_rows {
    int64_t count;
    int32_t *series; /* -1 if the row is left out */
    int32_t *leads;
    /* First the point of its series that it forecasts. Then the index in the history's values of
     * the last point that it had seen, and then its cell; both are -1 if it is left out. */
    int32_t *places;
} bc_backtest_rows;

/* The options as the history's host spells them, for the advice in messages. */
typedef struct bc_backtest_words {
    const char *models, *cutoff, *lead, *from_zero, *level;
} bc_backtest_words;
const bc_backtest_words *basecast__backtest_words(const basecast_backtest *backtest);

void basecast__backtest_note(basecast_backtest *backtest, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* "\"north\" at 2024-03-01" */
bc_phrase basecast__backtest_place(const basecast_backtest *backtest, int64_t series,
                                   int64_t point);

/* basecast__values_read() for a backtest's own frame, with the history's marks. */
basecast_status basecast__backtest_read(const basecast_backtest *backtest,
                                        const basecast_frame *frame, const bc_frame_column *column,
                                        int64_t first, double block[BC_ROW_BLOCK],
                                        basecast_error *error);

/* Finds the ids, times and actuals of a backtest's own frame. */
basecast_status basecast__backtest_find_keys(basecast_backtest *backtest,
                                             const basecast_frame *frame,
                                             bc_backtest_columns *found, basecast_error *error);
bool basecast__backtest_is_key(const bc_backtest_columns *found, const bc_frame_column *column);

basecast_status basecast__backtest_find_models(basecast_backtest *backtest,
                                               const basecast_frame *frame,
                                               bc_backtest_columns *found, basecast_error *error);

basecast_status basecast__backtest_match_series(basecast_backtest *backtest, basecast_frame *frame,
                                                const bc_backtest_columns *columns,
                                                bc_backtest_rows *rows, basecast_error *error);

/* Fills the rest of `rows`, and the info's horizon, gap and counts of rows that are left out. */
basecast_status basecast__backtest_match_rows(basecast_backtest *backtest, basecast_frame *frame,
                                              const bc_backtest_columns *columns,
                                              bc_backtest_rows *rows, basecast_error *error);

/* Makes room for the origins, is_scored (cleared) and the models (blank), given the origins'
 * offsets. `row_count` sets the limit on their size. */
basecast_status basecast__backtest_lay_out(basecast_backtest *backtest,
                                           const bc_backtest_columns *columns,
                                           const int64_t *origin_offsets, int64_t row_count,
                                           basecast_error *error);

basecast_status basecast__backtest_fill_cells(basecast_backtest *backtest, basecast_frame *frame,
                                              const bc_backtest_columns *columns,
                                              bc_backtest_rows *rows, basecast_error *error);

basecast_status basecast__backtest_fill_beside(basecast_backtest *backtest,
                                               const bc_backtest_columns *columns,
                                               basecast_error *error);

/* Sets `row_counts` and `covered`, from rows whose leads are still as they were given. */
basecast_status basecast__backtest_count_rows(basecast_backtest *backtest,
                                              const bc_backtest_rows *rows, basecast_error *error);

/* Marks as scored, and so as blank, the cells that a run should have had a row for. */
basecast_status basecast__backtest_score_absent(basecast_backtest *backtest, bool has_cutoffs,
                                                basecast_error *error);

/* Refuses a backtest that has rows only where something was sold. */
basecast_status basecast__backtest_check_zeros(const basecast_backtest *backtest,
                                               basecast_error *error);

/* Notes forecasts that look like totals over several of the history's steps. */
void basecast__backtest_note_totals(basecast_backtest *backtest);

basecast_status basecast__backtest_check_quantiles(basecast_backtest *backtest,
                                                   const bc_backtest_columns *columns,
                                                   basecast_error *error);

/* The cells of a model's index-th column. Its quantiles follow its points in one array. */
static inline double *bc_model_cells(const basecast_model *model, int64_t index) {
    return (double *)model->forecasts + index * model->forecast_count;
}

/* The first point of a series that has a value, or its length. */
static inline int64_t bc_first_observed(const basecast_table_info *panel, int64_t series) {
    int64_t at = panel->offsets[series];
    while (at < panel->offsets[series + 1] && isnan(panel->values[at])) {
        at++;
    }
    return at - panel->offsets[series];
}

#endif
