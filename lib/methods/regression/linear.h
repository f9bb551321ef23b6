#ifndef BC_METHODS_REGRESSION_LINEAR_H
#define BC_METHODS_REGRESSION_LINEAR_H

#include "method/filter.h"

extern const bc_family basecast__linear;
extern const bc_filter basecast__linear_filter;

#endif
