// Counts a map's entities by class.

#include <q3kiln/bsp/map/map.h>
#include <q3kiln/core/files.h>

#include <iostream>
#include <map>

int main(int argc, char** argv) try {
    if (argc != 2)
        throw q3kiln::Error("usage: census MAP");
    q3kiln::Diagnostics diagnostics;
    std::map<std::string, int> counts;
    for (const q3kiln::MapEntity& entity : q3kiln::parseMap(q3kiln::readFile(argv[1]), argv[1], diagnostics).entities)
        ++counts[std::string(entity.keys.classname())];
    for (const auto& [name, count] : counts)
        std::cout << count << ' ' << name << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
