#pragma once

#include <bquad/models/low_rank/basis.hpp>

namespace bquad::detail {

/// A cosine and a sine for each frequency, all of one weight.
class FourierBasis final : public Basis {
 public:
  FourierBasis(const AnyKernel& true_kernel, Matrix frequencies, Vector origin,
               const FeatureRule& rule, Execution execution);

  [[nodiscard]] BQUAD_INLINE Matrix features(const Points& x) const override;

  BQUAD_INLINE void summarise(const Points& x, const Matrix& strengths, Sums& sums) const override;

  /// Each cosine and its sine make one shifted cosine, so no feature is stored.
  [[nodiscard]] BQUAD_INLINE Evaluator evaluator(const Matrix& coefficients) const override;

 private:
  Vector origin_;
  double scale_;
  Execution execution_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/fourier_basis.ipp>
#endif
