/* A user's model for tests, in each of its forms: the mean of what it has seen, plus the step. */
#ifndef SUPPORT_MODELS_H
#define SUPPORT_MODELS_H

#include <basecast.h>
#include <stdatomic.h>

/* What the model is told to do, and what it was asked. It may be NULL. */
typedef struct model_log {
    basecast_status outcome; /* of each forecast */
    double spoil;            /* added to the last step */
    atomic_int states;       /* that are alive */
    atomic_int fits;
    atomic_int longest; /* history */
} model_log;

basecast_model function_model(const char *name, model_log *log);

/* With every slot. Its quantile for p is the point plus p. */
basecast_model vtable_model(const char *name, model_log *log);

#endif
