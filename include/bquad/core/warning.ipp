#pragma once

#include <algorithm>
#include <bquad/core/compiled.hpp>
#include <bquad/core/warning.hpp>

namespace bquad::detail {

BQUAD_INLINE Warning advising(std::string code, Advice advice, std::vector<std::ptrdiff_t> rows) {
  std::string place;
  for (const std::ptrdiff_t row : rows) {
    place += (place.empty() ? "Row " : ", row ") + std::to_string(row);
  }
  std::string message = place + (rows.empty() ? "" : " (counting from 0): ") + advice.text() + ".";
  return {std::move(code), std::move(message), std::move(advice), std::move(rows)};
}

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
