#pragma once

// The likelihood of models/training/likelihood.hpp for K = F F', in time linear in the number of
// points.

#include <bquad/models/training/likelihood.hpp>

namespace bquad::detail {

struct FeatureLoss {
  double loss = infinity;
  double amplitude = 1;
  Matrix in_features{};
  double in_log_nugget = 0;
};

FeatureLoss feature_likelihood(const Matrix& features, const Nugget& noise, bool with_gradient);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/likelihood.ipp>
#endif
