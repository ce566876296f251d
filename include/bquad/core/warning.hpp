#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace bquad {

/// A doubt about a result. The codes are listed in docs/reference.md.
struct Warning {
  std::string code{};
  std::string message{};
};

namespace detail {

/// Adds the warning unless one with its code is there already.
inline void warn(std::vector<Warning>& warnings, Warning warning) {
  if (std::none_of(warnings.begin(), warnings.end(),
                   [&](const Warning& other) { return other.code == warning.code; })) {
    warnings.push_back(std::move(warning));
  }
}

inline void warn_all(std::vector<Warning>& warnings, const std::vector<Warning>& more) {
  for (const Warning& warning : more) {
    warn(warnings, warning);
  }
}

}  // namespace detail
}  // namespace bquad
