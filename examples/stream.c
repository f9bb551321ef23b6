/* Follows a sensor with a rolling median, across a restart, and keeps its running score. */
#include <basecast.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static basecast_error error;

static void check(basecast_status status) {
    if (status != BASECAST_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

/* A slow wave, with a spike now and then and a reading that never arrives. */
static double sensor(int time) {
    return time % 97 == 0 ? NAN : 20 + sin(time / 50.0) + (time % 41 == 0 ? 5 : 0);
}

static double follow(basecast_forecaster *stream, int from, int to) {
    double next = NAN;
    for (int time = from; time < to; time++) {
        check(basecast_forecaster_step(stream, sensor(time), &next, &error));
    }
    return next;
}

int main(void) {
    const basecast_options options = {.size = sizeof options, .metrics = "mae"};
    basecast_forecaster *stream = NULL;
    check(basecast_forecaster_create("rolling_median:5", &options, &stream, &error));
    follow(stream, 0, 1000);

    unsigned char snapshot[4096];
    int64_t length = 0;
    check(basecast_forecaster_save(stream, snapshot, sizeof snapshot, &length, &error));
    basecast_forecaster_destroy(stream);

    check(basecast_forecaster_load(snapshot, length, NULL, &stream, &error));
    const double next = follow(stream, 1000, 2000);

    double mae = 0;
    int64_t count = 0;
    check(basecast_forecaster_score(stream, "mae", &mae, &count, &error));
    printf("next %.3f; mae %.3f over %ld readings\n", next, mae, (long)count);
    basecast_forecaster_destroy(stream);
    return 0;
}
