/* Which columns of a frame hold the ids, the times and the values. */
#include "support/check.h"
#include "support/heap.h"
#include "support/text_frame.h"

#include <string.h>

/* A letter for each role, in the order of their constants. */
static const char letters[] = ".itvo";

static basecast_status find(const char *text, char *known, const basecast_host *host) {
    int32_t roles[16];
    const int64_t count = (int64_t)strlen(known);
    for (int64_t i = 0; i < count; i++) {
        roles[i] = (int32_t)(strchr(letters, known[i]) - letters);
    }
    basecast_frame *frame = NULL;
    basecast_status status = text_frame(text, host, &frame, ERR);
    status = status == BASECAST_OK ? basecast_frame_find_roles(frame, roles, count, ERR) : status;
    for (int64_t i = 0; i < count; i++) {
        known[i] = letters[roles[i]];
    }
    return status;
}

static const char shops[] = "store,item,date,sales\n"
                            "a,1,2024-01-01,3\na,1,2024-01-02,4\n"
                            "b,1,2024-01-01,5\nb,1,2024-01-02,7\n";

TEST(roles_come_from_names_and_contents) {
    /* The table, the roles that are known, and those that are found. */
    static const char *const cases[][3] = {
        {shops, "....", "iitv"},
        {shops, "i..v", "i.tv"},
        {shops, "o...", "oitv"},
        {"when,who,sold\n2024-01-01,x,1\n2024-01-01,y,2\n2024-01-02,y,4\n2024-01-02,x,3\n", "...",
         "tiv"},
        {"when,sky,sold\n2024-01-01,x,1\n2024-01-02,y,2\n2024-01-03,y,4\n2024-01-04,x,3\n", "...",
         "t.v"},
        {"n,sold\n10,1.5\n20,7\n30,2\n40,3\n", "..", "tv"},
        {"sold\n1.5\n7\n2\n", ".", "v"},
        {"date,price,y\n2024-01-01,2,1\n", "...", "t.v"},
        {"index,date,weekday,sold\n0,2024-01-01,1,4\n", "....", ".t.v"},
        {"date,north,south\n2024-01-01,2,1\n", "...", "tvv"},
        {"date,north,late\n2024-01-01,2,\n", "...", "tvv"},
        {"date,sold,model\n2024-01-01,2,1\n", "..o", "tvo"},
        {"year,month,sold\n2024,1,5\n", "...", "ttv"},
        {"year,period,sold\n2024,M01,5\n", "...", "ttv"},
        {"year,date,sold\n2024,2024-01-01,5\n", "...", ".tv"},
        {"date,target,actual\n2024-01-01,2,1\n", "...", "t.v"},
        {"date,sales,value\n2024-01-01,2,1\n", "...", "tvv"},
        {"date,value,units,flow\n2024-01-01,2,MW,1\n", "....", "tv.."},
        {"date,takings,price\n2024-01-01,$2,1\n2024-01-02,-,1\n", "...", "tvv"},
        {"shipped,ordered,sold\n2024-01-03,2024-01-01,1\n", "...", "ttv"},
        {"shipped,date,sold\n2024-01-03,2024-01-01,1\n", "...", ".tv"},
        {"category,item,t,y\na,1,1,5\nb,1,2,5\na,2,1,5\na,2,2,5\n", "....", ".itv"},
        {"store,t,y\n(3),1,5\n(3),2,5\n(4),1,5\n(4),2,5\n", "...", "itv"},
        {"id,store,t,y\n1,a,1,5\n2,b,1,5\n3,a,2,5\n4,b,2,5\n5,a,3,5\n6,b,3,5\n7,a,4,5\n8,b,4,5\n",
         "....", ".itv"},
        /* Further ids stay only if they part series that share a time. */
        {"store_id,item_id,t,y\na,x,1,5\nb,x,1,6\na,x,2,5\nb,x,2,6\n", "....", "iitv"},
        {"store_id,unique_id,t,y\na,x,1,5\nb,x,1,6\na,x,2,5\nb,x,2,6\n", "....", ".itv"},
        {"sku,t,y,product\na,1,5,old\nb,1,6,tea\na,2,5,new\nb,2,6,tea\n", "....", "itv."},
        {"item,t,y,category\na,1,5,x\na,1,6,z\na,2,5,x\na,2,6,z\n", "....", "itvi"},
        {"id,t,shop_no,item_no,qty\n1,1,7,3,5\n2,1,8,3,5\n3,1,7,4,5\n4,1,8,4,5\n"
         "5,2,7,3,5\n6,2,8,3,5\n7,2,7,4,5\n8,2,8,4,5\n",
         ".....", ".tiiv"},
        {"t,market,plant\n1,5,6\n2,7,8\n", "...", "tvv"},
        {"t,item_number\n1,5\n2,7\n", "..", "tv"},
        /* With ids, sales are the values, unless a rival stands beside them. */
        {"store,t,price,qty\na,1,2,5\nb,1,2,6\n", "....", "it.v"},
        {"store,t,revenue,qty\na,1,2,5\nb,1,2,6\n", "....", "itvv"},
        {"store,t,sales,qty\na,1,2,5\nb,1,2,6\n", "....", "itvv"},
        {"t,price,qty\n1,2,5\n2,2,6\n", "...", "tvv"},
        {"t,orders,target\n1,2,5\n2,2,6\n", "...", "tvv"},
        /* A null among ids that matter is left for the table to cite. */
        {"store,t,y\n1,1,5\n,1,5\n1,2,5\n2,2,5\n", "...", "itv"},
        {"store,t,y\n1,1,5\n,2,5\n1,3,5\n2,4,5\n", "...", ".tv"},
        {"store,t,y\n", "...", "v.v"},
    };
    for (int64_t i = 0; i < COUNT(cases); i++) {
        char roles[8] = "";
        memcpy(roles, cases[i][1], strlen(cases[i][1]) + 1);
        assert_ok(find(cases[i][0], roles, NULL));
        assert_string_equal(roles, cases[i][2]);
    }
}

TEST(the_count_must_be_that_of_the_columns) {
    assert_fails(find(shops, (char[]){"..."}, NULL), BASECAST_INVALID_ARGUMENT, "roles must fit");
    assert_fails(basecast_frame_find_roles(NULL, NULL, 0, ERR), BASECAST_INVALID_ARGUMENT, "roles");
}

static void fail_each_allocation(const char *text) {
    for (heap.fail_at = 1;; heap.fail_at++) {
        heap.made = 0;
        char roles[] = "....";
        const basecast_status status = find(text, roles, &heap_host);
        assert_int_equal(heap.alive, 0);
        if (heap.made < heap.fail_at) {
            assert_string_equal(roles, "iitv");
            break;
        }
        assert_fails(status, BASECAST_NO_MEMORY, "memory");
        assert_string_equal(roles, "....");
    }
    assert_true(heap.fail_at > 5);
}

TEST(each_allocation_may_fail) {
    fail_each_allocation(shops);
    fail_each_allocation("store_id,item_id,t,y\na,x,1,5\nb,x,1,6\na,x,2,5\nb,x,2,6\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roles_come_from_names_and_contents),
        cmocka_unit_test(the_count_must_be_that_of_the_columns),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
