#pragma once

#include <array>
#include <bquad/core/types.hpp>
#include <cmath>
#include <numbers>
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
inline const LineRule& gauss_legendre(int order) {
  static const auto rules = [] {
    std::array<LineRule, max_gauss_order + 1> all;
    for (int n = 1; n <= max_gauss_order; ++n) {
      for (int i = 0; i < n; ++i) {
        double root = -std::cos(std::numbers::pi * (i + 0.75) / (n + 0.5));
        double slope = 0;
        for (int newton_step = 0; newton_step < 8; ++newton_step) {
          const auto p = legendre(root);
          slope = n * (root * p[n] - p[n - 1]) / ((root - 1) * (root + 1));
          root -= p[n] / slope;
        }
        all[n].nodes.push_back((1 + root) / 2);
        all[n].weights.push_back(1 / ((1 - root) * (1 + root) * slope * slope));
      }
    }
    return all;
  }();
  return rules[order];
}

}  // namespace bquad::detail
