/* Numbers as text. */
#ifndef CLI_SHOW_DIGITS_H
#define CLI_SHOW_DIGITS_H

#include "common.h"

enum { MOST_DIGITS_BYTES = 32 };

/* Writes a finite number so that it reads back exactly, with no terminator, and returns its end. */
char *put_exact(char *at, double value);

/* For the eye: three decimals, or four figures for the very small and the very large. */
phrase rounded(double value);

#endif
