#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/hypotheses.hpp>
#include <bquad/ensemble/logarithmic_map.hpp>
#include <bquad/ensemble/selection.hpp>
#include <bquad/ensemble/shifted_logarithm.hpp>
#include <bquad/ensemble/trend_search.hpp>
#include <bquad/measures/point_sets.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

namespace bquad::detail {

/// The search over maps whose likelihoods can be compared.
class HypothesisSearch {
 public:
  HypothesisSearch(const Observations& all, const Observations& searched,
                   const std::vector<SharedMap>& maps, const Settings& settings)
      : all_(all),
        searched_(searched),
        settings_(settings),
        options_(settings.fit),
        trends_(searched, settings) {
    for (const SharedMap& map : maps) {
      if (map) {
        spaces_.emplace_back(map, searched);
      }
    }
  }

  [[nodiscard]] std::vector<Hypothesis> run() && {
    for (const Space& space : spaces_) {
      trends_.add_polynomial(space);
    }
    trends_.add_tones(spaces_.front());
    const Leader leader = add_kernels(trends_.is_exact());
    if (!trends_.is_exact() && leader.space != nullptr &&
        leader.space->map->measure.from_unit_cube) {
      trends_.add_singular_polynomials(*leader.space, nullptr);
      if (ShiftedLogarithm logarithm(all_); add_logarithms(leader, logarithm)) {
        trends_.add_singular_polynomials(*leader.space, &logarithm);
      }
      add_plateaus();
    }
    found_.insert(found_.end(), trends_.found().begin(), trends_.found().end());
    std::stable_partition(found_.begin(), found_.end(), std::mem_fn(&Hypothesis::is_unwarped));
    return std::move(found_);
  }

 private:
  struct Leader {
    const Space* space = nullptr;
    double loss = infinity;
    /// The least loss of a smooth kernel, on the first subset.
    double smooth_loss = infinity;
  };

  /// Beside an exact trend, one kernel is enough to give the lengthscales.
  Leader add_kernels(bool only_one) {
    Selection selection(options_,
                        only_one ? std::min(searched_.size(), first_stage_size) : searched_.size());
    Leader leader;
    const Index dimension = searched_.x.cols();
    for (const Space& space : spaces_) {
      std::vector<KernelFamily> families{radial_family(dimension)};
      if (dimension > 1 && space.map->measure.factors()) {  // only then do their means come cheaply
        families.push_back(anova_family(dimension));
      }
      if (only_one) {
        selection.fit_family(space.view, {families.front().front()});
        break;
      }
      for (const KernelFamily& family : families) {
        leader.smooth_loss = std::min(
            leader.smooth_loss,
            selection.fit_family(space.view, family, leader.smooth_loss + tuning::decisive_lead));
      }
    }
    selection.scale_up(tuning::surviving_kernels);
    leader.loss = selection.best_loss();
    for (const Candidate& candidate : selection.candidates()) {
      const Space& space = *std::find_if(spaces_.begin(), spaces_.end(), [&](const Space& each) {
        return each.view == candidate.view;
      });
      leader.space = leader.space != nullptr ? leader.space : &space;
      if (candidate.found.loss <= leader.loss + tuning::decisive_lead) {
        found_.push_back({space.map, space.warp, candidate.found});
      }
    }
    return leader;
  }

  /// Returns whether the warp is worth having.
  bool add_logarithms(const Leader& leader, ShiftedLogarithm& logarithm) {
    if (!settings_.use.logarithmic_warp || trends_.is_exact() || !logarithm.applies() ||
        searched_.size() < tuning::warp_rows_per_input * (searched_.x.cols() + 1) ||
        !(add_logarithmic_kernel(leader, logarithm) || trends_.prefers(logarithm, *leader.space))) {
      return false;
    }
    for (const Space& space : spaces_) {
      trends_.add_logarithmic_polynomial(space, logarithm);
    }
    return true;
  }

  /// Only if it is clearly more likely than the leader.
  bool add_logarithmic_kernel(Leader leader, ShiftedLogarithm& logarithm) {
    const Index dimension = searched_.x.cols();
    const InputMap& map = *leader.space->map;
    if (map.density_ratio) {  // the leader's likelihood is of other values
      leader.loss = leader.smooth_loss = infinity;
    }
    Observations data = map.mapped(searched_);
    data.noise = Vector();  // noise that is even in the values is not so in their logarithms
    Selection selection(options_, data.size(),
                        std::bind_front(&ShiftedLogarithm::loss, &logarithm));
    const double limit = leader.smooth_loss - tuning::clear_lead / 2;
    if (selection.fit_family(view_of(data, map),
                             dimension > 1 ? anova_family(dimension) : radial_family(1),
                             limit) > limit) {
      return false;
    }
    selection.scale_up(1);
    if (!(selection.best_loss() < leader.loss - tuning::clear_lead)) {
      return false;
    }
    const Hyperparameters& best = selection.candidates().front().found;
    logarithm.loss(best.kernel, best.log_nugget, data, nullptr);  // sets the warp that goes with it
    found_.push_back({leader.space->map, logarithm.warp(), best});
    return true;
  }

  /// The heights above the plateau may add, or multiply.
  void add_plateaus() {
    const Space& space = spaces_.front();
    const std::optional<double> level = plateau_level(searched_);
    if (!settings_.use.plateau || !level || space.map->density_ratio ||
        (*level > all_.y.minCoeff() && *level < all_.y.maxCoeff())) {
      return;
    }
    const Observations off = searched_.rows(rows_off(*level, searched_));
    const bool flat = off.y.minCoeff() == off.y.maxCoeff();
    for (const Warp& warp :
         flat ? std::vector{Warp()} : std::vector{Warp(), logarithm_of_heights(*level, all_)}) {
      const Observations warped = warp.apply(off, *space.map);
      if (!flat) {
        found_.push_back({space.map, warp,
                          most_likely_kernel(warped.at_most(first_stage_size, options_.seed),
                                             space.map->measure, space.view->spreads, options_),
                          level});
      }
      trends_.add_plateau_polynomial(space, warp, warped, *level);
    }
  }

  const Observations& all_;
  const Observations& searched_;
  const Settings& settings_;
  const FitOptions& options_;
  TrendSearch trends_;
  std::vector<Space> spaces_;
  std::vector<Hypothesis> found_;
};

BQUAD_INLINE std::vector<Hypothesis> propose_hypotheses(const Observations& all,
                                                        const Observations& searched,
                                                        const AnyMeasure& measure,
                                                        const Settings& settings) {
  const SharedMap identity = identity_map(measure);
  if (settings.model.kernel) {
    const Likelihood likelihood = exact_likelihood;
    const Vector spreads = axis_spreads(searched.x, typical_points(measure, coverage_probes));
    return {
        {identity,
         {},
         Search{likelihood, spreads, settings.fit}.run(settings.chosen_kernel(measure), searched)}};
  }
  const SharedMap scores = normal_scores(measure, all.x);
  std::vector<Hypothesis> found =
      HypothesisSearch(all, searched,
                       {identity, scores, decorrelated(scores ? *scores : *identity)}, settings)
          .run();
  if (const SharedMap spaced =
          settings.use.logarithmic_map ? logarithmic_map(measure, searched.x) : nullptr) {
    const std::vector<Hypothesis> more = HypothesisSearch(all, searched, {spaced}, settings).run();
    found.insert(found.end(), more.begin(), more.end());
  }
  return found;
}

}  // namespace bquad::detail
