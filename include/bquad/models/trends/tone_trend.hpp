#pragma once

#include <bquad/models/trends/trend.hpp>
#include <string>
#include <utility>

namespace bquad::detail {

/// A constant, and a cosine and a sine for each of a few frequencies.
class ToneTrend final : public Trend {
 public:
  /// The frequencies were learned from `rows` rows. Phases are taken from `origin`.
  ToneTrend(Matrix frequencies, Vector origin, Index rows)
      : frequencies_(std::move(frequencies)), origin_(std::move(origin)), rows_(rows) {}

  [[nodiscard]] BQUAD_INLINE std::string name() const override;
  [[nodiscard]] Index size() const override { return 2 * frequencies_.rows() + 1; }
  [[nodiscard]] BQUAD_INLINE Matrix features(const Points& x) const override;
  [[nodiscard]] BQUAD_INLINE FeatureMeans means(const AnyMeasure& measure) const override;

  /// The rows can tell about as many values of each entry apart as they number.
  [[nodiscard]] BQUAD_INLINE double log_choices() const override;

 private:
  Matrix frequencies_;
  Vector origin_;
  Index rows_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/trends/tone_trend.ipp>
#endif
