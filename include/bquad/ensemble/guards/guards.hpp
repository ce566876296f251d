#pragma once

// Leave-one-out sees only the errors at the rows. Where the design leaves parts of the measure
// unlike any row, a member's variance is raised to what holding out whole groups of rows shows.

#include <bquad/diagnostics/design.hpp>
#include <bquad/ensemble/members/member.hpp>
#include <bquad/ensemble/settings.hpp>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace bquad::detail {

/// Some rows, as they lie in a measure.
struct Design {
  std::vector<TiedAxis> tied;
  /// Its share is 0 unless chance cannot explain it.
  Gaps gaps;
  /// The rows from which the gaps are extrapolated.
  std::vector<Index> frontier;

  /// Whether distinct rows share levels, as in a grid or a one-at-a-time study.
  [[nodiscard]] bool has_shared_levels() const;
};

/// A member's answer to one question.
struct Answer {
  std::shared_ptr<const Member> member;
  Estimate estimate;
  /// The variance that the guards added.
  double guard = 0;
  /// For each input, the variance that holding out its levels shows.
  Vector level_variances;
  /// The part of its variance that it takes from each cheaper version of the function, if any.
  Vector inherited_variances{};
};

/// A measure to integrate over.
class Question {
 public:
  /// `own` says that the members were made for it. It refers to the measure and the settings.
  Question(const AnyMeasure& measure, bool own, const Settings& settings);

  [[nodiscard]] const AnyMeasure& measure() const { return measure_; }
  [[nodiscard]] const Matrix& probes() const { return probes_; }

  [[nodiscard]] Answer answer(std::shared_ptr<const Member> member);

  /// The rows and the probes, as a member with this map sees them.
  [[nodiscard]] std::pair<Matrix, Matrix> layout(const Matrix& x, const InputMap& map) const;

  [[nodiscard]] const Design& design(const Subset& subset, const InputMap& map);

  /// Records that a member could not answer within the memory budget. Any thread may call it.
  void note_over_budget(Advice advice);
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }

 private:
  void guard(Answer& answer, const Vector& weights);

  /// The error of a trend that shows when its weights are tried on its auxiliary model.
  [[nodiscard]] double shown_bias(const Answer& answer, const Vector& weights) const;

  const AnyMeasure& measure_;
  bool own_;
  const Settings& settings_;
  Matrix probes_;
  std::mutex mutex_;
  std::vector<Warning> warnings_;
  std::map<std::pair<Index, bool>, Design> designs_;
};

/// The variance of an integral whose rows share levels and leave gaps, since interactions that no
/// row shows may be as large as the effects that they do.
double unseen_variance(const Design& design, const Vector& y, double mean);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/guards/guards.ipp>
#endif
