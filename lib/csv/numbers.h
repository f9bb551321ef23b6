/* One cell as a number, in the spellings that spreadsheets save. */
#ifndef BC_CSV_NUMBERS_H
#define BC_CSV_NUMBERS_H

#include "table/cell.h"

typedef enum bc_number_kind { BC_NOT_A_NUMBER, BC_NUMBER_MISSING, BC_NUMBER_FOUND } bc_number_kind;

typedef struct bc_numeral {
    double value;
    char decimal; /* the decimal mark that this spelling proves, or 0 */
    char unsure;  /* the mark in 1,234 or 1.234, which `value` takes for the decimal one; or 0 */
    char unit;    /* numbers a currency or percent sign; 0 for none */
    bool spaced;  /* plain spaces part the thousands */
} bc_numeral;

/* A missing value is NaN. */
bc_number_kind basecast__read_number(bc_cell text, bc_numeral *found);

#endif
