#pragma once

#include <algorithm>
#include <bit>
#include <bquad/core/numbers.hpp>
#include <bquad/core/ranges.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/models/lattice_model.hpp>
#include <bquad/numerics/fft.hpp>
#include <bquad/numerics/optimise.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace bquad::detail {

/// The weights are fitted on a part of the lattice of at least this size, if there is one.
inline constexpr Index lattice_search_points = 2048;

inline auto real_values(RealFft& fft) { return Eigen::ArrayXd::Map(fft.line(0), fft.shape()[0]); }

inline auto half_spectrum(RealFft& fft) {
  return Eigen::ArrayXcd::Map(fft.spectrum(), fft.spectrum_size());
}

/// `column` holds the Gram matrix's first column less 1. No eigenvalue is known to better than the
/// FFT's rounding, so none is taken to be smaller.
inline Eigen::ArrayXd spectrum_of(RealFft& column) {
  const auto size = static_cast<double>(column.shape()[0]);
  const double trace = size * column.line(0)[0];
  column.forward();
  return half_spectrum(column).real().max(0) * (1 / trace) + epsilon / std::sqrt(size);
}

/// Part of the Gram matrix's first column, less 1, since adding it would lose the small
/// eigenvalues.
inline Eigen::ArrayXd column_part(const Rank1Lattice& differences, int degree,
                                  const Vector& weights, Index first, Index count) {
  const Eigen::ArrayXd indices = lattice_indices(first, count);
  Eigen::ArrayXd part = Eigen::ArrayXd::Zero(count);
  for (Index axis = 0; axis < weights.size(); ++axis) {
    part +=
        weights[axis] * bernoulli_wave(degree, differences.distances(axis, indices)) * (1 + part);
  }
  return part;
}

BQUAD_INLINE Eigen::ArrayXd lattice_spectrum(const Rank1Lattice& lattice, int degree,
                                             const Vector& weights, RealFft& column) {
  const Rank1Lattice differences = lattice.differences();
  const Index half = lattice.size / 2 + 1;
  parallel_ranges(half, lattice_block, static_cast<double>(weights.size()),
                  [&](Index first, Index count) {
                    real_values(column).segment(first, count) =
                        column_part(differences, degree, weights, first, count);
                  });
  real_values(column).tail(lattice.size - half) =
      real_values(column).segment(1, lattice.size - half).reverse();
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
  Eigen::ArrayXd counts;
  Eigen::ArrayXd powers;  // summed over each group
  Eigen::ArrayXd shares;

  [[nodiscard]] double amplitude(double noise) const {
    return std::max((powers / (shares + noise)).sum() / counts.sum(), square(epsilon));
  }

  /// The negative log-likelihood, at that amplitude.
  [[nodiscard]] double loss(double noise) const {
    return counts.sum() * std::log(amplitude(noise)) + (counts * (shares + noise).log()).sum();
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
    group[1] += square(values.spectrum()[k].real()) + square(values.spectrum()[k].imag());
    group[2] += spectrum[k];
  }
  const Matrix used =
      select_rows(sums.transpose(), rows_where(sums.row(0).transpose().array() > 0));
  return {used.col(0), used.col(1), used.col(2).cwiseQuotient(used.col(0))};
}

/// The loss as a function of the logarithms of the weights and, last, of the noise's variance.
class LatticeLikelihood {
 public:
  LatticeLikelihood(const Rank1Lattice& differences, int degree, const Vector& values)
      : waves_(differences.size, differences.generator.size()) {
    for (Index axis = 0; axis < waves_.cols(); ++axis) {
      waves_.col(axis) =
          bernoulli_wave(degree, differences.distances(axis, lattice_indices(0, differences.size)));
    }
    RealFft transform({values.size()});
    real_values(transform) = values.array() / static_cast<double>(values.size());
    transform.forward();
    powers_ = half_spectrum(transform).tail(differences.size / 2).abs2();
  }

  double operator()(const Vector& logs, Vector* gradient) const {
    const Index size = waves_.rows();
    const Index dimension = waves_.cols();
    const Vector weights = logs.head(dimension).array().exp();
    Matrix partial = Matrix::Zero(size, dimension + 1);  // the column for the first so many axes
    for (Index axis = 0; axis < dimension; ++axis) {
      partial.col(axis + 1) = partial.col(axis).array() + weights[axis] * waves_.col(axis).array() *
                                                              (1 + partial.col(axis).array());
    }
    RealFft fft({size});
    real_values(fft) = partial.col(dimension);
    const Periodogram each{Eigen::ArrayXd::Ones(powers_.size()), powers_,
                           spectrum_of(fft).tail(powers_.size())};
    const double noise = std::exp(logs[dimension]) / static_cast<double>(size);
    const double loss = each.loss(noise);
    if (!is_finite(partial(0, dimension)) || !is_finite(loss)) {
      return infinity;
    }
    if (gradient != nullptr) {
      const Eigen::ArrayXd variances = each.shares + noise;
      const Eigen::ArrayXd slopes = (1 - powers_ / (each.amplitude(noise) * variances)) / variances;
      gradient->resize(dimension + 1);
      (*gradient)[dimension] = noise * slopes.sum();
      Eigen::ArrayXd later = column_slopes(slopes, each.shares, fft) / partial(0, dimension);
      for (Index axis = dimension - 1; axis >= 0; --axis) {
        (*gradient)[axis] =
            weights[axis] *
            (later * waves_.col(axis).array() * (1 + partial.col(axis).array())).sum();
        later *= 1 + weights[axis] * waves_.col(axis).array();
      }
    }
    return loss;
  }

 private:
  /// From the loss's slopes in the shares to those in the column, times its first entry.
  static Eigen::ArrayXd column_slopes(const Eigen::ArrayXd& slopes, const Eigen::ArrayXd& shares,
                                      RealFft& fft) {
    const Index size = fft.shape()[0];
    fft.spectrum()[0] = 0;
    half_spectrum(fft).tail(slopes.size()) = slopes / static_cast<double>(2 * size);
    if (size % 2 == 0) {  // the highest frequency has no mirror image
      fft.spectrum()[size / 2] *= 2;
    }
    fft.backward();
    fft.line(0)[0] -= (slopes * shares).sum();
    return real_values(fft);
  }

  Matrix waves_;
  Eigen::ArrayXd powers_;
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
  const Vector part = values(Eigen::seqN(0, lattice.size / stride, stride));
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
      best = {degree, found.point.head(dimension).array().exp()};
    }
  }
  return best;
}

/// All the points may show noise, or roughness, that the part did not.
inline double most_likely_lattice_noise(const Periodogram& periodogram) {
  constexpr Index steps = 128;  // each of which about doubles it
  const Eigen::ArrayXd noises =
      Eigen::ArrayXd::LinSpaced(steps, std::log(square(epsilon)), 0).exp();
  Index best = 0;
  noises.unaryExpr([&](double noise) { return periodogram.loss(noise); }).minCoeff(&best);
  return noises[best];
}

BQUAD_INLINE Estimate lattice_integral(const Rank1Lattice& lattice, const Vector& values) {
  const auto size = static_cast<double>(lattice.size);
  const LatticeKernel kernel = most_likely_lattice_kernel(lattice, values);
  RealFft fft({lattice.size});
  const PlannedFft forward(fft, true);
  Eigen::ArrayXd spectrum = lattice_spectrum(lattice, kernel.degree, kernel.weights, fft);
  real_values(fft) = values.array() / size;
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
  spectrum = (spectrum + noise).inverse();
  spectrum[0] = 0;
  const double trace =
      2 * spectrum.sum() - (lattice.size % 2 == 0 ? spectrum[lattice.size / 2] : 0);
  half_spectrum(fft) *= spectrum * (size / trace);
  fft.backward();
  const auto errors = real_values(fft);
  estimate.fit.leave_one_out_rmse = std::sqrt(errors.square().mean());
  estimate.fit.leave_one_out_coverage =
      static_cast<double>((errors.abs() <= 1.96 * size * std::sqrt(amplitude / trace)).count()) /
      size;
  // Satterthwaite's count, which is low if a few rows near a singularity make up the variance.
  // Below 3, Student's t would have no variance itself.
  estimate.degrees_of_freedom =
      std::max(square(errors.square().sum()) /
                   (errors.square().square().sum() + std::numeric_limits<double>::min()),
               3.0);
  return estimate;
}

}  // namespace bquad::detail
