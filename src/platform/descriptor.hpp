#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

/// Owns an open file, folder or socket.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(); }

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }

    int release() { return std::exchange(number_, -1); }

    /// These return false with `errno` set. Network file systems report a full disk only on closing.
    [[nodiscard]] bool write_all(std::string_view bytes) const;
    bool close();

    /// Fewer bytes than asked for mean that the end was reached. Nothing after an error.
    [[nodiscard]] std::optional<std::size_t> read_fully(std::span<char> buffer) const;

private:
    int number_;
};

/// "cannot <action>: <what errno says>"
Diagnostic system_error(const std::string& file, std::string_view action);

}  // namespace shaderc_cook
