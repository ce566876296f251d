#pragma once

// Turning --kernel and --method into a model.

#include <bquad/models/low_rank/model.hpp>

#include "jobs.hpp"

namespace programs {

/// What a job asks of each target.
struct Method {
  ModelChoice choice;
  bquad::detail::AnyMeasure measure;
  bquad::FitOptions options;

  [[nodiscard]] bquad::detail::Solution solve(const Matrix& x, const Vector& y) const;

  [[nodiscard]] bool can_stream() const;
  [[nodiscard]] bquad::detail::AnyKernel kernel() const;
  /// For about this many rows.
  [[nodiscard]] bquad::detail::LowRankRecipe recipe(double rows) const;
};

}  // namespace programs
