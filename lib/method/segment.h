/* A segment is a run of consecutive values of one phase. Its state is what a method needs to know
 * of it, in a form that can be joined with the state of the next. That lets a training window slide
 * (compose/sliding_segments.c). A zeroed struct is the state of an empty segment. */
#ifndef BC_METHOD_SEGMENT_H
#define BC_METHOD_SEGMENT_H

#include "method/method.h"
#include "stats/sum.h"

#include <math.h>

struct bc_segment_ops {
    int64_t size; /* bytes */

    /* The state of a segment of one value, which may be NaN. */
    void (*start)(const bc_method *method, double value, void *segment);

    /* `both` may be `earlier`. */
    void (*join)(const bc_method *method, const void *earlier, const void *later, void *both);

    /* Makes an open state that of the history with these segments, one for each phase, well enough
     * to forecast `reach` steps. `next` is the phase of the next value. NULL if a segment's state
     * is the method's own. */
    void (*adopt)(const bc_method *method, const void *segments, int64_t next, int64_t reach,
                  void *state);
};

/* Values smoothed from the first of them. From another level, they would end on
 * level + decay * (that level - first). */
typedef struct bc_smoothed {
    double count;
    double first;
    double level;
    double decay; /* keep ^ count */
} bc_smoothed;

static inline bc_smoothed bc_smoothed_start(int is_taken, double value, double keep) {
    return (bc_smoothed){is_taken, value, value, keep};
}

static inline double bc_smoothed_level(const bc_smoothed *smoothed) {
    return smoothed->count == 0 ? NAN : smoothed->level;
}

void basecast__smoothed_join(const bc_smoothed *earlier, const bc_smoothed *later,
                             bc_smoothed *both);

/* Adds `more` to `squares`, unless it is NULL, and the square of `x`. */
static inline void bc_squares_join(bc_squares *squares, const bc_squares *more, double x) {
    if (more != NULL) {
        bc_squares_merge(squares, more);
    }
    bc_squares_add(squares, x);
}

/* Two groups have weighted means total / weight. Pooled, their sum of squared deviations gains the
 * square of this. */
static inline double bc_pooling(double total, double weight, double other_total,
                                double other_weight) {
    return weight > 0 && other_weight > 0
               ? (total / weight - other_total / other_weight) *
                     sqrt(weight * other_weight / (weight + other_weight))
               : 0;
}

#endif
