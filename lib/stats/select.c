/* Quickselect with branch-free partitions. When cheap pivots make too little progress, the median
 * of medians takes over, which bounds the time on any input. */
#include "stats/select.h"

enum { MAX_PASSES = 8, MIN_FOR_NINE = 128, GROUP = 5, SHORT = 8 };

static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

void basecast__sort_short(double *values, int64_t count) {
    for (int64_t sorted = 1; sorted < count; sorted++) {
        const double value = values[sorted];
        double capped = value;
        for (int64_t i = sorted; i > 0; i--) {
            values[i] = greater(values[i - 1], capped);
            capped = lesser(values[i - 1], value);
        }
        values[0] = capped;
    }
}

static double middle_of_three(const double *first, int64_t stride) {
    const double a = first[0];
    const double b = first[stride];
    return greater(lesser(a, b), lesser(greater(a, b), first[2 * stride]));
}

static double sampled_pivot(const double *values, int64_t count) {
    if (count < MIN_FOR_NINE) {
        return middle_of_three(values, (count - 1) / 2);
    }
    const int64_t stride = count / 9;
    const double middles[] = {middle_of_three(values, 3 * stride),
                              middle_of_three(values + stride, 3 * stride),
                              middle_of_three(values + 2 * stride, 3 * stride)};
    return middle_of_three(middles, 1);
}

static double median_of_medians(double *values, int64_t count) {
    const int64_t groups = count / GROUP;
    for (int64_t g = 0; g < groups; g++) {
        basecast__sort_short(values + g * GROUP, GROUP);
        const double middle = values[g * GROUP + GROUP / 2];
        values[g * GROUP + GROUP / 2] = values[g];
        values[g] = middle;
    }
    return basecast__select_rank(values, groups, groups / 2);
}

/* Moves the values below the pivot, and its ties if asked, to the front, and counts them. */
static inline int64_t partition(double *values, int64_t count, double pivot, int with_ties) {
    int64_t front = 0;
    for (int64_t i = 0; i < count; i++) {
        const double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += with_ties ? value <= pivot : value < pivot;
    }
    return front;
}

double basecast__select_rank(double *values, int64_t count, int64_t rank) {
    int64_t budget = MAX_PASSES * count;
    while (count > SHORT) {
        const double pivot =
            budget < 0 ? median_of_medians(values, count) : sampled_pivot(values, count);
        budget -= count;
        int64_t front = partition(values, count, pivot, 0);
        if (rank < front) {
            count = front;
            continue;
        }
        /* A short front hints at many ties, which must leave too. */
        if (front <= count / 4) {
            front += partition(values + front, count - front, pivot, 1);
            if (rank < front) {
                return values[rank];
            }
        }
        values += front;
        count -= front;
        rank -= front;
    }
    basecast__sort_short(values, count);
    return values[rank];
}

int64_t basecast__split_low(double *values, int64_t count, double *bound) {
    const int64_t stride = count / 9;
    *bound = lesser(
        lesser(middle_of_three(values, 3 * stride), middle_of_three(values + stride, 3 * stride)),
        middle_of_three(values + 2 * stride, 3 * stride));
    const int64_t front = partition(values, count, *bound, 0);
    if (front > count / 64 && front <= count - count / 8 - 1) {
        return front;
    }
    *bound = basecast__select_rank(values, count, count / 3);
    return count / 3;
}

double basecast__median(double *values, int64_t count) {
    const double high = basecast__select_rank(values, count, count / 2);
    double low = high;
    if (count % 2 == 0) {
        low = values[0];
        for (int64_t i = 1; i < count / 2; i++) {
            low = greater(low, values[i]);
        }
    }
    return BC_MIDPOINT(low, high);
}
