/* An invented chain of shops for reports: daily sales that start at different times, and a backtest
 * of a model with 80% bounds, which is noisier at long lead times and biased in the last region. */
#ifndef SUPPORT_SHOP_H
#define SUPPORT_SHOP_H

#include <basecast.h>

enum { SHOP_DAYS = 364, SHOP_CUTOFFS = 20, SHOP_HORIZON = 7, SHOP_REGIONS = 4 };

/* It points into itself, so it stays where it was opened. */
typedef struct shop {
    basecast_report report; /* all but the summary */
    basecast_options options;
    basecast_model model;
    const basecast_model *models[1];
    basecast_table *table;
    void *memory[16];
    int64_t memory_count;
} shop;

void shop_open(shop *made, int64_t series_count);
void shop_close(shop *made);

/* basecast_evaluate_panel() or basecast_compare_panel(). */
typedef basecast_status panel_call(const double *, const int64_t *, int64_t,
                                   const basecast_options *, basecast_result **, basecast_error *);

/* Runs the report's panel with its options. The caller destroys the summary. */
basecast_summary *summary_for(const basecast_report *report, panel_call *call);

/* The page as a string, which lasts until the next call. */
const char *page_for(const basecast_report *report, const basecast_summary *summary);

#endif
