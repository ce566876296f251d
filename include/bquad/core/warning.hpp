#pragma once

#include <string>
#include <vector>

namespace bquad {

/// A doubt about a result. The codes are listed in docs/reference.md.
struct Warning {
  std::string code{};
  std::string message{};
};

namespace detail {

/// Adds the warning unless one with its code is there already.
void warn(std::vector<Warning>& warnings, Warning warning);

void warn_all(std::vector<Warning>& warnings, const std::vector<Warning>& more);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/core/warning.ipp>
#endif
