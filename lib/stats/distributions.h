/* The normal, Student and chi-square distributions, to about 1e-12. */
#ifndef BC_STATS_DISTRIBUTIONS_H
#define BC_STATS_DISTRIBUTIONS_H

/* A tail is the probability above the argument. Degrees of freedom are at least 1. */
double basecast__normal_tail(double z);
double basecast__student_tail(double t, double freedom);
double basecast__chi_square_tail(double x, double freedom);

/* The value with probability `p` below it, for p strictly between 0 and 1. */
double basecast__normal_quantile(double p);

/* Takes basecast__normal_quantile(p) from the caller, who usually needs it for many `freedom`. From
 * about 100 degrees of freedom it is a polynomial in that number. */
double basecast__student_quantile(double p, double normal_quantile_of_p, double freedom);

#endif
