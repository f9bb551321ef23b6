/* count_memory evaluate|stream METHODS: writes the most bytes that the library holds at once. For
 * a stream, that leaves out what it took when it was created. */
#include "series.h"

#include <stdlib.h>
#include <string.h>

typedef struct tally {
    size_t held;
    size_t most;
} tally;

typedef union header {
    size_t bytes;
    max_align_t alignment;
} header;

static void *allocate(void *context, size_t bytes) {
    tally *count = context;
    header *block = malloc(sizeof *block + bytes);
    if (block == NULL) {
        return NULL;
    }
    block->bytes = bytes;
    count->held += bytes;
    count->most = count->held > count->most ? count->held : count->most;
    return block + 1;
}

static void release(void *context, void *memory) {
    if (memory != NULL) {
        header *block = (header *)memory - 1;
        ((tally *)context)->held -= block->bytes;
        free(block);
    }
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: count_memory evaluate|stream METHODS");
    const series y = series_read();
    tally count = {0};
    const basecast_host host = {
        .size = sizeof host, .context = &count, .allocate = allocate, .release = release};
    const basecast_options options = {
        .size = sizeof options, .methods = argv[2], .test = y.length / 2, .host = &host};
    basecast_error error;
    size_t created = 0;
    if (strcmp(argv[1], "stream") == 0) {
        basecast_forecaster *stream = NULL;
        require(!basecast_forecaster_create(argv[2], &options, &stream, &error), error.message);
        created = count.most = count.held;
        for (int64_t t = 0; t < y.length; t++) {
            require(!basecast_forecaster_step(stream, y.values[t], &y.values[t], &error),
                    error.message);
        }
        basecast_forecaster_destroy(stream);
    } else {
        basecast_result *result = NULL;
        require(!basecast_evaluate(y.values, y.length, &options, &result, &error), error.message);
        basecast_result_destroy(result);
    }
    const double bytes = (double)(count.most - created);
    series_write(&bytes, 1);
    free(y.values);
    return EXIT_SUCCESS;
}
