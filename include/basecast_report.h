/* basecast's report: one HTML page for an evaluation, a comparison or a forecast.
 *
 * SPDX-License-Identifier: MIT
 *
 * The conventions of basecast.h hold. Everything here is available since 1.1.0.
 */
#ifndef BASECAST_REPORT_H
#define BASECAST_REPORT_H

#include <basecast.h>

#ifdef __cplusplus
extern "C" {
#endif

/* == Reports == */

struct basecast_table;
struct basecast_segments;

/** What a report is about: the arguments of a run, and its summary. For a run that was made in
 * batches, give the arguments of the whole panel and the merged summary. */
typedef struct basecast_report {
    int64_t size;
    /** Of an evaluation or a comparison; NULL for a forecast. A comparison needs
     * BASECAST_KEEP_STEP_VERDICTS to show lead times, options->series_numbers to show the series
     * that gain and lose most, and a coverage metric to show calibration. */
    const basecast_summary *summary;
    /** Those of the run. Without `series_numbers` here, the summary's are the series' indices. */
    const basecast_options *options;
    /** The panel; one series has the offsets {0, length}. With no offsets, no series is drawn. */
    const double *values;
    const int64_t *offsets;
    int64_t series_count;

    /* The rest is optional. */
    const char *title;                        /**< such as the name of the data's file */
    const char *notes;                        /**< lines to show after the table's own notes */
    const struct basecast_table *table;       /**< of the panel: its names, times and notes */
    const char *const *series_names;          /**< [series], in place of the table's */
    const struct basecast_segments *segments; /**< names options->segments */
    const char *const *segment_names;         /**< [segment], in place of those */
    const char *segment_title;                /**< what the segments are, such as "country" */
    const int8_t *doubts; /**< [series]: a forecast's basecast_result_doubts() */
} basecast_report;

/** Makes the page, which is UTF-8, holds no script and is under 1 MB. It works out again the few
 * forecasts that it draws, and so calls models that are functions. Once the page is complete it
 * calls `write`, once. If that returns non-zero, the call fails with BASECAST_FAILED. */
BASECAST_API basecast_status basecast_report_write(const basecast_report *report,
                                                   int32_t (*write)(void *context, const char *page,
                                                                    int64_t length),
                                                   void *context, basecast_error *error);

#ifdef __cplusplus
}
#endif

#endif
