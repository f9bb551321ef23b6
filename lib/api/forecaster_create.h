/* Makes the forecasters that other objects hold. */
#ifndef BC_API_FORECASTER_CREATE_H
#define BC_API_FORECASTER_CREATE_H

#include "stream/forecaster.h"

/* A forecaster of a built-in method that keeps nothing for intervals unless the recipe asks. */
basecast_status basecast__forecaster_from_recipe(const bc_recipe *recipe, const basecast_host *host,
                                                 basecast_forecaster **forecaster,
                                                 basecast_error *error);

#endif
