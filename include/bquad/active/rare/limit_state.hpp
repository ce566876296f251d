#pragma once

// A model of the margin by which a function misses a threshold, over the standard coordinates. An
// event is a negative margin.

#include <bquad/active/importance.hpp>
#include <bquad/active/local_process.hpp>
#include <bquad/active/standard_measure.hpp>
#include <cstdint>
#include <memory>

namespace bquad::detail {

class LimitState {
 public:
  /// Fits the margins at the points, and finds where events are or may be. `origin` is the margin
  /// that a value of 0 would have.
  LimitState(std::shared_ptr<const StandardMeasure> measure, const Matrix& points,
             const Vector& margins, double origin, std::uint64_t seed);

  /// In units in which the process sees the margin; the limit stays at 0.
  [[nodiscard]] Prediction predict(const Matrix& points) const;
  [[nodiscard]] Vector mean_at(const Matrix& points) const;

  /// The covariance between the points, once those `pending` are known.
  [[nodiscard]] Matrix covariance(const Matrix& points, const Matrix& pending) const;
  [[nodiscard]] double noise_variance() const { return process_.noise_variance(); }
  [[nodiscard]] Index size() const { return process_.rows().y.size(); }

  /// Roughly, the probability of an event, and that of lying on the wrong side of the limit.
  [[nodiscard]] double probability() const { return probability_; }
  [[nodiscard]] double doubt() const { return doubt_; }

  /// Points, as they would be run, that crowd about the limit but integrate against the measure.
  [[nodiscard]] Nodes nodes(Index count, Index replicate) const;

 private:
  void fit(const Matrix& points, const Vector& margins, double origin);

  /// Moves the mixture to the limit through a series of likelier events, as subset sampling does.
  void approach();

  std::shared_ptr<const StandardMeasure> measure_;
  std::uint64_t seed_;
  LocalProcess process_;
  GaussianMixture mixture_;
  double probability_ = 0;
  double doubt_ = 0;
};

/// The chance that each sign is other than the mean's, with each sd multiplied by `caution`.
Eigen::ArrayXd chance_of_wrong_side(const Prediction& prediction, double caution);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/rare/limit_state.ipp>
#endif
