#pragma once

#include <algorithm>
#include <bit>
#include <bquad/core/numbers.hpp>
#include <bquad/core/ranges.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/models/lattice_model.hpp>
#include <bquad/numerics/fft.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <bquad/numerics/optimise.hpp>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <vector>

namespace bquad::detail {

/// The weights are fitted on a part of the lattice of at least this size, if there is one.
inline constexpr Index lattice_search_points = 2048;

/// Puts the values into the transform, divided by their number.
inline void load_average(RealFft& fft, const Vector& values) {
  simd::transform(values.data(), values.size(), fft.line(0),
                  [size = static_cast<double>(values.size())](simd::Pack y) { return y / size; });
}

inline double squared_modulus(const std::complex<double>& z) {
  return square(z.real()) + square(z.imag());
}

/// With one more axis, a column less 1 becomes this.
inline void extend_column(const double* part, double weight, const double* waves, Index count,
                          double* extended) {
  simd::transform_all(
      count, extended,
      [weight](simd::Pack so_far, simd::Pack wave) {
        return so_far + weight * wave * (1.0 + so_far);
      },
      part, waves);
}

/// `column` holds the Gram matrix's first column less 1. No eigenvalue is known to better than the
/// FFT's rounding, so none is taken to be smaller.
inline Eigen::ArrayXd spectrum_of(RealFft& column) {
  const auto size = static_cast<double>(column.shape()[0]);
  const double trace = size * column.line(0)[0];
  column.forward();
  Eigen::ArrayXd shares(column.spectrum_size());
  const std::complex<double>* const eigenvalues = column.spectrum();
  const double unit = 1 / trace;
  const double rounding = epsilon / std::sqrt(size);
  for (Index k = 0; k < shares.size(); ++k) {
    shares[k] = std::max(eigenvalues[k].real(), 0.0) * unit + rounding;
  }
  return shares;
}

/// Part of the Gram matrix's first column, less 1, since adding it would lose the small
/// eigenvalues.
inline Eigen::ArrayXd column_part(const Rank1Lattice& differences, int degree,
                                  const Vector& weights, Index first, Index count) {
  const Eigen::ArrayXd indices = lattice_indices(first, count);
  Eigen::ArrayXd part = Eigen::ArrayXd::Zero(count);
  for (Index axis = 0; axis < weights.size(); ++axis) {
    extend_column(part.data(), weights[axis],
                  bernoulli_wave(degree, differences.distances(axis, indices)).data(), count,
                  part.data());
  }
  return part;
}

BQUAD_INLINE Eigen::ArrayXd lattice_spectrum(const Rank1Lattice& lattice, int degree,
                                             const Vector& weights, RealFft& column) {
  const Rank1Lattice differences = lattice.differences();
  const Index half = lattice.size / 2 + 1;
  parallel_ranges(half, lattice_block, static_cast<double>(weights.size()),
                  [&](Index first, Index count) {
                    std::copy_n(column_part(differences, degree, weights, first, count).data(),
                                count, column.line(0) + first);
                  });
  double* const entries = column.line(0);
  std::reverse_copy(entries + 1, entries + 1 + lattice.size - half, entries + half);
  return spectrum_of(column);
}

BQUAD_INLINE double lattice_error(const Rank1Lattice& lattice, const Vector& weights) {
  const Rank1Lattice differences = lattice.differences();
  const auto sum = [&](Index first, Index count) {
    return column_part(differences, 2, weights, first, count).sum();
  };
  const Index pairs = (lattice.size - 1) / 2;  // of mirror images
  double total = lattice.size % 2 == 0 ? sum(lattice.size / 2, 1) : 0;
  for_each_range(1, pairs + 1, lattice_block,
                 [&](Index first, Index count) { total += 2 * sum(first, count); });
  return (1 + total / sum(0, 1)) / static_cast<double>(lattice.size);
}

/// Fourier coefficients in groups of one variance, which is the amplitude times (share + noise).
struct Periodogram {
  Vector counts;
  Vector powers;  // summed over each group
  Vector shares;

  [[nodiscard]] double amplitude(double noise) const {
    const Vector ratios = simd::mapped(
        [noise](simd::Pack power, simd::Pack share) { return power / (share + noise); }, powers,
        shares);
    return std::max(ratios.sum() / counts.sum(), square(epsilon));
  }

  /// The negative log-likelihood, at that amplitude.
  [[nodiscard]] double loss(double noise) const {
    const Vector logs = (shares.array() + noise).log();
    return counts.sum() * std::log(amplitude(noise)) + counts.dot(logs);
  }
};

/// Groups the shares that agree in their exponent and two more bits.
inline Periodogram grouped(const Eigen::ArrayXd& spectrum, RealFft& values) {
  constexpr unsigned dropped_bits = 50;
  Matrix sums = Matrix::Zero(3, Index{1} << (64 - dropped_bits));
  for (Index k = 1; k < spectrum.size(); ++k) {
    double* group =
        &sums(0, static_cast<Index>(std::bit_cast<std::uint64_t>(spectrum[k]) >> dropped_bits));
    group[0] += 1;
    group[1] += squared_modulus(values.spectrum()[k]);
    group[2] += spectrum[k];
  }
  const std::vector<Index> used = rows_where(sums.cols(), [&](Index k) { return sums(0, k) > 0; });
  const auto row_of = [&](Index row) {
    return tabulate(std::ssize(used), [&](Index k) {
      return row == 2 ? sums(2, used[k]) / sums(0, used[k]) : sums(row, used[k]);
    });
  };
  return {row_of(0), row_of(1), row_of(2)};
}

/// The loss as a function of the logarithms of the weights and, last, of the noise's variance.
class LatticeLikelihood {
 public:
  LatticeLikelihood(const Rank1Lattice& differences, int degree, const Vector& values)
      : waves_(differences.size, differences.generator.size()) {
    const Eigen::ArrayXd indices = lattice_indices(0, differences.size);
    for (Index axis = 0; axis < waves_.cols(); ++axis) {
      std::copy_n(bernoulli_wave(degree, differences.distances(axis, indices)).data(),
                  waves_.rows(), column_of(waves_, axis));
    }
    RealFft transform({values.size()});
    load_average(transform, values);
    transform.forward();
    powers_ = tabulate(differences.size / 2,
                       [&](Index k) { return squared_modulus(transform.spectrum()[1 + k]); });
  }

  double operator()(const Vector& logs, Vector* gradient) const {
    const Index size = waves_.rows();
    const Index dimension = waves_.cols();
    const Vector weights = tabulate(dimension, [&](Index axis) { return std::exp(logs[axis]); });
    Matrix partial = Matrix::Zero(size, dimension + 1);  // the column for the first so many axes
    for (Index axis = 0; axis < dimension; ++axis) {
      extend_column(column_of(partial, axis), weights[axis], column_of(waves_, axis), size,
                    column_of(partial, axis + 1));
    }
    RealFft fft({size});
    std::copy_n(column_of(partial, dimension), size, fft.line(0));
    Periodogram each{Vector::Ones(powers_.size()), powers_, Vector(powers_.size())};
    std::copy_n(spectrum_of(fft).data() + 1, powers_.size(), each.shares.data());
    const double noise = std::exp(logs[dimension]) / static_cast<double>(size);
    const double loss = each.loss(noise);
    if (!is_finite(partial(0, dimension)) || !is_finite(loss)) {
      return infinity;
    }
    if (gradient != nullptr) {
      const Vector slopes = simd::mapped(
          [noise, amplitude = each.amplitude(noise)](simd::Pack power, simd::Pack share) {
            return (1.0 - power / (amplitude * (share + noise))) / (share + noise);
          },
          powers_, each.shares);
      gradient->resize(dimension + 1);
      (*gradient)[dimension] = noise * slopes.sum();
      Vector later = column_slopes(slopes, each.shares, fft) / partial(0, dimension);
      Vector terms(size);
      for (Index axis = dimension - 1; axis >= 0; --axis) {
        simd::transform_all(
            size, terms.data(), [](simd::Pack slope, simd::Pack wave) { return slope * wave; },
            later.data(), column_of(waves_, axis));
        (*gradient)[axis] =
            weights[axis] * (terms.sum() + dot(terms.data(), column_of(partial, axis), size));
        add_multiple(later.data(), weights[axis], terms.data(), size);
      }
    }
    return loss;
  }

 private:
  /// From the loss's slopes in the shares to those in the column, times its first entry.
  static Vector column_slopes(const Vector& slopes, const Vector& shares, RealFft& fft) {
    const Index size = fft.shape()[0];
    fft.spectrum()[0] = 0;
    for (Index k = 0; k < slopes.size(); ++k) {
      fft.spectrum()[1 + k] = slopes[k] * (0.5 / static_cast<double>(size));
    }
    if (size % 2 == 0) {  // the highest frequency has no mirror image
      fft.spectrum()[size / 2] *= 2;
    }
    fft.backward();
    fft.line(0)[0] -= slopes.dot(shares);
    return matrix_from(fft.line(0), size, 1);
  }

  Matrix waves_;
  Vector powers_;
};

struct LatticeKernel {
  int degree = 2;
  Vector weights{};
};

/// Degree 4 suits a smooth function, which the fold leaves with kinks, and 2 one with jumps.
inline LatticeKernel most_likely_lattice_kernel(const Rank1Lattice& lattice, const Vector& values) {
  Index stride = std::max<Index>(lattice.size / lattice_search_points, 1);
  while (lattice.size % stride != 0) {
    --stride;
  }
  const Vector part = tabulate(lattice.size / stride, [&](Index i) { return values[i * stride]; });
  const Index dimension = lattice.generator.size();
  const auto logs = [&](double weight, double noise) {
    return join(Vector::Constant(dimension, std::log(weight)),
                Vector::Constant(1, std::log(noise)));
  };
  const Box bounds{logs(1e-6, epsilon), logs(50, 1e3)};
  RealFft sines({part.size()});
  const PlannedFft shared_by_every_step(sines, true);
  LatticeKernel best;
  double least = infinity;
  for (const int degree : {2, 4}) {
    const Minimum found = minimise(LatticeLikelihood(lattice.differences(stride), degree, part),
                                   bounds, logs(neutral_lattice_weight(dimension), 1e-6), Bfgs{},
                                   1e-4 * static_cast<double>(part.size()));
    if (found.loss <= least) {
      least = found.loss;
      best = {degree, tabulate(dimension, [&](Index axis) { return std::exp(found.point[axis]); })};
    }
  }
  return best;
}

/// All the points may show noise, or roughness, that the part did not.
inline double most_likely_lattice_noise(const Periodogram& periodogram) {
  constexpr Index steps = 128;  // each of which about doubles it
  const Vector noises = tabulate(steps, [](Index step) {
    return std::pow(square(epsilon), 1 - static_cast<double>(step) / (steps - 1));
  });
  Index best = 0;
  tabulate(steps, [&](Index step) { return periodogram.loss(noises[step]); }).minCoeff(&best);
  return noises[best];
}

BQUAD_INLINE Estimate lattice_integral(const Rank1Lattice& lattice, const Vector& values) {
  const auto size = static_cast<double>(lattice.size);
  const LatticeKernel kernel = most_likely_lattice_kernel(lattice, values);
  RealFft fft({lattice.size});
  const PlannedFft forward(fft, true);
  Eigen::ArrayXd spectrum = lattice_spectrum(lattice, kernel.degree, kernel.weights, fft);
  load_average(fft, values);
  forward.run();
  const Periodogram periodogram = grouped(spectrum, fft);
  const double noise = most_likely_lattice_noise(periodogram);
  const double amplitude = periodogram.amplitude(noise);
  const double sd = std::sqrt(amplitude * (spectrum[0] + noise));
  Estimate estimate{
      .mean = fft.spectrum()[0].real(),
      .sd = sd,
      .model_sd = sd,
      .n = lattice.size,
      .kernel = text("lattice kernel of degree ", kernel.degree),
      .method = "lattice",
      .fit = {.signal_variance = amplitude, .noise_variance = amplitude * noise * size}};

  // A row's held-out error is (P y)_i / P_ii, and the precision P is circulant too.
  simd::transform(spectrum.data(), spectrum.size(), spectrum.data(),
                  [noise](simd::Pack share) { return 1.0 / (share + noise); });
  spectrum[0] = 0;
  const double trace =
      2 * spectrum.sum() - (lattice.size % 2 == 0 ? spectrum[lattice.size / 2] : 0);
  std::complex<double>* const coefficients = fft.spectrum();
  for (Index k = 0; k < spectrum.size(); ++k) {
    coefficients[k] *= spectrum[k] * (size / trace);
  }
  fft.backward();
  double* const squares = fft.line(0);
  multiply_entries(squares, squares, lattice.size);
  const double total = Vector::Map(squares, lattice.size).sum();
  const double bound = square(1.96 * size) * amplitude / trace;
  estimate.fit.leave_one_out_rmse = std::sqrt(total / size);
  estimate.fit.leave_one_out_coverage =
      static_cast<double>(count_where(lattice.size, [&](Index i) { return squares[i] <= bound; })) /
      size;
  // Satterthwaite's count, which is low if a few rows near a singularity make up the variance.
  // Below 3, Student's t would have no variance itself.
  estimate.degrees_of_freedom = std::max(
      square(total) / (dot(squares, squares, lattice.size) + std::numeric_limits<double>::min()),
      3.0);
  return estimate;
}

}  // namespace bquad::detail
