#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

/// One of libuv's error codes, which on Linux and macOS is `-errno`.
struct SystemError {
    int code = 0;

    /// "cannot <action>: <cause>"
    [[nodiscard]] Diagnostic while_trying(std::string_view action, const std::string& file) const;
};

template <class T>
using SystemResult = Result<T, SystemError>;

/// Owns an open file, folder or pipe.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { std::ignore = close(); }

    /// `flags` are libuv's. A child process does not inherit the result.
    static SystemResult<Descriptor> open(const std::string& path, int flags);

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }
    int release() { return std::exchange(number_, -1); }

    /// Fewer bytes than asked for mean that the end was reached.
    SystemResult<std::size_t> read_fully(std::span<char> buffer) const;
    SystemResult<void> write_all(std::string_view bytes) const;

    /// Network file systems report a full disk only here.
    SystemResult<void> close();

private:
    int number_;
};

}  // namespace shaderc_cook
