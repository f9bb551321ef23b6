/* A thread that cannot start leaves its work to the others. This program's own pthread_create
 * takes the place of the system's, so it runs where the library is linked statically. */
#include "support/runs.h"

#include <errno.h>
#include <pthread.h>

static int attempts;
static int starts_allowed;
static int joins;

/* A thread that is allowed to start runs to its end at once. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument) {
    (void)attributes;
    if (attempts++ >= starts_allowed) {
        return EAGAIN;
    }
    memset(thread, 0, sizeof *thread);
    start(argument);
    return 0;
}

int pthread_join(pthread_t thread, void **value) {
    (void)thread, (void)value;
    joins++;
    return 0;
}

TEST(the_result_is_whole_whichever_start_fails) {
    enum { SERIES_COUNT = 20, EACH = 30 };
    double values[SERIES_COUNT * EACH];
    int64_t offsets[SERIES_COUNT + 1];
    uint64_t seed = 71;
    random_series(&seed, values, COUNT(values), 0);
    for (int64_t i = 0; i <= SERIES_COUNT; i++) {
        offsets[i] = i * EACH;
    }
    basecast_result *alone = NULL;
    assert_ok(basecast_evaluate_panel(values, offsets, SERIES_COUNT, OPTIONS(.methods = "drift"),
                                      &alone, ERR));
    for (starts_allowed = 0; starts_allowed < 4; starts_allowed++) {
        attempts = joins = 0;
        basecast_result *result = NULL;
        assert_ok(basecast_evaluate_panel(values, offsets, SERIES_COUNT,
                                          OPTIONS(.methods = "drift", .threads = 5), &result, ERR));
        assert_int_equal(attempts, starts_allowed + 1);
        assert_int_equal(joins, starts_allowed);
        assert_same(basecast_result_scores(result, 0), basecast_result_scores(alone, 0),
                    SERIES_COUNT);
        basecast_result_destroy(result);
    }
    basecast_result_destroy(alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_result_is_whole_whichever_start_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
