#pragma once

// Changes of variable under which the function may be simpler.

#include <algorithm>
#include <bquad/measures/any_measure.hpp>
#include <bquad/models/observations.hpp>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bquad::detail {

/// t = ln(1 + u/c) / ln(1 + 1/c), where u is an input's place between its bounds.
struct LogarithmicAxis {
  Index axis = 0;
  double origin = 0;  // the bound where u is 0
  double width = 1;   // negative if that is the upper one
  double shift = 1;   // c

  [[nodiscard]] double span() const { return std::log1p(1 / shift); }

  /// Continued as a line beyond the origin.
  [[nodiscard]] double mapped(double x) const {
    const double relative = (x - origin) / width / shift;
    return (relative > 0 ? std::log1p(relative) : relative) / span();
  }

  /// du/dt
  [[nodiscard]] double slope(double t) const {
    return shift * span() * std::exp(std::max(t, 0.0) * span());
  }
};

/// Weighted sums of some inputs, each less its centre and over its scale.
struct InputSums {
  std::vector<Index> axes{};
  Vector centre{};
  Vector scales{};
  /// A column for each sum: a rotation, or fewer columns, in which case the other axes become 0.
  Matrix weights{};
};

/// What a map does to the user's inputs, in this order.
struct InputChanges {
  /// Each continuous marginal becomes a standard normal. Of the uncorrelated ones, a uniform stays
  /// as it is, and a log-uniform becomes uniform.
  bool normal_scores = false;
  /// These inputs become their logarithms instead, before they are summed.
  std::vector<Index> logarithms{};
  /// Correlated normal inputs become independent, by the symmetric root of their correlation
  /// matrix, which keeps each new axis closest to the old one.
  bool decorrelation = false;
  std::vector<LogarithmicAxis> shifted_logarithms{};
  /// Whether those are then taken as uniform, so that the values must be weighted by a density
  /// ratio.
  bool reweighting = false;
  InputSums sums{};
};

class InputMap {
 public:
  InputMap(const AnyMeasure& source, InputChanges changes);

  /// The user's measure.
  [[nodiscard]] const AnyMeasure& source() const { return source_; }
  [[nodiscard]] const InputChanges& changes() const { return changes_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// That of the mapped inputs.
  [[nodiscard]] const AnyMeasure& measure() const { return measure_; }

  /// The user's length of a unit step on each axis, at the middle of the measure.
  [[nodiscard]] const Vector& units() const { return units_; }

  [[nodiscard]] bool is_identity() const;
  [[nodiscard]] bool reweights() const { return changes_.reweighting; }

  /// Whether it keeps only some sums of the inputs. `measure` is then the user's own, so a
  /// member is integrated at points, and its lengthscales are not those of the inputs.
  [[nodiscard]] bool is_projection() const {
    return changes_.sums.weights.cols() < changes_.sums.weights.rows();
  }

  [[nodiscard]] Matrix apply(const Points& x) const;

  /// With any gradients carried along by the chain rule.
  [[nodiscard]] Observations mapped(Observations data) const;

  /// The density of the image of the user's measure over that of `measure`, at mapped points.
  [[nodiscard]] Vector ratios(const Points& mapped) const;

 private:
  /// To an input's normal score, or if it has no law to ln(x / middle).
  struct AxisChange {
    Index axis;
    std::optional<Marginal> law;
    double middle = 1;

    /// Replaces x, and returns dx/dt there if asked.
    double apply(double& x, bool needs_stretch) const;
  };

  struct LinearChange {
    std::vector<Index> axes;
    Vector centre;
    Matrix forward;
    Matrix backward;  // for gradients
  };

  void take_scores();
  void decorrelate();
  void take_shifted_logarithms();
  void take_sums();

  /// `gradients` may be empty.
  void transform(Matrix& x, Matrix& gradients) const;

  AnyMeasure source_;
  InputChanges changes_;
  std::string name_ = "inputs";
  AnyMeasure measure_;
  Vector units_;
  std::vector<AxisChange> by_axis_;
  LinearChange linear_;
};

using SharedMap = std::shared_ptr<const InputMap>;

SharedMap input_map(const AnyMeasure& measure, InputChanges changes = {});

/// Null if that changes nothing, or a row lies where the map is not defined.
SharedMap normal_scores(const AnyMeasure& measure, const Matrix& x);

/// Null unless the map leaves correlated inputs, and they are normal.
SharedMap decorrelated(const InputMap& map);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/maps/input_map.ipp>
#endif
