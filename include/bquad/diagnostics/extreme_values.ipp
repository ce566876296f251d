#pragma once

#include <algorithm>
#include <bquad/diagnostics/extreme_values.hpp>
#include <bquad/models/warnings.hpp>

namespace bquad::detail {

BQUAD_INLINE std::vector<Warning> extreme_value_warnings(const Vector& y, double sd) {
  Vector gaps = y;
  std::nth_element(gaps.data(), gaps.data() + gaps.size() / 2, gaps.data() + gaps.size());
  gaps = (y.array() - gaps[gaps.size() / 2]).abs();
  return extreme_value_warnings({gaps.sum(), gaps.squaredNorm()}, y.size(), sd);
}

}  // namespace bquad::detail
