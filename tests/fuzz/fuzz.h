/* What the libFuzzer targets of the library share. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include <basecast.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) require((condition), #condition, __LINE__)

static inline void require(int holds, const char *condition, int line) {
    if (!holds) {
        (void)fprintf(stderr, "line %d: %s is false\n", line, condition);
        abort();
    }
}

static inline void *capped_allocate(void *context, size_t bytes) {
    (void)context;
    return bytes > (size_t)4 << 20 ? NULL : malloc(bytes);
}

static inline void capped_release(void *context, void *memory) {
    (void)context;
    free(memory);
}

/* A name or a snapshot may rightly ask for gigabytes, which would only slow the search. */
static const basecast_host capped_host = {
    .size = sizeof capped_host, .allocate = capped_allocate, .release = capped_release};

#endif
