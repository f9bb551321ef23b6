#include "support/text_frame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COLUMNS = 16, WIDTH = 32 };

typedef struct cell {
    double number;
    char text[WIDTH];
} cell;

basecast_status text_frame(const char *text, const basecast_host *host, basecast_frame **frame,
                           basecast_error *error) {
    size_t lines = 1;
    for (const char *at = text; *at != '\0'; at++) {
        lines += *at == '\n';
    }
    cell(*cells)[MAX_COLUMNS] = calloc(lines + 1, sizeof *cells);
    int is_text[MAX_COLUMNS] = {0};
    int64_t row = 0;
    int count = 0;
    for (int column = 0; cells != NULL && *text != '\0'; column++) {
        const size_t length = strcspn(text, ",\n");
        if (column < MAX_COLUMNS) {
            cell *own = &cells[row][column];
            char *end = NULL;
            memcpy(own->text, text, length < WIDTH ? length : WIDTH - 1);
            own->number = length == 0 ? NAN : strtod(own->text, &end);
            is_text[column] |= row > 0 && end != NULL && *end != '\0';
            count += row == 0;
        }
        text += length;
        if (*text != ',') {
            column = -1;
            row++;
        }
        text += *text != '\0';
    }
    basecast_column columns[MAX_COLUMNS];
    const basecast_column *listed[MAX_COLUMNS];
    for (int i = 0; i < count; i++) {
        const cell *first = &cells[1][i];
        columns[i] = (basecast_column){sizeof columns[i],
                                       .name = cells[0][i].text,
                                       is_text[i] ? "w:32" : "g",
                                       row > 0 ? row - 1 : 0,
                                       sizeof *cells,
                                       is_text[i] ? (const void *)first->text : &first->number};
        listed[i] = &columns[i];
    }
    const basecast_frame_options options = {sizeof options, host, .context = cells,
                                            .release = free};
    const basecast_status status = basecast_frame_create(listed, count, &options, frame, error);
    if (status != BASECAST_OK) {
        free((void *)cells);
    }
    return status;
}
