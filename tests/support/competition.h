/* The competitions' files, which hold a panel as `unique_id,ds,y` with `ds` counting from 1. */
#ifndef SUPPORT_COMPETITION_H
#define SUPPORT_COMPETITION_H

#include <basecast.h>

typedef struct panel {
    double *values;
    int64_t *offsets;
    int64_t count;
} panel;

/* `path` is like "data/m1-yearly.csv". */
panel panel_open(const char *path);
void panel_close(panel *series);

/* Scores one forecast of each series' last `horizon` points. The caller destroys the result. */
basecast_result *evaluate_competition(const char *path, int64_t period, int64_t horizon,
                                      const char *methods, const char *metrics);

/* Over all the series, so it is NaN if one of them has no score. */
double mean_score(const basecast_result *result, int64_t method, int64_t metric);

#endif
