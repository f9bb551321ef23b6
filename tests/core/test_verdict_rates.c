/* The cases of tests/bench/verdict_rates.c on fewer rounds, with room for the error that leaves. */
#include "support/check.h"
#include "support/rates.h"

static void check_rate(const rate_case *which, const rate_settings *settings, const char *verdict,
                       double rate, rate_aim aim) {
    const double limit = aim.low > 0 ? aim.low : aim.high;
    const double room = 2 * sqrt(limit * (100 - limit) / (double)settings->rounds);
    if (rate < aim.low - room || rate > aim.high + room) {
        fail_msg("%s, %d origins, horizon %d, ragged %d, suite %d: %s %.1f%% of the time",
                 which->name, (int)which->origins, (int)which->horizon, settings->is_ragged,
                 settings->uses_suite, verdict, rate);
    }
}

static void check_case(const rate_case *which, const rate_settings *settings) {
    const rates found = rates_of(which, settings);
    if (which->beats.high > 0) {
        check_rate(which, settings, "beats", found.beats, which->beats);
    }
    if (counts_losing(which, settings)) {
        check_rate(which, settings, "loses", found.loses, which->loses);
    }
    if (which->kind == RATE_WALK && !settings->uses_suite) {
        check_rate(which, settings, "the interval holds", found.covered, (rate_aim){91, 100});
    }
}

static void a_case_keeps_its_rates(void **state) {
    const rate_case *which = *state;
    const int64_t rounds = which->series == 1 ? 1000 : which->series < 1000 ? 100 : 20;
    for (int is_ragged = 0; is_ragged <= (which->series > 1); is_ragged++) {
        check_case(which, &(rate_settings){.rounds = rounds, .seed = 1, .is_ragged = is_ragged});
    }
}

TEST(the_default_suite_keeps_the_level_on_one_series) {
    check_case(&rate_cases[0], &(rate_settings){.rounds = 200, .seed = 1, .uses_suite = 1});
}

int main(void) {
    struct CMUnitTest tests[40] = {
        cmocka_unit_test(the_default_suite_keeps_the_level_on_one_series)};
    size_t count = 1;
    for (int64_t i = 0;
         i < rate_case_count && has_aim(&rate_cases[i]) && count < (size_t)COUNT(tests); i++) {
        tests[count++] = (struct CMUnitTest){.name = rate_cases[i].name,
                                             .test_func = a_case_keeps_its_rates,
                                             .initial_state = (void *)&rate_cases[i]};
    }
    return _cmocka_run_group_tests("rates", tests, count, NULL, NULL);
}
