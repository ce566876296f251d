#pragma once

#include <bquad/sampling/sample.hpp>
#include <vector>

namespace bquad {

/// The exact sampler, for any kernel and for zero noise too. At n points it takes n^3/3 operations
/// and n^2 doubles.
class Cholesky {
 public:
  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_values;

  /// These two are for the library's use; call `sample`.
  template <class K>
  static constexpr void check() {}

  [[nodiscard]] static std::vector<Draw> draws(const detail::SamplingTask& task);
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/cholesky.ipp>
#endif
