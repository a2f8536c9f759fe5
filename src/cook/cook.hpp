// A whole cook: plan, stages, what derives from them, orphans, record.
#pragma once

#include "cook/equipment.hpp"
#include "cook/outcome.hpp"
#include "cook/stages.hpp"
#include "plan/request.hpp"

namespace shaderc_cook {

/// When it returns, the outputs match the inputs as they are then: if a file changed meanwhile, it has cooked again.
CookResult cook(const CookRequest& request, Equipment& equipment, const Progress& progress);

}  // namespace shaderc_cook
