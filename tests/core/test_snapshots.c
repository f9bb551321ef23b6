/* A restored stream continues bit for bit, and damage is refused. */
#include "support/seal.h"
#include "support/stream_variants.h"

enum { LENGTH = 420 };

TEST(a_restored_or_cloned_stream_continues_bit_for_bit) {
    uint64_t seed = 81;
    for (int64_t i = 0; i < 2 * every_method_count * VARIANTS; i++) {
        const int64_t variant = i % VARIANTS;
        const basecast_options options = options_for(variant);
        double values[LENGTH];
        random_series(&seed, values, LENGTH, random_uniform(&seed) < 0.5 ? 0 : 0.1);
        basecast_forecaster *streams[3] = {
            fitted(every_method[i / VARIANTS % every_method_count], values, 40, &options)};
        const int64_t saved_at = random_between(&seed, 40, 350);
        assert_ok(basecast_forecaster_update(streams[0], values + 40, saved_at - 40, ERR));
        int64_t length = 0;
        unsigned char *bytes = snapshot_of(streams[0], &length);
        assert_ok(basecast_forecaster_load(bytes, length, NULL, &streams[1], ERR));
        assert_ok(basecast_forecaster_clone(streams[0], &streams[2], ERR));
        for (int64_t t = saved_at, count = 0; t + count <= LENGTH;
             t += count, count = 2 * count + 1) {
            const answers want = continue_with(streams[0], values + t, count, variant);
            for (int k = 1; k < 3; k++) {
                const answers got = continue_with(streams[k], values + t, count, variant);
                assert_same(&got, &want, 1);
            }
        }
        for (int k = 0; k < 3; k++) {
            basecast_forecaster_destroy(streams[k]);
        }
        free(bytes);
    }
}

TEST(a_forecaster_that_has_seen_nothing_can_be_saved) {
    for (int64_t m = 0; m < every_method_count; m++) {
        basecast_forecaster *streams[2];
        assert_ok(basecast_forecaster_create(every_method[m], NULL, &streams[0], ERR));
        assert_ok(basecast_forecaster_clone(streams[0], &streams[1], ERR));
        double points[2] = {0};
        assert_int_equal(basecast_forecaster_predict(streams[0], 1, &points[0], ERR),
                         basecast_forecaster_predict(streams[1], 1, &points[1], ERR));
        assert_same(&points[0], &points[1], 1);
        basecast_forecaster_destroy(streams[0]);
        basecast_forecaster_destroy(streams[1]);
    }
}

static void refuse(const unsigned char *bytes, int64_t length, const char *words) {
    basecast_forecaster *stream = NULL;
    assert_fails(basecast_forecaster_load(bytes, length, NULL, &stream, ERR), BASECAST_BAD_SNAPSHOT,
                 words);
    assert_null(stream);
}

TEST(truncation_and_damage_are_refused) {
    basecast_forecaster *stream = fitted("seasonal_mean:2:2", SERIES(1, 2, 3, 4, 5), NULL);
    int64_t length = 0;
    unsigned char *bytes = snapshot_of(stream, &length);
    for (int64_t i = 0; i < 8 * length; i++) {
        refuse(bytes, i / 8, "snapshot");
        bytes[i / 8] ^= (unsigned char)(1U << (i % 8));
        refuse(bytes, length, "snapshot");
        bytes[i / 8] ^= (unsigned char)(1U << (i % 8));
    }
    int64_t needed = 0;
    assert_fails(basecast_forecaster_save(stream, bytes, length - 1, &needed, ERR),
                 BASECAST_INVALID_ARGUMENT, "capacity");
    seal(bytes, length - 8);
    refuse(bytes, length - 8, "a field is not valid");
    bytes[32] = 'x';
    seal(bytes, length);
    refuse(bytes, length, "unknown method");
    put_word(bytes + 8, 3);
    seal(bytes, length);
    refuse(bytes, length, "format version 3");
    basecast_forecaster_destroy(stream);
    free(bytes);
}

TEST(a_field_too_many_is_refused) {
    basecast_forecaster *stream = fitted("naive", SERIES(1, 2, 3), NULL);
    unsigned char bytes[1024] = {0};
    int64_t length = 0;
    assert_ok(basecast_forecaster_save(stream, bytes, sizeof bytes - 8, &length, ERR));
    seal(bytes, length + 8);
    refuse(bytes, length + 8, "a field is not valid");
    basecast_forecaster_destroy(stream);
}

TEST(an_infinite_value_in_a_window_is_refused) {
    basecast_forecaster *stream = fitted("rolling_median:3", SERIES(1, 2, 3), NULL);
    int64_t length = 0;
    unsigned char *bytes = snapshot_of(stream, &length);
    put_word(bytes + length - 16, UINT64_C(0x7FF) << 52);
    seal(bytes, length);
    refuse(bytes, length, "a field is not valid");
    basecast_forecaster_destroy(stream);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restored_or_cloned_stream_continues_bit_for_bit),
        cmocka_unit_test(a_forecaster_that_has_seen_nothing_can_be_saved),
        cmocka_unit_test(truncation_and_damage_are_refused),
        cmocka_unit_test(a_field_too_many_is_refused),
        cmocka_unit_test(an_infinite_value_in_a_window_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
