#pragma once

#include <bquad/numerics/dense.hpp>
#include <utility>

namespace bquad::detail {

/// The factor L of A = L L'. Only the lower triangle of A is read, and only that of L is written.
class CholeskyFactor {
 public:
  CholeskyFactor() = default;
  explicit CholeskyFactor(Matrix a) : lower_(std::move(a)), succeeded_(factor_in_place(lower_)) {}

  [[nodiscard]] bool succeeded() const { return succeeded_; }
  [[nodiscard]] Index size() const { return lower_.rows(); }
  [[nodiscard]] const Matrix& lower() const { return lower_; }
  [[nodiscard]] double smallest_pivot() const { return square(lower_.diagonal().minCoeff()); }

  [[nodiscard]] double log_determinant() const {
    double total = 0;
    for (Index i = 0; i < size(); ++i) {
      total += 2 * std::log(lower_(i, i));
    }
    return total;
  }

  /// L^-1 b
  [[nodiscard]] Matrix whiten(Matrix b) const {
    if (b.cols() != 1) {
      solve_triangular(lower_, As::is, b);
      return b;
    }
    // For one vector, a blocked solve would spend most of its time copying L.
    for (Index k = 0; k < size(); ++k) {
      b(k, 0) /= lower_(k, k);
      b.col(0).tail(size() - k - 1) -= b(k, 0) * lower_.col(k).tail(size() - k - 1);
    }
    return b;
  }

  /// L'^-1 b, which completes a solve that `whiten` began.
  [[nodiscard]] Matrix finish_solve(Matrix b) const {
    if (b.cols() != 1) {
      solve_triangular(lower_, As::transposed, b);
      return b;
    }
    for (Index k = size() - 1; k >= 0; --k) {
      b(k, 0) = (b(k, 0) - lower_.col(k).tail(size() - k - 1).dot(b.col(0).tail(size() - k - 1))) /
                lower_(k, k);
    }
    return b;
  }

  /// A^-1 b
  [[nodiscard]] Matrix solve(Matrix b) const { return finish_solve(whiten(std::move(b))); }

  /// L b
  [[nodiscard]] Matrix colour(const ConstBlock& b) const {
    Matrix result = Matrix::Zero(b.rows(), b.cols());
    for (Index k = 0; k < size(); ++k) {
      for (Index column = 0; column < b.cols(); ++column) {
        result.col(column).tail(size() - k) += b(k, column) * lower_.col(k).tail(size() - k);
      }
    }
    return result;
  }

  /// The lower triangle of A^-1, in the factor's own storage.
  [[nodiscard]] Matrix inverse() && {
    invert_factor_in_place(lower_);
    return std::move(lower_);
  }

  [[nodiscard]] Matrix inverse() const& { return CholeskyFactor(*this).inverse(); }

 private:
  Matrix lower_;
  bool succeeded_ = false;
};

}  // namespace bquad::detail
