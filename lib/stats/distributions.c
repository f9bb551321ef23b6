#include "stats/distributions.h"

#include <float.h>
#include <math.h>

#define PI 3.14159265358979323846
#define ROOT_OF_HALF 0.70710678118654752440
#define ROOT_OF_TWO_PI 2.50662827463100050242

/* From this argument, Stirling's series is exact in a double. */
#define STIRLING_FROM 12.0

/* log Gamma(x) - ((x - 1/2) log x - x + log sqrt(2 pi)). lgamma() is of no use here: it writes
 * the global signgam, and its differences cancel. */
static double stirling_rest(double x) {
    const double r = 1 / (x * x);
    const double late = 1.0 / 1680 - r * (1.0 / 1188 - r * (691.0 / 360360));
    return (1.0 / 12 - r * (1.0 / 360 - r * (1.0 / 1260 - r * late))) / x;
}

double basecast__normal_tail(double z) {
    return erfc(z * ROOT_OF_HALF) / 2;
}

/* Abramowitz and Stegun 26.2.23 is good to 5e-4, and each Halley step cubes the error. */
double basecast__normal_quantile(double p) {
    if (p == 0.5) {
        return 0;
    }
    const double tail = fmax(p < 0.5 ? p : 1 - p, DBL_MIN);
    const double s = sqrt(-2 * log(tail));
    double z = s - (2.515517 + s * (0.802853 + s * 0.010328)) /
                       (1 + s * (1.432788 + s * (0.189269 + s * 0.001308)));
    for (int i = 0; i < 2; i++) {
        const double excess = tail > 0.25 ? (0.5 - tail) - erf(z * ROOT_OF_HALF) / 2
                                          : basecast__normal_tail(z) - tail;
        const double step = excess * ROOT_OF_TWO_PI * exp(z * z / 2);
        z += step / (1 - z * step / 2);
    }
    return p < 0.5 ? -z : z;
}

/* 1 / B(a, 1/2), which is Gamma(a + 1/2) / (Gamma(a) sqrt(pi)). */
static double inverse_half_beta(double a) {
    double above = 1;
    double below = 1;
    while (a < STIRLING_FROM) {
        above *= a;
        below *= a + 0.5;
        a += 1;
    }
    const double rest = a * log1p(0.5 / a) - 0.5 + stirling_rest(a + 0.5) - stirling_rest(a);
    return above / below * sqrt(a / PI) * exp(rest);
}

/* The continued fraction of the incomplete beta function (Abramowitz and Stegun 26.5.8), by the
 * recurrence of its convergents. It converges quickly for x < (a + 1) / (a + b + 2). */
static double beta_fraction(double a, double b, double x) {
    double numerator_before = 0;
    double denominator_before = 1;
    double value = 1;
    for (int i = 0; i < 1000; i++) {
        const double m = i;
        const double s = a + 2 * m;
        const double odd = -(a + m) * (a + b + m) * x / (s * (s + 1));
        const double even = (m + 1) * (b - m - 1) * x / ((s + 1) * (s + 2));
        const double numerator = value + odd * numerator_before;
        const double denominator = 1 + odd * denominator_before;
        const double scale = 1 / (denominator + even);
        const double next = (numerator + even * value) * scale;
        if (fabs(next - value) <= 4 * DBL_EPSILON * next) {
            return next;
        }
        numerator_before = numerator * scale;
        denominator_before = denominator * scale;
        value = next;
    }
    return value;
}

typedef struct student_point {
    double tail;
    double slope; /* t times the density */
} student_point;

/* For t > 0 the tail is I_x(n / 2, 1 / 2) / 2, with x = n / (n + t^2). */
static student_point student_at(double t, double freedom) {
    const double a = freedom / 2;
    const double ratio = t * t / freedom;
    const double x = 1 / (1 + ratio);
    const double rest = ratio > 1 ? 1 - x : ratio * x;
    const double log_x = isinf(ratio) ? log(freedom) - 2 * log(t) : -log1p(ratio);
    const double slope = exp(a * log_x) * sqrt(rest) * inverse_half_beta(a);
    const double tail = x < (a + 1) / (a + 2.5) ? slope * beta_fraction(a, 0.5, x) / freedom
                                                : 0.5 - slope * beta_fraction(0.5, a, rest);
    return (student_point){tail, slope};
}

double basecast__student_tail(double t, double freedom) {
    /* With many degrees of freedom x is too close to 1 for the fraction, and the normal deviate
     * with the same tail has a short series (Hill, 1970). */
    if (freedom >= 300 && 30 * t * t < freedom) {
        const double a = freedom - 0.5;
        const double b = 48 * a * a;
        const double y = a * log1p(t * t / freedom);
        const double late = (85.5 + y * (24 + y * (3.3 + y * 0.4))) / (0.8 * y * y + 100 + b);
        return basecast__normal_tail(copysign(sqrt(y) * (1 + (y + 3 - late) / b), t));
    }
    const double tail = student_at(fabs(t), freedom).tail;
    return t < 0 ? 1 - tail : tail;
}

/* Halley's method on log tail against log t, which is nearly straight far out. */
static double refine_student_quantile(double tail, double t, double freedom) {
    for (int i = 0; i < 50; i++) {
        const student_point at = student_at(t, freedom);
        const double fall = at.slope / at.tail;
        const double newton = log(at.tail / tail) / fall;
        const double bend = 1 + fall - (freedom + 1) / (1 + freedom / (t * t));
        const double step = newton / fmax(0.5, 1 + newton * bend / 2);
        t *= exp(step);
        if (!(fabs(step) > 2e-5)) {
            break;
        }
    }
    return t;
}

/* Fisher's expansion in 1 / n, to the fifth order (Fisher and Cornish, 1960). */
double basecast__student_quantile(double p, double normal_quantile_of_p, double freedom) {
    const double z = normal_quantile_of_p;
    const double q = z * z;
    const double r = 1 / freedom;
    const double g1 = (q + 1) * (1.0 / 4);
    const double g2 = (3 + q * (16 + q * 5)) * (1.0 / 96);
    const double g3 = (-15 + q * (17 + q * (19 + q * 3))) * (1.0 / 384);
    const double g4 = (-945 + q * (-1920 + q * (1482 + q * (776 + q * 79)))) * (1.0 / 92160);
    const double g5 =
        (17955 + q * (-765 + q * (-1782 + q * (930 + q * (339 + q * 27))))) * (1.0 / 368640);
    const double t = z * (1 + r * (g1 + r * (g2 + r * (g3 + r * (g4 + r * g5)))));
    if (freedom >= 50 + 14 * q || z == 0) {
        return t;
    }
    const double tail = p < 0.5 ? p : 1 - p;
    if (freedom == 1) {
        return copysign(tail < 0.25 ? 1 / tan(PI * tail) : tan(PI * (0.5 - tail)), z);
    }
    return copysign(refine_student_quantile(tail, fabs(t), freedom), z);
}

/* x^a exp(-x) / Gamma(a) */
static double gamma_weight(double a, double x) {
    double product = 1;
    double shifted = a;
    while (shifted < STIRLING_FROM) {
        product *= shifted;
        shifted += 1;
    }
    const double exponent = a * log(x / shifted) + (a - shifted) * log(shifted) + (shifted - x);
    return product * exp(exponent - stirling_rest(shifted)) * sqrt(shifted) / ROOT_OF_TWO_PI;
}

/* The incomplete gamma function: by its series below the mean, and by Legendre's continued
 * fraction above it (Abramowitz and Stegun 6.5.29 and 6.5.31). */
double basecast__chi_square_tail(double x, double freedom) {
    const double a = freedom / 2;
    const double half = x / 2;
    if (half <= 0) {
        return 1;
    }
    if (half < a + 1) {
        double term = 1 / a;
        double sum = term;
        for (int i = 1; term > sum * DBL_EPSILON; i++) {
            term *= half / (a + i);
            sum += term;
        }
        return 1 - gamma_weight(a, half) * sum;
    }
    double ratio = 1 / (half + 1 - a);
    double change = ratio;
    double fraction = ratio;
    for (int i = 1; fabs(change) > fraction * DBL_EPSILON; i++) {
        const double part = i * (i - a) * ratio;
        ratio = 1 / (half + 1 - a + 2 * i - part);
        change *= part * ratio;
        fraction += change;
    }
    return gamma_weight(a, half) * fraction;
}
