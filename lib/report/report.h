/* A report while it is written. report.c lays out the page, and the other files each write some of
 * its figures: ranking.c those of methods, breakdowns.c those of one model, series.c those of
 * series.
 */
#ifndef BC_REPORT_REPORT_H
#define BC_REPORT_REPORT_H

#include "backtest/job.h"
#include "base/error.h"
#include "report/chart.h"
#include "summary/summary.h"
#include "verdict/prose.h"
#include <basecast.h>

/* The best few of a run's models are shown, and fewer still are broken down. */
enum { BC_MAX_SHOWN_MODELS = 8, BC_MAX_BROKEN_DOWN = 3 };

typedef struct bc_report {
    basecast_report given;
    const bc_job *job; /* of the whole panel; NULL if there are no series to draw */
    bc_work *work;
    bc_page *page;

    /* The rest is read from the summary, if there is one. */
    basecast_overview overview;
    int32_t *leaders; /* methods, best first */
    int64_t leader_count;
    int64_t models[BC_MAX_SHOWN_MODELS]; /* as methods, best first */
    int64_t model_count;
} bc_report;

/* Writes the whole page. */
basecast_status basecast__report_page(bc_report *report);

/* A count as text, to be passed as "%s". */
#define BC_COUNT_TEXT(count) (basecast__figure((double)(count)).text)

const char *basecast__report_name(const bc_report *report, int64_t method);

/* A series' name, which may be written to `room`. */
const char *basecast__report_series_name(const bc_report *report, int64_t series, bc_label *room);

/* The time of a point of a series, or else its number. */
bc_label basecast__report_time(const bc_report *report, int64_t series, int64_t point);

/* A number as a label. */
bc_label basecast__number_label(int64_t number);

/* The score that the summary's headline would give for a method, and its name. */
double basecast__report_score(const bc_report *report, int64_t method);
const char *basecast__report_score_name(const bc_report *report);

basecast_status basecast__report_ranking(const bc_report *report);
void basecast__report_calibration(const bc_report *report);
basecast_status basecast__report_sweeps(const bc_report *report);

/* By lead time, by segment and over time, for a compared model given as a method. */
basecast_status basecast__report_breakdowns(const bc_report *report, int64_t method);

/* A histogram of the series by a method's skill. */
basecast_status basecast__report_spread(const bc_report *report, int64_t method);

basecast_status basecast__report_series(const bc_report *report);

#endif
