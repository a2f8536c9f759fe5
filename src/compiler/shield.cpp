#include "compiler/shield.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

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
    if (std::none_of(text.begin(), text.end(), is_beyond_ascii)) return text;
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
    Words restored(module.begin(), module.begin() + module_header_words);
    restored.reserve(module.size());
    std::string carried;  // Long source text is cut into instructions, perhaps in the middle of a hidden byte.
    for_each_instruction(module, [&](const Instruction& instruction) {
        const std::size_t position = text_position(instruction.opcode);
        if (position == 0 || position >= instruction.words.size()) {
            restored.insert(restored.end(), instruction.words.begin(), instruction.words.end());
            return true;
        }
        std::string text = std::exchange(carried, {}).append(instruction.string_at(position));
        if (const std::size_t mark = text.rfind(shield_mark); mark != std::string::npos && text.size() - mark < 3) {
            carried = text.substr(mark);
            text.resize(mark);
        }
        text = unshield(text);
        const std::size_t start = restored.size();
        const std::size_t length = position + text.size() / 4 + 1;
        restored.resize(start + length);
        std::copy_n(instruction.words.begin(), position, &restored[start]);
        restored[start] = static_cast<std::uint32_t>(length) << 16 | instruction.opcode;
        std::memcpy(&restored[start + position], text.data(), text.size());
        return true;
    });
    module = std::move(restored);
}

}  // namespace shaderc_cook
