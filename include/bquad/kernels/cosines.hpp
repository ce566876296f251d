#pragma once

#include <bquad/kernels/erased/batching.hpp>
#include <string>
#include <vector>

namespace bquad {

/// The variance times the mean of cos(w.lag) over given frequencies w, which `fit` learns. Its rank
/// is at most twice their number; times a `Taper`, it is the full-rank learned kernel of the paper
/// on fast Fourier Bayesian quadrature (docs/papers.md).
class Cosines : public detail::TiledKernel<Cosines> {
 public:
  /// One frequency in each row, in radians per unit of each input. Throws `std::invalid_argument`
  /// if they are empty or not finite, or the variance is not positive.
  explicit Cosines(Matrix frequencies, const KernelOptions& options = {});

  [[nodiscard]] static std::string name() { return "cosines"; }
  [[nodiscard]] double variance() const { return variance_; }
  [[nodiscard]] const Matrix& frequencies() const { return frequencies_; }
  [[nodiscard]] double at_lag(const Vector& lag) const;

  /// With its variance multiplied by `factor`, which must be positive.
  [[nodiscard]] Cosines scaled(double factor) const;

  /// Discrete, with equal mass at each frequency and at its negative.
  [[nodiscard]] Spectrum spectrum(Index dimension) const;

  /// As for `TrainableKernel`: the variance, and then the frequencies, column by column.
  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const;

  [[nodiscard]] Cosines with_parameters(const Vector& values, Index dimension) const;

  /// These two are for the library's use.
  void tile(const detail::Points& a, const detail::Points& b, detail::Block out) const;

  [[nodiscard]] Vector weighted_gradient(const detail::Points& a, const detail::Points& b,
                                         const detail::ConstBlock& weights) const;

 private:
  [[nodiscard]] double weight() const {
    return variance_ / static_cast<double>(frequencies_.rows());
  }

  void require_dimension(Index dimension) const;

  [[nodiscard]] Matrix features(const detail::Points& x, const Vector& origin) const;

  Matrix frequencies_;
  double variance_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/kernels/cosines.ipp>
#endif
