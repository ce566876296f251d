#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE CholeskyFactor::CholeskyFactor(Matrix a)
    : lower_(std::move(a)), succeeded_(factor_in_place(lower_)) {}

BQUAD_INLINE CholeskyFactor CholeskyFactor::from_lower(Matrix lower) {
  CholeskyFactor factor;
  factor.lower_ = std::move(lower);
  factor.succeeded_ = true;
  return factor;
}

BQUAD_INLINE double CholeskyFactor::smallest_pivot() const {
  return square(diagonal_of(lower_).minCoeff());
}

BQUAD_INLINE double CholeskyFactor::log_determinant() const {
  double total = 0;
  for (Index i = 0; i < size(); ++i) {
    total += 2 * std::log(lower_(i, i));
  }
  return total;
}

BQUAD_INLINE Matrix CholeskyFactor::whiten(Matrix b) const {
  solve_triangular(lower_, As::is, b);
  return b;
}

BQUAD_INLINE Matrix CholeskyFactor::finish_solve(Matrix b) const {
  solve_triangular(lower_, As::transposed, b);
  return b;
}

BQUAD_INLINE Matrix CholeskyFactor::solve(Matrix b) const {
  return finish_solve(whiten(std::move(b)));
}

BQUAD_INLINE Matrix CholeskyFactor::colour(const ConstBlock& b) const {
  Matrix result = Matrix::Zero(b.rows(), b.cols());
  for (Index k = 0; k < size(); ++k) {
    for (Index column = 0; column < b.cols(); ++column) {
      add_multiple(&result(k, column), b(k, column), &lower_(k, k), size() - k);
    }
  }
  return result;
}

BQUAD_INLINE Matrix CholeskyFactor::inverse() && {
  invert_factor_in_place(lower_);
  return std::move(lower_);
}

BQUAD_INLINE Matrix CholeskyFactor::inverse() const& { return CholeskyFactor(*this).inverse(); }

BQUAD_INLINE Vector CholeskyFactor::inverse_diagonal() const {
  // The squared norms of the columns of L^-1, a panel at a time, skipping the zeros above it.
  const Index panel = std::clamp<Index>(size() / 8 / 24 * 24, 48, 384);
  const double work = square(static_cast<double>(size())) / 256;
  Vector diagonal(size());
  parallel_ranges(size(), panel, work, [&](Index first, Index count) {
    const Index rest = size() - first;
    Matrix rows = Matrix::Zero(count, rest);
    add_to_diagonal(rows, 1);
    solve_triangular_rows(lower_.bottomRightCorner(rest, rest), rows);
    std::copy_n(row_products(rows, rows).data(), count, diagonal.data() + first);
  });
  return diagonal;
}

}  // namespace bquad::detail
