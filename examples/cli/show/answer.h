/* What a run found, in words and as a ranking. The terminal and the report show the same one. */
#ifndef CLI_SHOW_ANSWER_H
#define CLI_SHOW_ANSWER_H

#include "run.h"
#include "show/sheet.h"

/* The methods of one series, or of the whole panel by their means. */
enum { WHOLE_PANEL = -1 };
typedef struct ranking {
    const findings *found;
    int64_t series;       /* of the first batch, or WHOLE_PANEL */
    int count, baselines; /* the file's models come after the baselines */
    int listed;           /* the first places; methods that suit none of the series come after */
    int metrics;
    int32_t *order;  /* best first */
    double *scores;  /* [metric][method] */
    int64_t *scored; /* [method]: for a panel, series that have the first metric */
    int best;        /* the best baseline, or -1 */
    int pick;        /* the honest pick, or for a panel the most frequent; or -1 */
} ranking;

ranking ranking_of(const findings *found, int64_t series);
void ranking_free(ranking *ranks);

static inline const char *method_name(const ranking *ranks, int64_t method) {
    return basecast_result_method_name(ranks->found->head, method);
}

static inline const char *metric_name(const ranking *ranks, int metric) {
    return basecast_result_metric_name(ranks->found->head, metric);
}

/* Whether a short list has this place: one of the best few, or one with a role. */
bool is_on_short_list(const ranking *ranks, int place);

/* A sentence or two on one of the file's models. */
phrase verdict_words(const findings *found, int model);

typedef struct headline {
    const char *label;
    phrase figure; /* such as "rmse 1997.732" */
    phrase detail;
} headline;

/* The score to beat, the honest pick, and the points on which they were scored. */
enum { HEADLINES = 3 };
void headlines_of(const ranking *ranks, headline lines[HEADLINES]);

/* The caller frees the sheet. `*hidden` gets the count of methods that it leaves out. */
sheet ranking_sheet(const ranking *ranks, bool all, int *hidden);

#endif
