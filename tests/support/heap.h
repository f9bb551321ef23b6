/* A host whose allocator counts its calls, and can fail one of them. */
#ifndef SUPPORT_HEAP_H
#define SUPPORT_HEAP_H

#include <basecast.h>
#include <stdatomic.h>

typedef struct counted_heap {
    atomic_long made;
    atomic_long alive;
    long fail_at; /* from 1; 0 for never */
} counted_heap;

extern counted_heap heap;
extern const basecast_host heap_host;

#endif
