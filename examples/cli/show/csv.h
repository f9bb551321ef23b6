/* Results as CSV on standard output. */
#ifndef CLI_SHOW_CSV_H
#define CLI_SHOW_CSV_H

#include "run.h"

void csv_write_batch(const findings *found, const batch *part);

#endif
