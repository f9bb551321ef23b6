/* Is 1,234 a thousand or about one? The other numbers of the file decide. */
#ifndef CLI_READ_MARKS_H
#define CLI_READ_MARKS_H

#include "read/numbers.h"

typedef struct marks {
    char decimal;        /* once it is known */
    int64_t proof_line;  /* where it was proved; 0 if the user gave it */
    char *unsure;        /* [number]: its mark, for those read before the proof */
    int64_t unsure_room; /* the length of that */
    int64_t unsure_line; /* the first that has one */
    double unsure_value;
    double smallest_unsure;
    double largest_plain; /* of the numbers with no mark */
} marks;

/* The slow part of marks_weigh(). */
bool marks_weigh_unsettled(marks *seen, numeral *found, int64_t index, int64_t line);

/* Learns from the file's index-th number, and corrects it if the decimal mark is known. False if
 * it has another decimal mark than the file. */
static inline bool marks_weigh(marks *seen, numeral *found, int64_t index, int64_t line) {
    if (found->decimal == 0 && found->unsure == 0) {
        const double size = fabs(found->value);
        seen->largest_plain = size > seen->largest_plain ? size : seen->largest_plain;
        return true;
    }
    return (found->decimal | found->unsure) == seen->decimal ||
           marks_weigh_unsettled(seen, found, index, line);
}

/* Corrects the numbers that were read before the decimal mark was known, or asks for it. */
bool marks_settle(marks *seen, char separator, double *numbers, int64_t count);

#endif
