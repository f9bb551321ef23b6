/* Works out again the latest forecasts of one series, as its run made them. A run keeps none for a
 * report, since all the forecasts of a long horizon would not fit in memory. */
#ifndef BC_REPORT_REDRAW_H
#define BC_REPORT_REDRAW_H

#include "backtest/job.h"
#include "report/page.h"

enum { BC_MAX_DRAWN_ORIGINS = 200, BC_MAX_DRAWN_BANDS = 2 };

/* The part of a series whose forecasts are drawn. They come from the latest origins whose forecasts
 * do not overlap, so that each point has at most one. */
typedef struct bc_drawn_span {
    const bc_job *job;
    int64_t index; /* of the series */
    bc_series series;
    basecast_plan plan;
    int64_t first, count;                  /* points */
    int64_t origins[BC_MAX_DRAWN_ORIGINS]; /* indices in the plan, latest first */
    int64_t origin_count;
} bc_drawn_span;

/* Returns 0 if the series has no forecast to draw. */
int basecast__drawn_span(const bc_job *job, int64_t series, bc_drawn_span *span);

typedef struct bc_drawn_forecasts {
    int is_stand_in; /* they are those of `naive`, which was scored in the method's place */
    int64_t band_count;
    double levels[BC_MAX_DRAWN_BANDS]; /* in percent, widest first */
    /* [row][point of the span]: the forecasts, then the lower and upper bound of each band. NaN
     * where there is none or it was not scored. NULL if the method gave nothing. */
    double *rows;
} bc_drawn_forecasts;

/* Takes the rows from the arena. It fails only for lack of memory or by cancellation. */
basecast_status basecast__redraw(const bc_drawn_span *span, int64_t method, int with_bands,
                                 bc_drawn_forecasts *drawn, bc_work *work);

#endif
