/* A digest is what a method needs to know of a stretch of values of one phase, in a form that joins
 * with the digest of the next stretch. Zero bytes are the digest of no values. */
#ifndef BC_METHOD_SEGMENT_H
#define BC_METHOD_SEGMENT_H

#include "method/method.h"
#include "stats/sum.h"

#include <math.h>

struct bc_segment_ops {
    int64_t size; /* bytes */

    /* The digest of one value, which may be NaN. */
    void (*start)(const bc_method *method, double value, void *digest);

    /* `both` may be `earlier`. */
    void (*join)(const bc_method *method, const void *earlier, const void *later, void *both);

    /* Makes an open state that of the history with these digests, one for each phase, well enough
     * to forecast `reach` steps. `next` is the phase of the next value. NULL if the state is its
     * own digest. */
    void (*adopt)(const bc_method *method, const void *digests, int64_t next, int64_t reach,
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
void basecast__squares_join(bc_squares *squares, const bc_squares *more, double x);

/* The root of what a weighted sum of squared deviations gains when two groups share one mean. */
double basecast__pooling(double total, double weight, double other_total, double other_weight);

#endif
