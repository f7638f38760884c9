#include "tests/support/test_map.h"

namespace q3kiln::test {

Compiled Game::compile(const std::string& mapText, const CompileOptions& options) {
    return compileMap(parseMap(mapText, "test.map", diagnostics), assets(), options, diagnostics);
}

} // namespace q3kiln::test
