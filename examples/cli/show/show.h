/* The ways to show what a run found. */
#ifndef CLI_SHOW_SHOW_H
#define CLI_SHOW_SHOW_H

#include "run.h"

batch_writer csv_write_batch, terminal_write_forecasts;
void csv_write_breakdown(const findings *found);

/* The verdicts, the ranking and the warnings. Beside CSV, only the words, on standard error. */
void terminal_write_answer(const findings *found);

/* The rows of --by. This one writes a row's verdict, and returns its lead times or segment. */
int64_t breakdown_row_count(const findings *found);
phrase breakdown_row(const findings *found, int64_t row, int64_t model, basecast_verdict *verdict);

/* An older report is replaced only once the new one is whole. With no page, it only tries. */
void report_save(const char *page, const char *path);
void report_write(const findings *found);

#endif
