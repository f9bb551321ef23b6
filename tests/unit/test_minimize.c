/* Bounded minimisation, on functions whose least point is known. */
#include "stats/minimize.h"

#include "support/check.h"

typedef struct landscape {
    double (*height)(const double *at, const double *floor);
    double floor[BC_MAX_AXES];
} landscape;

static void evaluate(void *context, const bc_point *points, int count, double *values) {
    const landscape *land = context;
    assert_in_range(count, 1, BC_MAX_TRIALS);
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < BC_MAX_AXES; axis++) {
            assert_near(points[i].at[axis], 0.5, 0.501);
        }
        values[i] = land->height(points[i].at, land->floor);
    }
}

/* Writes the grid with the first axis running fastest, and returns its size. */
static int lay_grid(const bc_search *search, bc_point *points) {
    int count = 1;
    points[0] = (bc_point){{0}};
    for (int axis = 0; axis < search->axes; axis++) {
        const int side = search->sides[axis];
        for (int k = 1; k < side; k++) {
            for (int i = 0; i < count; i++) {
                points[k * count + i] = points[i];
                points[k * count + i].at[axis] = (double)k / (side - 1);
            }
        }
        count *= side;
    }
    return count;
}

static bc_point minimize(const bc_search *search, landscape *land) {
    bc_point points[BC_MAX_TRIALS];
    double grid[BC_MAX_TRIALS];
    evaluate(land, points, lay_grid(search, points), grid);
    return basecast__descend(search, grid, INFINITY, evaluate, land);
}

static double bowl(const double *at, const double *floor) {
    return cosh(at[0] - floor[0]) + cosh(2 * (at[1] - floor[1])) + cosh(3 * (at[2] - floor[2]));
}

static double curved_valley(const double *at, const double *floor) {
    return 0.01 + pow(at[0] - floor[0], 2) + 30 * pow(at[1] - at[0] * at[0], 2);
}

/* The deeper well is so narrow that the grid's lowest point is in the other. */
static double two_wells(const double *at, const double *floor) {
    return 3 - exp(-pow((at[0] - 0.2) / 0.2, 2)) - 1.5 * exp(-pow((at[0] - floor[0]) / 0.03, 2));
}

static double plain(const double *at, const double *floor) {
    (void)at;
    return floor[0];
}

TEST(finds_the_floor_of_a_bowl_or_the_nearest_wall) {
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        const bc_search search = {1 + round % 3, {5, 4, 3}, 2, 0};
        landscape land = {bowl, {0}};
        for (int axis = 0; axis < search.axes; axis++) {
            land.floor[axis] = 1.6 * random_uniform(&seed) - 0.3;
        }
        const bc_point best = minimize(&search, &land);
        for (int axis = 0; axis < search.axes; axis++) {
            assert_near(best.at[axis], fmin(1, fmax(0, land.floor[axis])), 1e-6);
        }
    }
}

TEST(one_step_never_climbs_and_nearly_reaches_a_near_floor) {
    uint64_t seed = 2;
    for (int round = 0; round < 300; round++) {
        landscape land = {round % 2 ? bowl : curved_valley, {0}};
        bc_point start;
        for (int axis = 0; axis < BC_MAX_AXES; axis++) {
            land.floor[axis] = 0.1 + 0.8 * random_uniform(&seed);
            start.at[axis] = land.floor[axis] + 0.2 * random_uniform(&seed) - 0.1;
        }
        const bc_point next = basecast__step_down(BC_MAX_AXES, start, evaluate, &land);
        assert_true(land.height(next.at, land.floor) < land.height(start.at, land.floor));
        for (int axis = 0; land.height == bowl && axis < BC_MAX_AXES; axis++) {
            assert_near(next.at[axis], land.floor[axis], 0.005);
        }
    }
}

TEST(follows_a_curved_valley) {
    landscape land = {curved_valley, {0.83}};
    const bc_point best = minimize(&(bc_search){2, {3, 3}, 1, 0}, &land);
    assert_near(best.at[0], 0.83, 1e-4);
    assert_near(best.at[1], 0.83 * 0.83, 1e-4);
}

TEST(a_second_descent_finds_the_deeper_well) {
    landscape land = {two_wells, {0.83}};
    assert_near(minimize(&(bc_search){1, {16}, 1, 0}, &land).at[0], 0.2, 1e-4);
    assert_near(minimize(&(bc_search){1, {16}, 2, 0}, &land).at[0], 0.83, 1e-4);
}

TEST(a_plain_gives_the_origin) {
    const double heights[] = {0, 7, NAN};
    for (int64_t i = 0; i < COUNT(heights); i++) {
        landscape land = {plain, {heights[i]}};
        const bc_point best = minimize(&(bc_search){3, {4, 4, 4}, 3, 0}, &land);
        assert_true(best.at[0] == 0 && best.at[1] == 0 && best.at[2] == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_floor_of_a_bowl_or_the_nearest_wall),
        cmocka_unit_test(one_step_never_climbs_and_nearly_reaches_a_near_floor),
        cmocka_unit_test(follows_a_curved_valley),
        cmocka_unit_test(a_second_descent_finds_the_deeper_well),
        cmocka_unit_test(a_plain_gives_the_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
