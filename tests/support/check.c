#include "support/check.h"

basecast_error last_error;

void check_near(double got, double want, double tolerance, const char *file, int line) {
    if (got == want || fabs(got - want) <= tolerance) {
        return;
    }
    print_error("got %.17g, wanted %.17g within %g\n", got, want, tolerance);
    _fail(file, line);
}

void check_near_or_nan(double got, double want, double tolerance, const char *file, int line) {
    if (!isnan(got) || !isnan(want)) {
        check_near(got, want, tolerance, file, line);
    }
}

void check_close(double got, double want, double tolerance, const char *file, int line) {
    check_near(got, want, tolerance * fabs(want), file, line);
}

void check_status(basecast_status got, basecast_status want, const char *words, const char *file,
                  int line) {
    const int explained = last_error.status == want && strstr(last_error.message, words) != NULL;
    if (got == want && (want == BASECAST_OK || explained)) {
        return;
    }
    print_error("got %s (%s), wanted %s (%s)\n", basecast_status_name(got),
                got == BASECAST_OK ? "" : last_error.message, basecast_status_name(want), words);
    _fail(file, line);
}

double random_uniform(uint64_t *seed) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    const uint64_t mixed = (*seed ^ (*seed >> 31)) * UINT64_C(0xD6E8FEB86659FD93);
    return ((double)(mixed >> 12) + 0.5) / 0x1p52;
}

double random_normal(uint64_t *seed) {
    const double radius = sqrt(-2 * log(random_uniform(seed)));
    return radius * cos(6.283185307179586 * random_uniform(seed));
}

int64_t random_between(uint64_t *seed, int64_t low, int64_t high) {
    return low + (int64_t)(random_uniform(seed) * (double)(high - low + 1));
}

void random_series(uint64_t *seed, double *values, int64_t length, double missing) {
    const int64_t shape = random_between(seed, 0, 3);
    const int has_ties = random_uniform(seed) < 0.4;
    const double run_chance = random_uniform(seed) < 0.3 ? 0.8 : missing;
    double level = 20;
    int was_missing = 0;
    for (int64_t t = 0; t < length; t++) {
        double value = random_normal(seed);
        if (shape == 1) {
            level += value;
            value = level;
        } else if (shape == 2) {
            value += level + 0.1 * (double)t + 3 * (double)(t % 4);
        } else if (shape == 3) {
            value = value > 0.6 ? 4 * value : 0;
        }
        was_missing = random_uniform(seed) < (was_missing ? run_chance : missing);
        values[t] = was_missing ? NAN : has_ties ? round(value) : value;
    }
}
