/* A panel of random walks with a model's forecasts, and short ways to read its summary. */
#ifndef SUPPORT_WALKS_H
#define SUPPORT_WALKS_H

#include "support/runs.h"

typedef struct walks {
    int64_t count, length, test, horizon, origins;
    double *values;    /* [series][length] */
    double *forecasts; /* [series][origin][step] */
} walks;

/* The model's error is `share(series, step)` of naive's, plus some noise. Series i has steps of the
 * size 1 + i % 7. */
walks walks_make(uint64_t seed, int64_t count, int64_t length, int64_t test, int64_t horizon,
                 double (*share)(int64_t series, int64_t step));
void walks_free(const walks *panel);

/* Compares `count` series from `first`. It sets the plan and the model, named "mine", and moves the
 * options' arrays on to `first`. */
basecast_summary *walks_compare(const walks *panel, int64_t first, int64_t count,
                                const basecast_options *options);

/* Destroys the result. */
basecast_summary *summary_from(basecast_result *result);

basecast_verdict verdict_in(const basecast_summary *summary);
basecast_overview overview_of(const basecast_summary *summary);
basecast_standing standing_in(const basecast_summary *summary, int64_t method);

/* For the first model. The text lasts until the next call. */
const char *sentence_in(const basecast_summary *summary);

#define assert_says(text, words)                                                                   \
    do {                                                                                           \
        const char *said_ = (text);                                                                \
        if (strstr(said_, (words)) == NULL) {                                                      \
            fail_msg("\"%s\" lacks \"%s\"", said_, (words));                                       \
        }                                                                                          \
    } while (0)

#endif
