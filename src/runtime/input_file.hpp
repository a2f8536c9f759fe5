#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

/// A regular file, open for reading. Unlike a stream, it is not inherited by a process that the engine starts
/// meanwhile, which on Windows would keep a cook from replacing it. Errors have only a message.
class InputFile {
public:
    static Result<InputFile> open(const std::filesystem::path& path);

    /// That of the open file, since a cook may replace the one at the path at any time.
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Fills all of `bytes`.
    Result<void> read(std::uint64_t offset, std::span<char> bytes);

private:
    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::unique_ptr<std::FILE, Closer> file_;
    std::uint64_t size_ = 0;
};

}  // namespace shaderc_cook
