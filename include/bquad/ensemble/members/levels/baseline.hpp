#pragma once

#include <bquad/ensemble/ensemble.hpp>
#include <memory>
#include <string>
#include <vector>

namespace bquad::detail {

/// What a finer level knows of a cheaper one, in the cheaper one's standardised units. It is the
/// heaviest member alone, since whole averages would multiply the work at each level.
class Baseline {
 public:
  explicit Baseline(std::shared_ptr<const Ensemble> cheaper);

  [[nodiscard]] const Ensemble& ensemble() const { return *cheaper_; }
  [[nodiscard]] const Member& member() const;
  [[nodiscard]] std::string name() const;

  [[nodiscard]] Prediction predict(const Points& x) const;

  /// As `Process::deviations`.
  [[nodiscard]] Matrix deviations(const Points& x, Index count, Random& random) const;

  /// With the sd and the warnings of the whole average.
  [[nodiscard]] Estimate integral() const;
  [[nodiscard]] Estimate integral(const AnyMeasure& other) const;

  /// What its values at these points may be taken as. Where it was run, that is the value itself;
  /// but if its noise is large, which a finer level may or may not share, the smoothed one is a
  /// second choice.
  [[nodiscard]] std::vector<Prediction> values_at(const Matrix& x) const;

 private:
  std::shared_ptr<const Ensemble> cheaper_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/levels/baseline.ipp>
#endif
