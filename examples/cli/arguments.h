/* The command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "read/hints.h"

typedef enum command { EVALUATE = 1, FORECAST = 2, COMPARE = 4 } command;

typedef struct request {
    command command;
    const char *file;
    const char *report;
    hints hints;
    basecast_options options; /* as far as the command line gives them */
    bool csv;
    bool all;
    bool must_beat;
    char *methods, *metrics; /* what `options` points to */
    double *levels;
} request;

/* `arguments` start with the command and end with NULL. Free the request even if this fails. */
bool request_parse(char **arguments, request *asked);
void request_free(request *asked);

#endif
