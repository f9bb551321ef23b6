/* A user's model as a method. */
#ifndef BC_COMPOSE_MODEL_H
#define BC_COMPOSE_MODEL_H

#include "method/method.h"

/* Its `model` is one from basecast__model_read(). Unless that has `update`, `window` limits its
 * history. */
extern const bc_family basecast__challenger;

/* Copies and checks options->models[index]. */
basecast_status basecast__model_read(const basecast_options *options, int64_t index,
                                     basecast_model *model, basecast_error *error);

#endif
