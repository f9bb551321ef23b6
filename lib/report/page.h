/* The text of an HTML page, in which no argument can become markup. */
#ifndef BC_REPORT_PAGE_H
#define BC_REPORT_PAGE_H

#include <basecast.h>

/* Every list on the page is cut short, so that the page fits. */
enum { BC_PAGE_CAPACITY = 1000000 };

typedef struct bc_page {
    char *text;          /* BC_PAGE_CAPACITY bytes */
    int64_t length;      /* reaches the capacity if anything was lost */
    int64_t last_figure; /* where it starts */
} bc_page;

/* Appends `format`, which is markup and may hold %d, %%, %s, %.Ns and %.*s. Every string is
 * escaped. One that is longer than its precision ends with an ellipsis, at a whole character. */
void basecast__put(bc_page *page, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* A name from the user, cut short and kept from changing the direction of the text around it. */
#define BC_NAME "<bdi>%.127s</bdi>"

/* Starts a figure of a CSS class, with a title and a line that says how to read it. */
void basecast__figure_open(bc_page *page, const char *style, const char *title,
                           const char *caption);

/* Starts a section under a heading, and returns where it starts. Closing takes it back if it has no
 * figure. */
int64_t basecast__section_open(bc_page *page, const char *heading);
void basecast__section_close(bc_page *page, int64_t start);

/* The document up to the start of its body. */
void basecast__page_open(bc_page *page, const char *title);

#endif
