#pragma once

// One model in the default's average: a map of the inputs, a warp of the values, a trend or a
// kernel, and a solver.

#include <bquad/ensemble/members/plateau.hpp>
#include <bquad/ensemble/members/warp.hpp>
#include <bquad/models/exponentiated.hpp>
#include <bquad/models/training/search_space.hpp>
#include <bquad/models/trends/trend.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace bquad::detail {

/// What the function may be like, apart from the solver.
struct Hypothesis {
  SharedMap map;
  Warp warp;
  std::variant<Hyperparameters, std::shared_ptr<const Trend>> prior;
  /// If set, the rest describes only the rows off a plateau at this value.
  std::optional<double> plateau{};

  /// Null for a trend.
  [[nodiscard]] const Hyperparameters* kernel() const {
    return std::get_if<Hyperparameters>(&prior);
  }

  /// Whether it is a process in the values themselves.
  [[nodiscard]] bool is_unwarped() const { return !warp.logarithmic && !plateau; }

  [[nodiscard]] Index parameter_count() const;
};

/// Some rows of the table, or all of them.
struct Subset {
  std::vector<Index> rows;
  Observations data;
};

std::shared_ptr<const Subset> random_rows(const Observations& all, Index most, std::uint64_t seed);

struct Member;

/// A kernel on a few rows, with its errors at all the rows of the table. Its integral is known, so
/// it shows how well another member's weights stand for a measure.
struct Witness {
  std::shared_ptr<const Member> member;
  Vector errors;
};

/// A hypothesis that has been fitted. It takes the user's inputs and gives standardised values.
struct Member {
  Hypothesis hypothesis;
  std::shared_ptr<const Subset> subset;
  std::shared_ptr<const Process> process;
  std::shared_ptr<const Plateau> plateau{};
  /// For a warped member: an unwarped one, which takes most of the error from sampling its
  /// integral.
  std::optional<ControlVariate> control{};
  /// For a member on many rows: the same on few enough to hold groups of them out.
  std::shared_ptr<const Member> pilot{};
  /// For a trend on many rows, whose misfit need not average out over them.
  std::shared_ptr<const Witness> witness{};
  /// The factor by which the process's sds are known to be too small.
  double optimism = 1;

  [[nodiscard]] std::string name() const;

  /// For each row of the process, its place in the subset.
  [[nodiscard]] std::vector<Index> process_rows() const;

  /// Those rows, after the map and the warp.
  [[nodiscard]] Observations warped_rows() const;

  /// The function as it would be without a plateau.
  [[nodiscard]] Unwarped unmasked(const Points& x) const;

  [[nodiscard]] Vector mean_at(const Points& x) const;

  /// About how many terms that sums at a point.
  [[nodiscard]] double mean_terms() const;

  /// `noise_variance` is the part of a trend's residuals that is no misfit.
  [[nodiscard]] Prediction predict(const Points& x, double noise_variance) const;

  /// Draws of the function without its plateau, a column for each. They come in pairs that err in
  /// opposite directions, by the process's own error times the pair's `stretch`.
  [[nodiscard]] Matrix unmasked_draws(const Points& x, double noise_variance,
                                      const Vector& stretches, Random& random) const;

  /// These rows of the table, each as predicted without it.
  [[nodiscard]] Prediction held_out(const Observations& all, const std::vector<Index>& rows) const;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/member.ipp>
#endif
