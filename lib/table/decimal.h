/* Arrow's decimals: a two's complement integer of up to 256 bits, over a power of ten. */
#ifndef BC_TABLE_DECIMAL_H
#define BC_TABLE_DECIMAL_H

#include "table/frame.h"

double basecast__decimal_value(const char *at, bc_type type);

/* Writes every digit of a whole number. False if it has a fraction. */
bool basecast__decimal_digits(const char *at, bc_type type, bc_phrase *digits);

#endif
