// What sidecars, program files and permutation indexes have in common: a format version around a struct.
#pragma once

#include <filesystem>

#include "runtime/json_reader.hpp"
#include "runtime/json_writer.hpp"

namespace shaderc_cook {

/// Each reader takes every version from 1 up to the one that is written.
inline constexpr std::uint32_t interface_format = 2;  ///< Sidecars and program files.
inline constexpr std::uint32_t index_format = 1;

inline constexpr std::size_t max_document_bytes = std::size_t{256} << 20;

template <class T>
struct Versioned {
    std::uint32_t version = 0;
    T contents{};
};

template <class T>
inline constexpr auto fields<Versioned<T>> =
    field_list(field("version", &Versioned<T>::version), embedded(&Versioned<T>::contents));

std::string path_text(const std::filesystem::path& path);

/// The other way.
inline std::filesystem::path path_from_text(std::string_view text) { return std::u8string(text.begin(), text.end()); }

/// The bytes of a regular file of at most `max_document_bytes`.
Loaded<std::string> read_document(const std::filesystem::path& path);

/// Parses JSON and checks its format version.
Loaded<JsonDocument> open_document(std::string_view json, std::string_view file,
                                   std::uint32_t newest = interface_format);

LoadError edited_error(std::string_view file, std::string_view key, std::uint64_t stored, std::uint64_t computed);

template <class T>
std::string document_json(T contents, std::uint32_t version = interface_format) {
    return json_text(Versioned<T>{version, std::move(contents)}) + '\n';
}

/// The contents, normalized. Their hashes are the caller's to check.
template <class T>
Loaded<T> parse_document(std::string_view json, std::string_view file, std::uint32_t newest = interface_format) {
    const auto document = open_document(json, file, newest);
    if (!document) return document.error();
    auto contents = document->interpret(json_as<T>);
    if (!contents) return LoadError{LoadFault::unreadable, contents.error()};
    normalize(*contents);
    return std::move(*contents);
}

template <class T>
Loaded<T> load_document(const std::filesystem::path& path, Loaded<T> (*parse)(std::string_view, std::string_view)) {
    const auto json = read_document(path);
    if (!json) return json.error();
    return parse(*json, path_text(path));
}

}  // namespace shaderc_cook
