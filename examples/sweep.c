/* Which simple method does best on a series? Usage: sweep FILE, with a value ending each line. */
#include <basecast.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VALUES = 100000, SHOWN = 5 };

/* Lines that do not end in a number, such as a header, are skipped. */
static int64_t read_values(FILE *file, double *values) {
    int64_t count = 0;
    char line[256];
    while (count <= MAX_VALUES && fgets(line, sizeof line, file) != NULL) {
        const char *comma = strrchr(line, ',');
        const char *cell = comma == NULL ? line : comma + 1;
        char *end = NULL;
        values[count] = strtod(cell, &end);
        count += end != cell;
    }
    return count;
}

int main(int argc, char **argv) {
    static double values[MAX_VALUES + 1];
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (file == NULL) {
        (void)fputs("usage: sweep FILE\n", stderr);
        return 2;
    }
    const int64_t length = read_values(file, values);
    (void)fclose(file);
    if (length > MAX_VALUES) {
        (void)fprintf(stderr, "this example reads at most %d values\n", MAX_VALUES);
        return 2;
    }

    const basecast_options options = {
        .size = sizeof options, .methods = "simple", .test = 24, .keep = BASECAST_KEEP_PICKS};
    basecast_result *result = NULL;
    basecast_error error;
    int32_t order[SHOWN];
    if (basecast_evaluate(values, length, &options, &result, &error) != BASECAST_OK ||
        basecast_result_rank(result, 0, order, SHOWN, &error) != BASECAST_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        basecast_result_destroy(result);
        return 1;
    }

    const double *rmse = basecast_result_scores(result, 0);
    for (int i = 0; i < SHOWN; i++) {
        printf("%-18s %10.3f\n", basecast_result_method_name(result, order[i]), rmse[order[i]]);
    }
    const int32_t pick = basecast_result_picks(result)[0];
    if (pick >= 0) {
        printf("picked before the test span: %s, %.3f\n", basecast_result_method_name(result, pick),
               rmse[pick]);
    }
    basecast_result_destroy(result);
    return 0;
}
