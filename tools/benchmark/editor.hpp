#pragma once

#include "platform/files.hpp"
#include "runtime/strings.hpp"
#include "shaderc_cook/sidecar.hpp"
#include "workspace.hpp"

namespace shaderc_cook::benchmark {

/// Saves one stage with a new constant each time, which changes both of its outputs. In the end it restores the stage.
class Editor {
public:
    explicit Editor(const TreeBuilds& builds)
        : stage_(builds.stages()[builds.stages().size() / 2]),
          path_(builds.sources() / stage_),
          module_(builds.scratch() / "ours" / (stage_ + ".spv")),
          original_(read_file(path_)->bytes) {}

    Editor(const Editor&) = delete;
    Editor& operator=(const Editor&) = delete;
    ~Editor() { write_file(path_, original_); }

    [[nodiscard]] const std::string& stage() const { return stage_; }
    [[nodiscard]] const std::string& module() const { return module_; }

    void save() {
        write_file(path_, concat(original_, "\nlayout(constant_id = 900) const int EDIT = ", ++edits_, ";\n"));
    }

    void check() const {
        const auto cooked = load_stage(module_);
        if (!cooked || cooked->sidecar.reflection.spec_constants.empty() ||
            cooked->sidecar.reflection.spec_constants.back().default_value !=
                ConstantValue(static_cast<double>(edits_))) {
            throw std::runtime_error("the edit did not reach " + module_);
        }
    }

private:
    std::string stage_;
    std::string path_;
    std::string module_;
    std::string original_;
    unsigned edits_ = 0;
};

}  // namespace shaderc_cook::benchmark
