#pragma once

// Whole functions drawn from the average of members, in the standardised units of the table.

#include <bquad/ensemble/ensemble.hpp>
#include <cstdint>
#include <memory>
#include <vector>

namespace bquad::detail {

/// Which draws are wanted. The first `central_pairs` are the heaviest member's, with no other
/// error.
struct DrawRequest {
  std::uint64_t seed;
  Index stream;
  Index pairs;
  Index central_pairs;

  bool operator==(const DrawRequest&) const = default;
};

/// The draws come in batches, each from one member. A batch is drawn afresh for each set of points.
class FunctionDraws {
 public:
  /// It refers to the ensemble.
  explicit FunctionDraws(const Ensemble& ensemble);

  /// The average of the heavier members' means: cheap, and close to every draw.
  [[nodiscard]] Vector mean_at(const Points& x) const;

  /// Its indices, as `Trend::variance_shares` gives them. A kernel has closed forms too, but those
  /// of the total indices are quadratic in weights that may be huge, and lose their digits.
  [[nodiscard]] Matrix mean_variance_shares() const;

  /// How many points it is worth evaluating at, if each needs so many evaluations: a power of 2.
  [[nodiscard]] Index affordable_points(Index evaluations = 1) const;

  [[nodiscard]] Index batches() const { return std::ssize(members_); }

  /// Each batch's share in an estimate, and in its interval, where dissent counts for more.
  [[nodiscard]] const Vector& weights() const { return weights_; }
  [[nodiscard]] const Vector& dissent_weights() const { return dissent_weights_; }

  /// A column for each draw, in pairs that err in opposite directions. Each `stream` is
  /// independent.
  [[nodiscard]] Matrix draw(Index batch, const Points& x, Index stream) const;

  /// Every batch side by side, for the cost of one from each member.
  [[nodiscard]] Matrix every_batch(const Points& x) const;

  /// Pairs from all the members, each as often as its dissent counts.
  [[nodiscard]] Matrix pooled(const Points& x, const DrawRequest& request) const;

  /// The same, where all but the central draws also err by a constant with this sd.
  [[nodiscard]] FunctionDraws with_level_error(double sd) const;

  /// Null unless many rows rest at the function's lowest or highest value.
  [[nodiscard]] const Plateau* plateau() const { return plateau_.get(); }

  /// The values that the function can take.
  [[nodiscard]] const Interval& range() const { return range_; }

 private:
  [[nodiscard]] Matrix draws_of(Index place, const Points& x, Index pairs, Index central_pairs,
                                Random& random) const;

  /// The rows show a plateau whichever member is drawn. One that has none ripples about its level,
  /// and is put on it wherever both a tree and its own error allow.
  void rest_on_plateau(Matrix& draws, const Points& x, bool has_own, Random& random) const;

  /// A process's own error can be far smaller than what the checks and guards found for the
  /// integral. So most draws also err by a random level, gain and slow wave, each as large as that
  /// sd.
  [[nodiscard]] Vector slow_error(const Points& x, const Vector& values, Random& random) const;

  const Ensemble& ensemble_;
  std::vector<Index> members_;  // of each batch, by their places in the average
  Index averaged_ = 1;          // the heaviest members, which `mean_at` takes
  Vector weights_;
  Vector dissent_weights_;
  std::shared_ptr<const Plateau> plateau_;
  Interval range_{-infinity, infinity};
  Vector centre_;
  Vector spreads_;
  double mean_;
  double sd_;
  double level_sd_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/draws.ipp>
#endif
