// Differences between two structs, by their field lists, as lines such as "Scene.viewProj: offset 0 -> 16".
#pragma once

#include <map>

#include "runtime/json_writer.hpp"
#include "runtime/members.hpp"
#include "shaderc_cook/permutations.hpp"
#include "shaderc_cook/program.hpp"

namespace shaderc_cook {

// What to call a list's element. Elements with one label are compared with each other.
inline std::string label_of(const Member& member) { return member.name; }
inline std::string label_of(const Resource& resource) { return resource.name; }
inline std::string label_of(const BufferLayout& buffer) { return buffer.name; }
inline std::string label_of(const InlineBlock& block) { return block.name; }
inline std::string label_of(const Variable& variable) { return variable.name; }
inline std::string label_of(const SpecConstant& constant) { return constant.name; }
inline std::string label_of(const Payload& payload) { return payload.value.name; }
inline std::string label_of(const ProgramModule& module) { return concat(module.stage, " stage"); }
inline std::string label_of(const SetLayout& layout) { return concat("set ", layout.set); }
inline std::string label_of(const Binding& binding) { return concat("binding ", binding.binding); }
inline std::string label_of(const PushConstantRange& range) { return join(range.stages, "+"); }
inline std::string label_of(const Define& define) { return define.name; }
template <class T>
std::string label_of(const InStages<T>& declared) {
    return label_of(declared.value);
}

// What to say of an element that came or went.
inline std::string summary_of(const Member& member) { return concat(type_text(member), " at offset ", member.offset); }
inline std::string summary_of(const Variable& v) { return concat(type_text(v), " at location ", v.location); }
inline std::string summary_of(const SpecConstant& constant) { return concat(constant.type, ", id ", constant.id); }
inline std::string summary_of(const Binding& binding) { return concat(binding.type); }
inline std::string summary_of(const Resource& r) { return concat(r.type, " at set ", r.set, " binding ", r.binding); }
template <class T>
std::string summary_of(const InStages<T>& declared) {
    return summary_of(declared.value);
}
template <class T>
std::string summary_of(const T& /*told by its label*/) {
    return {};
}

class FieldDiff {
public:
    /// Covers the hashed fields only.
    template <Described T>
    static std::vector<std::string> between(const T& before, const T& after) {
        FieldDiff diff;
        diff.compare_fields("", before, after);
        return std::move(diff.lines_);
    }

private:
    template <Described T>
    void compare_fields(const std::string& path, const T& before, const T& after) {
        for_each_field<T>([&](const auto& row) {
            if (row.is_hashed && before.*row.member != after.*row.member) {
                compare(path, row.name, before.*row.member, after.*row.member);
            }
        });
    }

    template <class T>
    void compare(const std::string& path, std::string_view key, const T& before, const T& after) {
        if constexpr (std::same_as<T, BufferLayout>) {
            compare_fields(after.name.empty() ? path : after.name, before, after);
        } else if constexpr (Described<T>) {
            compare_fields(path, before, after);
        } else if constexpr (Optional<T>) {
            if (before && after) return compare(path, key, *before, *after);
            report(path, key, before, after);
        } else if constexpr (requires { label_of(before.front()); }) {
            compare_lists(path.empty() ? prefix_for(key) : path + '.', before, after);
            if constexpr (std::same_as<T, std::vector<ProgramModule>>) compare_order(before, after);
        } else {
            report(path, key, before, after);
        }
    }

    template <class T>
    void compare_lists(const std::string& prefix, const std::vector<T>& before, const std::vector<T>& after) {
        const auto path_of = [&](const T& element) {
            const std::string label = label_of(element);
            return prefix + (label.empty() ? "(unnamed)" : label);
        };
        const auto came_or_went = [&](const T& element, std::string_view what) {
            const std::string summary = summary_of(element);
            lines_.push_back(concat(path_of(element), ": ", what, summary.empty() ? "" : concat(" (", summary, ')')));
        };
        std::multimap<std::string, const T*> unmatched;
        for (const T& element : before) unmatched.emplace(label_of(element), &element);
        for (const T& element : after) {
            const std::string label = label_of(element);
            const auto old = unmatched.lower_bound(label);
            if (old == unmatched.end() || old->first != label) {
                came_or_went(element, "added");
            } else {
                compare_fields(path_of(element), *old->second, element);
                unmatched.erase(old);
            }
        }
        for (const auto& [label, element] : unmatched) came_or_went(*element, "removed");
    }

    /// A shader binding table counts on the order of ray tracing stages.
    void compare_order(const std::vector<ProgramModule>& before, const std::vector<ProgramModule>& after) {
        const auto stages_of = [](const std::vector<ProgramModule>& modules) {
            std::vector<Stage> stages;
            stages.reserve(modules.size());
            for (const ProgramModule& module : modules) stages.push_back(module.stage);
            return stages;
        };
        const std::vector<Stage> old_order = stages_of(before);
        const std::vector<Stage> new_order = stages_of(after);
        if (old_order != new_order &&
            std::is_permutation(old_order.begin(), old_order.end(), new_order.begin(), new_order.end()))
            report("", "order of the modules", old_order, new_order);
    }

    static std::string prefix_for(std::string_view list) {
        static const std::map<std::string_view, std::string_view> nouns{{"inputs", "input "},
                                                                        {"vertexInputs", "input "},
                                                                        {"outputs", "output "},
                                                                        {"fragmentOutputs", "output "},
                                                                        {"specConstants", "constant "},
                                                                        {"pushConstants", "push constants "},
                                                                        {"payloads", "payload "},
                                                                        {"pushConstantRanges", "push range "},
                                                                        {"defines", "-D"}};
        const auto noun = nouns.find(list);
        return noun == nouns.end() ? "" : std::string(noun->second);
    }

    template <class T>
    static std::string shown(const T& value) {
        const std::string json = json_text(value, JsonStyle::one_line);
        if (json == "null" || json == "\"\"") return "(none)";
        return json.starts_with('"') ? json.substr(1, json.size() - 2) : json;
    }

    template <class T>
    void report(const std::string& path, std::string_view key, const T& before, const T& after) {
        lines_.push_back(concat(path, path.empty() ? "" : ": ", key, ' ', shown(before), " -> ", shown(after)));
    }

    std::vector<std::string> lines_;
};

}  // namespace shaderc_cook
