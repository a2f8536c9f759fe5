// Walking a SPIR-V module's instructions, where a full parse would be waste.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace shaderc_cook {

using Words = std::vector<std::uint32_t>;

inline constexpr std::size_t module_header_words = 5;

/// Thrown inside the compiler layer for a module that cannot be used. The message is for the user.
class ModuleError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Instruction {
    std::uint32_t opcode;
    std::span<const std::uint32_t> words;  ///< The opcode's word included.

    /// The literal string that starts at this word.
    [[nodiscard]] std::string_view string_at(std::size_t index) const;
};

/// Calls `visit(instruction)` until it returns false. Throws ModuleError at an instruction that does not fit.
template <class Visitor>
void for_each_instruction(const Words& module, Visitor visit) {
    for (std::size_t at = module_header_words; at < module.size();) {
        const std::size_t length = module[at] >> 16;
        if (length == 0 || length > module.size() - at) {
            throw ModuleError("the module is truncated or damaged: the instruction at word " + std::to_string(at) +
                              " does not fit");
        }
        if (!visit(Instruction{module[at] & 0xFFFF, std::span(module).subspan(at, length)})) return;
        at += length;
    }
}

inline std::string_view bytes_of(const Words& module) {
    return {reinterpret_cast<const char*>(module.data()), module.size() * sizeof(std::uint32_t)};
}

/// In this machine's byte order. Throws ModuleError unless the bytes start as a module does.
Words host_words(std::string_view bytes);

/// The same, for bytes that must have the outline of a whole module.
Words words_of(std::string_view bytes);

inline bool starts_like_module(std::string_view bytes) { return bytes.starts_with("\x03\x02\x23\x07"); }

}  // namespace shaderc_cook
