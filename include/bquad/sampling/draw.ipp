#pragma once

#include <algorithm>
#include <bquad/sampling/draw.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE Random SamplingTask::stream(Index draw) const {
  return random_for(options.seed, Stream::draw, draw);
}

BQUAD_INLINE void SamplingTask::require_noise(std::string_view method) const {
  require(noise > 0, {Remedy::more_noise, Remedy::cholesky}, "the noise variance is 0, but ",
          method,
          " needs a positive one: without noise, any error in the covariance can be "
          "detected");
}

BQUAD_INLINE double SamplingTask::variation_from(double covariance_error) const {
  return noise > 0 ? std::min(covariance_error / (std::sqrt(8.0) * noise), 1.0) : 1;
}

}  // namespace bquad::detail
