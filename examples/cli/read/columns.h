/* What each column is for: as the user said, or else by its name and what it holds. */
#ifndef CLI_READ_COLUMNS_H
#define CLI_READ_COLUMNS_H

#include "read/survey.h"

typedef struct column_list {
    int *indices;
    int count;
} column_list;

typedef struct roles {
    column_list ids, times; /* several of either are joined into one */
    column_list values, forecasts;
    bool ids_guessed; /* then they count only if times repeat */
    bool values_guessed;
} roles;

/* Free the roles even if this fails. */
bool roles_choose(const survey *found, const hints *asked, roles *chosen);
void roles_free(roles *chosen);

/* Such as `"store", "item"`; a long list is cut short. */
phrase column_names(const survey *found, column_list list);

#endif
