#pragma once

#include <array>
#include <vector>

namespace bquad::detail {

/// Nodes and weights on a line.
struct LineRule {
  std::vector<double> nodes;
  std::vector<double> weights;
};

inline constexpr int max_gauss_order = 12;

/// The Legendre polynomials P_0 ... P_max_gauss_order at x.
inline std::array<double, max_gauss_order + 1> legendre(double x) {
  std::array<double, max_gauss_order + 1> values{1, x};
  for (int n = 2; n <= max_gauss_order; ++n) {
    values[n] = ((2 * n - 1) * x * values[n - 1] - (n - 1) * values[n - 2]) / n;
  }
  return values;
}

/// The Gauss-Legendre rule on [0, 1], with ascending nodes.
const LineRule& gauss_legendre(int order);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/rules/gauss_legendre.ipp>
#endif
