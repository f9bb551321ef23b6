/* What cmocka needs and WASI lacks. Without jumps, a test that fails or skips ends its program. */
#ifndef WASI_SETJMP_H
#define WASI_SETJMP_H

#include <stdlib.h>

typedef int jmp_buf[1];
#define setjmp(buffer) 0
#define longjmp(buffer, value) abort()

#endif
