// Release 0.1 declared these in shader.h, so that header alone must still give them.

#include <q3kiln/bsp/assets/shader.h>

static_assert(q3kiln::FloodLight{}.distance == 1024 && q3kiln::IndirectLight{}.scale == 1);
