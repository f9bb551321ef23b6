/* The command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "common.h"

#include <basecast.h>
#include <basecast_csv.h>

typedef enum command { EVALUATE = 1, FORECAST = 2, COMPARE = 4 } command;

typedef struct request {
    command command;
    const char *file, *backtest, *report;
    const char *weights, *by; /* columns; `by` may also be "step" */
    basecast_csv_options reading;
    basecast_backtest_options matching;
    basecast_options options; /* as far as the command line gives them */
    int64_t csv, all, must_beat, finds_period;
} request;

static inline bool is_by_step(const request *asked) {
    return asked->by != NULL && strcmp(asked->by, "step") == 0;
}

/* `arguments` start with the command. Free the request even if this fails. */
bool request_parse(int count, char **arguments, request *asked);
void request_free(request *asked);

#endif
