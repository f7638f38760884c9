#include "q3kiln/export/export.h"
