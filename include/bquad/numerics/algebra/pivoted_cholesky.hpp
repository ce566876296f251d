#pragma once

#include <bquad/core/random.hpp>
#include <bquad/core/shared.hpp>
#include <vector>

namespace bquad::detail {

/// A low-rank factor, K ~ L L', that grows a block at a time. Each block's pivots are the best of
/// some rows drawn in proportion to what is left of the diagonal, so that the work is in matrix
/// products and the pivots do not crowd together.
class PivotedCholesky {
 public:
  /// Gives K's entries for the listed rows, or all rows if null, and the listed columns.
  using Entries =
      Closure<Matrix(const std::vector<Index>* rows, const std::vector<Index>& columns)>;

  /// Pivots below `resolution` times the largest diagonal entry are taken for rounding.
  PivotedCholesky(Vector diagonal, Entries entries, double resolution);

  [[nodiscard]] Index rank() const { return factor_.cols(); }
  [[nodiscard]] const Matrix& factor() const { return factor_; }
  [[nodiscard]] const std::vector<Index>& pivots() const { return pivots_; }

  /// trace(K - L L')
  [[nodiscard]] double residual_trace() const;

  /// Adds between 1 and `most` columns; false if nothing but rounding is left.
  bool grow(Index most);

 private:
  std::vector<Index> draw_candidates(Index largest, Index count);

  void append(const std::vector<Index>& columns, const Matrix& pivot_factor);

  Entries entries_;
  Vector rest_;
  double floor_;
  Matrix factor_;
  std::vector<Index> pivots_;
  Random random_{0};
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/algebra/pivoted_cholesky.ipp>
#endif
