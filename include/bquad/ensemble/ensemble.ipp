#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/ensemble.hpp>
#include <bquad/ensemble/plateau.hpp>
#include <bquad/measures/point_sets.hpp>
#include <bquad/models/exact.hpp>
#include <cmath>
#include <memory>
#include <string>

namespace bquad::detail {

/// The moments of a mixture. Everything else is that of the heaviest member.
inline Solution blended(std::vector<Solution> members, Vector weights) {
  weights /= weights.sum();
  Index heaviest = 0;
  weights.maxCoeff(&heaviest);
  const auto average = [&](const std::function<double(const Estimate&)>& term) {
    double total = 0;
    for (Index i = 0; i < weights.size(); ++i) {
      total += weights[i] * term(members[i].estimate);
    }
    return total;
  };
  Solution result = members[heaviest];
  Estimate& estimate = result.estimate;
  estimate.mean = average([](const Estimate& each) { return each.mean; });
  estimate.sd = std::sqrt(average(
      [&](const Estimate& each) { return square(each.sd) + square(each.mean - estimate.mean); }));
  estimate.numerical_error =
      std::sqrt(average([](const Estimate& each) { return square(each.numerical_error); }));
  estimate.model_sd =
      std::sqrt(average([](const Estimate& each) { return square(each.model_sd); }));
  return result;
}

/// For models whose likelihoods say little of their integrals: the challenger counts as far as it
/// promises the smaller error.
inline Solution blended_by_error(const Solution& incumbent, const Solution& challenger,
                                 double prior_odds) {
  const double odds = prior_odds * std::pow(incumbent.estimate.sd / challenger.estimate.sd, 4);
  return odds > 1e-4 ? blended({incumbent, challenger}, Numbers{1, std::min(odds, 1e100)}.values())
                     : incumbent;
}

BQUAD_INLINE Solution Ensemble::solve(Observations data, const Vector& spreads) const {
  require_gram_memory(data.size(), 3, options_.memory_budget);
  const std::vector<Index> places = drop_copies(data);
  Selection selection(options_, data.size());
  const double smooth_loss = explore(selection, data, spreads);
  selection.scale_up(3);
  auto [solution, leader] = average(selection.candidates());
  if (const auto logarithmic = logarithmic_solution(leader, smooth_loss, options_)) {
    // It enters without a jump.
    const double entry =
        std::min((leader.solution.loss - logarithmic->loss) / required_lead - 1, 1.0);
    solution = blended_by_error(solution,
                                in_user_coordinates(*logarithmic, leader.view->coordinates), entry);
  }
  if (const Plateau plateau(data); plateau.applies() && allows_warps(data, measure_, options_)) {
    const Plateau::Result found = plateau.estimate(measure_, spreads, options_);
    Solution other = solution;
    other.estimate.mean = found.mean;
    other.estimate.sd = other.estimate.model_sd = found.sd;
    other.estimate.kernel += " beside a plateau";
    // Data that lack the largest values make the other models' sd too small as well.
    solution = blended_by_error(solution, other, std::pow(found.unseen, 4));
  }
  restore_copies(solution, places);
  return solution;
}

BQUAD_INLINE bool Ensemble::suits_anova(const AnyMeasure& measure) {
  return measure.dimension > 1 && measure.factors();
}

BQUAD_INLINE double Ensemble::explore(Selection& selection, const Observations& data,
                                      const Vector& spreads) const {
  std::vector views{std::make_shared<const View>(View{raw_coordinates(measure_), data, spreads})};
  if (options_.fixed_lengthscales.empty()) {  // those are in the user's coordinates
    for (const auto& other : {normal_scores(measure_, data.x), decorrelated(measure_)}) {
      if (other) {
        View view{*other, data, {}};
        view.data.x = other->map(data.x);
        view.spreads = axis_spreads(view.data.x, typical_points(other->measure, coverage_probes));
        views.push_back(std::make_shared<const View>(std::move(view)));
      }
    }
  }
  double smooth_loss = infinity;
  for (const auto& view : views) {
    smooth_loss =
        std::min(smooth_loss, selection.fit_family(view, radial_family(measure_.dimension),
                                                   smooth_loss + negligible_loss_gap));
    if (suits_anova(view->coordinates.measure)) {
      smooth_loss =
          std::min(smooth_loss, selection.fit_family(view, anova_family(measure_.dimension),
                                                     smooth_loss + negligible_loss_gap));
    }
  }
  return smooth_loss;
}

BQUAD_INLINE Solution Ensemble::in_user_coordinates(Solution solution,
                                                    const Coordinates& coordinates) {
  solution.predict = [predict = solution.predict, map = coordinates.map](const Points& x) {
    return predict(map(x));
  };
  solution.coordinates = std::make_shared<const Coordinates>(coordinates);
  solution.estimate.fit.lengthscales.array() *= coordinates.units.array();
  solution.estimate.kernel += coordinates.name.empty() ? "" : " on " + coordinates.name;
  return solution;
}

BQUAD_INLINE std::pair<Solution, Leader> Ensemble::average(
    const std::vector<Candidate>& candidates) const {
  std::vector<Solution> members;
  std::vector<double> weights;
  Leader leader;
  std::string refusal = "no kernel could be fitted to the data";
  for (const auto& [view, found] : candidates) {
    const double behind = members.empty() ? 0 : found.loss - members.front().loss;
    if (behind > negligible_loss_gap) {
      break;
    }
    report(options_.progress, "integrating", std::ssize(members), std::ssize(candidates));
    try {
      const Solution solution =
          fitted_solution(found, make_rule_(view->coordinates.measure), view->data);
      leader = members.empty() ? Leader{view, solution} : leader;
      members.push_back(in_user_coordinates(solution, view->coordinates));
      // Lowered so as to reach 0 at the cut, where a member then enters without a jump.
      weights.push_back(std::exp(-behind / temperature) -
                        std::exp(-negligible_loss_gap / temperature));
    } catch (const Unsupported& error) {  // an operator chosen by hand serves only some kernels
      refusal = error.what();
    } catch (const OverBudget& error) {
      refusal = error.what();
    }
  }
  require<Unsupported>(!members.empty(), refusal);
  return {blended(std::move(members), Numbers(weights).values()), leader};
}

}  // namespace bquad::detail
