// Structs to JSON, by their field lists.
//
// The layout is ours rather than a library's because sidecars are committed and compared byte for byte: it must not
// shift with a dependency's version, and one member on each line makes a readable diff.
#pragma once

#include <array>
#include <charconv>

#include "runtime/json_tree.hpp"
#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {

enum class JsonStyle : std::uint8_t {
    readable,  ///< A line for each key of the top object, and for each struct in a list.
    one_line,
};

class JsonWriter {
public:
    explicit JsonWriter(JsonStyle style) : style_(style) {}

    template <class T>
    std::string document(const T& value) && {
        write(value);
        return std::move(json_);
    }

private:
    template <class T>
    void write(const T& value) {
        if constexpr (std::same_as<T, bool>) {
            json_ += value ? "true" : "false";
        } else if constexpr (std::same_as<T, std::uint32_t> || std::same_as<T, std::int32_t>) {
            append(json_, value);
        } else if constexpr (std::same_as<T, std::uint64_t>) {
            append(json_, '"', to_hex(value), '"');
        } else if constexpr (std::same_as<T, double>) {
            write_number(value);
        } else if constexpr (std::same_as<T, std::string>) {
            append_json_string(json_, value);
        } else if constexpr (NamedEnum<T>) {
            append(json_, '"', value, '"');
        } else if constexpr (List<T>) {
            write_list(value);
        } else if constexpr (Optional<T>) {
            value ? write(*value) : append(json_, "null");
        } else if constexpr (Variant<T>) {
            std::visit([this](const auto& held) { this->write(held); }, value);
        } else {
            const bool is_top = json_.empty();
            Scope scope = open('{', is_top);
            write_fields(value, scope);
            close('}', scope);
        }
    }

    struct Scope {
        bool breaks_lines;
        bool is_empty = true;
    };

    void write_number(double value) {
        constexpr double exact_integers = 0x1p53;
        if (value >= -exact_integers && value <= exact_integers) {
            const auto whole = static_cast<std::int64_t>(value);
            if (static_cast<double>(whole) == value) return append(json_, whole);
        }
        std::array<char, 32> digits{};
        json_.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
    }

    template <List T>
    void write_list(const T& list) {
        Scope scope = open('[', Described<typename T::value_type>);
        for (const auto& element : list) {
            next(scope);
            write(element);
        }
        close(']', scope);
    }

    template <Described T>
    void write_fields(const T& value, Scope& scope) {
        [[maybe_unused]] static const T defaults{};
        for_each_field<T>([&]<class Row>(const Row& row) {
            const auto& held = value.*row.member;
            if constexpr (Described<typename Row::Value>) {
                if (row.name.empty()) return write_fields(held, scope);
            }
            if (row.is_sparse && held == defaults.*row.member) return;
            next(scope);
            append(json_, '"', row.name, "\": ");
            write(held);
        });
    }

    Scope open(char bracket, bool breaks_lines) {
        json_ += bracket;
        const Scope scope{breaks_lines && style_ == JsonStyle::readable};
        if (scope.breaks_lines) indent_ += 2;
        return scope;
    }

    void next(Scope& scope) {
        if (!std::exchange(scope.is_empty, false)) json_ += scope.breaks_lines ? "," : ", ";
        if (scope.breaks_lines) json_.append(1, '\n').append(indent_, ' ');
    }

    void close(char bracket, const Scope& scope) {
        if (scope.breaks_lines) indent_ -= 2;
        if (scope.breaks_lines && !scope.is_empty) json_.append(1, '\n').append(indent_, ' ');
        json_ += bracket;
    }

    JsonStyle style_;
    std::size_t indent_ = 0;
    std::string json_;
};

/// Without a final newline.
template <class T>
std::string json_text(const T& value, JsonStyle style = JsonStyle::readable) {
    return JsonWriter(style).document(value);
}

}  // namespace shaderc_cook
