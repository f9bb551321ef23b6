/* The command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "common.h"

#include <basecast.h>
#include <basecast_csv.h>

typedef enum command { EVALUATE = 1, FORECAST = 2, COMPARE = 4 } command;
enum { PERIOD_AUTO = -1 };

/* The layout of each list in the reader's options. */
typedef struct __attribute__((may_alias)) word_list {
    const char **words;
    int64_t count;
} word_list;

typedef struct request {
    command command;
    const char *file, *backtest, *report;
    const char *weights, *by; /* columns; `by` may also be "step" */
    word_list models;
    basecast_csv_options reading;
    basecast_backtest_options matching;
    basecast_options options; /* as far as the command line gives them */
    int64_t csv, all, must_beat;
} request;

static inline bool is_by_step(const request *asked) {
    return asked->by != NULL && strcmp(asked->by, "step") == 0;
}

/* `arguments` start with the command. */
void request_parse(int count, char **arguments, request *asked);
void request_free(request *asked);

#endif
