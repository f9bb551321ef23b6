/* The `auto` of a version-1 snapshot: a weighted average of up to four named methods. It goes on
 * with them until its next fit. */
#ifndef BC_COMPOSE_AUTO_STORED_H
#define BC_COMPOSE_AUTO_STORED_H

#include "compose/auto/auto.h"

/* Reading, it makes the model. */
void basecast__stored_serialize(const bc_method *method, bc_auto *self, bc_codec *codec);

basecast_status basecast__stored_advance(void *model, const double *values, int64_t count,
                                         bc_work *work);
basecast_status basecast__stored_predict(void *model, int64_t first, int64_t steps, double *points,
                                         bc_work *work);
void basecast__stored_describe(const void *model, bc_visit_estimate *visit, void *context);

#endif
