/* Gives changed bytes a right length and checksum, so that the reader behind them is reached. */
#ifndef SUPPORT_SEAL_H
#define SUPPORT_SEAL_H

#include <stdint.h>

static inline void put_word(unsigned char *to, uint64_t word) {
    for (int i = 0; i < 8; i++) {
        to[i] = (unsigned char)(word >> (8 * i));
    }
}

/* `length` is at least 32. The checksum is CRC-32, bit by bit. */
static inline void seal(unsigned char *bytes, int64_t length) {
    put_word(bytes + 16, (uint64_t)length);
    uint32_t crc = UINT32_MAX;
    for (int64_t i = 0; i < length - 8; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = (crc >> 1) ^ (crc & 1 ? UINT32_C(0xEDB88320) : 0);
        }
    }
    put_word(bytes + length - 8, (uint32_t)~crc);
}

#endif
