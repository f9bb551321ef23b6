/* The smoothers that were fitted during one walk, so that comb and auto do not repeat the fits of
 * ses, holt, damped and theta. A fit depends only on its history, period and form. */
#ifndef BC_METHODS_MEMO_H
#define BC_METHODS_MEMO_H

#include "methods/smoother_fit.h"

#include <string.h>

enum { BC_MEMO_BITS = 9 };

typedef struct bc_memo_entry {
    const double *history;
    int64_t length;
    int64_t period;
    bc_fitted fitted;
} bc_memo_entry;

typedef struct bc_memo {
    const double *series; /* which does not change, so a pointer into it stands for the values */
    int64_t length;
    uint8_t forms[1 << BC_MEMO_BITS]; /* each entry's, plus 1; 0 if it is free */
    bc_memo_entry entries[1 << BC_MEMO_BITS];
} bc_memo;

static inline void bc_memo_open(bc_memo *memo, const double *series, int64_t length) {
    memo->series = series;
    memo->length = length;
    memset(memo->forms, 0, sizeof memo->forms);
}

/* Where this fit is kept, and whether it is there already; if not, the caller must put it there.
 * NULL if there is no memo for this history. */
static inline bc_fitted *bc_memo_find(bc_memo *memo, const double *history, int64_t length,
                                      int64_t period, bc_form form, int *is_known) {
    *is_known = 0;
    const uintptr_t start = memo == NULL ? 0 : ((uintptr_t)history - (uintptr_t)memo->series) / 8;
    if (memo == NULL || start >= (uint64_t)memo->length) {
        return NULL;
    }
    const uint64_t key = (start + (uint64_t)length) * 8 + form;
    const uint64_t slot = key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BC_MEMO_BITS);
    bc_memo_entry *entry = &memo->entries[slot];
    *is_known = memo->forms[slot] == form + 1 && entry->history == history &&
                entry->length == length && entry->period == period;
    memo->forms[slot] = (uint8_t)(form + 1);
    entry->history = history;
    entry->length = length;
    entry->period = period;
    return &entry->fitted;
}

#endif
