#pragma once

#include <algorithm>
#include <bquad/active/integral/greedy.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>

namespace bquad::detail {

/// Chooses, one at a time, the point of a pool that most lowers the variance of the integral. That
/// does not depend on the values, so a batch is chosen as well as a single point. Each choice adds
/// a column to a Cholesky factor, so it costs the pool's size times the points so far.
class GreedyDesign {
 public:
  /// The first `taken` rows of `points` are in the design already. `z` is the kernel mean at each
  /// row.
  GreedyDesign(AnyKernel kernel, Matrix points, Vector z, Index taken, Index more, double noise)
      : kernel_(std::move(kernel)),
        points_(std::move(points)),
        factor_(points_.rows(), taken + more),
        variances_(variances(kernel_, points_)),
        covariances_(std::move(z)),
        unexplained_(Vector::Ones(points_.rows())),
        is_free_(points_.rows(), true),
        noise_(std::max(noise, rounding_share(taken + more) * variances_.maxCoeff())),
        mean_precision_(1e-2 / variances_.maxCoeff()) {
    for (Index row = 0; row < taken; ++row) {
      take(row);
    }
  }

  /// Returns the row.
  Index take_best() {
    Index best = -1;
    double best_gain = 0;
    for (Index row = 0; row < points_.rows(); ++row) {
      // The last terms of each are those of the unknown constant mean.
      const double share = unexplained_[row] / mean_precision_;
      const double gain = square(covariances_[row] + share * unexplained_total_) /
                          (std::max(variances_[row], 0.0) + share * unexplained_[row] + noise_);
      if (is_free_[row] && (best < 0 || gain > best_gain)) {
        best = row;
        best_gain = gain;
      }
    }
    take(best);
    return best;
  }

 private:
  /// With less noise than this share of the variance, the factor of so many points breaks down.
  static double rounding_share(Index points) {
    return std::max(1e-14, epsilon * static_cast<double>(points));
  }

  void take(Index row) {
    const double pivot = std::sqrt(std::max(variances_[row], 0.0) + noise_);
    Vector column = cross_covariance(kernel_, points_, points_.middleRows(row, 1));
    add_product(column, factor_.leftCols(size_), As::is, copy_of_row(factor_.leftCols(size_), row),
                As::is, -1);
    column /= pivot;
    set_column(factor_, size_, column);
    const double white_z = covariances_[row] / pivot;
    const double white_one = unexplained_[row] / pivot;
    variances_ -= products_of(column, column);
    covariances_ -= white_z * column;
    unexplained_ -= white_one * column;
    unexplained_total_ -= white_one * white_z;
    mean_precision_ += square(white_one);
    is_free_[row] = false;
    ++size_;
  }

  AnyKernel kernel_;
  Matrix points_;
  Matrix factor_;
  Vector variances_;    // of f at each point
  Vector covariances_;  // of f there with the integral
  Vector unexplained_;  // 1 - 1'C^-1 k
  std::vector<bool> is_free_;
  double noise_;
  double mean_precision_;
  double unexplained_total_ = 1;  // 1 - 1'C^-1 z
  Index size_ = 0;
};

BQUAD_INLINE std::vector<Index> greedy_rows(const AnyKernel& kernel,
                                            FunctionRef<Vector(const Points&)> means,
                                            const Points& taken, const Matrix& pool, Index count,
                                            double noise) {
  const Matrix points = stack_rows(taken, pool);
  require_memory("choosing so many points",
                 static_cast<double>(points.rows()) * static_cast<double>(taken.rows() + count),
                 "take Sobol points instead");
  GreedyDesign design(kernel, points, means(points), taken.rows(), count, noise);
  std::vector<Index> rows;
  while (std::ssize(rows) < count) {
    rows.push_back(design.take_best() - taken.rows());
  }
  return rows;
}

}  // namespace bquad::detail
