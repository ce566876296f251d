#pragma once

// A measure as the image of a standard normal vector u, times a weight. Bounds and skew then
// vanish, and a posterior is as near to Gaussian as it can be made in advance. Points are in rows.

#include <bquad/active/importance.hpp>
#include <bquad/measures/any_measure.hpp>
#include <optional>
#include <vector>

namespace bquad::detail {

class StandardMeasure {
 public:
  explicit StandardMeasure(AnyMeasure measure);

  [[nodiscard]] const AnyMeasure& original() const { return measure_; }
  [[nodiscard]] Index dimension() const { return measure_.dimension; }
  [[nodiscard]] double mass() const { return measure_.mass; }

  [[nodiscard]] Matrix to_user(Matrix u) const;
  [[nodiscard]] Matrix from_user(Matrix x) const;

  /// Of the probability distribution against the standard normal; minus infinity off its support.
  [[nodiscard]] Vector log_weights(const Matrix& u) const;

  /// The same against du/(2 pi)^(d/2).
  [[nodiscard]] Vector log_densities(const Matrix& u) const;

  /// Points that integrate against the measure: its atoms if it has only those, or else the
  /// mixture's.
  [[nodiscard]] Nodes nodes(const GaussianMixture& mixture, Index count, std::uint64_t seed,
                            Index replicate) const;

  /// Whether `log_weights` can be other than zero.
  [[nodiscard]] bool is_weighted() const { return weighted_; }

  /// Where the function is run for each point: the point itself, unless an input is discrete.
  [[nodiscard]] Matrix snapped(const Matrix& u) const;

  /// A measure with no density is these points, in the user's coordinates. The normal then only
  /// guides the search.
  [[nodiscard]] const std::optional<WeightedPoints>& atoms() const { return atoms_; }

  /// Whether the atoms are only a sample of the measure.
  [[nodiscard]] bool atoms_are_drawn() const { return atoms_ && !measure_.samples; }

  /// The first points of a normal Sobol sequence with this sd that are on the support, and are not
  /// among those `taken`, allowing for a file's rounding.
  [[nodiscard]] Matrix fresh_points(const Matrix& taken, Index count, double sd,
                                    std::uint64_t seed) const;

  /// The user's points to run for these: the nearest atoms, if the measure has only those.
  [[nodiscard]] Matrix runnable(const Matrix& u) const;

  /// Of the logarithm of a density's normalising constant.
  [[nodiscard]] double variance() const { return variance_; }

 private:
  void cover_with_box();

  AnyMeasure measure_;
  /// The map: the frame if there is one, and then each marginal's quantile if there are any.
  std::optional<Frame> frame_;
  std::vector<Marginal> marginals_;
  /// Or a map for each independent group of inputs.
  std::vector<StandardMeasure> parts_;
  std::optional<WeightedPoints> atoms_;
  bool weighted_ = false;
  double log_normaliser_ = 0;
  double variance_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/standard_measure.ipp>
#endif
