#pragma once

#include <bquad/numerics/dense.hpp>

namespace bquad::detail {

/// Powers of P = I + L L'/noise, from the eigenvectors of L'L. It refers to L.
class Preconditioner {
 public:
  Preconditioner(const Matrix& factor, double noise) : factor_(factor), noise_(noise) {
    if (factor.cols() == 0) {
      return;
    }
    // Lanczos magnifies rounding, so a draw repeats only if every product rounds the same way.
    const Matrix inner = repeatable_product(factor, As::transposed, factor);
    on_one_thread([&] { eigen_ = symmetric_eigensystem(inner); });
  }

  /// P^exponent v
  [[nodiscard]] Matrix power(double exponent, const Matrix& v) const {
    if (factor_.cols() == 0) {
      return v;
    }
    Vector gains = eigen_.values.cwiseMax(epsilon * noise_);
    for (double& value : gains) {
      value = std::expm1(exponent * std::log1p(value / noise_)) / value;
    }
    const Matrix modes =
        gains.asDiagonal() * repeatable_product(eigen_.vectors, As::transposed,
                                                repeatable_product(factor_, As::transposed, v));
    return v +
           repeatable_product(factor_, As::is, repeatable_product(eigen_.vectors, As::is, modes));
  }

  /// L L' v
  [[nodiscard]] Matrix low_rank_times(const Matrix& v) const {
    return repeatable_product(factor_, As::is, repeatable_product(factor_, As::transposed, v));
  }

 private:
  const Matrix& factor_;
  double noise_;
  Eigensystem eigen_;
};

}  // namespace bquad::detail
