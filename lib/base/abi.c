#include "base/abi.h"

#include "base/cpu.h"
#include "base/error.h"

#include <inttypes.h>

enum { LARGEST_STRUCT = 4096 };

static basecast_status read_size(const void *given, const char *name, size_t *size,
                                 basecast_error *error) {
    int64_t stated = 0;
    memcpy(&stated, given, sizeof stated);
    if (stated < (int64_t)sizeof stated || stated > LARGEST_STRUCT ||
        stated % (int64_t)sizeof(void *) != 0) {
        return BC_INVALID(error, "%s->size is %" PRId64 "; set it to the struct's sizeof", name,
                          stated);
    }
    *size = (size_t)stated;
    return BASECAST_OK;
}

basecast_status basecast__struct_read(const void *given, void *ours, size_t our_size,
                                      const char *name, basecast_error *error) {
    size_t size = 0;
    if (given != NULL) {
        BC_TRY(read_size(given, name, &size, error));
        for (size_t i = our_size; i < size; i++) {
            if (((const unsigned char *)given)[i] != 0) {
                return BC_FAIL(error, BASECAST_UNSUPPORTED,
                               "%s sets a field that basecast %s does not have", name,
                               basecast_version());
            }
        }
        memcpy(ours, given, size < our_size ? size : our_size);
    }
    if (size < our_size) {
        memset((char *)ours + size, 0, our_size - size);
    }
    const int64_t stated = (int64_t)our_size;
    memcpy(ours, &stated, sizeof stated);
    return BASECAST_OK;
}

basecast_status basecast__struct_write(void *given, const void *ours, size_t our_size,
                                       const char *name, basecast_error *error) {
    if (given == NULL) {
        return BC_INVALID(error, "%s is NULL", name);
    }
    size_t size = 0;
    BC_TRY(read_size(given, name, &size, error));
    const size_t head = sizeof(int64_t);
    memset((char *)given + head, 0, size - head);
    memcpy((char *)given + head, (const char *)ours + head,
           (size < our_size ? size : our_size) - head);
    return BASECAST_OK;
}

basecast_status basecast__host_read(const basecast_host *given, basecast_host *host,
                                    basecast_error *error) {
    BC_TRY(basecast__struct_read(given, host, sizeof *host, "host", error));
    if ((host->allocate == NULL) != (host->release == NULL)) {
        return BC_INVALID(error, "host->allocate and host->release must be given together");
    }
    if (host->instruction_set < BASECAST_ISA_BEST) {
        return BC_INVALID(error, "host->instruction_set is negative");
    }
    const int best = bc_best_instruction_set();
    if (host->instruction_set == BASECAST_ISA_BEST || host->instruction_set > best) {
        host->instruction_set = best;
    }
    return BASECAST_OK;
}

int32_t basecast_instruction_set(const basecast_host *host) {
    basecast_host read;
    return basecast__host_read(host, &read, NULL) == BASECAST_OK ? (int32_t)read.instruction_set
                                                                 : 0;
}
