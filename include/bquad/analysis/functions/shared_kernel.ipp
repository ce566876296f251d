#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/functions/shared_kernel.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/kernels/named.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <numbers>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE InputScaling::InputScaling(const Matrix& x)
    : knees_(tabulate(x.cols(),
                      [&](Index axis) {
                        const Vector column = copy_of_column(x, axis);
                        const double least = column.minCoeff();
                        return least > 0 && column.mean() < std::lerp(least, column.maxCoeff(),
                                                                      tuning::skewed_input_mean)
                                   ? least
                                   : 0;
                      })),
      centres_(Vector::Zero(x.cols())),
      spreads_(Vector::Ones(x.cols())) {
  const Matrix mapped = apply(x);
  centres_ = copy_of_row(mapped, 0);
  spreads_ = column_spreads(mapped);
  transform_entries(spreads_, [](double spread) { return spread > 0 ? spread : 1; });
}

BQUAD_INLINE Matrix InputScaling::apply(const Points& x) const {
  return tabulate(x.rows(), x.cols(), [&](Index row, Index axis) {
    const double value =
        knees_[axis] > 0 ? std::asinh(4 * x(row, axis) / knees_[axis]) : x(row, axis);
    return (value - centres_[axis]) / spreads_[axis];
  });
}

inline AnyKernel kernel_of_choice(const KernelChoice& choice) {
  return NamedKernel(choice.is_smooth ? "rbf" : "matern52", choice.lengthscales)
      .erased(choice.lengthscales.size());
}

/// Adds to the diagonal until it can be factored.
inline CholeskyFactor factor_with_jitter(Matrix covariance, double jitter) {
  while (is_finite(jitter)) {
    add_to_diagonal(covariance, jitter);
    if (CholeskyFactor factor(covariance); factor.succeeded()) {
      return factor;
    }
    jitter *= 4;
  }
  fail<std::runtime_error>("the shared covariance could not be factored");
}

inline std::vector<Index> shared_kernel_rows(Index size, Index most, std::uint64_t seed) {
  return size <= most ? every_row(size) : random_subset(size, most, seed);
}

// A pattern search. The likelihood is cheap, and the kernel serves only what larger fits leave.
BQUAD_INLINE KernelChoice choose_shared_kernel(const Matrix& x, const Matrix& values,
                                               Index most_rows, std::uint64_t seed) {
  const std::vector<Index> chosen = shared_kernel_rows(x.rows(), most_rows, seed);
  const Matrix rows = InputScaling(x).apply(select_rows(x, chosen));
  const Matrix columns =
      select_rows(values.leftCols(std::min(values.cols(), tuning::searched_components)), chosen);
  const double reach = std::sqrt(static_cast<double>(x.cols()));
  KernelChoice best{true, Vector::Constant(x.cols(), reach), 1};
  double least = infinity;
  const auto improves = [&](const KernelChoice& choice) {
    if (choice.nugget < tuning::least_shared_nugget ||
        choice.nugget > 1 / tuning::least_shared_nugget ||
        choice.lengthscales.maxCoeff() > tuning::longest_shared_lengthscale ||
        choice.lengthscales.minCoeff() < 1 / tuning::longest_shared_lengthscale) {
      return false;
    }
    Matrix gram = lower_gram(kernel_of_choice(choice), rows);
    add_to_diagonal(gram, choice.nugget);
    const CholeskyFactor factor(std::move(gram));
    const double loss =
        !factor.succeeded()
            ? infinity
            : static_cast<double>(rows.rows()) * std::log(factor.whiten(columns).squaredNorm()) +
                  factor.log_determinant();
    if (!is_finite(loss) || loss > least - tuning::least_likelihood_gain) {
      return false;
    }
    least = loss;
    best = choice;
    return true;
  };
  for (const bool is_smooth : {true, false}) {
    for (const double length : {0.5, 1.5, 4.5}) {
      for (const double nugget : {1e-7, 1e-2}) {
        improves({is_smooth, Vector::Constant(x.cols(), length * reach), nugget});
      }
    }
  }
  // The last two directions are all the lengthscales at once, and the nugget.
  const auto moved = [&](Index direction, double factor) {
    KernelChoice next = best;
    for (Index axis = 0; axis < x.cols(); ++axis) {
      next.lengthscales[axis] *= direction == axis || direction == x.cols() ? factor : 1;
    }
    next.nugget *= direction > x.cols() ? square(square(factor)) : 1;
    return next;
  };
  for (const double step : {2.0, std::numbers::sqrt2}) {
    for (Index direction = 0; direction < x.cols() + 2; ++direction) {
      const double factor = improves(moved(direction, step)) ? step : 1 / step;
      while (improves(moved(direction, factor))) {
      }
    }
  }
  return best;
}

BQUAD_INLINE SharedKernel::SharedKernel(const Matrix& x, const KernelChoice& choice,
                                        const Matrix& values, Index most_rows, std::uint64_t seed)
    : scaling_(x), kernel_(kernel_of_choice(choice)) {
  const std::vector<Index> chosen = shared_kernel_rows(x.rows(), most_rows, seed);
  rows_ = scaling_.apply(select_rows(x, chosen));
  factor_ = factor_with_jitter(lower_gram(kernel_, rows_), choice.nugget);
  coefficients_ = factor_.solve(select_rows(values, chosen));
  const Vector precisions = factor_.inverse_diagonal();
  unit_variance_ = reciprocals_of(precisions).mean();
  held_out_ = x.rows() > rows_.rows() ? mean_at(x, 0, values.cols()) : values;
  held_out_sds_ = Vector::Ones(x.rows());
  for (Index place = 0; const Index row : chosen) {
    for (Index column = 0; column < values.cols(); ++column) {
      held_out_(row, column) =
          values(row, column) - coefficients_(place, column) / precisions[place];
    }
    held_out_sds_[row] = 1 / std::sqrt(precisions[place++] * unit_variance_);
  }
}

BQUAD_INLINE Matrix SharedKernel::mean_at(const Points& x, Index first, Index count) const {
  constexpr Index block = 256;
  const Matrix scaled = scaling_.apply(x);
  Matrix means = Matrix::Zero(x.rows(), count);
  for (Index row = 0; row < x.rows() && count > 0; row += block) {
    const Index size = std::min(block, x.rows() - row);
    add_product(means.middleRows(row, size),
                cross_covariance(kernel_, scaled.middleRows(row, size), rows_), As::is,
                coefficients_.middleCols(first, count), As::is);
  }
  return means;
}

BQUAD_INLINE Vector SharedKernel::mean_over(const Points& x) const {
  return transpose_times(coefficients_,
                         row_sums(cross_covariance(kernel_, rows_, scaling_.apply(x)))) /
         static_cast<double>(x.rows());
}

BQUAD_INLINE Vector SharedKernel::sds_at(const Points& x) const {
  constexpr Index block = 256;
  const Matrix scaled = scaling_.apply(x);
  Vector sds(x.rows());
  for (Index first = 0; first < x.rows(); first += block) {
    const Matrix white = factor_.whiten(cross_covariance(
        kernel_, rows_, scaled.middleRows(first, std::min(block, x.rows() - first))));
    for (Index place = 0; place < white.cols(); ++place) {
      const double* const column = column_of(white, place);
      sds[first + place] =
          std::sqrt(std::max(1 - dot(column, column, white.rows()), 0.0) / unit_variance_);
    }
  }
  return sds;
}

BQUAD_INLINE Matrix SharedKernel::errors(const Points& x, Index count, Random& random) const {
  const Matrix scaled = scaling_.apply(x);
  Matrix covariance = lower_gram(kernel_, scaled);
  add_outer_product(covariance, factor_.whiten(cross_covariance(kernel_, rows_, scaled)),
                    As::transposed, -1);
  Matrix draws = factor_with_jitter(std::move(covariance), tuning::least_shared_nugget / 16)
                     .colour(random.normals(x.rows(), count));
  for (Index column = 0; column < count; ++column) {
    // What the nugget stands for may be misfit, which averages out no better than over the rows.
    const double level = random.normal() / std::sqrt(rows_.rows());
    for (Index row = 0; row < x.rows(); ++row) {
      draws(row, column) = draws(row, column) / std::sqrt(unit_variance_) + level;
    }
  }
  return draws;
}

}  // namespace bquad::detail
