/* Verdicts from a summary: on the whole panel, or on one row of a breakdown. */
#ifndef BC_VERDICT_PANEL_VERDICT_H
#define BC_VERDICT_PANEL_VERDICT_H

#include "summary/summary.h"

/* Refuses a summary that is not from a comparison, or a model that it lacks. */
basecast_status basecast__check_model(const basecast_summary *summary, int64_t model,
                                      basecast_error *error);

/* The part of a comparison that a verdict is about. */
typedef struct bc_panel_part {
    const bc_loss_table *table;
    int64_t lead;      /* the longest lead time in it */
    int64_t row_count; /* how many such parts are judged side by side */
} bc_panel_part;

/* It fails only for lack of memory. `first` and `last` are left for the caller. */
basecast_status basecast__part_verdict(const basecast_summary *summary, const bc_panel_part *part,
                                       int64_t model, basecast_verdict *verdict,
                                       basecast_error *error);

basecast_status basecast__panel_verdict(const basecast_summary *summary, int64_t model,
                                        basecast_verdict *verdict, basecast_error *error);

/* Which of a panel's two tests, as BASECAST_TESTED_* flags, tell a method from one baseline before
 * any correction. Both tests must exist. */
int64_t basecast__tests_passed(const basecast_summary *summary, int64_t method, int64_t baseline);

#endif
