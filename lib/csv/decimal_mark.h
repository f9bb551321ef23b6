/* Is 1,234 a thousand or about one? The other numbers of the file decide. */
#ifndef BC_CSV_DECIMAL_MARK_H
#define BC_CSV_DECIMAL_MARK_H

#include "csv/reader.h"

typedef struct bc_decimal_mark {
    char decimal;            /* once it is known */
    int64_t proof_line;      /* where it was proved; 0 if the user gave it */
    char *unsure;            /* [number]: its mark, for those read before the proof */
    int64_t unsure_capacity; /* the length of that */
    int64_t unsure_line;     /* the first that has one */
    double unsure_value;
    double smallest_unsure;
    double largest_plain; /* of the numbers with no mark */
} bc_decimal_mark;

/* The slow part of bc_weigh_mark(). */
bool basecast__weigh_mark(bc_csv *csv, bc_decimal_mark *seen, bc_numeral *found, int64_t index);

/* Learns from the file's index-th number, and corrects it if the decimal mark is known. False if
 * it has another decimal mark than the file, or if memory runs out, which fills the error. */
static inline bool bc_weigh_mark(bc_csv *csv, bc_decimal_mark *seen, bc_numeral *found,
                                 int64_t index) {
    if (found->decimal == 0 && found->unsure == 0) {
        const double size = fabs(found->value);
        seen->largest_plain = size > seen->largest_plain ? size : seen->largest_plain;
        return true;
    }
    return (found->decimal | found->unsure) == seen->decimal ||
           basecast__weigh_mark(csv, seen, found, index);
}

/* Corrects the numbers that were read before the decimal mark was known, or asks for it. */
bool basecast__resolve_mark(bc_csv *csv, bc_decimal_mark *seen);

#endif
