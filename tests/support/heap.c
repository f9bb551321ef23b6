#include "support/heap.h"

#include <stdlib.h>

counted_heap heap;

static void *allocate(void *context, size_t bytes) {
    (void)context;
    if (++heap.made == heap.fail_at) {
        return NULL;
    }
    heap.alive++;
    return malloc(bytes);
}

static void release(void *context, void *memory) {
    (void)context;
    heap.alive--;
    free(memory);
}

const basecast_host heap_host = {
    .size = sizeof heap_host, .allocate = allocate, .release = release};
