// A cook's stages and programs, in the forms that the header, the embedded source and the pack are written from.
#pragma once

#include "codegen/header.hpp"
#include "cook/stages.hpp"
#include "runtime/catalog.hpp"

namespace shaderc_cook {

/// The results point into this object and into the stages' contents. Ask for them only if nothing has failed.
class Inventory {
public:
    /// `programs` has a product for each of the plan's, or will have.
    Inventory(const Plan& plan, const StageResults& stages, const std::vector<const Product*>& programs)
        : plan_(plan), stages_(stages), programs_(programs) {}

    /// Spares reading it back.
    void keep(const Program& program) { by_hash_.try_emplace(program.stable_hash, program); }

    Result<std::vector<HeaderStage>> header_stages();
    Result<std::vector<HeaderProgram>> header_programs();

    /// Sorted.
    Result<Catalog> catalog();

private:
    struct Linked {
        const Program* program = nullptr;   ///< Its modules' files may be another permutation's.
        std::vector<std::uint32_t> jobs{};  ///< For each module.
        std::vector<const Sidecar*> sidecars{};
    };

    Result<Linked> linked(std::size_t program);
    [[nodiscard]] HeaderName name_of_job(const Job& job) const;
    [[nodiscard]] HeaderName name_of_program(const PlannedProgram& planned) const;

    const Plan& plan_;
    const StageResults& stages_;
    const std::vector<const Product*>& programs_;
    std::map<std::uint64_t, Program> by_hash_;
};

}  // namespace shaderc_cook
