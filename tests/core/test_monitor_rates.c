/* How often a monitor's verdict is wrong or right, when it is read after every point.
 *
 * usage: test_monitor_rates [STREAMS [SEED]]
 *
 * The data is a random walk. Half of the model's error variance is shared with naive's. */
#include "support/runs.h"

enum { HISTORY = 96, MAX_POINTS = 2000, MAX_LEAD = 12 };

static int64_t streams = 400;
static uint64_t first_seed = 1900;

typedef struct scenario {
    const char *name;
    const char *methods;
    int64_t points, lead;
    double persistence; /* of both sides' errors */
    double ratio;       /* of the model's RMSE to naive's */
    double later_ratio; /* from point 600 on */
} scenario;

/* The percentages of streams in which each was ever said. */
typedef struct rates {
    double beats, loses, alarm;
    double delay; /* the mean count of points from point 600 to the alarm */
} rates;

static void simulate(const scenario *with, uint64_t *seed, double *values, double *forecasts) {
    double parts[3] = {random_normal(seed), random_normal(seed), random_normal(seed)};
    double errors[MAX_LEAD] = {0};
    double level = 100;
    for (int64_t t = 0; t < HISTORY + with->points; t++) {
        for (int i = 0; i < 3; i++) {
            parts[i] = with->persistence * parts[i] +
                       sqrt(1 - with->persistence * with->persistence) * random_normal(seed);
        }
        values[t] = forecasts[t] = level += parts[0] + parts[1];
        errors[t % with->lead] = parts[0] + parts[2];
        for (int64_t i = 0; i < with->lead; i++) {
            forecasts[t] -= errors[i] * (t < HISTORY + 600 ? with->ratio : with->later_ratio);
        }
    }
}

static rates rates_of(scenario with) {
    static double values[HISTORY + MAX_POINTS], forecasts[HISTORY + MAX_POINTS];
    uint64_t seed = first_seed++;
    double beats = 0, loses = 0, alarms = 0, delays = 0;
    for (int64_t stream = 0; stream < streams; stream++) {
        simulate(&with, &seed, values, forecasts);
        basecast_monitor *monitor = NULL;
        assert_ok(basecast_monitor_create(values, HISTORY,
                                          OPTIONS(.methods = with.methods, .horizon = with.lead,
                                                  .period = with.methods == NULL ? 24 : 1),
                                          &monitor, ERR));
        int said[4] = {0};
        int64_t alarm_at = -1;
        for (int64_t t = 0; t < with.points; t++) {
            basecast_verdict verdict = {.size = sizeof verdict};
            basecast_monitor_info info = {.size = sizeof info, .lately_loses_to = -1};
            assert_ok(basecast_monitor_observe(monitor, values[HISTORY + t], forecasts[HISTORY + t],
                                               ERR));
            assert_ok(basecast_monitor_verdict(monitor, &verdict, ERR));
            said[verdict.outcome] = 1;
            if (said[BASECAST_VERDICT_BEATS] && verdict.outcome != BASECAST_VERDICT_BEATS) {
                assert_ok(basecast_monitor_describe(monitor, &info, ERR));
            }
            alarm_at = alarm_at < 0 && info.lately_loses_to >= 0 ? t : alarm_at;
        }
        basecast_monitor_destroy(monitor);
        beats += said[BASECAST_VERDICT_BEATS];
        loses += said[BASECAST_VERDICT_LOSES];
        alarms += alarm_at >= 0;
        delays += alarm_at >= 0 ? (double)alarm_at - 600 : 0;
    }
    const double percent = 100 / (double)streams;
    const rates found = {beats * percent, loses * percent, alarms * percent, delays / alarms};
    print_message("%-42s beats %5.1f%%  loses %5.1f%%  lately losing %5.1f%%\n", with.name,
                  found.beats, found.loses, found.alarm);
    return found;
}

TEST(a_tie_is_seldom_called) {
    const scenario ties[] = {
        {"a tie", "naive", 600, 1, 0, 1, 1},
        {"a tie, AR(0.8) errors", "naive", 600, 1, 0.8, 1, 1},
        {"a tie at lead 12", "naive", 600, 12, 0, 1, 1},
        {"a tie, default baselines", NULL, 600, 1, 0, 1, 1},
    };
    for (int64_t i = 0; i < COUNT(ties); i++) {
        const rates found = rates_of(ties[i]);
        assert_true(found.beats <= 7);
        assert_true(found.loses <= 7);
    }
}

TEST(a_real_difference_is_found) {
    assert_true(rates_of((scenario){"0.8 of the RMSE", "naive", 600, 1, 0, 0.8, 1}).beats >= 95);
    assert_true(
        rates_of((scenario){"0.8 of the RMSE, default baselines", NULL, 600, 1, 0, 0.8, 1}).beats >=
        95);
    assert_true(rates_of((scenario){"1.25 of the RMSE", "naive", 600, 1, 0, 1.25, 1}).loses >= 95);
}

TEST(a_winner_that_turns_bad_is_noticed_and_one_that_stays_good_is_left_alone) {
    const rates bad =
        rates_of((scenario){"0.8, then 1.5 for 300 points", "naive", 900, 1, 0, 0.8, 1.5});
    print_message("the alarm came after %.0f points on average\n", bad.delay);
    assert_true(bad.alarm >= 95 && bad.delay > 0 && bad.delay < 150);
    assert_true(rates_of((scenario){"0.8 for 2,000 points", "naive", 2000, 1, 0, 0.8, 0.8}).alarm <=
                1);
    assert_true(
        rates_of((scenario){"the same, AR(0.8) errors", "naive", 2000, 1, 0.8, 0.8, 0.8}).alarm <=
        3);
}

int main(int count, char **arguments) {
    streams = count > 1 ? strtoll(arguments[1], NULL, 10) : streams;
    first_seed = count > 2 ? strtoull(arguments[2], NULL, 10) : first_seed;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tie_is_seldom_called),
        cmocka_unit_test(a_real_difference_is_found),
        cmocka_unit_test(a_winner_that_turns_bad_is_noticed_and_one_that_stays_good_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
