// The parts of a manifest that describe programs and their layouts.
#include <map>

#include "plan/manifest_objects.hpp"
#include "plan/naming.hpp"
#include "runtime/bindings.hpp"

namespace shaderc_cook {
namespace {

std::uint32_t set_number_of(const JsonNode& node) {
    const auto set = json_as<std::uint32_t>(node);
    if (set >= max_descriptor_sets) node.reject(concat("set numbers end at ", max_descriptor_sets - 1));
    return set;
}

/// Stages, "all" and "all_graphics", as Vulkan means those.
std::vector<Stage> stages_of(const JsonNode& list) {
    std::vector<Stage> stages;
    for (const JsonNode& node : one_or_more(list)) {
        if (node.text != "all" && node.text != "all_graphics") {
            add_unique(stages, stage_named_by(node));
            continue;
        }
        const auto last = static_cast<unsigned>(node.text == "all" ? Stage::callable : Stage::fragment);
        for (unsigned stage = 0; stage <= last; ++stage) add_unique(stages, static_cast<Stage>(stage));
    }
    return stages;
}

std::string engine_name_of(const JsonNode& node) {
    if (node.expect(JsonKind::string).text.empty()) node.reject("a name cannot be empty");
    return node.text;
}

/// The keys that a change to a binding and the description of one have in common.
template <class T>
void read_binding_details(const ObjectReader& object, T& binding) {
    object.read("count", binding.count);
    for (const JsonNode& node : object.list("flags")) add_unique(binding.flags, json_as<BindingFlag>(node));
    if (const JsonNode* node = object.find("stages")) binding.stages = stages_of(*node);
    if (const JsonNode* names = object.find("immutableSamplers")) {
        for (const JsonNode& node : one_or_more(*names)) binding.immutable_samplers.push_back(engine_name_of(node));
    }
    for (const JsonNode& node : object.list("mutable"))
        add_unique(binding.mutable_types, json_as<DescriptorType>(node));
}

Placed<BindingOverride> override_of(const JsonNode& node) {
    const ObjectReader object(node, ManifestPart::binding);
    BindingOverride change;
    object.read("name", change.name);
    object.read("set", change.set);
    object.read("binding", change.binding);
    object.read("dynamic", change.dynamic);
    read_binding_details(object, change);
    if (change.name.empty() && !change.binding) node.reject(R"(choose a binding by "name", or by "set" and "binding")");
    return {std::move(change), node.offset};
}

Binding described_binding_of(const JsonNode& node) {
    const ObjectReader object(node, ManifestPart::set_binding);
    Binding binding{json_as<std::uint32_t>(object.required("binding"))};
    read_binding_details(object, binding);
    const bool is_type_implied = !binding.mutable_types.empty() && object.find("type") == nullptr;
    binding.type = is_type_implied ? DescriptorType::mutable_type : json_as<DescriptorType>(object.required("type"));
    if (binding.stages.empty()) object.required("stages").reject("a binding needs at least one stage");
    if (binding.count == 0) node.reject("a binding needs a count of at least 1");
    return binding;
}

/// All but its number.
SetOverride set_change_of(const ObjectReader& object) {
    SetOverride change;
    object.read("flags", change.flags);
    if (const JsonNode* node = object.find("external")) change.external = engine_name_of(*node);
    if (object.find("bindings") != nullptr) change.bindings.emplace();
    std::set<std::uint32_t> numbers;
    for (const JsonNode& node : object.list("bindings")) {
        if (!numbers.insert(change.bindings->emplace_back(described_binding_of(node)).binding).second)
            node.reject("the binding is listed twice");
    }
    return change;
}

Placed<SetOverride> set_override_of(const JsonNode& node) {
    const ObjectReader object(node, ManifestPart::set);
    SetOverride change = set_change_of(object);
    change.set = set_number_of(object.required("set"));
    return {std::move(change), node.offset};
}

SharedSetEntry shared_set_of(const JsonNode& node) {
    if (node.kind != JsonKind::object) return {.layout = {set_number_of(node)}, .place = node.offset};
    const ObjectReader object(node, ManifestPart::shared_set);
    SharedSetEntry entry{.layout = set_change_of(object), .place = node.offset};
    object.read("pushConstants", entry.shares_push_constants);
    const JsonNode* programs = object.find("programs");
    const bool has_own_numbers = programs != nullptr && programs->kind == JsonKind::object;
    if (has_own_numbers && object.find("set") != nullptr)
        object.required("set").reject(R"("programs" gives each program its set number, so leave "set" out)");
    if (!has_own_numbers) entry.layout.set = set_number_of(object.required("set"));
    if (programs == nullptr) return entry;
    entry.members.emplace();
    for (const JsonNode& member : has_own_numbers ? object.entries("programs") : object.list("programs")) {
        entry.members->push_back({has_own_numbers ? member.key : json_as<std::string>(member),
                                  has_own_numbers ? set_number_of(member) : entry.layout.set, member.offset});
    }
    return entry;
}

ProgramStage program_stage_of(const JsonNode& node) {
    if (node.kind != JsonKind::object) return {.source = path_text_of(node), .place = node.offset};
    const ObjectReader object(node, ManifestPart::stage);
    ProgramStage stage{.source = path_text_of(object.required("source")), .place = node.offset};
    object.read("variant", stage.variant);
    object.read("entry", stage.entry);
    return stage;
}

std::vector<ProgramStage> program_stages_of(std::span<const JsonNode> nodes) {
    std::vector<ProgramStage> stages;
    for (const JsonNode& node : nodes) stages.push_back(program_stage_of(node));
    return stages;
}

ProgramDeclaration program_of(const JsonNode& node) {
    ProgramDeclaration program{.name = node.key, .place = node.offset};
    if (node.kind == JsonKind::object) {
        const ObjectReader object(node, ManifestPart::program);
        if (const JsonNode* each = object.find("each")) program.each = program_stage_of(*each);
        program.stages = program_stages_of(object.list("stages"));
        for (const JsonNode& group : object.list("groups"))
            program.groups.push_back(program_stages_of(one_or_more(group)));
        for (const JsonNode& entry : object.list("bindings")) program.bindings.push_back(override_of(entry));
        for (const JsonNode& entry : object.list("sets")) program.sets.push_back(set_override_of(entry));
    } else {
        program.stages = program_stages_of(node.expect(JsonKind::list).children);
    }
    require(node, check_program_name(program.name, program.each.has_value()));
    const auto is_empty = [](const std::vector<ProgramStage>& group) { return group.empty(); };
    if (!program.each && program.stages.empty() && std::ranges::all_of(program.groups, is_empty))
        node.reject("a program needs at least one stage");
    return program;
}

/// One name stands for one Vulkan object, so it cannot have two descriptions.
void check_descriptions_agree(const JsonNode& node, std::map<std::string, std::uint64_t>& described) {
    if (node.kind != JsonKind::object || node.find("external") == nullptr || node.find("bindings") == nullptr) return;
    const SetOverride change = set_change_of(ObjectReader(node, ManifestPart::shared_set));
    const std::uint64_t hash = stable_hash(SetLayout{.bindings = *change.bindings, .flags = change.flags});
    if (described.try_emplace(change.external, hash).first->second != hash)
        node.reject(concat("another entry describes '", change.external, "' differently"));
}

}  // namespace

void read_programs(const ObjectReader& top, Manifest& manifest) {
    for (const JsonNode& node : top.entries("programs")) manifest.programs.push_back(program_of(node));
    for (const JsonNode& node : top.list("bindings")) manifest.bindings.push_back(override_of(node));
    for (const JsonNode& node : top.list("sets")) {
        if (manifest.programs.empty()) node.reject("there are no \"programs\" to have this set");
        manifest.sets.push_back(set_override_of(node));
    }
    for (const JsonNode& node : top.list("sharedSets")) {
        manifest.shared_sets.push_back(shared_set_of(node));
        if (manifest.programs.empty()) node.reject("there are no \"programs\" to share a set");
    }
    std::vector<const JsonNode*> lists{top.find("sets"), top.find("sharedSets")};
    for (const JsonNode& program : top.entries("programs")) lists.push_back(program.find("sets"));
    std::erase(lists, nullptr);
    std::map<std::string, std::uint64_t> described;
    for (const JsonNode* list : lists) {
        for (const JsonNode& node : list->children) check_descriptions_agree(node, described);
    }
}

}  // namespace shaderc_cook
