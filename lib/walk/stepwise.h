/* The walk of a method that has no sweep to offer: origin by origin. */
#ifndef BC_WALK_STEPWISE_H
#define BC_WALK_STEPWISE_H

#include "walk/ledger.h"

/* Returns the method's own failure too, with its message in the ledger's error. */
basecast_status basecast__walk_stepwise(bc_ledger *ledger, int64_t method);

#endif
