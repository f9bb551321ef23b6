/* Snapshots of forecasters and monitors, and saved summaries whose checksum is right: whatever
 * opens must be safe to use. */
#include "fuzz/fuzz.h"
#include "support/read_summary.h"
#include "support/seal.h"

#include <basecast.h>
#include <float.h>

static void ignore(void *context, const char *name, double value) {
    (void)value;
    *(size_t *)context += strlen(name);
}

static void use_forecaster(basecast_forecaster *stream) {
    static const double values[] = {3, 0, 4, 1, NAN, 9, 0, 6, 5, 3, 5, 8, 0, 0, 9, 7};
    double points[6];
    size_t letters = 0;
    basecast_forecaster *clone = NULL;
    const basecast_status cloned = basecast_forecaster_clone(stream, &clone, NULL);
    REQUIRE(cloned == BASECAST_OK || cloned == BASECAST_NO_MEMORY);
    basecast_forecaster_destroy(clone);
    for (int round = 0; round < 4; round++) {
        if (basecast_forecaster_predict(stream, 6, points, NULL) == BASECAST_OK) {
            REQUIRE(!isinf(points[0]) && !isinf(points[5]));
        }
        (void)basecast_forecaster_quantiles(stream, 1 + round, (double[]){0.9}, 1, points, NULL);
        (void)basecast_forecaster_score(stream, "r2", points, NULL, NULL);
        (void)basecast_forecaster_score(stream, "coverage", points, NULL, NULL);
        (void)basecast_forecaster_skip(stream, 9, NULL);
        (void)basecast_forecaster_describe(stream, ignore, &letters, NULL);
        (void)basecast_forecaster_step(stream, round, points, NULL);
        (void)(round == 2 ? basecast_forecaster_fit : basecast_forecaster_update)(stream, values,
                                                                                  16, NULL);
    }
}

static void use_monitor(basecast_monitor *monitor) {
    char text[BASECAST_TEXT_CAPACITY];
    basecast_monitor_info info = {.size = sizeof info};
    for (int t = 0; t < 80; t++) {
        REQUIRE(basecast_monitor_observe(monitor, t % 7, t % 9 ? 3 : NAN, NULL) == BASECAST_OK);
        if (t % 20 == 0) {
            REQUIRE(basecast_monitor_sentence(monitor, text, sizeof text, NULL) == BASECAST_OK);
            REQUIRE(basecast_monitor_describe(monitor, &info, NULL) == BASECAST_OK);
            REQUIRE(basecast_monitor_skip(monitor, t, NULL) == BASECAST_OK);
        }
    }
}

static void use_summary(basecast_summary *summary) {
    (void)read_whole_summary(summary);
    (void)basecast_summary_merge(summary, summary, NULL);
    (void)read_whole_summary(summary);
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

/* Changed bytes seldom make an extreme field, so every other change writes one. The fields that
 * follow the last text are aligned with the end. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const double numbers[] = {NAN, INFINITY, -INFINITY, DBL_MAX, -DBL_MAX, DBL_MIN, -1, 1};
    static const int64_t integers[] = {0, 1, 2, -1, INT32_MAX, INT64_MAX, INT64_MIN, INT64_MAX - 1};
    if (seed % 2 == 0 || size < 8) {
        return LLVMFuzzerMutate(data, size, most);
    }
    const unsigned which = seed / 4 % 8;
    memcpy(data + size % 8 + seed / 32 % (size / 8) * 8,
           seed & 2 ? (const void *)&numbers[which] : &integers[which], 8);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 32) {
        return 0;
    }
    /* A fixture has more after its snapshot. */
    const size_t stated = data[16] | (size_t)data[17] << 8;
    const int64_t length = (int64_t)(stated >= 32 && stated < size ? stated : size);
    unsigned char *bytes = malloc((size_t)length);
    memcpy(bytes, data, (size_t)length);
    seal(bytes, length);
    const basecast_options options = {.size = sizeof options, .host = &capped_host};
    basecast_forecaster *stream = NULL;
    basecast_monitor *monitor = NULL;
    basecast_summary *summary = NULL;
    if (basecast_forecaster_load(bytes, length, &options, &stream, NULL) == BASECAST_OK) {
        use_forecaster(stream);
    } else if (basecast_monitor_load(bytes, length, &capped_host, &monitor, NULL) == BASECAST_OK) {
        use_monitor(monitor);
    } else if (basecast_summary_load(bytes, length, &capped_host, &summary, NULL) == BASECAST_OK) {
        use_summary(summary);
    }
    basecast_forecaster_destroy(stream);
    basecast_monitor_destroy(monitor);
    basecast_summary_destroy(summary);
    free(bytes);
    return 0;
}
