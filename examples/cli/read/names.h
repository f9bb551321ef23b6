/* Distinct names, numbered in the order of their first appearance. Zero it to start. */
#ifndef CLI_READ_NAMES_H
#define CLI_READ_NAMES_H

#include "read/cell.h"

typedef struct names {
    int32_t count;
    int32_t latest;
    char *text;       /* each name and its terminator */
    int64_t *starts;  /* [count + 1], into `text` */
    int32_t *buckets; /* a name's number plus one, or 0 */
    int64_t text_room;
    int64_t bucket_count;
} names;

/* The number of a name, which is added if it is new. */
int32_t names_number(names *list, cell name);
void names_free(names *list);

static inline const char *name_at(const names *list, int64_t index) {
    return list->text + list->starts[index];
}

#endif
