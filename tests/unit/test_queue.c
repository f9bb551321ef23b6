/* The lazily sorted queue against a sorted array. */
#include "stats/queue.h"
#include "support/check.h"

enum { MOST = 3000, SHAPES = 5 };

/* `min_history` is the queue's least value, near which most of the hard cases lie. */
static double next_value(uint64_t *seed, int shape, int64_t time, double least) {
    const double draw = random_uniform(seed);
    const double shapes[SHAPES] = {draw, floor(4 * draw), (double)time,
                                   draw < 0.97 ? least - 1 : least + 34.5,
                                   least + exp(20 * draw - 10) - 1e-3};
    return shapes[shape];
}

TEST(values_leave_in_order_within_the_stated_room) {
    static double descending[MOST];
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        const int64_t most = random_between(&seed, 1, round % 2 ? MOST : 50);
        double *store = malloc((size_t)bc_queue_room(most) * sizeof(double));
        bc_queue queue;
        basecast__queue_open(&queue, store, 0, bc_queue_room(most), 0, 0);
        int64_t count = 0;
        for (int64_t time = 0; time < 10 * most; time++) {
            const double share_of_pops = time / (2 * most) % 2 ? 0.7 : 0.1;
            if (count == most || (count > 0 && random_uniform(&seed) < share_of_pops)) {
                assert_true(bc_queue_pop(&queue, store) == descending[--count]);
                continue;
            }
            const double value =
                next_value(&seed, round % SHAPES, time, count > 0 ? descending[count - 1] : 0);
            bc_queue_push(&queue, store, value);
            int64_t i = count++;
            for (; i > 0 && descending[i - 1] < value; i--) {
                descending[i] = descending[i - 1];
            }
            descending[i] = value;
            assert_int_equal(bc_queue_count(&queue), count);
            assert_true(queue.zone_count < BC_MAX_ZONES);
        }
        free(store);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_leave_in_order_within_the_stated_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
