/* Lists of methods and of metrics: the input is both, with a newline between them. */
#include "fuzz/fuzz.h"

/* The names that a list expands to must read back as themselves. */
static void check_names(const basecast_result *result, const double *values, int64_t length) {
    const int64_t last = basecast_result_method_count(result) - 1;
    const basecast_options options = {.size = sizeof options,
                                      .period = 2,
                                      .host = &capped_host,
                                      .methods = basecast_result_method_name(result, last)};
    basecast_result *again = NULL;
    REQUIRE(basecast_forecast(values, length, &options, &again, NULL) == BASECAST_OK);
    REQUIRE(basecast_result_method_count(again) == 1);
    REQUIRE(strcmp(basecast_result_method_name(again, 0), options.methods) == 0);
    basecast_result_destroy(again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const double values[] = {3, 0, 4, 1, NAN, 9, 0, 6};
    char *text = calloc(size + 1, 1);
    memcpy(text, data, size);
    char *newline = strchr(text, '\n');
    if (newline != NULL) {
        *newline = '\0';
    }
    const basecast_options options = {.size = sizeof options,
                                      .period = 2,
                                      .host = &capped_host,
                                      .methods = text,
                                      .metrics = newline == NULL ? NULL : newline + 1};
    basecast_result *result = NULL;
    basecast_error error = {0};
    if (basecast_evaluate(values, 8, &options, &result, &error) == BASECAST_OK) {
        check_names(result, values, 8);
    } else {
        REQUIRE(result == NULL && error.message[0] != '\0');
    }
    basecast_result_destroy(result);

    basecast_forecaster *stream = NULL;
    if (basecast_forecaster_create(text, &options, &stream, NULL) == BASECAST_OK) {
        (void)basecast_forecaster_fit(stream, values, 8, NULL);
    }
    basecast_forecaster_destroy(stream);
    free(text);
    return 0;
}
