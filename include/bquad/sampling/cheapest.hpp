#pragma once

#include <bquad/sampling/sample.hpp>
#include <vector>

namespace bquad::detail {

/// The cheapest sampler that meets the total variation, by rough counts of operations.
struct CheapestSampler {
  static constexpr Needs needs = needs_spectrum;

  template <class K>
  static constexpr void check() {}

  [[nodiscard]] static std::vector<Draw> draws(const SamplingTask& task);
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/sampling/cheapest.ipp>
#endif
