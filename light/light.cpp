#include "q3kiln/light/light.h"
