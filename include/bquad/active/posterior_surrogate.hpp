#pragma once

// A model of an unnormalised log posterior h near a Gaussian q that approximates it: a Gaussian
// process for r = h - ln q, so that the evidence is the mean of exp(r) under q.

#include <bquad/active/frame.hpp>
#include <bquad/models/exponentiated.hpp>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace bquad::detail {

/// One missed peak of equal mass is an error of ln 2, so the sd is widened to cover that much.
void doubt_one_peak(Estimate& estimate);

class PosteriorSurrogate {
 public:
  /// `heights` is h plus d/2 ln(2 pi) at the rows of `points`; at least two must be finite.
  PosteriorSurrogate(Frame frame, const Matrix& points, const Vector& heights, std::uint64_t seed);

  /// The Gaussian that matches the surrogate posterior, tempered where the surrogate is unsure or
  /// the step would be too long to judge.
  [[nodiscard]] Frame next_frame() const;

  /// Those that most lower the evidence's variance, and some along any edge of the support.
  [[nodiscard]] Matrix next_points(Index count) const;

  [[nodiscard]] Estimate estimate() const;

 private:
  static constexpr double widening = 1.4;

  [[nodiscard]] Index dimension() const { return frame_.mean.size(); }
  [[nodiscard]] double reach() const;

  /// Values that are minus infinity, or might as well be, would wreck a smooth model.
  static std::pair<std::vector<Index>, std::vector<Index>> split_off_cliffs(const Vector& heights);

  /// Far points, whose values are lower by thousands, would only blunt the model near the peak.
  [[nodiscard]] std::vector<Index> nearby(std::vector<Index> rows, const Vector& radii2,
                                          const Vector& heights) const;

  void fit(const Matrix& local, Vector ratios);

  /// From the distances to the nearest point inside the support and outside it.
  [[nodiscard]] Vector chance_inside(const Matrix& local) const;

  /// The posterior mass that may be on the wrong side of the support's edge.
  [[nodiscard]] double edge_error() const;

  [[nodiscard]] Matrix edge_points(const WeightedPoints& target, Index count) const;

  /// Points wider than q, weighted to integrate against it over the support. If `capped`, the
  /// surrogate may not climb far above the highest value seen, as a polynomial would in the tails.
  [[nodiscard]] WeightedPoints reference_points(Index size, Index replicate, bool capped) const;

  [[nodiscard]] Exponentiated exponentiated() const;

  Frame frame_;
  std::uint64_t seed_;
  Matrix inside_;
  Matrix outside_;
  double ceiling_ = 0;  // the highest h, in the frame's units of volume
  std::shared_ptr<const Process> process_;
  Estimate summary_;
  bool has_stray_peak_ = false;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/posterior_surrogate.ipp>
#endif
