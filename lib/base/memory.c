#include "base/memory.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

enum { SMALLEST_BLOCK = 96 * 1024 };

struct bc_arena_block {
    bc_arena_block *next;
    int64_t size; /* with this header */
};

static int fits_in_memory(int64_t bytes) {
    return bytes >= 0 && bytes <= PTRDIFF_MAX / 2;
}

/* The first touch of each small page of a large result costs a fault, and threads queue for those.
 */
static void *from_system(size_t bytes) {
    char *memory = malloc(bytes);
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    if (memory != NULL && bytes >= 2 * huge_page) {
        const size_t skipped = -(uintptr_t)memory & (huge_page - 1);
        (void)madvise(memory + skipped, (bytes - skipped) & ~(huge_page - 1), MADV_HUGEPAGE);
    }
#endif
    return memory;
}

void *basecast__allocate(const basecast_host *host, int64_t count, size_t size) {
    const int64_t bytes = bc_times(count, (int64_t)size);
    if (!fits_in_memory(bytes)) {
        return NULL;
    }
    const size_t asked = (size_t)bc_max(bytes, 1);
    return host != NULL && host->allocate != NULL ? host->allocate(host->context, asked)
                                                  : from_system(asked);
}

void basecast__release(const basecast_host *host, void *memory) {
    if (host == NULL || host->release == NULL) {
        free(memory);
    } else if (memory != NULL) {
        host->release(host->context, memory);
    }
}

bc_arena basecast__arena_open(const basecast_host *host, void *lent, size_t lent_size) {
    char *start = lent;
    return (bc_arena){host, NULL, {NULL, start == NULL ? NULL : start + lent_size, start}};
}

static void release_blocks(const basecast_host *host, bc_arena_block **link) {
    while (*link != NULL) {
        bc_arena_block *block = *link;
        *link = block->next;
        basecast__release(host, block);
    }
}

void basecast__arena_close(bc_arena *arena) {
    release_blocks(arena->host, &arena->blocks);
    arena->top = (bc_arena_mark){0};
}

/* Moves to a block with room for `bytes`, and returns whether there is one. Blocks past the top are
 * unused, so one that is too small goes. */
__attribute__((noinline)) static int grow_arena(bc_arena *arena, int64_t bytes) {
    if (!fits_in_memory(bytes)) {
        return 0;
    }
    bc_arena_block **link = arena->top.block == NULL ? &arena->blocks : &arena->top.block->next;
    const int64_t needed = bytes + (int64_t)sizeof(bc_arena_block) + BC_ALIGNMENT;
    if (*link == NULL || (*link)->size < needed) {
        release_blocks(arena->host, link);
        const int64_t size = bc_max(needed + needed / 8, SMALLEST_BLOCK);
        *link = basecast__allocate(arena->host, size, 1);
        if (*link == NULL) {
            return 0;
        }
        **link = (bc_arena_block){NULL, size};
    }
    arena->top = (bc_arena_mark){*link, (char *)*link + (*link)->size, (char *)(*link + 1)};
    return 1;
}

void *basecast__arena_take(bc_arena *arena, int64_t count, size_t size) {
    const int64_t bytes = bc_times(count, (int64_t)size);
    const uintptr_t left = (uintptr_t)arena->top.end - (uintptr_t)arena->top.next;
    if ((uint64_t)bytes + BC_ALIGNMENT > left && !grow_arena(arena, bytes)) {
        return NULL;
    }
    char *start = arena->top.next + (-(uintptr_t)arena->top.next & (BC_ALIGNMENT - 1));
    arena->top.next = start + bytes;
    return start;
}
