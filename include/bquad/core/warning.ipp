#pragma once

#include <algorithm>
#include <bquad/core/warning.hpp>

namespace bquad::detail {

BQUAD_INLINE void warn(std::vector<Warning>& warnings, Warning warning) {
  if (std::none_of(warnings.begin(), warnings.end(),
                   [&](const Warning& other) { return other.code == warning.code; })) {
    warnings.push_back(std::move(warning));
  }
}

BQUAD_INLINE void warn_all(std::vector<Warning>& warnings, const std::vector<Warning>& more) {
  for (const Warning& warning : more) {
    warn(warnings, warning);
  }
}

}  // namespace bquad::detail
