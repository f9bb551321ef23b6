/* One self-contained HTML page on a run. */
#ifndef CLI_SHOW_REPORT_H
#define CLI_SHOW_REPORT_H

#include "run.h"

/* Complains if no report could be written to `path`. Leaves any file there as it is. */
bool report_check_path(const char *path);

/* An older file at `path` is replaced only once the new one is whole. */
bool report_write(const findings *found, const char *path);

#endif
