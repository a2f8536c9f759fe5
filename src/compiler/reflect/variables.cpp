// Stage inputs and outputs, flattened to one entry for each value that has a location.
#include "compiler/reflect/parsed_module.hpp"
#include "runtime/strings.hpp"

namespace shaderc_cook {
namespace {

using spirv_cross::SPIRType;

/// Qualifiers sit on the variable or on its members, depending on the compiler, and pass down to what is inside.
void add_qualifiers(Variable& variable, const spirv_cross::Bitset& decorations) {
    if (decorations.get(spv::DecorationPatch)) variable.patch = true;
    if (decorations.get(spv::DecorationPerPrimitiveEXT)) variable.per_primitive = true;
    if (decorations.get(spv::DecorationPassthroughNV)) variable.passthrough = true;
    if (decorations.get(spv::DecorationFlat)) variable.interpolation = Interpolation::flat;
    if (decorations.get(spv::DecorationNoPerspective)) variable.interpolation = Interpolation::noperspective;
    if (decorations.get(spv::DecorationPerVertexKHR)) variable.interpolation = Interpolation::per_vertex;
    if (decorations.get(spv::DecorationCentroid)) variable.sampling = Sampling::centroid;
    if (decorations.get(spv::DecorationSample)) variable.sampling = Sampling::sample;
}

bool has_per_vertex_dimension(Stage stage, bool is_input, const Variable& qualified) {
    if (qualified.patch) return false;
    if (!is_input) return stage == Stage::tess_control || stage == Stage::mesh;
    return (stage >= Stage::tess_control && stage <= Stage::geometry) ||
           qualified.interpolation == Interpolation::per_vertex;
}

class Flattener {
public:
    Flattener(const ParsedModule& module, std::vector<Variable>& list, std::uint32_t location, bool are_attributes)
        : module_(module), list_(list), next_location_(location), are_attributes_(are_attributes) {}

    void add(Variable variable, SpirvId type) {
        if (++visited_ > max_reflected_members) {
            throw ModuleError(concat("an input or output has more than ", max_reflected_members, " members"));
        }
        const ArrayLevels array = array_levels(module_, type);
        const SPIRType& element = module_.get_type(array.element);
        if (element.basetype != SPIRType::Struct || element.pointer) return add_value(std::move(variable), array);
        if (array.levels.empty()) return add_members(variable, type);
        const std::string name = variable.name;
        for (std::uint32_t index = 0; index < array.shape.dims[0]; ++index) {
            variable.name = concat(name, '[', index, ']');
            add(variable, module_.get_type(type).parent_type);
        }
    }

private:
    void add_value(Variable variable, const ArrayLevels& array) {
        const SPIRType& element = module_.get_type(array.element);
        const ValueType value =
            element.pointer ? ValueType{ScalarKind::unsigned_integer, 8} : module_.value_type_of(element);
        variable.location = next_location_;
        variable.type = element.pointer ? "pointer" : spelling_of(value);
        variable.array_count = array.count;
        variable.array = array.shape;
        if (are_attributes_) variable.format = vertex_format_of(value);
        next_location_ += array.count * value.columns * value.column_locations();
        list_.push_back(std::move(variable));
    }

    void add_members(const Variable& outer, SpirvId type) {
        const auto& member_types = module_.get_type(type).member_types;
        for (std::uint32_t i = 0; i < member_types.size(); ++i) {
            const spirv_cross::Bitset& decorations = module_.get_member_decoration_bitset(type, i);
            if (decorations.get(spv::DecorationBuiltIn)) continue;
            if (decorations.get(spv::DecorationLocation)) {
                next_location_ = module_.get_member_decoration(type, i, spv::DecorationLocation);
            }
            Variable member = outer;
            append(member.name, outer.name.empty() ? "" : ".", module_.name_of_member(type, i));
            member.component = module_.get_member_decoration(type, i, spv::DecorationComponent);
            add_qualifiers(member, decorations);
            add(std::move(member), member_types[i]);
        }
    }

    const ParsedModule& module_;
    std::vector<Variable>& list_;
    std::uint32_t next_location_;
    bool are_attributes_;
    std::size_t visited_ = 0;
};

}  // namespace

LocationGroup reflect_variable(const ParsedModule& module, const spirv_cross::SPIRVariable& variable,
                               Reflection& reflection) {
    const SpirvId id = variable.self;
    if (module.has_decoration(id, spv::DecorationBuiltIn)) return {};
    Variable outer{.name = module.name_of_id(id),
                   .component = module.get_decoration(id, spv::DecorationComponent),
                   .index = module.get_decoration(id, spv::DecorationIndex)};
    add_qualifiers(outer, module.get_decoration_bitset(id));

    SpirvId type = module.get_type(variable.basetype).parent_type;
    Variable first_member = outer;
    add_qualifiers(first_member, module.get_member_decoration_bitset(module.get_type(type).self, 0));
    const bool is_input = variable.storage == spv::StorageClassInput;
    if (has_per_vertex_dimension(reflection.stage, is_input, first_member) && module.is_array_type(type)) {
        type = module.get_type(type).parent_type;
    }
    std::vector<Variable>& list = is_input ? reflection.inputs : reflection.outputs;
    const std::size_t first = list.size();
    Flattener(module, list, module.get_decoration(id, spv::DecorationLocation),
              is_input && reflection.stage == Stage::vertex)
        .add(std::move(outer), type);
    LocationGroup group;
    if (module.get_type(type).basetype != SPIRType::Struct) return group;
    for (const Variable& member : std::span(list).subspan(first)) group.locations.push_back(member.location);
    std::sort(group.locations.begin(), group.locations.end());
    group.locations.erase(std::unique(group.locations.begin(), group.locations.end()), group.locations.end());
    return group;
}

}  // namespace shaderc_cook
