/* The series of each row. A series' key is the text of its ids, so that 7, 7.0 and "7" are one id,
 * whatever the type, the chunk or the dictionary that holds them. */
#ifndef BC_TABLE_IDS_H
#define BC_TABLE_IDS_H

#include "table/frame.h"

/* Stands between the ids in a key. */
#define BC_ID_SEPARATOR '\x1F'

/* The limit on a key of several ids. */
enum { BC_MAX_KEY_BYTES = 4096 };

typedef struct bc_ids {
    bc_name_set keys;
    int32_t *series;     /* [row]; NULL without id columns. See basecast__ids_list_rows() */
    int64_t *first_rows; /* [series], and then the count of rows */
    bool are_in_blocks;  /* the rows of each series are together */
} bc_ids;

/* Numbers the series by their first rows. It takes over a lone column of codes that the frame
 * owns. Free the ids even if this fails. */
basecast_status basecast__ids_read(basecast_frame *frame, const char *const *names, int64_t count,
                                   bc_ids *ids, basecast_error *error);

/* Rows in blocks seldom need `series`, so for them it is unset until this is called. */
void basecast__ids_list_rows(bc_ids *ids);
void basecast__ids_free(bc_ids *ids);

#endif
