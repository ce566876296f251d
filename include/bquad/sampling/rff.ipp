#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/sampling/rff.hpp>
#include <cmath>
#include <optional>

namespace bquad {

BQUAD_INLINE Rff::Rff(const RffOptions& options)
    : features_(options.features), execution_(options.execution) {
  detail::require(features_ >= 2 && features_ % 2 == 0, "features is ", features_,
                  ", but must be even and positive");
}

BQUAD_INLINE std::vector<Draw> Rff::draws(const detail::SamplingTask& task) const {
  const std::optional<Spectrum> spectrum = task.kernel.spectrum();
  if (!spectrum) {
    detail::refuse<Unsupported>(
        {detail::text("Rff needs a spectral density, which ", task.kernel.name(), " lacks"),
         {Remedy::cholesky, Remedy::preconditioned_ciq}});
  }
  const Index dimension = task.x.cols();
  detail::require_memory("keeping the frequencies",
                         static_cast<double>(features_) * static_cast<double>(task.count) *
                             static_cast<double>(dimension + 2) / 2,
                         task.options.memory_budget, "use fewer features or draws");
  // Phases from the origin make the function the same for any x; only far from it would they lose
  // digits.
  const Vector origin = detail::tabulate(
      dimension, [&](Index axis) { return std::abs(task.x(0, axis)) > 1e6 ? task.x(0, axis) : 0; });
  std::vector<Draw> draws;
  for (Index i = 0; i < task.count; ++i) {
    Random random = task.stream(i);
    RandomFunction function(detail::draw_frequencies(*spectrum, features_ / 2, dimension, random),
                            task.kernel.variance(), origin, random);
    Vector y = std::sqrt(task.noise) * random.normals(task.size());
    // Each block sends the frequencies to a device again.
    const Index block = execution_.device() != nullptr ? detail::rows_for_a_device : 65536;
    for (Index row = 0; row < y.size(); row += block) {
      detail::report(task.options.progress, "sampling", i * y.size() + row, task.count * y.size());
      const Index rows = std::min(block, y.size() - row);
      y.segment(row, rows) += function.at(task.x.middleRows(row, rows), execution_);
    }
    draws.push_back({.y = std::move(y),
                     .total_variation_bound = bound(task),
                     .method = "rff",
                     .rank = features_,
                     .function = std::move(function)});
  }
  return draws;
}

BQUAD_INLINE double Rff::bound(const detail::SamplingTask& task) const {
  const auto n = static_cast<double>(task.size());
  double best = 1;
  for (int digits = 1; digits < 10 && task.noise > 0; ++digits) {
    const double failure = std::pow(10, -digits);
    best = std::min(best, failure + task.kernel.variance() * n / task.noise *
                                        std::sqrt(std::log(n / std::sqrt(failure)) /
                                                  static_cast<double>(features_)));
  }
  return best;
}

}  // namespace bquad
