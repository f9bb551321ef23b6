#include "compose/auto_pool.h"

#include "methods/families.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef enum cycle { NO_CYCLE, ANY_PERIOD, SEASON, LONGER_CYCLE } cycle;

typedef struct candidate {
    const bc_family *family;
    const char *name; /* a '#' stands for the period */
    cycle cycle;
    double weights[BC_PATTERNS]; /* before any error is seen; 0 leaves it out */
    double smoothing;
    int64_t window;
} candidate;

/* Snapshots hold members by name. To retire one, keep its row and set its weights to 0. */
static const candidate pool[BC_POOL_SIZE] = {
    {&basecast__ses, "ses", ANY_PERIOD, {2, 1, 2, 1}, 0, 0},
    {&basecast__theta, "theta", ANY_PERIOD, {2, 0, 2, 0}, 0, 0},
    {&basecast__damped, "damped", ANY_PERIOD, {1, 2, 2, 0}, 0, 0},
    {&basecast__holt, "holt", ANY_PERIOD, {0, 2, 0, 0}, 0, 0},
    {&basecast__drift, "drift", NO_CYCLE, {2, 4, 0, 0}, 0, 0},
    {&basecast__expanding_mean, "expanding_mean", NO_CYCLE, {1, 0, 1, 1}, 0, 0},
    {&basecast__seasonal_naive, "seasonal_naive", SEASON, {0, 0, 1, 1}, 0, 0},
    {&basecast__seasonal_drift, "seasonal_drift", SEASON, {0, 0, 1, 0}, 0, 0},
    {&basecast__seasonal_ewma, "seasonal_ewma:#:0.5", SEASON, {0, 0, 1, 0}, 0.5, 0},
    {&basecast__seasonal_ewma, "seasonal_ewma:#:0.2", SEASON, {0, 0, 0, 1}, 0.2, 0},
    {&basecast__lag, "lag:#", LONGER_CYCLE, {0, 0, 1, 1}, 0, 0},
    {&basecast__seasonal_ewma, "seasonal_ewma:#:0.5", LONGER_CYCLE, {0, 0, 1, 1}, 0.5, 0},
    {&basecast__seasonal_median, "seasonal_median:#:3", LONGER_CYCLE, {0, 0, 1, 0}, 0, 3},
    {&basecast__imapa, "imapa", NO_CYCLE, {0, 0, 0, 2}, 0, 0},
    {&basecast__tsb, "tsb:0.1:0.1", NO_CYCLE, {0, 0, 0, 2}, 0.1, 0},
};

int basecast__pool_member(int64_t index, int64_t period, bc_pattern pattern, bc_member *member) {
    const candidate *row = &pool[index];
    const int64_t own = row->cycle == NO_CYCLE       ? 1
                        : row->cycle == LONGER_CYCLE ? basecast__longer_period(period)
                                                     : period;
    if (row->cycle >= SEASON && own < 2) {
        return 0;
    }
    *member = (bc_member){
        .method = {.family = row->family,
                   .period = own,
                   .window = row->window,
                   .a = row->smoothing,
                   .b = row->smoothing},
        .weight = row->weights[pattern],
        .index = index,
    };
    bc_method_resolve(&member->method);
    return 1;
}

void basecast__member_name(const bc_member *member, char name[BC_MEMBER_NAME_ROOM]) {
    const char *form = pool[member->index].name;
    const char *mark = strchr(form, '#');
    if (mark == NULL) {
        snprintf(name, BC_MEMBER_NAME_ROOM, "%s", form);
    } else {
        snprintf(name, BC_MEMBER_NAME_ROOM, "%.*s%" PRId64 "%s", (int)(mark - form), form,
                 member->method.period, mark + 1);
    }
}
