#pragma once

#include <bquad/models/solution.hpp>
#include <bquad/operators/embedding.hpp>
#include <functional>

namespace bquad::detail {

/// A way to turn observations into a solution, for a measure that it already knows.
struct Model {
  std::function<Solution(const AnyKernel&, const Observations&, const ConditionOptions&)> condition;
  std::function<Solution(const AnyKernel&, const Observations&, const Vector& spreads,
                         const FitOptions&)>
      fit;
};

Model exact_model(const MeansRule& rule);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/model.ipp>
#endif
