/* Watches a live model of a sensor, across a restart, until the model goes stale. */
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

/* The temperature of a room follows the day, and a heater whose schedule only the model knows. */
static double daily(int hour) {
    return 20 + 3 * sin(hour * 6.2832 / 24);
}

static double heater(int hour) {
    return sin(hour * hour) > 0;
}

/* One reading in a hundred never arrives. From hour 1500 on, the heater is out of order. */
static double sensor(int hour) {
    const double noise = 0.3 * cos(2.0 * hour * hour);
    return hour % 100 == 99 ? NAN : daily(hour) + (hour < 1500 ? heater(hour) : 0) + noise;
}

static void watch(basecast_monitor *monitor, int from, int to) {
    for (int hour = from; hour < to; hour++) {
        check(basecast_monitor_observe(monitor, sensor(hour), daily(hour) + heater(hour), &error));
    }
    char sentence[BASECAST_TEXT_CAPACITY];
    check(basecast_monitor_sentence(monitor, sentence, sizeof sentence, &error));
    printf("hour %d: %s\n", to, sentence);
}

int main(void) {
    const basecast_options options = {.size = sizeof options, .period = 24};
    basecast_monitor *monitor = NULL;
    check(basecast_monitor_create(NULL, 0, &options, &monitor, &error));
    watch(monitor, 0, 1000);

    static unsigned char snapshot[32768];
    int64_t length = 0;
    check(basecast_monitor_save(monitor, snapshot, sizeof snapshot, &length, &error));
    basecast_monitor_destroy(monitor);

    check(basecast_monitor_load(snapshot, length, NULL, &monitor, &error));
    watch(monitor, 1000, 1700);
    basecast_monitor_destroy(monitor);
    return 0;
}
