/* The checks of the options that shape a run. */
#ifndef BC_BACKTEST_OPTIONS_H
#define BC_BACKTEST_OPTIONS_H

#include <basecast.h>

/* Reads and checks the caller's options and host, and fills in the defaults that need no data. */
basecast_status basecast__options_read(const basecast_options *given, basecast_options *options,
                                       basecast_host *host, basecast_error *error);

#endif
