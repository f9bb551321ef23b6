#include "compose/auto_pool.h"

#include "compose/compose.h"
#include "method/name.h"

typedef enum cycle { NO_CYCLE, ANY_PERIOD, SEASON, LONGER_CYCLE } cycle;

typedef struct candidate {
    const char *name; /* a '#' stands for the period */
    cycle cycle;
    double weights[BC_SERIES_KINDS]; /* before any error is seen; 0 leaves it out */
} candidate;

static const candidate pool[BC_POOL_SIZE] = {
    {"ses", ANY_PERIOD, {2, 1, 2, 1}},
    {"theta", ANY_PERIOD, {2, 0, 2, 0}},
    {"damped", ANY_PERIOD, {1, 2, 2, 0}},
    {"holt", ANY_PERIOD, {0, 2, 0, 0}},
    {"drift", NO_CYCLE, {2, 4, 0, 0}},
    {"expanding_mean", NO_CYCLE, {1, 0, 1, 1}},
    {"seasonal_naive", SEASON, {0, 0, 1, 1}},
    {"seasonal_drift", SEASON, {0, 0, 1, 0}},
    {"seasonal_ewma:#:0.5", SEASON, {0, 0, 1, 0}},
    {"seasonal_ewma:#:0.2", SEASON, {0, 0, 0, 1}},
    {"lag:#", LONGER_CYCLE, {0, 0, 1, 1}},
    {"seasonal_ewma:#:0.5", LONGER_CYCLE, {0, 0, 1, 1}},
    {"seasonal_median:#:3", LONGER_CYCLE, {0, 0, 1, 0}},
    {"imapa", NO_CYCLE, {0, 0, 0, 2}},
    {"tsb:0.1:0.1", NO_CYCLE, {0, 0, 0, 2}},
};

int basecast__pool_member(int64_t index, const bc_method *chooser, bc_series_kind kind,
                          bc_member *member) {
    const candidate *row = &pool[index];
    const int64_t own =
        row->cycle == LONGER_CYCLE ? basecast__longer_period(chooser->period) : chooser->period;
    if (row->cycle >= SEASON && own < 2) {
        return 0;
    }
    char *end = member->name;
    for (const char *c = row->name; *c != '\0'; c++) {
        *end = *c;
        end = *c == '#' ? bc_write_integer(end, own) : end + 1;
    }
    *end = '\0';
    member->weight = row->weights[kind];
    return basecast__method_named(chooser->registry, member->name, chooser->period, &member->method,
                                  NULL) == BASECAST_OK;
}
