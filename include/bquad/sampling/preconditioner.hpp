#pragma once

#include <bquad/numerics/algebra/eigensystem.hpp>

namespace bquad::detail {

/// Powers of P = I + L L'/noise, from the eigenvectors of L'L. It refers to L.
class Preconditioner {
 public:
  Preconditioner(const Matrix& factor, double noise);

  /// P^exponent v
  [[nodiscard]] Matrix power(double exponent, const Matrix& v) const;

  /// L L' v
  [[nodiscard]] Matrix low_rank_times(const Matrix& v) const;

 private:
  const Matrix& factor_;
  double noise_;
  Eigensystem eigen_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/sampling/preconditioner.ipp>
#endif
