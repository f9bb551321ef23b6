/* Structs that start with their size, so that hosts built against another release still work. */
#ifndef BC_BASE_ABI_H
#define BC_BASE_ABI_H

#include <basecast.h>

/* Copies the caller's struct into ours, with zero for what it lacks. NULL gives all zeros. A
 * longer struct is accepted only when its unknown tail is zero. `name` is for the message. */
basecast_status basecast__struct_read(const void *given, void *ours, size_t our_size,
                                      const char *name, basecast_error *error);

/* Copies as much of ours as the caller's struct holds, and leaves its `size` as it is. */
basecast_status basecast__struct_write(void *given, const void *ours, size_t our_size,
                                       const char *name, basecast_error *error);

/* Reads and checks a host; `instruction_set` becomes the one that this processor will use. */
basecast_status basecast__host_read(const basecast_host *given, basecast_host *host,
                                    basecast_error *error);

#endif
