/* What compiled hosts rely on, for any size of pointer. Made by .ci/abi --update. */
#include <basecast.h>

#define AT(type, field, bytes, pointers)                                                           \
    _Static_assert(offsetof(type, field) == (bytes) + (pointers) * sizeof(void *), #field)
#define SIZE(type, bytes, pointers)                                                                \
    _Static_assert(sizeof(type) == (bytes) + (pointers) * sizeof(void *), #type)
#define VALUE(name, value) _Static_assert((name) == (value), #name)

AT(basecast_error, status, 0, 0);
AT(basecast_error, message, 4, 0);
SIZE(basecast_error, 256, 0);

AT(basecast_host, size, 0, 0);
AT(basecast_host, instruction_set, 8, 0);
AT(basecast_host, context, 16, 0);
AT(basecast_host, allocate, 16, 1);
AT(basecast_host, release, 16, 2);
AT(basecast_host, execute, 16, 3);
SIZE(basecast_host, 16, 4);

AT(basecast_model, size, 0, 0);
AT(basecast_model, flags, 8, 0);
AT(basecast_model, name, 16, 0);
AT(basecast_model, context, 16, 1);
AT(basecast_model, forecast, 16, 2);
AT(basecast_model, create, 16, 3);
AT(basecast_model, destroy, 16, 4);
AT(basecast_model, fit, 16, 5);
AT(basecast_model, update, 16, 6);
AT(basecast_model, predict, 16, 7);
AT(basecast_model, save, 16, 8);
AT(basecast_model, load, 16, 9);
AT(basecast_model, forecasts, 16, 10);
AT(basecast_model, forecast_offsets, 16, 11);
AT(basecast_model, forecast_count, 16, 12);
SIZE(basecast_model, 24, 12);

AT(basecast_options, size, 0, 0);
AT(basecast_options, methods, 8, 0);
AT(basecast_options, metrics, 8, 1);
AT(basecast_options, period, 8, 2);
AT(basecast_options, test, 16, 2);
AT(basecast_options, horizon, 24, 2);
AT(basecast_options, step, 32, 2);
AT(basecast_options, gap, 40, 2);
AT(basecast_options, window, 48, 2);
AT(basecast_options, refit, 56, 2);
AT(basecast_options, levels, 64, 2);
AT(basecast_options, quantiles, 64, 3);
AT(basecast_options, level_count, 64, 4);
AT(basecast_options, quantile_count, 72, 4);
AT(basecast_options, intervals, 80, 4);
AT(basecast_options, models, 88, 4);
AT(basecast_options, tests, 88, 5);
AT(basecast_options, model_count, 88, 6);
AT(basecast_options, loss, 96, 6);
AT(basecast_options, significance, 104, 6);
AT(basecast_options, seed, 112, 6);
AT(basecast_options, keep, 120, 6);
AT(basecast_options, threads, 128, 6);
AT(basecast_options, progress, 136, 6);
AT(basecast_options, progress_context, 136, 7);
AT(basecast_options, host, 136, 8);
AT(basecast_options, memory, 136, 9);
AT(basecast_options, memory_size, 136, 10);
SIZE(basecast_options, 144, 10);

AT(basecast_plan, size, 0, 0);
AT(basecast_plan, test, 8, 0);
AT(basecast_plan, first_origin, 16, 0);
AT(basecast_plan, origin_count, 24, 0);
AT(basecast_plan, step, 32, 0);
AT(basecast_plan, gap, 40, 0);
AT(basecast_plan, horizon, 48, 0);
AT(basecast_plan, refit, 56, 0);
AT(basecast_plan, fit_count, 64, 0);
SIZE(basecast_plan, 72, 0);

AT(basecast_verdict, size, 0, 0);
AT(basecast_verdict, outcome, 8, 0);
AT(basecast_verdict, reason, 12, 0);
AT(basecast_verdict, baseline, 16, 0);
AT(basecast_verdict, count, 24, 0);
AT(basecast_verdict, left_out, 32, 0);
AT(basecast_verdict, skill, 40, 0);
AT(basecast_verdict, skill_low, 48, 0);
AT(basecast_verdict, skill_high, 56, 0);
AT(basecast_verdict, p_value, 64, 0);
AT(basecast_verdict, p_value_loses, 72, 0);
SIZE(basecast_verdict, 80, 0);

AT(basecast_standing, size, 0, 0);
AT(basecast_standing, count, 8, 0);
AT(basecast_standing, left_out, 16, 0);
AT(basecast_standing, skill, 24, 0);
AT(basecast_standing, skill_low, 32, 0);
AT(basecast_standing, skill_high, 40, 0);
AT(basecast_standing, win_rate, 48, 0);
AT(basecast_standing, owa, 56, 0);
AT(basecast_standing, fallbacks, 64, 0);
SIZE(basecast_standing, 72, 0);

AT(basecast_score_options, size, 0, 0);
AT(basecast_score_options, history, 8, 0);
AT(basecast_score_options, upper, 8, 1);
AT(basecast_score_options, probabilities, 8, 2);
AT(basecast_score_options, host, 8, 3);
AT(basecast_score_options, history_length, 8, 4);
AT(basecast_score_options, period, 16, 4);
AT(basecast_score_options, probability_count, 24, 4);
SIZE(basecast_score_options, 32, 4);

AT(basecast_test, size, 0, 0);
AT(basecast_test, count, 8, 0);
AT(basecast_test, statistic, 16, 0);
AT(basecast_test, p_value, 24, 0);
AT(basecast_test, p_less, 32, 0);
AT(basecast_test, p_greater, 40, 0);
SIZE(basecast_test, 48, 0);

AT(basecast_test_options, size, 0, 0);
AT(basecast_test_options, horizon, 8, 0);
AT(basecast_test_options, loss, 16, 0);
AT(basecast_test_options, variance, 24, 0);
AT(basecast_test_options, lags, 32, 0);
AT(basecast_test_options, fitted_parameters, 40, 0);
AT(basecast_test_options, statistic, 48, 0);
AT(basecast_test_options, resamples, 56, 0);
AT(basecast_test_options, block_length, 64, 0);
AT(basecast_test_options, seed, 72, 0);
SIZE(basecast_test_options, 80, 0);

AT(basecast_diagnosis, size, 0, 0);
AT(basecast_diagnosis, count, 8, 0);
AT(basecast_diagnosis, bias, 16, 0);
AT(basecast_diagnosis, bias_p_value, 24, 0);
AT(basecast_diagnosis, autocorrelation, 32, 0);
AT(basecast_diagnosis, ljung_box_p_value, 40, 0);
AT(basecast_diagnosis, direction_accuracy, 48, 0);
AT(basecast_diagnosis, direction_p_value, 56, 0);
AT(basecast_diagnosis, copy_distance, 64, 0);
AT(basecast_diagnosis, copies_last_value, 72, 0);
SIZE(basecast_diagnosis, 80, 0);

AT(basecast_grid, size, 0, 0);
AT(basecast_grid, series_count, 8, 0);
AT(basecast_grid, step, 16, 0);
AT(basecast_grid, starts, 24, 0);
AT(basecast_grid, offsets, 24, 1);
AT(basecast_grid, absent, 24, 2);
AT(basecast_grid, in_order, 32, 2);
AT(basecast_grid, row, 40, 2);
AT(basecast_grid, other_row, 48, 2);
SIZE(basecast_grid, 56, 2);

VALUE(BASECAST_OK, 0);
VALUE(BASECAST_INVALID_ARGUMENT, 1);
VALUE(BASECAST_UNKNOWN_NAME, 2);
VALUE(BASECAST_NO_MEMORY, 3);
VALUE(BASECAST_OVER_LIMIT, 4);
VALUE(BASECAST_CANCELLED, 5);
VALUE(BASECAST_UNSUPPORTED, 6);
VALUE(BASECAST_BAD_SNAPSHOT, 7);
VALUE(BASECAST_EMPTY, 8);
VALUE(BASECAST_INFINITE, 9);
VALUE(BASECAST_TOO_SHORT, 10);
VALUE(BASECAST_NOT_SUITED, 11);
VALUE(BASECAST_FAILED, 12);
VALUE(BASECAST_OUT_OF_RANGE, 13);
VALUE(BASECAST_ZERO_ACTUAL, 14);
VALUE(BASECAST_ZERO_SCALE, 15);
VALUE(BASECAST_TOO_FEW_POINTS, 16);
VALUE(BASECAST_SAME_LOSSES, 17);
VALUE(BASECAST_NO_VARIANCE, 18);
VALUE(BASECAST_REPEATED_TIME, 19);
VALUE(BASECAST_IRREGULAR_TIMES, 20);
VALUE(BASECAST_ISA_BEST, 0);
VALUE(BASECAST_ISA_BASELINE, 1);
VALUE(BASECAST_ISA_AVX2, 2);
VALUE(BASECAST_ISA_AVX512, 3);
VALUE(BASECAST_MODEL_THREAD_SAFE, 1);
VALUE(BASECAST_MODEL_GIVES_QUANTILES, 2);
VALUE(BASECAST_KEEP_FORECASTS, 1);
VALUE(BASECAST_KEEP_ERRORS, 2);
VALUE(BASECAST_KEEP_STEP_SCORES, 4);
VALUE(BASECAST_KEEP_PICKS, 8);
VALUE(BASECAST_KEEP_CONFIDENCE_SET, 16);
VALUE(BASECAST_INTERVALS_DEFAULT, 0);
VALUE(BASECAST_INTERVALS_EMPIRICAL, 1);
VALUE(BASECAST_LOSS_SQUARED, 0);
VALUE(BASECAST_LOSS_ABSOLUTE, 1);
VALUE(BASECAST_VERDICT_INCONCLUSIVE, 0);
VALUE(BASECAST_VERDICT_BEATS, 1);
VALUE(BASECAST_VERDICT_LOSES, 2);
VALUE(BASECAST_VERDICT_FAILED, 3);
VALUE(BASECAST_VARIANCE_ACF, 0);
VALUE(BASECAST_VARIANCE_BARTLETT, 1);
VALUE(BASECAST_STATISTIC_RANGE, 0);
VALUE(BASECAST_STATISTIC_MAX, 1);
