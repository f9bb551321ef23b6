/* What only the whole column of times can settle: the order of day and month, the century, and
 * whether integers such as 19600131 are dates. */
#ifndef CLI_READ_DATES_H
#define CLI_READ_DATES_H

#include "read/table.h"

/* Turns dates into instants of local time. Integers that are no dates stay as they are. */
bool dates_settle(table *rows, date_order order, heading column_heading);

#endif
