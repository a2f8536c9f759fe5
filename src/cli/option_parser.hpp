// One command's options, on top of CLI11. The last of a kind wins, as in compilers.
#pragma once

#include <functional>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/console.hpp"
#include "platform/machine.hpp"
#include "platform/paths.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {

inline void require(const std::string& option, const Result<void>& checked) {
    if (!checked) throw CLI::ValidationError(option, checked.error().message);
}

/// Mistakes are thrown as CLI11's errors, which `parse_arguments` catches.
class OptionParser {
public:
    using Handler = std::function<void(const std::string&)>;

    explicit OptionParser(CLI::App& app) : app_(app) { app_.get_formatter()->column_width(32); }

    CLI::App& app() { return app_; }

    /// Starts a section of the help.
    void group(const std::string& name) { app_.option_defaults()->group(name); }

    CLI::Option* value(const std::string& name, const std::string& type, const std::string& help,
                       const Handler& handle) {
        const auto handle_all = [handle](const CLI::results_t& values) {
            std::for_each(values.begin(), values.end(), handle);
            return true;
        };
        return app_.add_option(name, handle_all, help)
            ->type_name(type)
            ->expected(1)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }

    CLI::Option* flag(const std::string& name, bool& value, const std::string& help) {
        return app_.add_flag(name, value, help);
    }

    /// `take` is given the value whose name was chosen.
    template <NamedEnum E>
    void choice(const std::string& name, const std::string& help, const std::function<void(E)>& take) {
        value(name, "NAME", concat(help, ": ", join(enum_names<E>, ", ")), [take](const std::string& text) {
            take(enum_from_name<E>(text).value());
        })->check([](const std::string& text) {
            return enum_from_name<E>(text) ? "" : concat('"', text, "\" is not one of ", join(enum_names<E>, ", "));
        });
    }

    /// In decimal. CLI11's own conversion would read 010 as 8.
    template <class Number>
    void number(const std::string& name, const std::string& type, const std::string& help, Number least, Number most,
                const std::function<void(Number)>& take) {
        const auto parse = [](const std::string& text) {
            char* end = nullptr;
            const double parsed = std::strtod(text.c_str(), &end);
            const bool is_plain =
                text.find_first_not_of(std::integral<Number> ? "0123456789" : "0123456789.e-") == std::string::npos;
            return is_plain && *end == '\0' ? parsed : 0;
        };
        value(name, type, help, [=](const std::string& text) {
            take(static_cast<Number>(parse(text)));
        })->check([=](const std::string& text) {
            const bool fits = parse(text) >= static_cast<double>(least) && parse(text) <= static_cast<double>(most);
            return fits ? ""
                        : concat('"', text, "\" is not a number above 0 and up to ", static_cast<std::uint64_t>(most));
        });
    }

    [[nodiscard]] std::string absolute(const std::string& name, const std::string& path) const {
        if (path.empty()) throw CLI::ValidationError(name, "a path cannot be empty");
        if (path == "-")
            throw CLI::ValidationError(name,
                                       "this cannot be a standard stream; for a file or folder named -, write ./-");
        return absolute_path(path, working_folder_);
    }

    CLI::Option* path(const std::string& name, const std::string& type, std::string& target, const std::string& help) {
        return value(name, type, help,
                     [this, name, &target](const std::string& text) { target = input_or_option(name, text); });
    }

    CLI::Option* inputs(const std::string& name, std::vector<std::string>& target, const std::string& help) {
        return value(name, "", help,
                     [this, name, &target](const std::string& text) { target.push_back(input_or_option(name, text)); })
            ->expected(1, -1)
            ->allow_extra_args();
    }

    /// Every command has these, last in its help.
    void add_message_options() {
        group("Messages");
        choice<DiagnosticFormat>("--diagnostics-format", "How to print errors",
                                 [this](auto format) { style_.format = format; });
        flag("-q,--quiet", style_.is_quiet, "No summary line on success");
    }

    /// After parsing.
    [[nodiscard]] ConsoleStyle style() const {
        ConsoleStyle style = style_;
        const std::string workspace = environment_variable("GITHUB_WORKSPACE");
        if (style.format == DiagnosticFormat::github) {
            style.base_folder = workspace.empty() ? working_folder_ : absolute_path(workspace, working_folder_);
        } else if (!has_absolute_input_) {
            style.base_folder = working_folder_;
        }
        return style;
    }

private:
    std::string input_or_option(const std::string& name, const std::string& text) {
        has_absolute_input_ = has_absolute_input_ || (!name.starts_with('-') && is_spelled_absolute(text));
        return absolute(name, text);
    }

    CLI::App& app_;
    ConsoleStyle style_;
    const std::string working_folder_ = current_folder();
    bool has_absolute_input_ = false;
};

}  // namespace shaderc_cook
