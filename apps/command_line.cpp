#include "q3kiln/light/render.h"
