// The fixed parts of the embedded source. What is not marked otherwise is both C99 and C++17. `@` stands for the prefix
// that C needs in place of a namespace, and `@Text` is `const char*` or `std::string_view`.
#pragma once

#include <string_view>

namespace shaderc_cook {

inline constexpr std::string_view embed_types = R"(
typedef struct @Module {
    @Text file;  // From the output folder, such as "pbr/lit.frag.FOG-1.spv".
    const uint32_t* code;
    size_t size_bytes;
    @Text sidecar;      // JSON. This and the rest are empty without reflection.
    @Text entry_point;  // It ends in a zero byte.
    uint32_t stage;     // A VkShaderStageFlagBits.
} @Module;

// The numbers are Vulkan's.
typedef struct @Binding {
    uint32_t set, binding, type, count, stages, flags;
} @Binding;

// As VkPushConstantRange.
typedef struct @PushRange {
    uint32_t stages, offset, size;
} @PushRange;

typedef struct @Program {
    @Text file;
    @Text json;  // The program file, which also has samplers, mutable types and ray tracing groups.
    const @Module* const* modules;
    size_t module_count;
    const uint32_t* set_flags;  // VkDescriptorSetLayoutCreateFlags for each set from 0.
    size_t set_count;
    const @Binding* bindings;  // By set and binding.
    size_t binding_count;
    const @PushRange* push_ranges;
    size_t push_range_count;
} @Program;

typedef struct @Define {
    @Text name;
    @Text value;
} @Define;

// Every module and every program, in the order of their file names.
const @Module* @begin(void);
const @Module* @end(void);
const @Program* @programs_begin(void);
const @Program* @programs_end(void);

// By a source's or program's name and its defines in any order; or by file name alone. Null if there is none.
const @Module* @find(@Text name, const @Define* defines, size_t count, @Text variant$);
const @Program* @find_program(@Text name, const @Define* defines, size_t count, @Text variant$);

// All of it as a pack, for shaderc_cook::Pack::from_memory. The modules above lie inside it.
const void* @pack_data(void);
size_t @pack_size(void);
)";

/// C++ only.
inline constexpr std::string_view embed_overloads = R"(
inline const Module* find(Text name, ::std::initializer_list<Define> defines = {}, Text variant = {}) {
    return find(name, defines.begin(), defines.size(), variant);
}

inline const Program* find_program(Text name, ::std::initializer_list<Define> defines = {}, Text variant = {}) {
    return find_program(name, defines.begin(), defines.size(), variant);
}
)";

/// It follows the tables. Their keys are file names, and what `permutation_key` makes.
inline constexpr std::string_view embed_lookups = R"(
// Compares the start of *key with text, and steps past it if they agree.
static int take(const char** key, @Text text) {
    const size_t length = length_of(text);
    for (size_t i = 0; i < length; ++i, ++*key) {
        if (**key == 0) return -1;
        if (**key != text[i]) return (**key & 255) - (text[i] & 255);
    }
    return 0;
}

static int is_less(@Text a, @Text b) {
    const size_t a_length = length_of(a);
    const size_t b_length = length_of(b);
    for (size_t i = 0; i < a_length && i < b_length; ++i) {
        if (a[i] != b[i]) return (a[i] & 255) < (b[i] & 255);
    }
    return a_length < b_length;
}

static int take_choices(const char** key, const @Define* defines, size_t count, @Text variant) {
    const @Define* last = NULL;
    int order = take(key, "\n");
    if (order == 0) order = take(key, variant);
    for (size_t taken = 0; order == 0 && taken < count; ++taken) {
        const @Define* next = NULL;
        for (size_t i = 0; i < count; ++i) {
            if ((!last || is_less(last->name, defines[i].name)) && (!next || is_less(defines[i].name, next->name))) next = defines + i;
        }
        if (!next) return -1;  // A name is given twice.
        last = next;
        order = take(key, "\n");
        if (order == 0) order = take(key, next->name);
        if (order == 0) order = take(key, "=");
        if (order == 0) order = take(key, next->value);
    }
    return order;
}

static const Key* search(const Key* keys, size_t key_count, @Text name, const @Define* defines, size_t count, @Text variant) {
    for (int is_file = count == 0 && length_of(variant) == 0; is_file >= 0; --is_file) {
        for (size_t low = 0, high = key_count; low < high;) {
            const size_t middle = low + (high - low) / 2;
            const char* rest = keys[middle].text;
            int order = take(&rest, name);
            if (order == 0 && !is_file) order = take_choices(&rest, defines, count, variant);
            if (order == 0 && *rest == 0) return keys + middle;
            if (order < 0) low = middle + 1; else high = middle;
        }
    }
    return NULL;
}

const @Module* @begin(void) { return modules; }
const @Module* @end(void) { return modules + module_count; }
const @Program* @programs_begin(void) { return programs; }
const @Program* @programs_end(void) { return programs + program_count; }
const void* @pack_data(void) { return pack; }
size_t @pack_size(void) { return sizeof pack; }

const @Module* @find(@Text name, const @Define* defines, size_t count, @Text variant) {
    const Key* key = search(module_keys, module_key_count, name, defines, count, variant);
    return key ? modules + key->position : NULL;
}

const @Program* @find_program(@Text name, const @Define* defines, size_t count, @Text variant) {
    const Key* key = search(program_keys, program_key_count, name, defines, count, variant);
    return key ? programs + key->position : NULL;
}
)";

}  // namespace shaderc_cook
