/* When a monitor allocates, and what happens if that fails. */
#include "support/heap.h"
#include "support/monitors.h"

TEST(creating_and_loading_fail_cleanly_at_every_allocation) {
    basecast_monitor *monitor = monitor_of(values, 200, OPTIONS(.period = PERIOD));
    int64_t length = 0;
    unsigned char *bytes = bytes_of(monitor, &length);
    basecast_monitor_destroy(monitor);
    for (int is_load = 0; is_load < 2; is_load++) {
        basecast_status status = BASECAST_NO_MEMORY;
        for (heap.fail_at = 1; status != BASECAST_OK; heap.fail_at++) {
            heap.made = 0;
            status = is_load ? basecast_monitor_load(bytes, length, &heap_host, &monitor, ERR)
                             : basecast_monitor_create(
                                   values, 60,
                                   OPTIONS(.period = PERIOD, .horizon = 30, .host = &heap_host),
                                   &monitor, ERR);
            assert_int_equal(status, heap.made < heap.fail_at ? BASECAST_OK : BASECAST_NO_MEMORY);
            assert_int_equal(monitor != NULL, status == BASECAST_OK);
            basecast_monitor_destroy(monitor);
            assert_int_equal(heap.alive, 0);
        }
        assert_true(heap.fail_at > 5);
    }
    heap.fail_at = 0;
    free(bytes);
}

TEST(only_a_refit_allocates_and_a_failed_one_loses_nothing) {
    enum { START = 1100, REFIT = START + 1024 };
    double scores[4];
    long refit_allocations = 1;
    for (long failing = 0; failing <= refit_allocations; failing++) {
        basecast_monitor *monitor =
            monitor_of(values, START, OPTIONS(.period = PERIOD, .host = &heap_host));
        const long alive = heap.alive;
        heap.made = 0;
        feed(monitor, START, REFIT - 1);
        assert_says(monitor, "beats");
        assert_int_equal(heap.made, 0);
        heap.fail_at = failing;
        feed(monitor, REFIT - 1, REFIT);
        refit_allocations = failing == 0 ? heap.made : refit_allocations;
        heap.fail_at = 0;
        heap.made = 0;
        feed(monitor, REFIT, REFIT + 100);
        assert_int_equal(heap.made > 0, failing > 0);
        assert_int_equal(heap.alive, alive);
        assert_int_equal(info_of(monitor).failed_refits, failing > 0);
        assert_int_equal(verdict_of(monitor).count, REFIT + 100 - START);
        for (int64_t m = 0; m < 4; m++) {
            scores[m] = failing == 0 ? score_of(monitor, m, "rmse") : scores[m];
            assert_close(score_of(monitor, m, "rmse"), scores[m], m == 2 ? 0.01 : 0);
        }
        basecast_monitor_destroy(monitor);
    }
    assert_true(refit_allocations > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creating_and_loading_fail_cleanly_at_every_allocation),
        cmocka_unit_test(only_a_refit_allocates_and_a_failed_one_loses_nothing),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
