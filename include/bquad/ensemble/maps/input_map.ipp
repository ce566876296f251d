#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/maps/input_map.hpp>
#include <bquad/measures/copula.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <limits>
#include <utility>

namespace bquad::detail {

/// The law of t when u is uniform.
inline Marginal law_in_logarithm(const LogarithmicAxis& axis) {
  return marginal::custom(
      {.density = [axis](double t) { return t >= 0 && t <= 1 ? axis.slope(t) : 0; },
       .cdf =
           [axis](double t) {
             return axis.shift * std::expm1(std::clamp(t, 0.0, 1.0) * axis.span());
           },
       .quantile = [axis](double u) { return std::log1p(u / axis.shift) / axis.span(); }});
}

/// The laws of the inputs, where they are known.
inline ScoreDependence laws_of(const AnyMeasure& measure) {
  return measure.copula.value_or(ScoreDependence{measure.marginals, {}});
}

/// The inputs that `InputChanges::normal_scores` changes.
inline std::vector<Index> scored_axes(const AnyMeasure& measure) {
  const ScoreDependence laws = laws_of(measure);
  std::vector<Index> axes = every_row(std::ssize(laws.marginals));
  std::erase_if(axes, [&](Index axis) {
    const LocalLaw& law = local_law(laws.marginals[axis]);
    const bool alone = !measure.copula || !is_correlated(laws.correlation, axis);
    return law.family == LocalLaw::Family::normal || law.has_atoms() ||
           (alone && law.family == LocalLaw::Family::uniform);
  });
  return axes;
}

inline bool is_scored_by_logarithm(const AnyMeasure& measure, Index axis) {
  return local_law(*measure.marginal(axis)).family == LocalLaw::Family::loguniform &&
         (!measure.copula || !is_correlated(measure.copula->correlation, axis));
}

/// The correlated inputs; none unless they are all normal.
inline std::vector<Index> correlated_normals(const AnyMeasure& measure) {
  std::vector<Index> axes;
  for (Index axis = 0; measure.copula && axis < measure.dimension; ++axis) {
    if (is_correlated(measure.copula->correlation, axis)) {
      if (local_law(measure.copula->marginals[axis]).family != LocalLaw::Family::normal) {
        return {};
      }
      axes.push_back(axis);
    }
  }
  return axes;
}

BQUAD_INLINE double InputMap::AxisChange::apply(double& x, bool needs_stretch) const {
  const double at = x;
  if (!law) {
    x = std::log(std::max(at / middle, std::numeric_limits<double>::min()));
    return at;
  }
  x = score_of(*law, at);
  return needs_stretch ? normal_density(x) / law->density(at) : 1;
}

/// Replaces these columns by their product with a matrix, and any that are left over by zeros.
inline void multiply_columns(Matrix& x, const std::vector<Index>& axes, const Vector& centre,
                             const Matrix& factor) {
  const Matrix sums =
      times(tabulate(x.rows(), std::ssize(axes),
                     [&](Index row, Index k) { return x(row, axes[k]) - centre[k]; }),
            factor);
  for (Index k = 0; k < std::ssize(axes); ++k) {
    for (Index row = 0; row < x.rows(); ++row) {
      x(row, axes[k]) = k < sums.cols() ? sums(row, k) : 0;
    }
  }
}

BQUAD_INLINE InputMap::InputMap(const AnyMeasure& source, InputChanges changes)
    : source_(source),
      changes_(std::move(changes)),
      measure_(source),
      units_(Vector::Ones(source.dimension)) {
  if (changes_.normal_scores) {
    take_scores();
  }
  for (const Index axis : changes_.logarithms) {
    std::erase_if(by_axis_, [&](const AxisChange& each) { return each.axis == axis; });
    by_axis_.push_back({axis, std::nullopt});
  }
  if (changes_.decorrelation) {
    decorrelate();
  }
  if (!changes_.shifted_logarithms.empty()) {
    take_shifted_logarithms();
  }
  if (!changes_.sums.axes.empty()) {
    take_sums();
  }
}

BQUAD_INLINE void InputMap::take_scores() {
  ScoreDependence mapped = laws_of(source_);
  name_ = "logarithms";
  for (const Index axis : scored_axes(source_)) {
    Marginal& law = mapped.marginals[axis];
    if (is_scored_by_logarithm(source_, axis)) {
      const double half = local_law(law).scale / 2;
      units_[axis] = law.quantile(0.5);
      by_axis_.push_back({axis, std::nullopt, units_[axis]});
      law = marginal::uniform(-half, half);
    } else {
      units_[axis] = at_score(law, 0.5) - at_score(law, -0.5);
      by_axis_.push_back({axis, law});
      law = marginal::normal(0, 1);
      name_ = "normal scores";
    }
  }
  require(!by_axis_.empty(), "no input of the measure has normal scores");
  measure_ =
      source_.copula ? correlated_measure(mapped) : erase_measure(Independent(mapped.marginals));
}

BQUAD_INLINE void InputMap::decorrelate() {
  const std::vector<Index> axes = correlated_normals(measure_);
  require(!axes.empty(), "the measure has no correlated normal inputs");
  const Index count = std::ssize(axes);
  ScoreDependence laws = laws_of(measure_);
  const auto of_each = [&](double LocalLaw::*field) {
    return tabulate(count, [&](Index k) { return local_law(laws.marginals[axes[k]]).*field; });
  };
  const Vector sds = of_each(&LocalLaw::scale);
  const Eigensystem correlation = symmetric_eigensystem(
      tabulate(count, count, [&](Index i, Index j) { return laws.correlation(axes[i], axes[j]); }));
  const auto root = [&](double power) {
    const Matrix left = tabulate(count, count, [&](Index i, Index j) {
      return std::pow(sds[i] * std::sqrt(std::max(correlation.values[j], epsilon)), power) *
             correlation.vectors(i, j);
    });
    return product(left, As::is, correlation.vectors, As::transposed);
  };
  linear_ = {axes, of_each(&LocalLaw::location), root(-1), root(1)};
  for (Index k = 0; k < count; ++k) {
    units_[axes[k]] *= sds[k];
    laws.marginals[axes[k]] = marginal::normal(0, 1);
  }
  measure_ = erase_measure(Independent(laws.marginals));
  name_ = "decorrelated " + name_;
}

BQUAD_INLINE void InputMap::take_shifted_logarithms() {
  require(measure_.factors(), "logarithms of the inputs need them to be independent");
  std::vector<Marginal> marginals = measure_.marginals;
  for (const LogarithmicAxis& each : changes_.shifted_logarithms) {
    marginals[each.axis] = reweights() ? marginal::uniform(0, 1) : law_in_logarithm(each);
    units_[each.axis] *= std::abs(each.width) * each.slope(0.5);
  }
  measure_ = erase_measure(Independent(marginals));
  const bool is_first = by_axis_.empty() && !changes_.decorrelation;
  name_ = reweights() ? "logarithmic inputs"
                      : (is_first ? "" : name_ + " and ") + "logarithmic distances";
}

BQUAD_INLINE void InputMap::take_sums() {
  const InputSums& sums = changes_.sums;
  const auto scaled = [&](double power) {
    return tabulate(sums.weights.rows(), sums.weights.cols(), [&](Index i, Index j) {
      return std::pow(sums.scales[i], power) * sums.weights(i, j);
    });
  };
  linear_ = {sums.axes, sums.centre, scaled(-1), scaled(1)};
  if (is_projection()) {
    measure_ = source_;
    name_ = sums.weights.cols() == 1 ? "one sum of the inputs" : "two sums of the inputs";
    return;
  }
  require(static_cast<bool>(measure_.from_unit_cube), "the measure cannot be rotated");
  for (Index k = 0; k < sums.scales.size(); ++k) {
    units_[sums.axes[k]] *= sums.scales[k];
  }
  AnyMeasure rotated;
  rotated.dimension = measure_.dimension;
  rotated.set_unit_cube_map(
      [turn = linear_, first = measure_.from_unit_cube](const Vector& uniform) {
        Matrix point = first(uniform).transpose();
        multiply_columns(point, turn.axes, turn.centre, turn.forward);
        return copy_of_row(point, 0);
      });
  measure_ = std::move(rotated);
  name_ = "active directions" + (by_axis_.empty() ? "" : " of " + name_);
}

BQUAD_INLINE bool InputMap::is_identity() const {
  return by_axis_.empty() && changes_.shifted_logarithms.empty() && linear_.axes.empty();
}

BQUAD_INLINE void InputMap::transform(Matrix& x, Matrix& gradients) const {
  const bool has_gradients = gradients.size() > 0;
  const auto change = [&](Index axis, const auto& apply) {
    for (Index row = 0; row < x.rows(); ++row) {
      if (const double stretch = apply(x(row, axis)); has_gradients) {
        gradients(row, axis) *= stretch;
      }
    }
  };
  for (const AxisChange& each : by_axis_) {
    change(each.axis, [&](double& at) { return each.apply(at, has_gradients); });
  }
  for (const LogarithmicAxis& each : changes_.shifted_logarithms) {
    change(each.axis, [&](double& at) {
      at = each.mapped(at);
      return has_gradients ? each.width * each.slope(at) : 1;
    });
  }
  if (!linear_.axes.empty()) {
    multiply_columns(x, linear_.axes, linear_.centre, linear_.forward);
    if (has_gradients) {  // a row that lacks one of these slopes loses them all
      multiply_columns(gradients, linear_.axes, Vector::Zero(linear_.centre.size()),
                       linear_.backward);
    }
  }
}

BQUAD_INLINE Matrix InputMap::apply(const Points& x) const {
  Matrix points = x;
  Matrix no_gradients;
  transform(points, no_gradients);
  return points;
}

BQUAD_INLINE Observations InputMap::mapped(Observations data) const {
  transform(data.x, data.gradients);
  return data;
}

BQUAD_INLINE Vector InputMap::ratios(const Points& mapped) const {
  return tabulate(mapped.rows(), [&](Index row) {
    double ratio = 1;
    for (const LogarithmicAxis& each : changes_.shifted_logarithms) {
      ratio *= reweights() ? each.slope(mapped(row, each.axis)) : 1;
    }
    return ratio;
  });
}

BQUAD_INLINE SharedMap input_map(const AnyMeasure& measure, InputChanges changes) {
  return shared_new<const InputMap>(measure, std::move(changes));
}

BQUAD_INLINE SharedMap normal_scores(const AnyMeasure& measure, const Matrix& x) {
  const std::vector<Index> axes = scored_axes(measure);
  const bool is_defined = std::all_of(axes.begin(), axes.end(), [&](Index axis) {
    const auto [least, most] = std::minmax_element(column_of(x, axis), column_of(x, axis + 1));
    const Marginal& law = *measure.marginal(axis);
    return is_scored_by_logarithm(measure, axis)
               ? *least > 0
               : law.cdf(*least) >= tuning::least_tail && law.cdf(*most) <= 1 - tuning::least_tail;
  });
  return is_defined && !axes.empty() ? input_map(measure, {.normal_scores = true}) : nullptr;
}

BQUAD_INLINE SharedMap decorrelated(const InputMap& map) {
  InputChanges changes = map.changes();
  changes.decorrelation = true;
  return correlated_normals(map.measure()).empty() ? nullptr : input_map(map.source(), changes);
}

}  // namespace bquad::detail
