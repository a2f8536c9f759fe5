#include "compiler/glsl/shield.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <utility>

#include <spirv.hpp>

#include "shaderc_cook/stable_hash.hpp"

namespace shaderc_cook {
namespace {

bool is_beyond_ascii(char c) { return static_cast<unsigned char>(c) >= shield_mark; }

template <class Predicate>
std::string shield_bytes(std::string_view text, Predicate must_hide) {
    std::string shielded;
    for (const char c : text) {
        if (must_hide(c)) {
            shielded.append(1, shield_mark).append(to_hex(static_cast<unsigned char>(c)), 14);
        } else {
            shielded += c;
        }
    }
    return shielded;
}

/// The word at which the instruction's text starts; 0 if it has none that could be shielded.
std::size_t text_position(std::uint32_t opcode) {
    switch (opcode) {
        case spv::OpSourceContinued:
        case spv::OpModuleProcessed:
            return 1;
        case spv::OpString:
            return 2;
        case spv::OpSource:
            return 4;
        default:
            return 0;
    }
}

}  // namespace

std::string shield_text(std::string text) {
    unsigned char highest = 0;  // With no early exit, the compiler vectorizes this.
    for (const char c : text) highest = std::max(highest, static_cast<unsigned char>(c));
    if (highest < shield_mark) return text;
    return shield_bytes(text, is_beyond_ascii);
}

std::string shield_name(std::string_view name) {
    return shield_bytes(name,
                        [](char c) { return is_beyond_ascii(c) || c < ' ' || c == '"' || c == ':' || c == '\\'; });
}

std::string unshield(std::string_view text) {
    std::string restored;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned byte = 0;
        const char* digits = text.data() + i + 1;
        const bool is_hidden = text[i] == shield_mark && text.size() - i > 2 &&
                               std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        restored += is_hidden ? static_cast<char>(byte) : text[i];
        if (is_hidden) i += 2;
    }
    return restored;
}

void unshield(Words& module) {
    constexpr std::size_t most_words = 0xFFFF;
    Words restored;
    restored.reserve(module.size());
    const std::uint32_t* uncopied = module.data();
    std::string carried;  // Long source text is cut into instructions, perhaps in the middle of a hidden byte.
    for (std::span<const std::uint32_t> rest = std::span(module).subspan(module_header_words); !rest.empty();) {
        Instruction instruction{rest[0] & 0xFFFF, rest};
        // glslang 12 puts a whole file in one string, whose word count may have wrapped. The text shows its true end.
        const std::size_t length =
            instruction.opcode == spv::OpString ? 3 + instruction.string_at(2).size() / 4 : rest[0] >> 16;
        if (length == 0 || length > rest.size())
            throw ModuleError("glslang wrote a damaged module: an instruction does not fit");
        instruction.words = rest.first(length);
        rest = rest.subspan(length);

        const std::size_t position = text_position(instruction.opcode);
        if (position == 0 || position >= length) continue;
        restored.insert(restored.end(), std::exchange(uncopied, rest.data()), instruction.words.data());
        std::string text = std::exchange(carried, {}).append(instruction.string_at(position));
        if (const std::size_t mark = text.rfind(shield_mark); mark != std::string::npos && text.size() - mark < 3) {
            carried = text.substr(mark);
            text.resize(mark);
        }
        text = unshield(text);
        const std::size_t start = restored.size();
        const std::size_t new_length = position + text.size() / 4 + 1;
        if (new_length > most_words)
            throw ModuleError("-gVS needs a newer glslang for a file of more than 256 KiB; -g has no such limit");
        restored.resize(start + new_length);
        std::copy_n(instruction.words.begin(), position, &restored[start]);
        restored[start] = static_cast<std::uint32_t>(new_length) << 16 | instruction.opcode;
        std::memcpy(&restored[start + position], text.data(), text.size());
    }
    restored.insert(restored.end(), uncopied, std::as_const(module).data() + module.size());
    module = std::move(restored);
}

}  // namespace shaderc_cook
