#pragma once

// A model of the margin by which a function misses one threshold, over the standard coordinates,
// and of where that margin may be negative.

#include <bquad/active/importance.hpp>
#include <bquad/active/local_process.hpp>
#include <bquad/active/standard_measure.hpp>
#include <cstdint>
#include <vector>

namespace bquad::detail {

class LimitState {
 public:
  /// `origin` is the margin that a value of 0 would have. If there is an `earlier` state, of the
  /// first of these runs, it is only updated unless the others surprise it.
  LimitState(const StandardMeasure& measure, const Matrix& points, const Vector& margins,
             double origin, std::uint64_t seed, const LimitState* earlier);

  /// In units in which the process sees the margin; the limit stays at 0.
  [[nodiscard]] Vector mean_at(const Matrix& u) const { return process_.mean_at(local(u)); }
  [[nodiscard]] Vector sd_at(const Matrix& u) const { return process_.sd_at(local(u)); }
  [[nodiscard]] double noise_variance() const { return process_.noise_variance(); }

  /// The covariance between the points, once those `pending` are known.
  [[nodiscard]] Matrix covariance(const Matrix& points, const Matrix& pending) const;

  /// The runs that those before them would have put plainly on the wrong side of the limit, or far
  /// nearer to it.
  [[nodiscard]] const Matrix& surprises() const { return surprises_; }

  [[nodiscard]] Index runs() const { return runs_; }

  /// It crowds about the limit, beyond which there may be about `mass` of the probability.
  [[nodiscard]] const GaussianMixture& mixture() const { return mixture_; }
  [[nodiscard]] double mass() const { return mass_; }

 private:
  /// Any increasing warp that keeps 0 gives the same events.
  enum class MarginWarp : std::uint8_t { none, logarithm, asinh };

  /// The values that the process sees, and the logarithm of the warp's Jacobian.
  [[nodiscard]] std::pair<Vector, double> warped(const Vector& margins, MarginWarp warp) const;
  [[nodiscard]] Matrix local(const Matrix& u) const;
  [[nodiscard]] bool expects(const Matrix& points, const Vector& margins) const;
  [[nodiscard]] std::vector<Index> surprising_rows(const Vector& margins) const;

  void refit(const Matrix& points, const Vector& margins);
  void learn_directions();

  /// Moves the mixture to the limit through a series of likelier events, as subset sampling does.
  void approach(const StandardMeasure& measure, const Matrix& events, std::uint64_t seed);

  Index runs_ = 0;
  double origin_ = 0;
  double unit_ = 1;
  MarginWarp warp_ = MarginWarp::none;
  Matrix directions_;  // the process's axes, in columns; empty for the inputs' own
  LocalProcess process_;
  Matrix surprises_;
  GaussianMixture mixture_;
  double mass_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/probability/limit_state.ipp>
#endif
