#include "verdict/prose.h"

#include "base/error.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void basecast__say(bc_prose *prose, const char *format, ...) {
    const int64_t room = BASECAST_TEXT_CAPACITY - prose->length;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(prose->text + prose->length, (size_t)room, format, arguments);
    va_end(arguments);
    prose->length += bc_max(0, bc_min(length, room - 1));
}

static bc_figure with_digits(double value, int digits, const char *unit) {
    char local[48];
    const int is_whole = fabs(value) >= 999.5 && fabs(value) < 1e15;
    (void)snprintf(local, sizeof local, "%.*g%s", is_whole ? 16 : digits,
                   is_whole ? round(value) : value + 0.0, unit);
    /* Whatever stands between the digits is the locale's decimal point. */
    bc_figure figure = {"undefined"};
    size_t length = 0;
    for (const char *at = local; isfinite(value) && *at != '\0'; at++) {
        const int is_plain = strchr("0123456789e+-%", *at) != NULL;
        if (is_plain || figure.text[length - (length > 0)] != '.') {
            figure.text[length++] = (char)(is_plain ? *at : '.');
            figure.text[length] = '\0';
        }
    }
    return figure;
}

bc_figure basecast__figure(double value) {
    return with_digits(value, 4, "");
}

bc_figure basecast__percentage(double share) {
    const double percent = 100 * share;
    return with_digits(percent, fabs(percent) < 9.95 ? 2 : 3, "%");
}

void basecast__say_interval(bc_prose *prose, const basecast_verdict *verdict, double significance) {
    if (!isunordered(verdict->skill_low, verdict->skill_high)) {
        basecast__say(prose, " (%s%% interval %s to %s)",
                      basecast__figure(100 - 100 * significance).text,
                      basecast__percentage(verdict->skill_low).text,
                      basecast__percentage(verdict->skill_high).text);
    }
}

int basecast__say_if_narrow(bc_prose *prose, const basecast_verdict *verdict) {
    if (verdict->outcome != BASECAST_VERDICT_INCONCLUSIVE && islessequal(verdict->skill_low, 0) &&
        isgreaterequal(verdict->skill_high, 0)) {
        basecast__say(prose,
                      " The interval includes 0: this is a narrow result of a one-sided test.");
        return 1;
    }
    return 0;
}

basecast_status basecast__prose_write(const bc_prose *prose, char *text, int64_t capacity,
                                      basecast_error *error) {
    BC_NEED(text, error);
    if (capacity <= prose->length) {
        return BC_INVALID(error, "capacity is %" PRId64 " bytes; the text needs %" PRId64, capacity,
                          prose->length + 1);
    }
    memcpy(text, prose->text, (size_t)prose->length + 1);
    return BASECAST_OK;
}
