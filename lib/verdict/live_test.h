/* The tests of a monitor's model, whose findings may be read after every point.
 *
 * All the losses so far are tested when their count reaches 32, 64, 128 and so on. Test k spends
 * significance / (k (k + 1)), and those shares add up to the significance. The latest losses are
 * tested more often, to notice that a winning model has begun to lose. */
#ifndef BC_VERDICT_LIVE_TEST_H
#define BC_VERDICT_LIVE_TEST_H

#include "stream/monitor.h"

/* Runs any test that is due after a point was scored, and updates the monitor's findings. */
void basecast__live_test_run(basecast_monitor *monitor);

/* The count of scored points at which all the losses are next tested. */
int64_t basecast__live_test_next(const basecast_monitor *monitor);

/* The model's skill on the latest `*count` points, against the baseline that did best there. */
double basecast__recent_skill(const basecast_monitor *monitor, int64_t *count);

#endif
