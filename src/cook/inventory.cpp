#include "cook/inventory.hpp"

#include "runtime/path_strings.hpp"

namespace shaderc_cook {

HeaderName Inventory::name_of_job(const Job& job) const {
    const Family& family = *job.family;
    return {plan_.sources[job.source].name,
            {relative_path(job.output, plan_.output_root), family.variant, family.choices(job.permutation)},
            !family.variant.empty() || !family.matrix.empty() || family.listed,
            family.entry && !family.variant.empty()};
}

HeaderName Inventory::name_of_program(const PlannedProgram& planned) const {
    const NamedProgram& named = plan_.named_programs[planned.named];
    HeaderName name{named.name, planned.permutation, named.has_permutations};
    name.permutation.file = relative_path(planned.permutation.file, plan_.output_root);
    return name;
}

Result<Inventory::Linked> Inventory::linked(std::size_t program) {
    const Product& product = *programs_[program];
    if (!by_hash_.contains(product.hashes.stable)) {
        const auto json = stages_.contents->bytes_of(product.outputs.at(0));
        if (!json) return json.error();
        const auto parsed = parse_program(*json, plan_.programs[program].permutation.file);
        if (!parsed) return parsed.error().diagnostic;
        keep(*parsed);
    }
    Linked result{&by_hash_.at(product.hashes.stable)};
    std::vector<std::size_t> jobs = plan_.programs[program].jobs;
    for (const ProgramModule& module : result.program->modules) {
        // Stages with one interface are of one kind, and linking keeps those in order.
        const auto job = std::ranges::find_if(
            jobs, [&](std::size_t one) { return stages_.products[one]->hashes.stable == module.stable_hash; });
        if (job == jobs.end())
            return Diagnostic{plan_.programs[program].permutation.file, 0, "this was linked from other stages"};
        const auto sidecar = stages_.contents->sidecar_of(*stages_.products[*job]);
        if (!sidecar) return sidecar.error();
        result.jobs.push_back(static_cast<std::uint32_t>(*job));
        result.sidecars.push_back(*sidecar);
        jobs.erase(job);
    }
    return result;
}

Result<std::vector<HeaderStage>> Inventory::header_stages() {
    std::vector<HeaderStage> stages;
    for (std::size_t job = 0; job < plan_.jobs.size(); ++job) {
        if (!plan_.jobs[job].family->options.reflect) continue;
        const auto sidecar = stages_.contents->sidecar_of(*stages_.products[job]);
        if (!sidecar) return sidecar.error();
        stages.push_back({name_of_job(plan_.jobs[job]), *sidecar});
    }
    return stages;
}

Result<std::vector<HeaderProgram>> Inventory::header_programs() {
    std::vector<HeaderProgram> programs;
    for (std::size_t program = 0; program < plan_.programs.size(); ++program) {
        auto found = linked(program);
        if (!found) return found.error();
        programs.push_back({name_of_program(plan_.programs[program]), found->program, std::move(found->sidecars)});
    }
    return programs;
}

Result<Catalog> Inventory::catalog() {
    const auto key_of = [](HeaderName& name) {
        return permutation_key(name.family, name.permutation.variant, std::move(name.permutation.defines));
    };
    Catalog catalog;
    for (std::size_t index = 0; index < plan_.jobs.size(); ++index) {
        const Family& family = *plan_.jobs[index].family;
        const Product& product = *stages_.products[index];
        const auto module = stages_.contents->module_of(product);
        const auto sidecar = family.options.reflect ? stages_.contents->sidecar_of(product) : nullptr;
        if (!module || !sidecar) return module ? sidecar.error() : module.error();
        HeaderName name = name_of_job(plan_.jobs[index]);
        catalog.stages.push_back({key_of(name), name.permutation.file, family.entry ? family.entry->infix : "", *module,
                                  product.hashes.spirv, *sidecar});
    }
    for (std::size_t program = 0; program < plan_.programs.size(); ++program) {
        auto found = linked(program);
        if (!found) return found.error();
        HeaderName name = name_of_program(plan_.programs[program]);
        catalog.programs.push_back({key_of(name), name.permutation.file, found->program, std::move(found->jobs)});
    }
    return sorted(std::move(catalog));
}

}  // namespace shaderc_cook
