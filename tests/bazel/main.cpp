// Prints the volume of cube.comp's workgroup, if the sample's modules are embedded too.
#include <iostream>

#include "shaders.hpp"
#include "shaders_embedded.hpp"
#include "sizes.hpp"

int main() {
    const auto* module = shaders::embedded::find(shaders::compute_cull_comp::file);
    if (module == nullptr || module->size_bytes == 0) return 1;
    const auto& size = sizes::cube_comp::workgroup_size;
    std::cout << size[0] * size[1] * size[2] << '\n';
}
