#include "support/shared.h"

#include "support/check.h"

static char *read_shared(const char *path) {
    const char *folder = getenv("BASECAST_SHARED");
    if (folder == NULL || folder[0] == '\0') {
        skip();
    }
    char full[4096];
    (void)snprintf(full, sizeof full, "%s/%s", folder, path);
    FILE *file = fopen(full, "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    const size_t size = (size_t)ftell(file);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    char *text = calloc(size + 2, 1);
    assert_int_equal(fread(text, 1, size, file), size);
    (void)fclose(file);
    text[size] = text[size - 1] == '\n' ? '\0' : '\n';
    return text;
}

table table_open(const char *path) {
    table made = {.text = read_shared(path), .rows = -1};
    made.cells = calloc(strlen(made.text) + 1, sizeof *made.cells);
    int64_t count = 0;
    int quoted = 0;
    char *end = made.text;
    made.cells[0] = end;
    for (const char *c = made.text; *c != '\0'; c++) {
        const char letter = *c;
        if (letter == '"') {
            quoted = !quoted;
        } else if (!quoted && (letter == ',' || letter == '\n')) {
            *end++ = '\0';
            made.cells[++count] = end;
            made.rows += letter == '\n';
            made.columns = made.columns == 0 && letter == '\n' ? count : made.columns;
        } else if (letter != '\r') {
            *end++ = letter;
        }
    }
    assert_int_equal(count, (made.rows + 1) * made.columns);
    return made;
}

void table_close(table *from) {
    free(from->text);
    free((void *)from->cells);
}

const char *table_text(const table *from, int64_t row, const char *column) {
    for (int64_t c = 0; c < from->columns; c++) {
        if (strcmp(from->cells[c], column) == 0) {
            return from->cells[(row + 1) * from->columns + c];
        }
    }
    fail_msg("no column %s", column);
    return "";
}

double table_number(const table *from, int64_t row, const char *column) {
    const char *text = table_text(from, row, column);
    return text[0] == '\0' ? NAN : strtod(text, NULL);
}

int table_is(const table *from, int64_t row, const char *column, const char *text) {
    return strcmp(table_text(from, row, column), text) == 0;
}

const char *parameter_text(const char *parameters, const char *key) {
    const size_t length = strlen(key);
    for (const char *at = parameters; at != NULL; at = strchr(at, ';')) {
        at += *at == ';';
        if (strncmp(at, key, length) == 0 && at[length] == '=') {
            return at + length + 1;
        }
    }
    return NULL;
}

double parameter_number(const char *parameters, const char *key, double absent) {
    const char *text = parameter_text(parameters, key);
    return text == NULL ? absent : strtod(text, NULL);
}

int64_t reference_series(const char *name, double values[LONGEST_REFERENCE_SERIES]) {
    table file = table_open(strcmp(name, "car_sales") == 0 ? "data/monthly-car-sales.csv"
                            : strcmp(name, "airline") == 0 ? "data/airline-passengers.csv"
                                                           : "reference/intermittent.csv");
    const int64_t length = file.rows;
    assert_in_range(length, 1, LONGEST_REFERENCE_SERIES);
    for (int64_t t = 0; t < length; t++) {
        values[t] = table_number(&file, t, file.cells[1]);
    }
    table_close(&file);
    return length;
}
