/* The options as each kind of host spells them, for the advice in messages. */
#ifndef BC_TABLE_WORDING_H
#define BC_TABLE_WORDING_H

#include "table/frame.h"

typedef struct bc_wording {
    const char *repeats, *absent, *ids, *row_order, *day_or_month, *any_order;
    const char *before_mark, *after_mark, *no_marks, *year_first;
    const char *if_zero; /* between "if it stands for" and "no value" */
} bc_wording;

const bc_wording *basecast__wording(const basecast_table_options *options);

#endif
