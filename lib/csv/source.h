/* A file's bytes as UTF-8. */
#ifndef BC_CSV_SOURCE_H
#define BC_CSV_SOURCE_H

#include <basecast.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct bc_source {
    bool ended;             /* every byte has been given out */
    const char *problem;    /* why no more will be, or NULL */
    basecast_status status; /* of the problem */

    const basecast_host *host;
    FILE *file;
    bool is_utf8;
    bool has_converter;
    iconv_t converter;
    char *bytes; /* as the file has them */
    size_t at, filled;
} bc_source;

/* `encoding` may be NULL. False, with a problem, if the file is not text. Close it in any case. */
bool basecast__source_open(bc_source *source, FILE *file, const char *encoding,
                           const basecast_host *host);
void basecast__source_close(bc_source *source);

/* Writes whole characters, up to `capacity` bytes, and returns their length. */
size_t basecast__source_read(bc_source *source, char *to, size_t capacity);

#endif
