#include "show/sheet.h"

void sheet_cell(sheet *grid, const char *text) {
    if ((grid->count & (grid->count - 1)) == 0) {
        grid->cells = resize(grid->cells, 2 * grid->count, sizeof(char *));
    }
    grid->cells[grid->count++] = copy_of(printable(text).text);
}

void sheet_heading(sheet *grid, const char *text, bool numeric) {
    grid->numeric = resize(grid->numeric, grid->columns + 1, sizeof(bool));
    grid->numeric[grid->columns++] = numeric;
    sheet_cell(grid, text);
}

static int characters(const char *text) {
    int count = 0;
    for (; *text != '\0'; text++) {
        count += (*text & 0xC0) != 0x80;
    }
    return count;
}

void sheet_print(sheet *grid) {
    int *widths = NEW(int, grid->columns);
    for (int64_t i = 0; i < grid->count; i++) {
        int *width = &widths[i % grid->columns];
        *width = (int)larger(*width, characters(grid->cells[i]));
    }
    int owed = 0;
    for (int64_t i = 0; i < grid->count; i++) {
        const int column = (int)(i % grid->columns);
        const char *text = grid->cells[i];
        const int spare = widths[column] - characters(text);
        owed += grid->numeric[column] ? spare : 0;
        if (*text != '\0') {
            printf("%*s%s", owed, "", text);
            owed = 0;
        }
        owed += 2 + (grid->numeric[column] ? 0 : spare);
        if (column == grid->columns - 1) {
            putchar('\n');
            owed = 0;
        }
        free(grid->cells[i]);
    }
    free(grid->cells);
    free(grid->numeric);
    free(widths);
}
