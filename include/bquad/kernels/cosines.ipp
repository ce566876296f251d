#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/cosines.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/spectra/features.hpp>

namespace bquad {

BQUAD_INLINE Cosines::Cosines(Matrix frequencies, const KernelOptions& options)
    : frequencies_(std::move(frequencies)),
      variance_(detail::require_positive("variance", options.variance)) {
  detail::require(frequencies_.size() > 0, "frequencies is empty, but must hold at least one");
  detail::require_all_finite("frequencies", frequencies_);
}

BQUAD_INLINE double Cosines::at_lag(const Vector& lag) const { return from_origin(lag); }

BQUAD_INLINE Cosines Cosines::scaled(double factor) const {
  return Cosines(frequencies_, {variance_ * factor});
}

BQUAD_INLINE Spectrum Cosines::spectrum(Index dimension) const {
  require_dimension(dimension);
  return {[rows = frequencies_](Random& random) -> Vector {
    const auto pick = static_cast<Index>(random() % (2 * rows.rows()));
    return (pick % 2 == 0 ? 1.0 : -1.0) * detail::copy_of_row(rows, pick / 2);
  }};
}

BQUAD_INLINE std::vector<Parameter> Cosines::parameters(Index dimension) const {
  require_dimension(dimension);
  std::vector<Parameter> all{{Parameter::Role::variance, variance_}};
  for (Index i = 0; i < frequencies_.size(); ++i) {
    all.push_back({Parameter::Role::frequency, frequencies_(i), i / frequencies_.rows()});
  }
  return all;
}

BQUAD_INLINE Cosines Cosines::with_parameters(const Vector& values, Index dimension) const {
  detail::require_parameter_count(values, 1 + frequencies_.rows() * dimension);
  return Cosines(Matrix::Map(values.data() + 1, frequencies_.rows(), dimension), {values[0]});
}

BQUAD_INLINE void Cosines::tile(const detail::Points& a, const detail::Points& b,
                                detail::Block out) const {
  const Vector origin = detail::copy_of_row(b, 0);
  out.setZero();
  detail::add_product(out, features(a, origin), detail::As::is, features(b, origin),
                      detail::As::transposed, weight());
}

BQUAD_INLINE Vector Cosines::weighted_gradient(const detail::Points& a, const detail::Points& b,
                                               const detail::ConstBlock& weights) const {
  const Vector origin = detail::copy_of_row(b, 0);
  const Matrix left = features(a, origin);
  const Matrix right = features(b, origin);
  const Matrix left_gradient = detail::times(weights, right);
  const Matrix gradient =
      detail::frequency_gradient(detail::centred(a, origin), left, left_gradient) +
      detail::frequency_gradient(detail::centred(b, origin), right,
                                 detail::transpose_times(weights, left));
  return weight() *
         detail::join(
             Vector::Constant(
                 1, detail::dot(left.data(), left_gradient.data(), left.size()) / variance_),
             Vector::Map(gradient.data(), gradient.size()));
}

BQUAD_INLINE void Cosines::require_dimension(Index dimension) const {
  detail::require(frequencies_.cols() == dimension, "frequencies has ", frequencies_.cols(),
                  " columns, but the dimension is ", dimension);
}

BQUAD_INLINE Matrix Cosines::features(const detail::Points& x, const Vector& origin) const {
  require_dimension(x.cols());
  return detail::fourier_features(detail::centred(x, origin), frequencies_);
}

}  // namespace bquad
