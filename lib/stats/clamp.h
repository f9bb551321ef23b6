/* Keeps numbers from growing too large, or too small. */
#ifndef BC_STATS_CLAMP_H
#define BC_STATS_CLAMP_H

static inline double bc_clamp(double value, double low, double high) {
    const double raised = value > low ? value : low; /* which turns NaN into `low` */
    return raised < high ? raised : high;
}

/* Rounds what is below 2^-150 to zero, as a state that decays would reach the slow subnormals. */
#define BC_FLUSH(x) (((x) + 0x1p-97) - 0x1p-97)

#endif
