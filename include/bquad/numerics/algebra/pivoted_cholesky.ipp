#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/pivoted_cholesky.hpp>
#include <bquad/numerics/categorical.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// Greedy pivots of a small symmetric matrix, until `most` are found or none is above `floor`. The
/// factor has a row for each row of the matrix.
inline std::pair<std::vector<Index>, Matrix> greedy_pivots(const Matrix& matrix, Index most,
                                                           double floor) {
  std::vector<Index> pivots;
  Matrix factor(matrix.rows(), std::min(most, matrix.rows()));
  Vector diagonal = matrix.diagonal();
  Index best = 0;
  for (Index k = 0; k < factor.cols() && diagonal.maxCoeff(&best) > floor; ++k) {
    factor.col(k) =
        (matrix.col(best) - times(factor.leftCols(k), factor.row(best).head(k).transpose())) /
        std::sqrt(diagonal[best]);
    diagonal -= factor.col(k).cwiseAbs2();
    diagonal[best] = 0;
    pivots.push_back(best);
  }
  return {pivots, factor.leftCols(std::ssize(pivots))};
}

BQUAD_INLINE PivotedCholesky::PivotedCholesky(Vector diagonal, Entries entries, double resolution)
    : entries_(std::move(entries)),
      rest_(std::move(diagonal)),
      floor_(resolution * rest_.maxCoeff()),
      factor_(rest_.size(), 0) {}

BQUAD_INLINE double PivotedCholesky::residual_trace() const { return rest_.cwiseAbs().sum(); }

BQUAD_INLINE bool PivotedCholesky::grow(Index most) {
  Index largest = 0;
  const double top = rest_.maxCoeff(&largest);
  if (top <= floor_ || most <= 0) {
    return false;
  }
  most = std::min(most, std::clamp(rank(), Index{16}, Index{64}));
  const std::vector<Index> candidates = draw_candidates(largest, 4 * most);
  const Matrix known = select_rows(factor_, candidates);
  const Matrix residual =
      entries_(&candidates, candidates) - repeatable_product(known, As::is, known.transpose());
  // A pivot far below the largest entry would magnify the rounding in the rest of its column.
  const auto [chosen, small_factor] = greedy_pivots(residual, most, std::max(floor_, 0.02 * top));
  std::vector<Index> columns;
  for (const Index index : chosen) {
    columns.push_back(candidates[index]);
  }
  if (!columns.empty()) {
    append(columns, select_rows(small_factor, chosen));
  }
  return !columns.empty();
}

BQUAD_INLINE std::vector<Index> PivotedCholesky::draw_candidates(Index largest, Index count) {
  const Categorical choice(rest_.cwiseMax(0));
  std::vector<Index> candidates{largest};
  while (std::ssize(candidates) < count) {
    double level = random_.uniform();
    candidates.push_back(choice.pick(level));
  }
  return candidates;
}

BQUAD_INLINE void PivotedCholesky::append(const std::vector<Index>& columns,
                                          const Matrix& pivot_factor) {
  const Index old_rank = rank();
  const Matrix known = select_rows(factor_, columns);
  factor_.conservativeResize(Eigen::NoChange, old_rank + known.rows());
  factor_.rightCols(known.rows()) = entries_(nullptr, columns);
  parallel_ranges(factor_.rows(), 512, static_cast<double>(known.size()),
                  [&](Index first, Index size) {
                    auto fresh = factor_.block(first, old_rank, size, known.rows());
                    add_product(fresh, factor_.block(first, 0, size, old_rank), As::is, known,
                                As::transposed, -1);
                    solve_triangular_rows(pivot_factor, fresh);
                    for (Index column = 0; column < fresh.cols(); ++column) {
                      rest_.segment(first, size) -= fresh.col(column).cwiseAbs2();
                    }
                  });
  pivots_.insert(pivots_.end(), columns.begin(), columns.end());
}

}  // namespace bquad::detail
