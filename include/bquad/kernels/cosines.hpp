#pragma once

#include <bquad/kernels/batching.hpp>
#include <string>
#include <vector>

namespace bquad {

/// The mean of cos(w.lag) over given angular frequencies, one in each row, which `fit` learns.
/// Times a `Taper`, it is the FFBQ paper's full-rank learned kernel.
class Cosines : public detail::TiledKernel<Cosines> {
 public:
  explicit Cosines(Matrix frequencies, const KernelOptions& options = {});

  [[nodiscard]] static std::string name() { return "cosines"; }
  [[nodiscard]] double variance() const { return variance_; }
  [[nodiscard]] const Matrix& frequencies() const { return frequencies_; }
  [[nodiscard]] double at_lag(const Vector& lag) const;
  [[nodiscard]] Cosines scaled(double factor) const;

  [[nodiscard]] Spectrum spectrum(Index dimension) const;

  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const;

  [[nodiscard]] Cosines with_parameters(const Vector& values, Index dimension) const;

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
