/* Smoothing with fitted weights, without a season. compose/m4.c adds that, and gives the formulas.
 */
#ifndef BC_METHODS_SMOOTHING_FITTED_SMOOTHER_H
#define BC_METHODS_SMOOTHING_FITTED_SMOOTHER_H

#include "methods/smoothing/smoother_fit.h"

/* Resolved methods, one for each bc_form up to BC_FORM_THETA. The state is a bc_fitted. */
extern const bc_method basecast__plain_smoothers[BC_FORM_THETA + 1];

#endif
