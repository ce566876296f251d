#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/models/low_rank/toeplitz.hpp>
#include <bquad/numerics/algebra/conjugate_gradients.hpp>
#include <complex>
#include <functional>

namespace bquad::detail {

BQUAD_INLINE Eigen::VectorXcd wave_coefficients(const FourierSeries& series,
                                                const Vector& coefficients) {
  const Index count = series.amplitudes.size();
  Eigen::VectorXcd waves(count);
  for (Index k = 0; k < count; ++k) {
    waves[k] = series.amplitudes[k] * std::complex(coefficients[k], -coefficients[count + k]);
  }
  return waves;
}

BQUAD_INLINE ToeplitzGram::ToeplitzGram(std::shared_ptr<const FourierSeries> series,
                                        const NufftPlan& plan, const Vector& grid)
    : series_(std::move(series)), reach_(series_->reach(2)) {
  Shape box;
  for (const Index extent : reach_) {
    box.push_back(2 * extent + 1);
    fft_shape_.push_back(smooth_size(2 * extent + 1));
  }
  const Index dimension = std::ssize(box);
  Modes all(dimension, element_count(box));
  Shape index(dimension, 0);
  for (Index k = 0; k < all.cols(); ++k, advance(index, box, dimension)) {
    std::transform(index.begin(), index.end(), reach_.begin(), &all(0, k), std::minus<>());
  }
  table_ = plan.sums(grid, all);
  for (Index k = 0; k < modes(); ++k) {
    Index offset = 0;
    for (Index axis = 0; axis < dimension; ++axis) {
      offset = offset * box[axis] + series_->modes(axis, k);
    }
    offsets_.push_back(offset);
  }
  if (modes() > most_direct_modes) {
    density_.emplace(fft_shape_);
    for (Index k = 0; k < all.cols(); ++k) {
      add_wave(*density_, &all(0, k),
               std::conj(table_[k]) / static_cast<double>(element_count(fft_shape_)));
    }
    density_->backward();
  }
}

BQUAD_INLINE Matrix ToeplitzGram::leading_block(Index count) const {
  Matrix gram(2 * count, 2 * count);
  const std::complex<double>* const centre = table_.data() + table_.size() / 2;
  parallel_for(count, 4 * square(static_cast<double>(count)), [&](Index b) {
    for (Index a = 0; a < count; ++a) {
      const double scale = series_->amplitudes[a] * series_->amplitudes[b] / 2;
      const std::complex<double> sum = centre[offsets_[a] + offsets_[b]];
      const std::complex<double> difference = centre[offsets_[a] - offsets_[b]];
      gram(a, b) = scale * (difference.real() + sum.real());
      gram(count + a, count + b) = scale * (difference.real() - sum.real());
      gram(count + a, b) = scale * (sum.imag() + difference.imag());
    }
  });
  return gram;
}

BQUAD_INLINE Vector ToeplitzGram::diagonal() const {
  const double level = table_[table_.size() / 2].real() / 2;
  const Vector half =
      tabulate(modes(), [&](Index k) { return level * square(series_->amplitudes[k]); });
  return join(half, half);
}

BQUAD_INLINE Vector ToeplitzGram::times(const Vector& v) const {
  RealFft fft(fft_shape_);
  Eigen::VectorXcd waves = wave_coefficients(*series_, v);
  for (Index k = 0; k < modes(); ++k) {
    add_wave(fft, &series_->modes(0, k), waves[k]);
  }
  fft.backward();
  for (Index line = 0; line < element_count(fft_shape_) / fft_shape_.back(); ++line) {
    multiply_entries(fft.line(line), density_->line(line), fft_shape_.back());
  }
  fft.forward();
  for (Index k = 0; k < modes(); ++k) {
    waves[k] = series_->amplitudes[k] * wave_sum(fft, &series_->modes(0, k));
  }
  return split_parts(waves);
}

BQUAD_INLINE std::optional<RidgeSolver> toeplitz_solver(
    const std::shared_ptr<const ToeplitzGram>& gram, double ridge) {
  const Index modes = gram->modes();
  const Index low = std::min(modes, most_direct_modes);
  std::optional<RidgeSolver> leading = direct_solver(gram->leading_block(low), ridge);
  if (!leading || low == modes) {
    return leading;
  }
  const auto precondition = [=, factor = leading->factor,
                             diagonal = shifted(gram->diagonal(), ridge)](const Vector& residual) {
    Vector scaled = quotients_of(residual, diagonal);
    const Vector solved = factor->solve(join(residual.head(low), residual.segment(modes, low)));
    scaled.head(low) = solved.head(low);
    scaled.segment(modes, low) = solved.tail(low);
    return scaled;
  };
  RidgeSolver solver{};
  solver.solve = [=, shortfall = solver.shortfall](const Matrix& sides) {
    Matrix solved(sides.rows(), sides.cols());
    parallel_for(sides.cols(), parallel_work, [&](Index column) {
      const auto [x, residual] = conjugate_gradients(
          [&](const Vector& v) -> Vector { return plus_multiple(gram->times(v), ridge, v); },
          precondition, copy_of_column(sides, column), 1e-10, 3000);
      set_column(solved, column, x);
      for (double seen = *shortfall;
           residual > seen && !shortfall->compare_exchange_weak(seen, residual);) {
      }
    });
    return solved;
  };
  return solver;
}

}  // namespace bquad::detail
