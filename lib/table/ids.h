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
    int32_t *series;     /* [row]; NULL for rows in blocks, until basecast__ids_list_rows() */
    int64_t *first_rows; /* [series], and then the count of rows */
    int64_t row_count;
    bool are_in_blocks; /* the rows of each series are together */
} bc_ids;

/* Numbers the series by their first rows. Without columns, all the rows are one block, which has
 * no key. It takes over codes that the frame owns, if they serve every column. Free the ids even if
 * this fails. */
basecast_status basecast__ids_read(basecast_frame *frame, const char *const *names, int64_t count,
                                   bc_ids *ids, basecast_error *error);

/* Fills `series`, which rows in blocks seldom need. */
basecast_status basecast__ids_list_rows(bc_ids *ids, basecast_error *error);
void basecast__ids_free(bc_ids *ids);

/* The indices of a column with a dictionary, if they are packed, aligned integers of 32 bits with
 * no nulls, in one chunk; otherwise NULL. They are not checked. */
const int32_t *basecast__column_codes(const bc_frame_column *column);

/* An array with an item for each row, which the caller releases: the column's codes if the frame
 * owns them, or else new memory. NULL if there is none. `column` may be NULL. */
int32_t *basecast__reuse_codes(basecast_frame *frame, bc_frame_column *column);

#endif
