#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/functions/scenario.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/measures/copula.hpp>
#include <bquad/measures/discrete.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/models/warnings.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE void require_input(std::string_view name, Index input, Index dimension) {
  require(input >= 0 && input < dimension, name, " is ", input, ", but must be from 0 to ",
          dimension - 1);
}

BQUAD_INLINE void require_probability_measure(std::string_view question,
                                              const AnyMeasure& measure) {
  require<Unsupported>(measure.mass == 1, question,
                       " needs a probability measure, but the measure's mass is ", measure.mass,
                       "; fit with a uniform measure in place of a Lebesgue one");
}

/// A categorical input keeps its other codes, with no weight.
inline Marginal marginal_held_at(const Marginal& law, double value) {
  if (local_law(law).family != LocalLaw::Family::categorical) {
    return marginal::discrete(value);
  }
  return marginal::categorical(tabulate(std::ssize(local_law(law).atoms.nodes), [=](Index code) {
    return static_cast<double>(code) == value ? 1.0 : 0.0;
  }));
}

// The other scores are normal, about their regression on the held ones.
inline AnyMeasure copula_held_at(const ScoreDependence& dependence, const HeldInputs& held) {
  const Index dimension = std::ssize(dependence.marginals);
  std::vector<Marginal> marginals = dependence.marginals;
  Vector mean = Vector::Zero(dimension);
  Matrix covariance = dependence.correlation;
  for (const auto& [input, value] : held) {
    const Vector column = copy_of_column(covariance, input);
    add_multiple(mean.data(), (score_of(marginals[input], value) - mean[input]) / column[input],
                 column.data(), dimension);
    add_product(covariance, column, As::is, column, As::transposed, -1 / column[input]);
    marginals[input] = marginal_held_at(marginals[input], value);
  }
  for (const auto& each : held) {  // any score gives the held value
    set_row(covariance, each.first, Vector::Zero(dimension));
    set_column(covariance, each.first, Vector::Zero(dimension));
    covariance(each.first, each.first) = 1;
  }
  mirror_lower(covariance);
  AnyMeasure measure;
  measure.dimension = dimension;
  measure.set_unit_cube_map(
      [scores = Gaussian(mean, covariance), marginals](const Vector& uniform) {
        return at_scores(marginals, scores.from_unit_cube(uniform));
      });
  return measure;
}

/// The measure given that these inputs, which `require_holdable` has passed, have these values.
inline AnyMeasure measure_held_at(AnyMeasure measure, const HeldInputs& held) {
  if (held.empty()) {
    return measure;
  }
  if (measure.factors()) {
    for (const auto& [input, value] : held) {
      measure.marginals[input] = marginal_held_at(measure.marginals[input], value);
    }
    return erase_measure(Independent(measure.marginals));
  }
  if (measure.copula) {
    return copula_held_at(*measure.copula, held);
  }
  for (std::size_t part = 0; part < measure.parts.size(); ++part) {
    const std::vector<Index> places = places_among(measure.part_axes[part], measure.dimension);
    HeldInputs own;
    for (const auto& [input, value] : held) {
      if (places[input] >= 0) {
        own[places[input]] = value;
      }
    }
    measure.parts[part] = measure_held_at(measure.parts[part], own);
  }
  measure.set_unit_cube_map([parts = measure.parts, axes = measure.part_axes](const Vector& unit) {
    Vector point(unit.size());
    for (Index part = 0, first = 0; part < std::ssize(parts); first += parts[part++].dimension) {
      const Vector own = parts[part].from_unit_cube(unit.segment(first, parts[part].dimension));
      for (Index axis = 0; axis < own.size(); ++axis) {
        point[axes[part][axis]] = own[axis];
      }
    }
    return point;
  });
  return measure;
}

inline void require_holdable(const AnyMeasure& measure, Index input, double value,
                             const std::vector<std::string>& input_names) {
  require_probability_measure("given", measure);
  const std::string name = input_name(input, input_names);
  const Marginal* law = measure.marginal(input);
  require<Unsupported>(law != nullptr, "given cannot hold ", name,
                       ", since the measure does not say how the other inputs follow it; call "
                       "under with the distribution that they then have");
  const bool has_atoms = local_law(*law).has_atoms();
  require<Unsupported>(
      !has_atoms || !measure.copula || !is_correlated(measure.copula->correlation, input),
      "given cannot hold ", name, ", which is discrete and correlated with other inputs");
  require(!has_atoms || law->density(value) > 0, name, " is held at ", value,
          ", but its law never takes that value");
  // A density may vanish at the very end of its range.
  const double width = law->quantile(0.75) - law->quantile(0.25);
  const auto is_possible = [&](double side) {
    return width * law->density(value + side * tuning::held_value_slack * width) >
           tuning::least_held_density;
  };
  require(has_atoms || is_possible(-1) || is_possible(1), name, " is held at ", value,
          ", but its law lies from ", roughly(law->quantile(epsilon), 4), " to ",
          roughly(law->quantile(1 - epsilon), 4));
}

BQUAD_INLINE Scenario::Scenario(SharedMeasure fitted, std::uint64_t seed, SharedMeasure other,
                                HeldInputs held)
    : fitted_(std::move(fitted)),
      seed_(seed),
      other_(std::move(other)),
      held_(std::move(held)),
      measure_(other_ ? other_ : fitted_),
      probes_([this] { return typical_points(*measure_, coverage_probes); }) {
  if (!held_.empty()) {
    measure_ = shared_new<const AnyMeasure>(measure_held_at(*measure_, held_));
  }
}

BQUAD_INLINE SharedScenario Scenario::under(const AnyMeasure& other,
                                            const std::vector<std::string>& input_names) const {
  require(other.dimension == fitted_->dimension, "the measure has ", other.dimension,
          " inputs, but the fit has ", fitted_->dimension);
  for (const auto& [input, value] : held_) {
    require_holdable(other, input, value, input_names);
  }
  return shared_new<const Scenario>(fitted_, seed_, shared_new<const AnyMeasure>(other), held_);
}

BQUAD_INLINE SharedScenario Scenario::given(Index input, double value,
                                            const std::vector<std::string>& input_names) const {
  require_input("input", input, fitted_->dimension);
  require_holdable(other_ ? *other_ : *fitted_, input, require_finite("value", value), input_names);
  HeldInputs held = held_;
  held[input] = value;
  return shared_new<const Scenario>(fitted_, seed_, other_, std::move(held));
}

BQUAD_INLINE std::shared_ptr<const WeightedPoints> Scenario::points(Index count, Index replicate,
                                                                    Index copies) const {
  const std::tuple key{count, replicate, copies};
  if (const std::scoped_lock lock(mutex_); sets_.contains(key)) {
    return sets_[key];
  }
  auto set = shared_new<const WeightedPoints>(
      many_even_points(*measure_, count, seed_, replicate, copies));
  if (count * copies <= tuning::most_kept_points) {
    const std::scoped_lock lock(mutex_);
    sets_[key] = set;
  }
  return set;
}

/// At most so many of the points that have any weight, evenly spaced in their order.
inline WeightedPoints thinned(const Samples& samples, Index most) {
  std::vector<Index> weighted = every_row(samples.weights().size());
  std::erase_if(weighted, [&](Index row) { return samples.weights()[row] == 0; });
  std::vector<Index> rows;
  for (Index place = 0; place < std::ssize(weighted);
       place += ceil_div(std::ssize(weighted), most)) {
    rows.push_back(weighted[place]);
  }
  const Vector weights = select_rows(samples.weights(), rows);
  return {select_rows(samples.points(), rows), weights / weights.sum()};
}

BQUAD_INLINE std::shared_ptr<const WeightedPoints> Scenario::points_for_law(Index count) const {
  const AnyMeasure& own = *measure_;
  // A chain keeps its order, so that its parts are stretches of it, and show its own error.
  return own.is_chain() || (own.samples && own.samples->points().rows() <= count)
             ? shared_new<const WeightedPoints>(thinned(*own.samples, count))
             : points(count);
}

}  // namespace bquad::detail
