#pragma once

#include <bquad/core/types.hpp>

namespace bquad::detail {

/// The factor L of A = L L'. Only the lower triangle of A is read, and only that of L is written.
class CholeskyFactor {
 public:
  CholeskyFactor() = default;
  explicit CholeskyFactor(Matrix a);

  /// From an L that was found elsewhere.
  static CholeskyFactor from_lower(Matrix lower);

  [[nodiscard]] bool succeeded() const { return succeeded_; }
  [[nodiscard]] Index size() const { return lower_.rows(); }
  [[nodiscard]] const Matrix& lower() const { return lower_; }
  [[nodiscard]] double smallest_pivot() const;

  [[nodiscard]] double log_determinant() const;

  /// L^-1 b
  [[nodiscard]] Matrix whiten(Matrix b) const;

  /// L'^-1 b, which completes a solve that `whiten` began.
  [[nodiscard]] Matrix finish_solve(Matrix b) const;

  /// A^-1 b
  [[nodiscard]] Matrix solve(Matrix b) const;

  /// L b
  [[nodiscard]] Matrix colour(const ConstBlock& b) const;

  /// The lower triangle of A^-1, in the factor's own storage.
  [[nodiscard]] Matrix inverse() &&;

  [[nodiscard]] Matrix inverse() const&;

  /// Its diagonal alone, in half of the time and with no second matrix.
  [[nodiscard]] Vector inverse_diagonal() const;

 private:
  Matrix lower_;
  bool succeeded_ = false;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/algebra/cholesky.ipp>
#endif
