// Failures as values. No function in this library throws for bad input.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "shaderc_cook/fields.hpp"

namespace shaderc_cook {

enum class Severity : std::uint8_t { error, warning, note };

template <>
inline constexpr auto enum_names<Severity> = name_list("error", "warning", "note");

struct Diagnostic {
    std::string file{};      ///< Empty when no file is at fault.
    std::uint32_t line = 0;  ///< From 1; 0 when the whole file is meant.
    std::string message{};
    Severity severity = Severity::error;
    std::string excerpt{};  ///< The text of that line, where it is known.
};

template <>
inline constexpr auto fields<Diagnostic> = field_list(
    field("file", &Diagnostic::file), field("line", &Diagnostic::line), field("message", &Diagnostic::message),
    field("severity", &Diagnostic::severity), field("excerpt", &Diagnostic::excerpt).sparse());

/// `file:line: error: message`, without the parts that are unknown.
std::string to_string(const Diagnostic& diagnostic);

/// A value, or the reason why there is none. Test it before reading either.
template <class T, class Error = Diagnostic>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}      // NOLINT(google-explicit-constructor)
    Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}  // NOLINT(google-explicit-constructor)

    explicit operator bool() const { return state_.index() == 0; }

    T& operator*() & { return std::get<0>(state_); }
    const T& operator*() const& { return std::get<0>(state_); }
    T operator*() && { return std::get<0>(std::move(state_)); }
    T* operator->() { return &std::get<0>(state_); }
    const T* operator->() const { return &std::get<0>(state_); }
    [[nodiscard]] const Error& error() const { return std::get<1>(state_); }

private:
    std::variant<T, Error> state_;
};

/// The outcome of a step that yields nothing. `{}` is success.
template <class Error>
class [[nodiscard]] Result<void, Error> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)) {}  // NOLINT(google-explicit-constructor)

    explicit operator bool() const { return !error_.has_value(); }
    [[nodiscard]] const Error& error() const { return error_.value(); }

private:
    std::optional<Error> error_;
};

/// Why a sidecar, program file, permutation index or pack cannot be used.
enum class LoadFault : std::uint8_t {
    unreadable,       ///< Missing, not JSON, or not this kind of file.
    unknown_version,  ///< Written in a format that this release does not know.
    edited,           ///< Its contents do not match its own hash.
    other_module,     ///< Intact, but written for other SPIR-V; or a program that was linked from another interface.
    truncated,        ///< A pack is shorter than its header says.
    damaged,          ///< A part of a pack does not match its checksum.
    not_found,        ///< There is no stage or program with this name, variant and defines.
};

struct LoadError {
    LoadFault fault = LoadFault::unreadable;
    Diagnostic diagnostic{};
};

template <class T>
using Loaded = Result<T, LoadError>;

}  // namespace shaderc_cook
