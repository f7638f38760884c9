#include "core/platform/process.h"

#include <gmock/gmock.h>

int main(int argc, char** argv) {
    q3kiln::startProgram(argc, argv);
    testing::InitGoogleMock(&argc, argv);
    return RUN_ALL_TESTS();
}
