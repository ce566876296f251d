#pragma once

#include <bquad/numerics/rules/gauss_legendre.hpp>
#include <cmath>
#include <numbers>

namespace bquad::detail {

BQUAD_INLINE const LineRule& gauss_legendre(int order) {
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
