/* Fits a named method to a run: its training window and its intervals. */
#ifndef BC_API_WRAP_H
#define BC_API_WRAP_H

#include "stream/forecaster.h"

typedef struct bc_wrapping {
    int64_t window;
    int64_t horizon;
    int64_t intervals;  /* as in a recipe */
    int offers_formula; /* keep formula intervals within reach, though none were asked for */
} bc_wrapping;

/* Makes a resolved method the outermost layer of itself, with what it wraps in `inside`. */
basecast_status basecast__method_wrap(bc_method *method, const bc_wrapping *how,
                                      bc_method inside[BC_MAX_LAYERS - 1], basecast_error *error);

#endif
