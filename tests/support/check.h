/* cmocka, and the assertions and helpers that every test shares. */
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <basecast.h>
#include <cmocka.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int64_t)(sizeof(array) / sizeof((array)[0])))

/* A test function; cmocka's state argument is not used. */
#define TEST(name) static void name(void **unused_ __attribute__((unused)))

/* Passes when |got - want| <= tolerance, so never for NaN. */
#define assert_near(got, want, tolerance) check_near((got), (want), (tolerance), __FILE__, __LINE__)
/* The same, with a tolerance relative to `want`. */
#define assert_close(got, want, tolerance)                                                         \
    check_close((got), (want), (tolerance), __FILE__, __LINE__)
/* For a test that expects some numbers to be undefined: both are NaN, or they are near. */
#define assert_near_or_nan(got, want, tolerance)                                                   \
    check_near_or_nan((got), (want), (tolerance), __FILE__, __LINE__)
#define assert_close_or_nan(got, want, tolerance)                                                  \
    check_near_or_nan((got), (want), (tolerance)*fabs(want), __FILE__, __LINE__)
void check_near_or_nan(double got, double want, double tolerance, const char *file, int line);
void check_near(double got, double want, double tolerance, const char *file, int line);
void check_close(double got, double want, double tolerance, const char *file, int line);

/* Pass ERR as a call's last argument, and these two report its message. */
extern basecast_error last_error;
#define ERR (&last_error)
#define assert_ok(call) check_status((call), BASECAST_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, words)                                                          \
    check_status((call), (status), (words), __FILE__, __LINE__)
void check_status(basecast_status got, basecast_status want, const char *words, const char *file,
                  int line);

/* Runs the statement that follows with `host` set to each instruction set of this processor. */
#define FOR_EACH_INSTRUCTION_SET(host)                                                             \
    for (basecast_host host = {.size = sizeof(basecast_host),                                      \
                              .instruction_set = BASECAST_ISA_BASELINE};                           \
         (host).instruction_set <= basecast_instruction_set(NULL); (host).instruction_set++)

/* Seeded random numbers; `*seed` is the generator's state. */
double random_uniform(uint64_t *seed);
double random_normal(uint64_t *seed);
int64_t random_between(uint64_t *seed, int64_t low, int64_t high);

/* A random series: noise, a walk, a season or mostly zeros; at times with ties. About
 * `missing` of its values, a share from 0 to 1, are NaN, some of them in runs. */
void random_series(uint64_t *seed, double *values, int64_t length, double missing);

#endif
