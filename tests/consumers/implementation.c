#define BASECAST_IMPLEMENTATION
#include "basecast_single.h"
