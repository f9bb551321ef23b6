/* Calls everything that reads a summary, for tests of damaged input and of failing allocations. */
#ifndef SUPPORT_READ_SUMMARY_H
#define SUPPORT_READ_SUMMARY_H

#include <basecast.h>

/* Keeps the first failure. */
#define READ_STEP(call) (status = status != BASECAST_OK ? status : (call))

static inline basecast_status read_summary_model(const basecast_summary *summary, int64_t model) {
    basecast_status status = BASECAST_OK;
    char text[BASECAST_TEXT_CAPACITY];
    basecast_verdict verdict = {.size = sizeof verdict};
    int64_t numbers[BASECAST_EXTREME_COUNT];
    double skills[BASECAST_EXTREME_COUNT];
    int64_t count = 0;
    READ_STEP(basecast_summary_verdict(summary, model, &verdict, NULL));
    READ_STEP(basecast_summary_sentence(summary, model, text, sizeof text, NULL));
    READ_STEP(basecast_summary_extremes(summary, model, -1, numbers, skills, BASECAST_EXTREME_COUNT,
                                        &count, NULL));
    for (int32_t by = BASECAST_BY_STEP; by <= BASECAST_BY_TIME; by++) {
        for (int64_t row = 0; row < basecast_summary_row_count(summary, by); row++) {
            READ_STEP(basecast_summary_breakdown(summary, by, row, model, &verdict, NULL));
        }
    }
    return status;
}

static inline basecast_status read_whole_summary(const basecast_summary *summary) {
    static double scores[4096];
    basecast_status status = BASECAST_OK;
    char text[BASECAST_TEXT_CAPACITY];
    basecast_overview overview = {.size = sizeof overview};
    basecast_standing standing = {.size = sizeof standing};
    int64_t counts[BASECAST_SPREAD_BINS];
    int32_t best = 0;
    READ_STEP(basecast_summary_describe(summary, &overview, NULL));
    READ_STEP(basecast_summary_means(summary, 0, scores, NULL, NULL));
    READ_STEP(basecast_summary_pooled(summary, 0, scores, 4096, NULL));
    READ_STEP(basecast_summary_rank(summary, &best, 1, NULL));
    READ_STEP(basecast_summary_leaders(summary, &best, 1, counts, NULL));
    READ_STEP(basecast_summary_standing(summary, best, &standing, NULL));
    READ_STEP(basecast_summary_spread(summary, best, counts, BASECAST_SPREAD_BINS, NULL));
    READ_STEP(basecast_summary_headline(summary, text, sizeof text, NULL));
    READ_STEP(basecast_summary_warning(summary, 100, text, sizeof text, NULL));
    for (int64_t model = 0; model < basecast_summary_model_count(summary); model++) {
        READ_STEP(read_summary_model(summary, model));
    }
    return status;
}

#endif
