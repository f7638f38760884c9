#include "q3kiln/bsp/entity.h"
