/* The set of names against a search through all of them, while they come sorted and after. */
#include "support/check.h"
#include "table/names.h"

enum { MOST = 300 };
typedef char name_text[24];

static int32_t search(name_text *names, int32_t count, const char *name) {
    while (--count >= 0 && strcmp(names[count], name) != 0) {
    }
    return count;
}

static int by_bytes(const void *one, const void *other) {
    return strcmp(one, other);
}

TEST(names_are_numbered_by_their_first_appearance) {
    const basecast_host host = {.size = sizeof host};
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        /* H1, H2, H10 or H1, H10, H2, and from some point on in any order. */
        static name_text given[MOST];
        static name_text distinct[MOST];
        const int64_t sorted = random_between(&seed, 0, MOST);
        for (int64_t i = 0, number = 0; i < MOST; i++) {
            number =
                i < sorted ? number + random_between(&seed, 0, 2) : random_between(&seed, 0, 400);
            (void)snprintf(given[i], sizeof given[i], round % 4 < 2 ? "H%d" : "a longer name %d",
                           (int)number);
        }
        qsort(given, round % 2 == 0 ? (size_t)sorted : 0, sizeof *given, by_bytes);
        bc_name_set set = {.host = &host};
        for (int32_t i = 0, count = 0; i < MOST; i++) {
            const char *probe = given[random_between(&seed, 0, MOST - 1)];
            int32_t found = basecast__names_find(&set, bc_cell_of(probe));
            assert_int_equal(found, search(distinct, count, probe));
            if (set.bucket_count > 0) {
                const bc_cell cell = bc_cell_of(probe);
                basecast__names_find_many(&set, &cell, 1, &found);
                assert_int_equal(found, search(distinct, count, probe));
            }
            if (search(distinct, count, given[i]) < 0) {
                memcpy(distinct[count++], given[i], sizeof *given);
            }
            assert_int_equal(basecast__names_add(&set, bc_cell_of(given[i])),
                             search(distinct, count, given[i]));
            assert_true(i >= sorted || set.bucket_count == 0);
        }
        basecast__names_free(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_numbered_by_their_first_appearance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
