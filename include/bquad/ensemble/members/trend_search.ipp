#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/maps/singular_map.hpp>
#include <bquad/ensemble/members/trend_search.hpp>
#include <bquad/ensemble/members/trends.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/low_rank/tones.hpp>
#include <bquad/models/sloped_process.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Space::Space(SharedMap mapping, const Observations& searched,
                          const std::vector<Index>& kept_axes)
    : map(std::move(mapping)),
      warp(Warp::linear(map->mapped(searched), *map)),
      view(view_of(warp.apply(map->mapped(searched), *map), *map, kept_axes)),
      bases([measure = map->measure()] {
        return marginal_bases(measure, tuning::greatest_degree);
      }) {}

BQUAD_INLINE TrendSearch::TrendSearch(const Observations& searched, const Settings& settings)
    : searched_(searched),
      settings_(settings),
      subset_(searched.at_most(tuning::search_rows, settings.fit.seed)) {}

BQUAD_INLINE void TrendSearch::add_polynomial(const Space& space) {
  // One that is exact may still need sampling for its integral, which independent inputs would
  // spare.
  const bool may_gain =
      !exact_ || (!found_.back().map->measure().factors() && space.map->measure().factors());
  if (!may_gain || !allows(searched_.size())) {
    return;
  }
  if (const FoundPolynomial polynomial = polynomial_for(space.warp, space);
      polynomial.trend->size() > 1) {
    add(space, space.warp, polynomial);
    exact_ = exact_ || (polynomial.misfit < tuning::exact_misfit && !searched_.noise_given());
  }
}

// The kernel's gap is only roughly the polynomial's, so the two are found in turn.
BQUAD_INLINE void TrendSearch::add_logarithmic_polynomial(const Space& space,
                                                          ShiftedLogarithm logarithm) {
  if (!allows(searched_.size())) {
    return;
  }
  const Observations data = space.map->mapped(subset_);
  const LeastSquares first(stacked_features(*polynomial_for(logarithm.warp(), space).trend, data));
  logarithm.descend(
      stacked(data, first_reach), [&](const Vector& values) { return first.residuals(values); },
      false);
  if (const FoundPolynomial second = polynomial_for(logarithm.warp(), space);
      second.trend->size() > 1) {
    add(space, logarithm.warp(), second);
  }
}

BQUAD_INLINE bool TrendSearch::prefers(ShiftedLogarithm& logarithm, const Space& space) const {
  const Polynomial* linear = last_polynomial(space);
  if (linear == nullptr) {
    return false;
  }
  const Observations rows = space.map->mapped(subset_);
  const LeastSquares terms(stacked_features(*linear->trend, rows));
  const Observations data = stacked(rows, first_reach);
  const Vector left = logarithm.descend(
      data, [&](const Vector& values) { return terms.residuals(values); }, true);
  const auto freedom = static_cast<double>(data.size() - linear->trend->size());
  return freedom * std::log(terms.residuals(data.y).norm() / left.norm()) > tuning::clear_lead;
}

// On shared levels, a frequency cannot be told from its aliases.
BQUAD_INLINE void TrendSearch::add_tones(const Space& space) {
  const Observations data = space.view->data.at_most(tuning::tone_rows, settings_.fit.seed);
  if (exact_ || !settings_.use.tones || !space.view->categorical_axes.empty() ||
      !tied_axes(data.x, typical_points(space.map->measure(), coverage_probes)).empty()) {
    return;
  }
  const std::vector<Index> axes =
      space.view->kept_axes.empty() ? every_row(data.x.cols()) : space.view->kept_axes;
  Observations kept = data;
  kept.x = select_columns(data.x, axes);
  const Matrix learned = learn_tones(kept, select_rows(space.view->spreads, axes),
                                     {.most = tuning::most_tones, .patience = 1}, settings_.fit);
  if (learned.rows() == 0) {
    return;
  }
  Matrix frequencies = Matrix::Zero(learned.rows(), data.x.cols());
  set_columns(frequencies, axes, learned);
  const SharedPrior tones = tones_prior(frequencies, centroid_of(data.x), data.size());
  exact_ = LeastSquares(tones->trend()->features(data.x)).residuals(data.y).norm() <
           tuning::exact_misfit * std::sqrt(static_cast<double>(data.size()));
  // Less than a period is only a curve, which a sinusoid would continue with no reason.
  const Box phases = bounding_box(
      product(centred(data.x, copy_of_row(data.x, 0)), As::is, frequencies, As::transposed));
  if (exact_ || Vector(phases.upper - phases.lower).minCoeff() > two_pi) {
    found_.push_back({space.map, space.warp, tones});
  }
}

BQUAD_INLINE void TrendSearch::add_plateau_polynomial(const Space& space, const Warp& warp,
                                                      const Observations& warped, double level) {
  if (warped.y.minCoeff() == warped.y.maxCoeff() || allows(warped.size())) {
    const FoundPolynomial polynomial =
        search_polynomial(warped.at_most(tuning::search_rows, settings_.fit.seed), space.bases(),
                          space.view->kept_axes, settings_.fit.progress);
    found_.push_back({space.map, warp, polynomial_prior(polynomial.trend), level});
  }
}

BQUAD_INLINE void TrendSearch::add_singular_polynomials(const Space& space,
                                                        const ShiftedLogarithm* logarithm) {
  const Polynomial* last = settings_.use.singular_map ? last_polynomial(space) : nullptr;
  if (last == nullptr) {
    return;
  }
  Observations values = warped(last->warp, *space.map);
  values.gradients = Matrix();
  // The map is sought on the values alone, so it needs terms that those determine.
  const auto own =
      searched_.has_gradients() ? search_polynomial(values, space.bases(), {}, {}).trend : nullptr;
  const SharedMap map = singular_map(*space.map, own ? *own : *last->trend, values);
  if (map) {
    const Space singular(map, searched_, space.view->kept_axes);
    add_polynomial(singular);
    if (logarithm != nullptr) {
      add_logarithmic_polynomial(singular, *logarithm);
    }
  }
}

BQUAD_INLINE void TrendSearch::add(const Space& space, const Warp& warp,
                                   const FoundPolynomial& polynomial) {
  polynomials_.push_back({space.map, warp, polynomial.trend});
  found_.push_back({space.map, warp, polynomial_prior(polynomial.trend)});
  least_misfit_ = std::min(least_misfit_, polynomial.misfit);
}

BQUAD_INLINE const TrendSearch::Polynomial* TrendSearch::last_polynomial(const Space& space) const {
  const auto last = std::find_if(polynomials_.rbegin(), polynomials_.rend(),
                                 [&](const Polynomial& each) { return each.map == space.map; });
  return last == polynomials_.rend() ? nullptr : &*last;
}

BQUAD_INLINE bool TrendSearch::allows(Index rows) const {
  return settings_.use.polynomial && rows >= tuning::fewest_trend_rows;
}

BQUAD_INLINE FoundPolynomial TrendSearch::polynomial_for(const Warp& warp,
                                                         const Space& space) const {
  return search_polynomial(warped(warp, *space.map), space.bases(), space.view->kept_axes,
                           settings_.fit.progress);
}

BQUAD_INLINE Observations TrendSearch::warped(const Warp& warp, const InputMap& map) const {
  return warp.apply(map.mapped(subset_), map);
}

}  // namespace bquad::detail
