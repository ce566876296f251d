#pragma once

// One model in the default's average. Its map, its warp and its plateau wrap a process of any
// family.

#include <bquad/core/threads.hpp>
#include <bquad/ensemble/members/hypothesis.hpp>
#include <bquad/ensemble/members/plateau.hpp>
#include <bquad/models/exponentiated.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bquad::detail {

/// Some rows of the table, or all of them.
struct Subset {
  std::vector<Index> rows;
  Observations data;
};

std::shared_ptr<const Subset> random_rows(const Observations& all, Index most, std::uint64_t seed);

/// A value that needs no more computing.
template <class Value>
Lazy<Value> ready(Value value) {
  return Lazy<Value>([value = std::move(value)] { return value; });
}

struct Member;

using SharedMember = std::shared_ptr<const Member>;

/// A model on a few rows whose integral is known, as in the difference estimator of survey
/// sampling. It shows how well another member's weights stand for a measure.
struct Auxiliary {
  Auxiliary(const SharedMember& model, const std::shared_ptr<const Subset>& rows);

  SharedMember member;
  /// At those rows, which are the other member's.
  Lazy<Vector> errors;
};

/// A hypothesis that has been fitted. It takes the user's inputs and gives standardised values.
struct Member {
  Hypothesis hypothesis;
  std::shared_ptr<const Subset> subset;
  Solver solver = Solver::exact;
  /// That of a loaded member is solved when it is first needed.
  Lazy<std::shared_ptr<const Process>> process{};
  std::shared_ptr<const Plateau> plateau{};
  /// For a warped member: an unwarped one, which takes most of the error from sampling its
  /// integral.
  std::optional<ControlVariate> control{};
  /// For a member on many rows: the same on few enough to hold groups of them out.
  SharedMember on_subset{};
  /// For a trend on many rows, whose misfit need not average out over them.
  std::optional<Auxiliary> auxiliary{};
  /// The least sd of the members before it, which says how much work its own integral is worth.
  double rival_sd = infinity;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] const InputMap& map() const { return *hypothesis.map; }

  /// Whether it has a lengthscale for each of the user's inputs, which holds for all the rows.
  [[nodiscard]] bool has_lengthscales() const;

  /// Whether its exact solver costs the cube of the rows, and not their number.
  [[nodiscard]] bool has_cubic_cost() const { return hypothesis.kernel() != nullptr; }

  /// Whether its mean is linear in the values.
  [[nodiscard]] bool is_linear() const { return hypothesis.is_unwarped(); }

  /// For each row of the process, its place in the subset.
  [[nodiscard]] std::vector<Index> process_rows() const;

  /// Those rows, after the map and the warp.
  [[nodiscard]] Observations warped_rows() const;

  /// Its process, from all the rest.
  [[nodiscard]] std::shared_ptr<const Process> solved(const Settings& settings) const;

  /// `own` says that the measure is the one that the member was made for.
  [[nodiscard]] Quadrature integral(const AnyMeasure& measure, bool own, std::uint64_t seed) const;

  /// The function as it would be without a plateau.
  [[nodiscard]] Unwarped unmasked(const Points& x) const;

  [[nodiscard]] Vector mean_at(const Points& x) const;

  /// How many times as large its errors are at new points as at held-out rows, which had a part in
  /// choosing its terms.
  [[nodiscard]] double selection_optimism() const;

  /// Those of the mean under its own independent inputs, as `Trend::variance_shares` gives them, or
  /// none.
  [[nodiscard]] Matrix variance_shares() const;

  /// `noise_variance` is the part of a trend's residuals that is no misfit.
  [[nodiscard]] Prediction predict(const Points& x, double noise_variance) const;

  /// Draws of the function without its plateau, a column for each. They come in pairs that err in
  /// opposite directions, by the process's own error times the pair's `stretch`.
  [[nodiscard]] Matrix unmasked_draws(const Points& x, double noise_variance,
                                      const Vector& stretches, Random& random) const;

  /// These rows of the table, each as predicted without it.
  [[nodiscard]] Prediction held_out(const Observations& all, const std::vector<Index>& rows) const;

  /// The square of how far an integral with these weights moves without each group of the subset's
  /// rows.
  [[nodiscard]] Vector squared_shifts(const Vector& weights, const RowGroups& groups) const;
};

/// Held-out predictions of these values, with their errors and sds multiplied by the factor.
Prediction with_larger_errors(Prediction held_out, const Vector& values, double factor);

/// An unwarped member, as a control variate for one with the same map and this warp.
ControlVariate control_for(const Warp& warp, const Member& unwarped, const Estimate& integral);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/member.ipp>
#include <bquad/ensemble/members/member_integral.ipp>
#endif
