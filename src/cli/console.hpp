// All that the tool prints. Messages go to standard error, and results that were asked for to standard output.
#pragma once

#include <chrono>
#include <limits>
#include <string>
#include <string_view>

#include "shaderc_cook/result.hpp"

namespace shaderc_cook {

enum class DiagnosticFormat : std::uint8_t { gcc, msvc, github };

template <>
inline constexpr auto enum_names<DiagnosticFormat> = name_list("gcc", "msvc", "github");

struct ConsoleStyle {
    DiagnosticFormat format = DiagnosticFormat::gcc;
    std::string base_folder{};  ///< Paths are shown from here. Empty to show them whole, as a build system gave them.
    bool is_quiet = false;
    std::string* transcript = nullptr;  ///< If given, it takes the place of both streams.
};

class Console {
public:
    explicit Console(ConsoleStyle style);

    [[nodiscard]] std::string shown_path(const std::string& path) const;

    /// Shortens the paths inside a sentence.
    [[nodiscard]] std::string shown_text(std::string text) const;
    [[nodiscard]] Diagnostic shown(Diagnostic diagnostic) const;

    void diagnose(const Diagnostic& diagnostic);

    /// One line of standard error. Control characters in it are made visible.
    void say(std::string_view text);

    /// "shaderc-cook: ...". With --quiet, only a failure's.
    void summarize(std::string_view text, bool is_success);

    /// On a terminal, once a cook has run for a moment.
    void show_progress(std::size_t done, std::size_t total);

    /// To standard output, as it is. False, with a message, if that cannot be written.
    [[nodiscard]] bool print(std::string_view text);

private:
    [[nodiscard]] std::string painted(std::string_view text, std::string_view attributes) const;
    void write(const std::string& text);

    ConsoleStyle style_;
    bool is_terminal_;
    bool has_colour_;
    bool is_progress_shown_ = false;
    std::chrono::steady_clock::time_point next_progress_;
    std::size_t last_done_ = std::numeric_limits<std::size_t>::max();
};

/// Replaces control characters, so that text from a file cannot start a line or drive the terminal.
std::string printable(std::string_view text);

}  // namespace shaderc_cook
