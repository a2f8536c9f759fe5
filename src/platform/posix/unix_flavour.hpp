// Where Linux and macOS part ways inside code that they otherwise share.
#pragma once

namespace shaderc_cook {

/// A locale that knows the letters of every script.
extern const char* const unicode_locale;

/// If the parent has died already, the closed pipe ends the worker.
void die_with_parent();

}  // namespace shaderc_cook
