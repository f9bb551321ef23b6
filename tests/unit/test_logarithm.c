/* The vector logarithm, beside the C library's. */
#include "stats/logarithm.h"
#include "support/check.h"

TEST(it_agrees_with_libm_at_every_magnitude) {
    double values[101], logs[101];
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        for (int t = 0; t < COUNT(values); t++) {
            values[t] = exp((round % 2 ? 700 : 0.8) * (2 * random_uniform(&seed) - 1));
        }
        FOR_EACH_INSTRUCTION_SET(host) {
            BC_KERNELS(basecast__logarithms, host.instruction_set)->logs(values, round + 1, logs);
            for (int t = 0; t <= round; t++) {
                assert_close(logs[t], log(values[t]), 1e-15);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_libm_at_every_magnitude),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
