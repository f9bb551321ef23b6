/* Checks on the column that names the series, once every row is known. */
#ifndef CLI_READ_IDS_H
#define CLI_READ_IDS_H

#include "read/table.h"

/* Whether the ids are needed to tell rows apart. If not, they are only remarks on one series. */
bool ids_matter(const table *rows, bool named_as_group);

/* Refuses "North" beside "north" where they look like one series that is spelled in two ways. */
bool ids_are_spelled_alike(const table *rows);

#endif
