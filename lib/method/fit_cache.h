/* The smoothers that were fitted during one walk, so that comb and auto do not repeat the fits of
 * ses, holt, damped and theta. A fit depends only on its history, period and form. */
#ifndef BC_METHOD_FIT_CACHE_H
#define BC_METHOD_FIT_CACHE_H

#include "methods/smoothing/smoother_fit.h"

#include <string.h>

enum { BC_FIT_CACHE_BITS = 9 };

typedef struct bc_fit_cache_entry {
    const double *history;
    int64_t length;
    int64_t period;
    bc_fitted fitted;
} bc_fit_cache_entry;

typedef struct bc_fit_cache {
    const double *series; /* which does not change, so a pointer into it stands for the values */
    int64_t length;
    uint8_t forms[1 << BC_FIT_CACHE_BITS]; /* each entry's, plus 1; 0 if it is free */
    bc_fit_cache_entry entries[1 << BC_FIT_CACHE_BITS];
} bc_fit_cache;

static inline void bc_fit_cache_open(bc_fit_cache *fit_cache, const double *series,
                                     int64_t length) {
    fit_cache->series = series;
    fit_cache->length = length;
    memset(fit_cache->forms, 0, sizeof fit_cache->forms);
}

/* Where this fit is kept, and whether it is there already; if not, the caller must put it there.
 * NULL if there is no fit_cache for this history. */
static inline bc_fitted *bc_fit_cache_find(bc_fit_cache *fit_cache, const double *history,
                                           int64_t length, int64_t period, bc_form form,
                                           int *is_known) {
    *is_known = 0;
    const uintptr_t start =
        fit_cache == NULL ? 0 : ((uintptr_t)history - (uintptr_t)fit_cache->series) / 8;
    if (fit_cache == NULL || start >= (uint64_t)fit_cache->length) {
        return NULL;
    }
    const uint64_t key = (start + (uint64_t)length) * 8 + form;
    const uint64_t slot = key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BC_FIT_CACHE_BITS);
    bc_fit_cache_entry *entry = &fit_cache->entries[slot];
    *is_known = fit_cache->forms[slot] == form + 1 && entry->history == history &&
                entry->length == length && entry->period == period;
    fit_cache->forms[slot] = (uint8_t)(form + 1);
    entry->history = history;
    entry->length = length;
    entry->period = period;
    return &entry->fitted;
}

#endif
