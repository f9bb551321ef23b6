/* How often each verdict comes in the cases of support/rates.h, as a Markdown table.
 *
 * usage: verdict_rates [SEED [PERCENT [PERCENT_OF_SUITE_PANELS [THREADS]]]]
 *
 * 100 percent is 2,000 series or 500 panels a case. Panels with the default suite take most
 * of the time, so they have a percentage of their own. A rate that misses
 * its aim is marked with "!", and then the exit status is 1. */
#include "support/rates.h"

#include <stdio.h>
#include <stdlib.h>

static int print_rate(double rate, rate_aim aim) {
    const int misses = rate < aim.low - 1e-9 || rate > aim.high + 1e-9;
    printf(" %.1f%s |", rate, misses ? "!" : "");
    return misses;
}

/* One row for `beats` and one for `loses`, where they are counted. Returns the misses. */
static int print_case(const rate_case *which, const rate_settings columns[4]) {
    rates found[4] = {{0}};
    int is_run[4];
    for (int i = 0; i < 4; i++) {
        rate_settings settings = columns[i];
        settings.rounds = which->series == 1 ? 20 * columns[0].rounds : 5 * settings.rounds;
        is_run[i] = settings.rounds > 0 && (which->series > 1 || !settings.is_ragged);
        found[i] = is_run[i] ? rates_of(which, &settings) : found[i];
    }
    int misses = 0;
    for (int loses = 0; loses < 2; loses++) {
        const rate_aim aim = loses ? which->loses : which->beats;
        if (aim.high == 0) {
            continue;
        }
        printf("| %s | %d | %d | %d | `%s` |", which->name, (int)which->series, (int)which->origins,
               (int)which->horizon, loses ? "loses" : "beats");
        if (has_aim(which)) {
            printf(" at %s %g", aim.low > 0 ? "least" : "most", aim.low > 0 ? aim.low : aim.high);
        }
        printf(" |");
        for (int i = 0; i < 4; i++) {
            if (is_run[i] && (!loses || counts_losing(which, &columns[i]))) {
                misses += print_rate(loses ? found[i].loses : found[i].beats, aim);
            } else {
                printf(" |");
            }
        }
        printf("\n");
    }
    (void)fflush(stdout);
    return misses;
}

static int64_t argument(int count, char **arguments, int index, int64_t usual) {
    return index < count ? strtoll(arguments[index], NULL, 10) : usual;
}

int main(int count, char **arguments) {
    rate_settings columns[4];
    for (int i = 0; i < 4; i++) {
        columns[i] = (rate_settings){.rounds = argument(count, arguments, 2 + i / 2, 100),
                                     .seed = (uint64_t)argument(count, arguments, 1, 2027),
                                     .is_ragged = i % 2,
                                     .uses_suite = i / 2,
                                     .threads = argument(count, arguments, 4, 1)};
    }
    printf("| Case | Series | Origins | Horizon | Counted | Aim | One baseline | Ragged | Suite |"
           " Ragged, suite |\n|---|--:|--:|--:|---|---|--:|--:|--:|--:|\n");
    int misses = 0;
    for (int64_t i = 0; i < rate_case_count; i++) {
        misses += print_case(&rate_cases[i], columns);
    }
    return misses > 0;
}
