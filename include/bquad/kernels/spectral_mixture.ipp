#pragma once

#include <bquad/kernels/spectral_mixture.hpp>

namespace bquad {

BQUAD_INLINE SpectralMixture::SpectralMixture(const std::vector<SpectralPeak>& peaks) {
  detail::require(!peaks.empty(), "peaks is empty, but must hold at least one");
  for (const SpectralPeak& peak : peaks) {
    terms_.emplace_back(Rbf(peak.lengthscales, {peak.variance}),
                        Cosines(peak.frequency.values().transpose()));
  }
}

BQUAD_INLINE SpectralMixture::SpectralMixture(std::initializer_list<SpectralPeak> peaks)
    : SpectralMixture(std::vector(peaks)) {}

BQUAD_INLINE double SpectralMixture::at_lag(const Vector& lag) const { return from_origin(lag); }

BQUAD_INLINE std::vector<SpectralPeak> SpectralMixture::peaks() const {
  std::vector<SpectralPeak> all;
  for (const Term& term : terms_) {
    all.push_back({term.left().variance() * term.right().variance(), term.left().lengthscales(),
                   term.right().frequencies()});
  }
  return all;
}

BQUAD_INLINE SpectralMixture SpectralMixture::scaled(double factor) const {
  SpectralMixture copy = *this;
  for (Term& term : copy.terms_) {
    term = term.scaled(factor);
  }
  return copy;
}

BQUAD_INLINE Spectrum SpectralMixture::spectrum(Index dimension) const {
  std::vector<Spectrum> parts;
  std::vector<double> variances;
  for (const SpectralPeak& peak : peaks()) {
    const Vector& centre = peak.frequency.values();
    detail::require(centre.size() == dimension, "frequency has ", centre.size(),
                    " values, but the dimension is ", dimension);
    parts.push_back(detail::modulated_spectrum(Rbf(peak.lengthscales).spectrum(dimension), centre));
    variances.push_back(peak.variance);
  }
  return detail::mixed_spectrum(parts, Numbers(variances).values());
}

BQUAD_INLINE std::vector<Parameter> SpectralMixture::parameters(Index dimension) const {
  std::vector<Parameter> all;
  for (const Term& term : terms_) {
    const std::vector<Parameter> more = term.parameters(dimension);
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

BQUAD_INLINE SpectralMixture SpectralMixture::with_parameters(const Vector& values,
                                                              Index dimension) const {
  const Index each = std::ssize(terms_.front().parameters(dimension));
  detail::require_parameter_count(values, each * std::ssize(terms_));
  SpectralMixture copy = *this;
  for (Index i = 0; i < std::ssize(terms_); ++i) {
    copy.terms_[i] = terms_[i].with_parameters(values.segment(i * each, each), dimension);
  }
  return copy;
}

BQUAD_INLINE void SpectralMixture::tile(const detail::Points& a, const detail::Points& b,
                                        detail::Block out) const {
  out.setZero();
  for (const Term& term : terms_) {
    out += detail::tile_of(term, a, b);
  }
}

BQUAD_INLINE Vector SpectralMixture::weighted_gradient(const detail::Points& a,
                                                       const detail::Points& b,
                                                       const detail::ConstBlock& weights) const {
  Vector gradient;
  for (const Term& term : terms_) {
    gradient = detail::join(gradient, term.weighted_gradient(a, b, weights));
  }
  return gradient;
}

}  // namespace bquad
