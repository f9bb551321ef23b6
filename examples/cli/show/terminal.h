/* Results as tables for people. */
#ifndef CLI_SHOW_TERMINAL_H
#define CLI_SHOW_TERMINAL_H

#include "run.h"

void terminal_write_answer(const findings *found);
void terminal_write_forecasts(const findings *found, const batch *part);

/* The verdicts alone, on standard error, where the rows of a CSV leave no room for them. */
void terminal_note_verdicts(const findings *found);

#endif
