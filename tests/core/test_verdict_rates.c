/* How often a verdict is wrong, by simulation.
 *
 * A model that ties with a baseline is made from that baseline's errors on a twin series, so its
 * expected loss is the same. Given a count of series, this program prints the table of
 * docs/verdict.md; without one, it checks the same rates on fewer series. */
#include "support/check.h"

enum { HISTORY = 120, LONGEST = HISTORY + 206, MOST_ERRORS = 1200, PILOT_SERIES = 200 };
enum { RANDOM_WALK, WHITE_NOISE, AUTOREGRESSIVE, SEASONAL, HEAVY_TAILS, PROCESSES };
static const char *const process_names[] = {"random walk", "white noise", "AR(1)", "seasonal",
                                            "heavy tails"};

/* The first three tie with the best baseline, and the last two have half its RMSE. */
enum { INDEPENDENT, CORRELATED, NOISY, HALF_INDEPENDENT, HALF_NOISY };

typedef struct scenario {
    int process;
    int64_t origins;
    int64_t horizon;
    int64_t length;
    char best[128]; /* the baseline with the least expected loss */
    double best_rmse;
} scenario;

static double shock(uint64_t *seed, int process) {
    const double z = random_normal(seed);
    if (process != HEAVY_TAILS) {
        return z;
    }
    const double third = random_normal(seed); /* Student's t with 3 degrees of freedom */
    return z / sqrt((third * third - 2 * log(random_uniform(seed))) / 3);
}

static void build(const scenario *of, const double *shocks, double *values) {
    const double memory[PROCESSES] = {1, 0, 0.7, 0, 1};
    double state = 0;
    for (int64_t t = 0; t < of->length; t++) {
        state = memory[of->process] * state + shocks[t];
        const double season = of->process == SEASONAL ? 5 * sin((double)t * 0.5235987755982988) : 0;
        values[t] = 500 + season + state;
    }
}

/* The twin has each of the series' shocks with probability `shared`. */
static void draw(const scenario *of, uint64_t *seed, double shared, double *values, double *twin) {
    double shocks[LONGEST];
    for (int64_t t = 0; t < of->length; t++) {
        shocks[t] = shock(seed, of->process);
    }
    build(of, shocks, values);
    for (int64_t t = 0; t < of->length; t++) {
        shocks[t] = random_uniform(seed) < shared ? shocks[t] : shock(seed, of->process);
    }
    build(of, shocks, twin);
}

static basecast_options options_for(const scenario *of, const char *methods) {
    return (basecast_options){.size = sizeof(basecast_options),
                              .methods = methods,
                              .period = of->process == SEASONAL ? 12 : 1,
                              .test = of->length - HISTORY,
                              .horizon = of->horizon,
                              .refit = 50};
}

static scenario prepare(int process, int64_t origins, int64_t horizon, const char *suite,
                        int64_t pilots) {
    scenario made = {process, origins, horizon, HISTORY + origins + horizon - 1, "", INFINITY};
    double *values = calloc((size_t)((pilots + 1) * made.length), sizeof *values);
    int64_t *offsets = calloc((size_t)pilots + 1, sizeof *offsets);
    uint64_t seed = 1;
    for (int64_t i = 0; i < pilots; i++) {
        offsets[i + 1] = offsets[i] + made.length;
        draw(&made, &seed, 0, values + offsets[i], values + offsets[i + 1]);
    }
    basecast_options options = options_for(&made, suite);
    options.metrics = "mse";
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate_panel(values, offsets, pilots, &options, &result, ERR));
    const int64_t methods = basecast_result_method_count(result);
    for (int64_t m = 0; m < methods; m++) {
        double mse = 0;
        for (int64_t i = 0; i < pilots; i++) {
            mse += basecast_result_scores(result, 0)[i * methods + m] / (double)pilots;
        }
        if (sqrt(mse) < made.best_rmse) {
            made.best_rmse = sqrt(mse);
            (void)snprintf(made.best, sizeof made.best, "%s",
                           basecast_result_method_name(result, m));
        }
    }
    basecast_result_destroy(result);
    free(offsets);
    free(values);
    return made;
}

static basecast_verdict play(const scenario *of, int challenger, const char *methods,
                             uint64_t *seed) {
    double values[LONGEST];
    double twin[LONGEST];
    draw(of, seed, challenger == CORRELATED ? 0.8 : 0, values, twin);
    basecast_options options = options_for(of, of->best);
    options.keep = BASECAST_KEEP_ERRORS;
    basecast_result *result = NULL;
    assert_ok(basecast_evaluate(twin, of->length, &options, &result, ERR));
    const double *errors = basecast_result_errors(result, 0);
    double forecasts[MOST_ERRORS];
    for (int64_t i = 0; i < of->origins * of->horizon; i++) {
        const int is_noise = challenger == NOISY || challenger == HALF_NOISY;
        const double error = is_noise ? of->best_rmse * random_normal(seed) : errors[i];
        forecasts[i] = values[HISTORY + i / of->horizon + i % of->horizon] -
                       (challenger > NOISY ? error / 2 : error);
    }
    basecast_result_destroy(result);

    const basecast_model model = {.size = sizeof model,
                                  .name = "model",
                                  .forecasts = forecasts,
                                  .forecast_count = of->origins * of->horizon};
    options = options_for(of, methods);
    options.models = (const basecast_model *const[]){&model};
    options.model_count = 1;
    assert_ok(basecast_compare(values, of->length, &options, &result, ERR));
    basecast_verdict verdict = {.size = sizeof verdict};
    assert_ok(basecast_result_verdicts(result, &verdict, 1, ERR));
    basecast_result_destroy(result);
    return verdict;
}

typedef struct rates {
    double beats;
    double loses;
    double covered; /* how often the interval holds the true skill */
} rates;

static rates measure(const scenario *of, int challenger, const char *methods, int64_t series) {
    uint64_t seed =
        (uint64_t)(((of->process * 1000 + of->origins) * 10 + of->horizon) * 10 + challenger);
    const double skill = challenger > NOISY ? 0.5 : 0;
    const double share = 100 / (double)series;
    rates found = {0};
    for (int64_t i = 0; i < series; i++) {
        const basecast_verdict verdict = play(of, challenger, methods, &seed);
        found.beats += share * (verdict.outcome == BASECAST_VERDICT_BEATS);
        found.loses += share * (verdict.outcome == BASECAST_VERDICT_LOSES);
        found.covered += share * (verdict.skill_low <= skill && skill <= verdict.skill_high);
    }
    return found;
}

static void print_table(int64_t series, const char *suite) {
    printf("| Series | Origins | Horizon | Best baseline | A | B | C | D | E | F |\n"
           "|---|--:|--:|---|--:|--:|--:|--:|--:|--:|\n");
    for (int cell = 0; cell < 4 * PROCESSES; cell++) {
        const scenario of = prepare(cell / 4, cell & 2 ? 200 : 24, cell & 1 ? 6 : 1, suite, series);
        rates worst = {0};
        double against_suite = 0;
        for (int challenger = INDEPENDENT; challenger <= NOISY; challenger++) {
            const rates alone = measure(&of, challenger, of.best, series);
            worst.beats = fmax(worst.beats, alone.beats);
            worst.loses = fmax(worst.loses, alone.loses);
            against_suite = fmax(against_suite, measure(&of, challenger, suite, series).beats);
        }
        printf("| %s | %d | %d | `%s` | %.1f | %.1f | %.1f | %.1f | %.1f | %.1f |\n",
               process_names[of.process], (int)of.origins, (int)of.horizon, of.best, against_suite,
               worst.beats, worst.loses, measure(&of, HALF_NOISY, suite, series).beats,
               measure(&of, HALF_INDEPENDENT, suite, series).beats,
               measure(&of, HALF_INDEPENDENT, of.best, series).covered);
        (void)fflush(stdout);
    }
}

/* A suite that is quick, and has a near-best method for each process. */
static const char few_methods[] = "naive,drift,expanding_mean,ewma:0.5,seasonal_mean:12:4";

TEST(a_tie_seldom_beats_even_a_single_baseline) {
    for (int plan = 0; plan < 4; plan++) {
        rates all = {0};
        for (int process = 0; process < PROCESSES; process++) {
            const scenario of =
                prepare(process, plan & 2 ? 200 : 24, plan & 1 ? 6 : 1, few_methods, PILOT_SERIES);
            const rates found = measure(&of, process % 2 ? CORRELATED : INDEPENDENT, of.best, 800);
            all.beats += found.beats / PROCESSES;
            all.loses += found.loses / PROCESSES;
        }
        assert_near(all.beats, 3.5, 2.5);
        assert_near(all.loses, 3.5, 2.5);
    }
}

TEST(half_the_error_wins_from_200_origins) {
    for (int cell = 0; cell < 2 * PROCESSES; cell++) {
        const scenario of = prepare(cell / 2, 200, cell & 1 ? 6 : 1, few_methods, PILOT_SERIES);
        assert_true(measure(&of, HALF_NOISY, few_methods, 200).beats >= 95);
    }
}

int main(int count, char **arguments) {
    if (count > 1) {
        print_table(strtol(arguments[1], NULL, 10), count > 2 ? arguments[2] : "standard");
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tie_seldom_beats_even_a_single_baseline),
        cmocka_unit_test(half_the_error_wins_from_200_origins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
