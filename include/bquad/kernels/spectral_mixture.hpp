#pragma once

#include <bquad/kernels/algebra.hpp>
#include <bquad/kernels/cosines.hpp>
#include <bquad/kernels/radial.hpp>

namespace bquad {

/// One term of a spectral mixture: an RBF kernel times cos(frequency.lag).
struct SpectralPeak {
  double variance = 1;
  Numbers lengthscales = 1;
  /// Angular, with a value for each axis.
  Numbers frequency = 0;
};

/// The kernel of Wilson and Adams, whose spectrum is a mixture of Gaussians.
class SpectralMixture : public detail::TiledKernel<SpectralMixture> {
 public:
  explicit SpectralMixture(const std::vector<SpectralPeak>& peaks) {
    detail::require(!peaks.empty(), "peaks is empty, but must hold at least one");
    for (const SpectralPeak& peak : peaks) {
      terms_.emplace_back(Rbf(peak.lengthscales, {peak.variance}),
                          Cosines(peak.frequency.values().transpose()));
    }
  }

  SpectralMixture(std::initializer_list<SpectralPeak> peaks)
      : SpectralMixture(std::vector(peaks)) {}

  [[nodiscard]] static std::string name() { return "spectral-mixture"; }
  [[nodiscard]] double at_lag(const Vector& lag) const { return from_origin(lag); }

  [[nodiscard]] std::vector<SpectralPeak> peaks() const {
    std::vector<SpectralPeak> all;
    for (const Term& term : terms_) {
      all.push_back({term.left().variance() * term.right().variance(), term.left().lengthscales(),
                     term.right().frequencies()});
    }
    return all;
  }

  [[nodiscard]] SpectralMixture scaled(double factor) const {
    SpectralMixture copy = *this;
    for (Term& term : copy.terms_) {
      term = term.scaled(factor);
    }
    return copy;
  }

  [[nodiscard]] Spectrum spectrum(Index dimension) const {
    std::vector<Spectrum> parts;
    std::vector<double> variances;
    for (const SpectralPeak& peak : peaks()) {
      const Vector& centre = peak.frequency.values();
      detail::require(centre.size() == dimension, "frequency has ", centre.size(),
                      " values, but the dimension is ", dimension);
      parts.push_back(
          detail::modulated_spectrum(Rbf(peak.lengthscales).spectrum(dimension), centre));
      variances.push_back(peak.variance);
    }
    return detail::mixed_spectrum(parts, Numbers(variances).values());
  }

  [[nodiscard]] std::vector<Parameter> parameters(Index dimension) const {
    std::vector<Parameter> all;
    for (const Term& term : terms_) {
      const std::vector<Parameter> more = term.parameters(dimension);
      all.insert(all.end(), more.begin(), more.end());
    }
    return all;
  }

  [[nodiscard]] SpectralMixture with_parameters(const Vector& values, Index dimension) const {
    const Index each = std::ssize(terms_.front().parameters(dimension));
    detail::require_parameter_count(values, each * std::ssize(terms_));
    SpectralMixture copy = *this;
    for (Index i = 0; i < std::ssize(terms_); ++i) {
      copy.terms_[i] = terms_[i].with_parameters(values.segment(i * each, each), dimension);
    }
    return copy;
  }

  void tile(const detail::Points& a, const detail::Points& b, detail::Block out) const {
    out.setZero();
    for (const Term& term : terms_) {
      out += detail::tile_of(term, a, b);
    }
  }

  [[nodiscard]] Vector weighted_gradient(const detail::Points& a, const detail::Points& b,
                                         const detail::ConstBlock& weights) const {
    Vector gradient;
    for (const Term& term : terms_) {
      gradient = detail::join(gradient, term.weighted_gradient(a, b, weights));
    }
    return gradient;
  }

 private:
  using Term = Product<Rbf, Cosines>;
  std::vector<Term> terms_;
};

}  // namespace bquad
