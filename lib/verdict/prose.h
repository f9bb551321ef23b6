/* Text for people, built piece by piece, whatever the locale. */
#ifndef BC_VERDICT_PROSE_H
#define BC_VERDICT_PROSE_H

#include <basecast.h>

/* A zeroed struct is empty. */
typedef struct bc_prose {
    int64_t length;
    char text[BASECAST_TEXT_CAPACITY];
} bc_prose;

/* Formats must not use %f, %g or %e, which follow the locale. */
void basecast__say(bc_prose *prose, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* A number as text, to be passed as "%s" within the expression that made it. */
typedef struct bc_figure {
    char text[32];
} bc_figure;

/* With 4 significant digits, or as a whole number from 1,000 to 1e15. */
bc_figure basecast__figure(double value);

/* A share as a percentage with its sign, such as "-12.5%". */
bc_figure basecast__percentage(double share);

/* A verdict's interval in brackets, if it has one. */
void basecast__say_interval(bc_prose *prose, const basecast_verdict *verdict, double significance);

/* A sentence for a verdict that decides although its interval holds 0. Returns whether it does. */
int basecast__say_if_narrow(bc_prose *prose, const basecast_verdict *verdict);

/* Hands the text to the caller of a public function. */
basecast_status basecast__prose_write(const bc_prose *prose, char *text, int64_t capacity,
                                      basecast_error *error);

#endif
