#pragma once

// A member's integral: by its process's own means where they apply, and otherwise on Sobol points,
// which cost no evaluation of the user's function.

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/member.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace bquad::detail {

inline Index sobol_budget(const Member& member) {
  return std::clamp(
      tuning::points_per_row * std::min(member.subset->data.size(), tuning::most_points),
      tuning::fewest_points, tuning::most_points);
}

inline Quadrature rescaled(Quadrature result, double offset, double scale) {
  restore_units(result.estimate, offset, scale, 1);
  result.weights *= scale;
  return result;
}

inline Quadrature exponentiated_integral(const Member& member, const AnyMeasure& measure, bool own,
                                         std::uint64_t seed) {
  const InputMap& map = *member.hypothesis.map;
  const Exponentiated integrand(*member.process(), 0, [&](Index size, Index replicate) {
    WeightedPoints set = even_points(own ? map.measure() : measure, size, seed, replicate);
    if (own) {
      set.weights = products_of(set.weights, map.ratios(set.points));
    } else {
      set.points = map.apply(set.points);
    }
    return set;
  });
  std::vector<ControlVariate> controls;
  if (own && member.control) {
    controls.push_back(*member.control);
  }
  if (own && map.measure().factors() && !map.reweights()) {
    controls.push_back(integrand.product_control(map.measure()));
  }
  const double terms =
      member.process()->mean_terms() + (own && member.control ? member.control->terms : 0);
  const ExponentiatedIntegral relative =
      integrand.integrate({sobol_budget(member),
                           member.subset->data.size() > tuning::many_rows
                               ? static_cast<Index>(tuning::cheap_terms / terms)
                               : tuning::most_points,
                           own ? member.rival_sd : infinity},
                          controls);
  const double optimism =
      1 + tuning::optimism * static_cast<double>(member.hypothesis.parameter_count()) /
              (relative.evenness * static_cast<double>(member.process()->data().count()));
  const Warp& warp = member.hypothesis.warp;
  Estimate estimate = with_integral(
      member.process()->summary(), {.mean = warp.sign,
                                    .model_variance = relative.model_variance,
                                    .residual_variance = optimism * relative.statistical_variance(),
                                    .numerical_variance = relative.numerical_variance});
  estimate.fit.signal_variance *= square(member.process()->data().scale);
  estimate.fit.noise_variance *= square(member.process()->data().scale);
  return rescaled({std::move(estimate), warp.sign * relative.weights}, warp.origin(),
                  relative.integral);
}

/// The error of the process's part in the integral, to first order.
inline Quadrature linearised_error(const Member& member, const AnyMeasure& measure,
                                   std::uint64_t seed) {
  WeightedPoints set = even_points(measure, tuning::variance_points, seed);
  set.weights = products_of(set.weights, member.unmasked(set.points).slopes);
  if (member.plateau) {
    set.weights = products_of(set.weights, row_means(member.plateau->masks(set.points)));
  }
  const double total = set.weights.sum();
  if (!is_normal(total)) {
    return {with_integral(member.process()->summary(), {}),
            Vector::Zero(member.process()->data().size())};
  }
  const IntegralPosterior posterior = member.process()->weighted_sum(
      {member.hypothesis.map->apply(set.points), set.weights / total});
  return rescaled({with_integral(member.process()->summary(), posterior), posterior.weights}, 0,
                  std::abs(total));
}

/// Undoing a logarithm gives the median of scattered values, which is short of their mean. This is
/// the square of that shortfall, as far as the held-out errors show more of it than chance would.
inline double squared_shortfall(const Member& member) {
  const Observations& warped = member.process()->data();
  const Warp& warp = member.hypothesis.warp;
  if (!warp.logarithmic || warped.has_gradients() || warped.slopes > 0) {
    return 0;
  }
  const Vector errors = warp.undo(warped.y, warped, {}).values -
                        warp.undo(member.process()->leave_one_out().mean, warped, {}).values;
  return std::max(square(errors.sum()) - errors.squaredNorm(), 0.0) /
         square(static_cast<double>(member.subset->data.size()));
}

inline Quadrature sampled_integral(const Member& member, const AnyMeasure& measure,
                                   std::uint64_t seed) {
  const Plateau* plateau = member.plateau.get();
  const double level = plateau != nullptr ? plateau->level() : 0;
  const std::vector<WeightedPoints> sets =
      replicate_sets(measure, sobol_budget(member) / Exponentiated::replicates, seed);
  Matrix integrals(plateau != nullptr ? tuning::plateau_trees : 1, std::ssize(sets));
  for (Index r = 0; r < integrals.cols(); ++r) {
    const auto& [points, weights] = sets[r];
    const Vector terms = products_of(shifted(member.unmasked(points).values, -level), weights);
    set_column(
        integrals, r,
        transpose_times(
            plateau != nullptr ? plateau->masks(points) : Matrix::Ones(points.rows(), 1), terms));
  }
  const Vector by_set = centroid_of(integrals);
  const double sampling =
      sets.size() > 1 ? squared_deviations(by_set) * replicate_spread_weight(by_set.size()) : 0;
  double edge = square(column_spreads(row_means(integrals))[0]);
  if (const Matrix misplaced = plateau != nullptr ? plateau->misplaced_points() : Matrix();
      misplaced.rows() > 0) {
    // The residual rule: trees of one shape can agree, and all be wrong.
    edge = std::max(edge, shifted(member.unmasked(misplaced).values, -level).squaredNorm() /
                              square(static_cast<double>(member.subset->data.size())));
  }
  Quadrature result = linearised_error(member, measure, seed);
  Estimate& estimate = result.estimate;
  estimate.mean = level + by_set.mean();
  estimate.sd = std::sqrt(square(estimate.sd) + edge + sampling + squared_shortfall(member));
  estimate.model_sd = std::sqrt(square(estimate.model_sd) + edge);
  estimate.numerical_error = std::sqrt(sampling);
  return result;
}

BQUAD_INLINE Quadrature Member::integral(const AnyMeasure& measure, bool own,
                                         std::uint64_t seed) const {
  if (is_linear() && own && !map().is_projection()) {
    return rescaled(process()->integral(), hypothesis.warp.anchor, hypothesis.warp.scale);
  }
  if (is_linear() && map().is_identity()) {
    if (std::optional<Quadrature> direct = process()->integral_over(measure)) {
      return std::move(*direct);
    }
  }
  Quadrature result = hypothesis.warp.logarithmic && !plateau
                          ? exponentiated_integral(*this, measure, own, seed)
                          : sampled_integral(*this, measure, seed);
  result.estimate.method = "qmc";
  return result;
}

BQUAD_INLINE ControlVariate control_for(const Warp& warp, const Member& unwarped,
                                        const Estimate& integral) {
  return {[warp, process = unwarped.process](const Points& mapped) -> Vector {
            return warp.sign * shifted(process()->mean_at(mapped), -warp.origin());
          },
          warp.sign*(integral.mean - warp.origin()), integral.numerical_error,
          unwarped.process()->mean_terms()};
}

}  // namespace bquad::detail
