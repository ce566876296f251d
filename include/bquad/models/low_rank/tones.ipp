#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/models/low_rank/tones.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/spectra/features.hpp>
#include <cmath>
#include <vector>

namespace bquad::detail {

/// A constant plus sinusoids, fitted by least squares. Points have zero mean and unit spread.
class Tones {
 public:
  Tones(const Matrix& x, const Vector& y, Matrix frequencies)
      : x_(&x), y_(&y), frequencies_(std::move(frequencies)) {
    design_.resize(x.rows(), 2 * count() + 1);
    fourier_features(x, frequencies_, design_.leftCols(2 * count()));
    std::fill_n(column_of(design_, 2 * count()), x.rows(), 1.0);
    const CholeskyFactor factor(normal_matrix(design_));
    coefficients_ = factor.succeeded() ? Vector(factor.solve(transpose_times(design_, y)))
                                       : Vector::Zero(design_.cols());
    residual_ = y - Vector(times(design_, coefficients_));
    misfit_ = residual_.squaredNorm() + ridge() * coefficients_.squaredNorm();
  }

  [[nodiscard]] Index count() const { return frequencies_.rows(); }
  [[nodiscard]] const Matrix& frequencies() const { return frequencies_; }
  [[nodiscard]] const Vector& residual() const { return residual_; }
  [[nodiscard]] double misfit() const { return misfit_; }
  [[nodiscard]] bool is_exact() const {
    return residual_.squaredNorm() < 1e-19 * static_cast<double>(residual_.size());
  }

  /// Schwarz's criterion. A frequency is searched for, so each of its entries counts double.
  [[nodiscard]] double criterion() const {
    const auto n = static_cast<double>(x_->rows());
    return n * std::log(misfit_) +
           std::log(n) * static_cast<double>(count() * (2 * x_->cols() + 2));
  }

  /// Levenberg-Marquardt in the frequencies, with the coefficients solved for at each step.
  void refine(int most_steps) {
    double damping = 1e-4;
    for (int step = 0; step < most_steps; ++step) {
      const Matrix jacobian = full_jacobian();
      const Matrix normal = normal_matrix(jacobian);
      Vector descent = transpose_times(jacobian, residual_);
      std::fill_n(descent.data(), design_.cols(), 0.0);
      const double before = misfit_;
      while (!take_step(normal, descent, damping)) {
        damping *= 10;
        if (damping > 1e3) {
          return;
        }
      }
      damping /= 10;
      if (misfit_ > (1 - 1e-4) * before) {
        return;
      }
    }
  }

 private:
  // It keeps two frequencies that merge from growing huge opposite amplitudes.
  [[nodiscard]] double ridge() const { return 1e-13 * static_cast<double>(x_->rows()); }

  [[nodiscard]] Matrix normal_matrix(const Matrix& columns) const {
    Matrix normal = Matrix::Zero(columns.cols(), columns.cols());
    add_to_diagonal(normal, ridge());
    add_outer_product(normal, columns, As::transposed);
    return normal;
  }

  /// In the coefficients, then the frequencies.
  [[nodiscard]] Matrix full_jacobian() const {
    Matrix jacobian(x_->rows(), design_.cols() + frequencies_.size());
    std::copy_n(design_.data(), design_.size(), jacobian.data());
    for (Index r = 0; r < count(); ++r) {
      const Vector slope =
          plus_multiple(Vector(coefficients_[count() + r] * copy_of_column(design_, r)),
                        -coefficients_[r], copy_of_column(design_, count() + r));
      for (Index axis = 0; axis < x_->cols(); ++axis) {
        const Index column = design_.cols() + axis * count() + r;
        set_column(jacobian, column, slope);
        multiply_entries(column_of(jacobian, column), column_of(*x_, axis), x_->rows());
      }
    }
    return jacobian;
  }

  bool take_step(Matrix normal, const Vector& descent, double damping) {
    for (Index i = design_.cols(); i < normal.cols(); ++i) {
      normal(i, i) += damping * misfit_;
    }
    const CholeskyFactor factor(std::move(normal));
    if (!factor.succeeded()) {
      return false;
    }
    const Vector step = factor.solve(descent);
    Tones moved(*x_, *y_,
                plus_multiple(frequencies_, 1,
                              matrix_from(step.data() + design_.cols(), count(), x_->cols())));
    if (!(moved.misfit_ < misfit_)) {
      return false;
    }
    *this = std::move(moved);
    return true;
  }

  const Matrix* x_;
  const Vector* y_;
  Matrix frequencies_;
  Matrix design_;
  Vector coefficients_;
  Vector residual_;
  double misfit_ = 0;
};

/// Random directions at many scales, and a fine comb along each axis for additive functions.
inline Matrix candidate_frequencies(Index size, Index dimension, Random& random) {
  constexpr Index comb = 256;
  const Index scattered = 1000 * std::min(dimension, Index{8});
  const double highest =
      std::max(std::pow(static_cast<double>(size), 1 / static_cast<double>(dimension)) / 2, 4.0);
  Matrix candidates = Matrix::Zero(scattered + comb * dimension, dimension);
  for (Index row = 0; row < scattered; ++row) {
    const double scale = 0.7 * std::pow(highest / 0.7, random.uniform());
    set_row(candidates, row, scale * entries_of(random.normals(1, dimension)));
  }
  for (Index axis = 0; axis < dimension; ++axis) {
    const double offset = random.uniform();
    for (Index tooth = 0; tooth < comb; ++tooth) {
      candidates(scattered + axis * comb + tooth, axis) =
          0.2 * (static_cast<double>(tooth + 1) - offset);
    }
  }
  return candidates;
}

/// The frequencies so far, and up to `count` more that best explain the residual.
inline Matrix with_next_peaks(const Matrix& x, const Tones& tones, Index count, Random& random) {
  const Matrix candidates = candidate_frequencies(x.rows(), x.cols(), random);
  Vector power = periodogram(x, tones.residual(), candidates);
  std::vector<Tones> polished;
  for (Index peak = 0; peak < 10 + count; ++peak) {
    Index best = 0;
    power.maxCoeff(&best);
    polished.emplace_back(x, tones.residual(), select_rows(candidates, {best}));
    polished.back().refine(12);
    for (Index row = 0; row < power.size(); ++row) {  // so that the next is another peak
      const auto distance = [&](double sign) {
        return std::sqrt(sum_of(x.cols(), [&](Index axis) {
          return square(candidates(row, axis) + sign * candidates(best, axis));
        }));
      };
      power[row] = std::min(distance(-1), distance(1)) < 0.7 ? 0 : power[row];
    }
  }
  const std::vector<Index> order = ascending_order(
      tabulate(std::ssize(polished), [&](Index i) { return polished[i].misfit(); }));
  Matrix grown = tones.frequencies();
  for (Index i = 0; i < count; ++i) {
    grown = stack_rows(grown, polished[order[i]].frequencies());
  }
  return grown;
}

BQUAD_INLINE Matrix learn_tones(const Observations& data, const Vector& spreads,
                                const ToneLimits& limits, const FitOptions& options) {
  const Matrix x = scaled_columns(centred(data.x, centroid_of(data.x)), reciprocals_of(spreads));
  const Vector y = data.y / std::max(column_spreads(data.y)[0], 1e-300);
  const Index most = std::min(limits.most, data.size() / (3 * (x.cols() + 2)));
  Random random = random_for(options.seed, Stream::starts);
  Tones best(x, y, Matrix(0, x.cols()));

  Tones current = best;
  for (int failures = 0;
       failures < limits.patience && current.count() < most && !current.is_exact();) {
    report(options.progress, "learning frequencies", current.count(), most);
    current =
        Tones(x, y,
              with_next_peaks(x, current, std::min(1 + current.count() / 6, most - current.count()),
                              random));
    current.refine(30);
    const bool better = current.criterion() < best.criterion();
    failures = better ? 0 : failures + 1;
    best = better ? current : best;
  }
  return scaled_columns(best.frequencies(), reciprocals_of(spreads));
}

}  // namespace bquad::detail
