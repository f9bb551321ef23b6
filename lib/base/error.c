#include "base/error.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#if __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__)
#error "basecast needs NaN and exact rounding: compile it without -ffast-math and -Ofast"
#endif
#if defined(__i386__) && !defined(__SSE2_MATH__)
#error "on 32-bit x86, compile basecast with -msse2 -mfpmath=sse"
#endif

static const struct {
    const char *name;
    const char *text;
} statuses[] = {
    [BASECAST_OK] = {"ok", "no error"},
    [BASECAST_INVALID_ARGUMENT] = {"invalid_argument", "an argument is not valid"},
    [BASECAST_UNKNOWN_NAME] = {"unknown_name", "a name is not known"},
    [BASECAST_NO_MEMORY] = {"no_memory", "out of memory"},
    [BASECAST_OVER_LIMIT] = {"over_limit", "a size is past the limit"},
    [BASECAST_CANCELLED] = {"cancelled", "the call was cancelled"},
    [BASECAST_UNSUPPORTED] = {"unsupported", "the method cannot do this"},
    [BASECAST_BAD_SNAPSHOT] = {"bad_snapshot", "the snapshot is damaged"},
    [BASECAST_EMPTY] = {"empty", "there is no observed value"},
    [BASECAST_INFINITE] = {"infinite", "a value is infinite"},
    [BASECAST_TOO_SHORT] = {"too_short", "there is too little history"},
    [BASECAST_NOT_SUITED] = {"not_suited", "the method does not suit this series"},
    [BASECAST_FAILED] = {"failed", "the model failed or left out a forecast"},
    [BASECAST_OUT_OF_RANGE] = {"out_of_range", "the number does not fit in a double"},
    [BASECAST_ZERO_ACTUAL] = {"zero_actual", "an actual is zero"},
    [BASECAST_ZERO_SCALE] = {"zero_scale", "the scale is zero"},
    [BASECAST_TOO_FEW_POINTS] = {"too_few_points", "there are too few points"},
    [BASECAST_SAME_LOSSES] = {"same_losses", "the losses are identical"},
    [BASECAST_NO_VARIANCE] = {"no_variance", "the variance is zero or negative"},
    [BASECAST_REPEATED_TIME] = {"repeated_time", "a time is repeated"},
    [BASECAST_IRREGULAR_TIMES] = {"irregular_times", "the times lie on no regular grid"},
    [BASECAST_WEIGHTS_DISAGREE] = {"weights_disagree", "equal weights and total loss disagree"},
    [BASECAST_OLD_SUMMARY] = {"old_summary", "the summary is from 1.0.0, so run it again"},
};

static int is_status(basecast_status status) {
    return status >= 0 && (size_t)status < sizeof statuses / sizeof statuses[0];
}

const char *basecast_status_name(basecast_status status) {
    return is_status(status) ? statuses[status].name : "unknown";
}

const char *basecast_status_text(basecast_status status) {
    return is_status(status) ? statuses[status].text : "the status is not known";
}

basecast_status basecast_reason(double value) {
    if (!isnan(value)) {
        return BASECAST_OK;
    }
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const basecast_status reason = (basecast_status)(bits & 0xFF);
    const int marked = (bits & UINT64_C(0x7FFFFFFFFFFFFF00)) == BC_UNDEFINED_BITS;
    return marked && reason != BASECAST_OK && is_status(reason) ? reason : BASECAST_EMPTY;
}

/* A message, or a name within it, may have been cut inside a UTF-8 character. */
static void drop_partial_characters(char *text) {
    const unsigned char *from = (const unsigned char *)text;
    while (*from != '\0') {
        const int wanted = *from >= 0xF0 ? 4 : *from >= 0xE0 ? 3 : *from >= 0xC0 ? 2 : 1;
        int length = 1;
        while (length < wanted && (from[length] & 0xC0) == 0x80) {
            length++;
        }
        if (length == wanted) {
            text = (char *)memmove(text, from, (size_t)length) + length;
        }
        from += length;
    }
    *text = '\0';
}

void basecast__describe(basecast_error *error, basecast_status status, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    drop_partial_characters(error->message);
    error->status = status;
}

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

const char *basecast_version(void) {
    return VERSION_TEXT(BASECAST_VERSION_MAJOR, BASECAST_VERSION_MINOR, BASECAST_VERSION_PATCH);
}
