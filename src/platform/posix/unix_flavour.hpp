// Where Linux and macOS part ways inside code that they otherwise share.
#pragma once

namespace shaderc_cook {

/// If the parent has died already, the closed pipe ends the worker.
void die_with_parent();

}  // namespace shaderc_cook
