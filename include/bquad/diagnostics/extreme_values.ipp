#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/extreme_values.hpp>
#include <bquad/models/warnings.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE std::vector<Warning> extreme_value_warnings(const Vector& y, double sd) {
  const double median = value_of_rank(y, y.size() / 2);
  const Vector gaps = tabulate(y.size(), [&](Index i) { return std::abs(y[i] - median); });
  return extreme_value_warnings({gaps.sum(), gaps.squaredNorm()}, y.size(), sd);
}

}  // namespace bquad::detail
