/* One cell as a number, in the spellings that spreadsheets save. */
#ifndef CLI_READ_NUMBERS_H
#define CLI_READ_NUMBERS_H

#include "read/cell.h"

typedef enum number_kind { NOT_A_NUMBER, NUMBER_MISSING, NUMBER_FOUND } number_kind;

typedef struct numeral {
    double value;
    char decimal; /* the decimal mark that this spelling proves, or 0 */
    char unsure;  /* the mark in 1,234 or 1.234, which `value` takes for the decimal one; or 0 */
    char unit;    /* numbers a currency or percent sign; 0 for none */
    bool spaced;  /* plain spaces part the thousands */
} numeral;

/* A missing value is NaN. */
number_kind read_number(cell text, numeral *found);

/* The powers of ten that a double holds exactly. */
enum { LARGEST_EXACT_POWER = 22 };
extern const double powers_of_ten[LARGEST_EXACT_POWER + 1];

#endif
