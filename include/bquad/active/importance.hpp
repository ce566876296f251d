#pragma once

// Importance sampling in the standard coordinates, from a mixture of Gaussians.

#include <bquad/active/frame.hpp>
#include <cstdint>
#include <vector>

namespace bquad::detail {

/// ln sum exp; minus infinity if there are no terms.
double log_total(const Vector& logs);

/// The exponentials, which are zero for minus infinity.
Vector weights_from(const Vector& logs);

/// The same, rescaled to sum to 1; all zero if every term is minus infinity.
Vector shares_of(const Vector& logs);

/// Some of the rows, each drawn with about the chance of its share, and how often it was drawn.
struct Resample {
  std::vector<Index> rows;
  Vector counts;
};

/// Systematic resampling, where `offset` is between 0 and 1.
Resample resample(const Vector& shares, Index count, double offset = 0.5);

/// Some of a sample's rows, drawn by these shares, with weights that stand for the whole sample.
struct Thinned {
  Thinned(const Vector& all_log_weights, const Vector& shares, Index count, double offset = 0.5);

  std::vector<Index> rows;
  Vector log_weights;
};

/// The sum of exp(log_weights) times a function's values, over the points, is its integral.
struct Nodes {
  Matrix points;
  Vector log_weights;
};

class GaussianMixture {
 public:
  GaussianMixture() = default;
  explicit GaussianMixture(const Frame& frame) { add(frame, 1); }
  /// Fits at most so many parts to the points, by expectation and maximisation.
  GaussianMixture(const WeightedPoints& set, Index parts);

  /// One more round of that. A part that rests on few points leans on `shape`, or else on its own.
  void improve(const WeightedPoints& set, const Matrix& shape = {});

  [[nodiscard]] const std::vector<Frame>& parts() const { return parts_; }

  /// The other parts give up that share between them.
  void add(Frame part, double share);
  void add(const GaussianMixture& other, double share);

  /// With each part's sd multiplied by the factor.
  [[nodiscard]] GaussianMixture widened(double factor) const;

  /// With each part at its own mean, but with the frame's covariance.
  [[nodiscard]] GaussianMixture with_shape_of(const Frame& frame) const;

  /// From each point to the part that it is nearest, in that part's frame.
  [[nodiscard]] Vector least_squared_radii(const Matrix& points) const;

  /// Sobol points that integrate against du/(2 pi)^(d/2).
  [[nodiscard]] Nodes nodes(Index count, std::uint64_t seed, Index replicate) const;

 private:
  /// Each part's share of the density at each point, and the logarithm of that density.
  [[nodiscard]] std::pair<Matrix, Vector> responsibilities(const Matrix& points) const;

  std::vector<Frame> parts_;
  Vector shares_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/importance.ipp>
#endif
