#include "show/show.h"

void add_cell(cell_list *cells, const char *text) {
    if ((cells->count & (cells->count - 1)) == 0) {
        cells->texts = resize((void *)cells->texts, 2 * cells->count, sizeof(char *));
    }
    const phrase safe = printable(text);
    const size_t length = strlen(safe.text);
    cells->texts[cells->count++] = memcpy(NEW(char, (int64_t)length + 1), safe.text, length);
}

void add_headings(cell_list *cells, const char *headings) {
    for (const char *at = headings, *end = NULL; end == NULL || *end != '\0'; at = end + 1) {
        end = at + strcspn(at, "\t");
        cells->is_number = resize(cells->is_number, cells->columns + 1, sizeof(bool));
        cells->is_number[cells->columns++] = *at++ == '>';
        ADD(cells, "%.*s", (int)(end - at), at);
    }
}

static int characters(const char *text) {
    int count = 0;
    for (; *text != '\0'; text++) {
        count += (*text & 0xC0) != 0x80;
    }
    return count;
}

void print_columns(cell_list *cells) {
    int *widths = NEW(int, cells->columns);
    for (int64_t i = 0; i < cells->count; i++) {
        int *width = &widths[i % cells->columns];
        *width = (int)larger(*width, characters(cells->texts[i]));
    }
    int owed = 0; /* spaces, which are not written at the end of a line */
    for (int64_t i = 0; i < cells->count; i++) {
        const int64_t column = i % cells->columns;
        const int spare = widths[column] - characters(cells->texts[i]);
        owed = (column > 0 ? owed + 2 : 0) + (cells->is_number[column] ? spare : 0);
        const int written = *cells->texts[i] != '\0' ? owed : 0;
        printf("%*s%s%s", written, "", cells->texts[i], column + 1 < cells->columns ? "" : "\n");
        owed += (cells->is_number[column] ? 0 : spare) - written;
        free(cells->texts[i]);
    }
    free((void *)cells->texts);
    free(cells->is_number);
    free(widths);
}
