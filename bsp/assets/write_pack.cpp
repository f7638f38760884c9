#include "bsp/assets/write_pack.h"

#include "q3kiln/core/diagnostics.h"

#include <zip.h>

#include <memory>

namespace q3kiln {

std::string encodePack(const std::map<std::string, std::string>& files) {
    const auto check = [](bool worked) {
        if (!worked)
            throw Error("the pk3 could not be put together: there may be too little memory");
    };
    const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> memory(
        zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    check(memory != nullptr);
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr),
                                                     zip_discard);
    check(archive != nullptr);
    zip_source_keep(memory.get());
    for (const auto& [path, bytes] : files) {
        constexpr std::time_t kYear2000 = 946'728'000;
        constexpr zip_uint32_t kUsualEffort = 6;
        const zip_int64_t index = zip_file_add(archive.get(), path.c_str(),
                                               zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0), 0);
        check(index >= 0 && zip_file_set_mtime(archive.get(), index, kYear2000, 0) == 0 &&
              zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, kUsualEffort) == 0);
    }
    check(zip_close(archive.get()) == 0);
    [[maybe_unused]] const zip_t* closed = archive.release();

    zip_stat_t stat{};
    check(zip_source_stat(memory.get(), &stat) == 0 && zip_source_open(memory.get()) == 0);
    std::string pack(stat.size, '\0');
    check(zip_source_read(memory.get(), pack.data(), pack.size()) == static_cast<zip_int64_t>(pack.size()));
    return pack;
}

} // namespace q3kiln
