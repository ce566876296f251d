#pragma once

#include <bquad/fit.hpp>
#include <bquad/models/solution.hpp>
#include <cstdint>
#include <memory>
#include <optional>

namespace bquad {
namespace detail {

/// The Sobol points that come before any choice by a model.
Index first_design_size(Index dimension);

}  // namespace detail

struct PlannerOptions {
  /// Fitted if not given.
  std::optional<double> noise_variance{};
  std::uint64_t seed = 0;
};

/// Ask and tell, for a function that runs elsewhere. What it proposes depends only on what it has
/// been told and has proposed, so a new planner that is told the same carries on where one left
/// off.
class Planner {
 public:
  template <Measure M>
  explicit Planner(const M& measure, const PlannerOptions& options = {})
      : Planner(detail::erase_measure(measure), options) {
    Automatic::check<Rbf, M>();
  }

  Planner(detail::AnyMeasure measure, const PlannerOptions& options);

  /// The next points, one in each row. Until they are told, later proposals keep away from them.
  Matrix ask(Index count = 1);

  /// Notes points that are being evaluated, though this planner did not propose them.
  void expect(const detail::Points& x);

  /// Takes values at any points. A bad block is refused whole.
  void tell(const detail::Points& x, const detail::ConstBlock& y);

  /// The same as `integrate(x(), y(), measure)`.
  [[nodiscard]] Estimate estimate() const;

  /// The same as `fit(x(), y(), measure)`.
  [[nodiscard]] Surrogate surrogate() const;

  [[nodiscard]] const Matrix& x() const { return x_; }
  [[nodiscard]] const Vector& y() const { return y_; }

 private:
  detail::AnyMeasure measure_;
  IntegrateOptions options_;
  Matrix x_;
  Vector y_;
  Matrix pending_;
  detail::Lazy<std::shared_ptr<const detail::Ensemble>> ensemble_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/active/planner.ipp>
#endif
