#pragma once

#include <bquad/core/random.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/categorical.hpp>
#include <bquad/numerics/dense.hpp>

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

/// A low-rank factor, K ~ L L', that grows a block at a time. Each block's pivots are the best of
/// some rows drawn in proportion to what is left of the diagonal, so that the work is in matrix
/// products and the pivots do not crowd together.
class PivotedCholesky {
 public:
  /// Gives K's entries for the listed rows, or all rows if null, and the listed columns.
  using Entries =
      std::function<Matrix(const std::vector<Index>* rows, const std::vector<Index>& columns)>;

  /// Pivots below `resolution` times the largest diagonal entry are taken for rounding.
  PivotedCholesky(Vector diagonal, Entries entries, double resolution)
      : entries_(std::move(entries)),
        rest_(std::move(diagonal)),
        floor_(resolution * rest_.maxCoeff()),
        factor_(rest_.size(), 0) {}

  [[nodiscard]] Index rank() const { return factor_.cols(); }
  [[nodiscard]] const Matrix& factor() const { return factor_; }
  [[nodiscard]] const std::vector<Index>& pivots() const { return pivots_; }

  /// trace(K - L L')
  [[nodiscard]] double residual_trace() const { return rest_.cwiseAbs().sum(); }

  /// Adds between 1 and `most` columns; false if nothing but rounding is left.
  bool grow(Index most) {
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

 private:
  std::vector<Index> draw_candidates(Index largest, Index count) {
    const Categorical choice(rest_.cwiseMax(0));
    std::vector<Index> candidates{largest};
    while (std::ssize(candidates) < count) {
      double level = random_.uniform();
      candidates.push_back(choice.pick(level));
    }
    return candidates;
  }

  void append(const std::vector<Index>& columns, const Matrix& pivot_factor) {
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

  Entries entries_;
  Vector rest_;
  double floor_;
  Matrix factor_;
  std::vector<Index> pivots_;
  Random random_{0};
};

}  // namespace bquad::detail
