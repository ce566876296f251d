#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/pivoted_cholesky.hpp>
#include <bquad/numerics/categorical.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

inline void subtract_squares(double* from, const double* values, Index count) {
  simd::transform_all(
      count, from, [](simd::Pack rest, simd::Pack value) { return rest - value * value; }, from,
      values);
}

/// Greedy pivots of a small symmetric matrix, until `most` are found or none is above `floor`. The
/// factor has a row for each row of the matrix.
inline std::pair<std::vector<Index>, Matrix> greedy_pivots(const Matrix& matrix, Index most,
                                                           double floor) {
  std::vector<Index> pivots;
  Matrix factor(matrix.rows(), std::min(most, matrix.rows()));
  Vector diagonal = diagonal_of(matrix);
  Index best = 0;
  for (Index k = 0; k < factor.cols() && diagonal.maxCoeff(&best) > floor; ++k) {
    Vector column = copy_of_column(matrix, best);
    add_product(column, factor.leftCols(k), As::is, copy_of_row(factor.leftCols(k), best), As::is,
                -1);
    column /= std::sqrt(diagonal[best]);
    set_column(factor, k, column);
    subtract_squares(diagonal.data(), column.data(), column.size());
    diagonal[best] = 0;
    pivots.push_back(best);
  }
  return {pivots, matrix_from(factor.data(), factor.rows(), std::ssize(pivots))};
}

BQUAD_INLINE PivotedCholesky::PivotedCholesky(Vector diagonal, Entries entries, double resolution)
    : entries_(std::move(entries)),
      rest_(std::move(diagonal)),
      floor_(resolution * rest_.maxCoeff()),
      factor_(rest_.size(), 0) {}

BQUAD_INLINE double PivotedCholesky::residual_trace() const { return magnitudes_of(rest_).sum(); }

BQUAD_INLINE bool PivotedCholesky::grow(Index most) {
  Index largest = 0;
  const double top = rest_.maxCoeff(&largest);
  if (top <= floor_ || most <= 0) {
    return false;
  }
  most = std::min(most, std::clamp(rank(), Index{16}, Index{64}));
  const std::vector<Index> candidates = draw_candidates(largest, 4 * most);
  const Matrix known = select_rows(factor_, candidates);
  const Matrix residual = plus_multiple(entries_(&candidates, candidates), -1,
                                        repeatable_product(known, As::is, transposed(known)));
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
  const Matrix entries = entries_(nullptr, columns);
  std::copy_n(entries.data(), entries.size(), column_of(factor_, old_rank));
  parallel_ranges(factor_.rows(), 512, static_cast<double>(known.size()),
                  [&](Index first, Index size) {
                    Block fresh = factor_.block(first, old_rank, size, known.rows());
                    add_product(fresh, factor_.block(first, 0, size, old_rank), As::is, known,
                                As::transposed, -1);
                    solve_triangular_rows(pivot_factor, fresh);
                    for (Index column = 0; column < fresh.cols(); ++column) {
                      subtract_squares(rest_.data() + first, column_of(fresh, column), size);
                    }
                  });
  pivots_.insert(pivots_.end(), columns.begin(), columns.end());
}

}  // namespace bquad::detail
