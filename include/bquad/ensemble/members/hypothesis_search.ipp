#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/hypothesis_search.hpp>
#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/ensemble/members/trend_search.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/ensemble/search/shifted_logarithm.hpp>
#include <functional>
#include <optional>
#include <utility>

namespace bquad::detail {

class HypothesisSearch {
 public:
  HypothesisSearch(const Observations& all, const Observations& searched,
                   const std::vector<SharedMap>& maps, const std::vector<Index>& kept_axes,
                   const Settings& settings)
      : all_(all),
        searched_(searched),
        settings_(settings),
        options_(settings.fit),
        trends_(searched, settings),
        logarithm_(all, options_.execution),
        plain_(options_, searched.count()),
        warped_(options_, searched.count(), std::bind_front(&ShiftedLogarithm::loss, &logarithm_)) {
    for (const SharedMap& map : maps) {
      if (map) {
        spaces_.emplace_back(map, searched, kept_axes);
      }
    }
  }

  [[nodiscard]] std::vector<Hypothesis> run() && {
    // Beside an exact trend, one kernel is enough to give the lengthscales.
    side_by_side({[&] { start_radial_kernel(spaces_.front()); }, [&] { add_plain_trends(); }});
    if (!trends_.is_exact()) {
      search_kernels();
      with_threads_at_hand([&] { add_warped_trends(); });
      scale_up_kernels();
    }
    for (const Candidate& candidate : plain_.candidates()) {
      if (candidate.found.loss <= plain_.best_loss() + tuning::decisive_lead) {
        found_.push_back(
            {space_of(candidate).map, space_of(candidate).warp, kernel_prior(candidate.found)});
      }
    }
    if (leader_ != nullptr) {
      with_threads_at_hand([&] {
        add_logarithmic_kernel();
        add_plateaus();
      });
    }
    found_.insert(found_.end(), trends_.found().begin(), trends_.found().end());
    sort_by(found_, [](const Hypothesis& each) { return each.is_unwarped() ? 0 : 1; });
    return std::move(found_);
  }

 private:
  void side_by_side(const Tasks& tasks) const { run_for(spaces_.front().map->measure(), tasks); }

  [[nodiscard]] const Space& space_of(const Candidate& candidate) const {
    return *std::find_if(spaces_.begin(), spaces_.end(),
                         [&](const Space& each) { return each.view == candidate.view; });
  }

  /// The space of the best kernel so far, or null if no warped member is wanted or can be
  /// integrated.
  [[nodiscard]] const Space* warpable_leader() const {
    const Space* leader = trends_.is_exact() || plain_.candidates().empty()
                              ? nullptr
                              : &space_of(plain_.candidates().front());
    return leader != nullptr && leader->map->measure().from_unit_cube ? leader : nullptr;
  }

  [[nodiscard]] bool allows_logarithm() const {
    return settings_.use.logarithmic_warp && !trends_.is_exact() && logarithm_.applies() &&
           searched_.count() >= tuning::warp_rows_per_input * (searched_.x.cols() + 1);
  }

  void add_plain_trends() {
    for (const Space& space : spaces_) {
      trends_.add_polynomial(space);
    }
    trends_.add_tones(spaces_.front());
  }

  void start_radial_kernel(const Space& space) {
    smooth_loss_ =
        std::min(smooth_loss_,
                 plain_.start_family(space.view, radial_family(space.view->kernel_dimension())));
  }

  /// The kernels of the values and those of their logarithms are sought side by side, and are
  /// compared between the steps.
  void search_kernels() {
    std::for_each(spaces_.begin() + 1, spaces_.end(),
                  [&](const Space& space) { start_radial_kernel(space); });
    warped_space_ = allows_logarithm() ? warpable_leader() : nullptr;
    double warped_loss = infinity;
    side_by_side(
        {[&] { start_anova_kernels(); },
         [&] { warped_loss = warped_space_ != nullptr ? start_warped_kernel() : infinity; }});
    // With a density ratio, the plain kernels' likelihoods are of other values.
    const bool warp_leads =
        warped_space_ != nullptr &&
        (warped_space_->map->reweights() || warped_loss <= smooth_loss_ - tuning::clear_lead / 2);
    warped_space_ = warp_leads ? warped_space_ : nullptr;
    side_by_side({[&] { plain_.finish_families(); },
                  [&] {
                    if (warp_leads) {
                      warped_.finish_families();
                    }
                  }});
  }

  /// Kernels that a polynomial or the logarithm has left far behind are wanted only as a check on
  /// it, so they are not worth the dearest steps, unless they will serve more rows.
  void scale_up_kernels() {
    const bool warp_leads = warped_space_ != nullptr && !warped_space_->map->reweights() &&
                            warped_.best_loss() < plain_.best_loss() - tuning::decisive_lead;
    const bool may_spare =
        plain_.stage_size() < searched_.count() && searched_.size() == all_.size();
    const bool trend_leads =
        may_spare && std::min(plain_.typical_error(), warped_.typical_error()) >
                         tuning::outrunning_misfit * trends_.least_misfit();
    warped_space_ = trend_leads ? nullptr : warped_space_;
    const bool outrun = warp_leads || trend_leads;
    while (true) {
      const bool is_dear = plain_.stage_size() > first_stage_size;
      Tasks tasks = warped_space_ != nullptr ? warped_.next_stage(1) : Tasks();
      // A table past the exact solver's size takes one kernel, and settles its smoothness later.
      const bool needs_one = outrun || (all_.size() > tuning::exact_rows && is_dear);
      const Tasks more = plain_.next_stage(needs_one ? 1 : tuning::surviving_kernels,
                                           outrun && may_spare && is_dear);
      tasks.insert(tasks.end(), more.begin(), more.end());
      if (tasks.empty()) {
        return;
      }
      if (plain_.stage_size() <= tuning::side_by_side_rows) {
        side_by_side(tasks);
      } else {
        with_threads_at_hand([&] { run_in_turn(tasks); });
      }
    }
  }

  void start_anova_kernels() {
    for (const Space& space : spaces_) {
      if (const Index dimension = space.view->kernel_dimension();
          dimension > 1 &&
          space.map->measure().factors()) {  // only then do their means come cheaply
        smooth_loss_ =
            std::min(smooth_loss_, plain_.start_family(space.view, anova_family(dimension)));
      }
    }
  }

  double start_warped_kernel() {
    const Index dimension = warped_space_->view->kernel_dimension();
    Observations data = warped_space_->map->mapped(searched_);
    data.noise = Vector();  // noise that is even in the values is not so in their logarithms
    return warped_.start_family(view_of(data, *warped_space_->map, warped_space_->view->kept_axes),
                                dimension > 1 ? anova_family(dimension) : radial_family(1));
  }

  void add_warped_trends() {
    leader_ = warpable_leader();
    if (leader_ == nullptr) {
      return;
    }
    trends_.add_singular_polynomials(*leader_, nullptr);
    if (!allows_logarithm()) {
      return;
    }
    if (settle_warp()) {
      add_logarithmic_polynomials(logarithm_);
    } else if (ShiftedLogarithm own = logarithm_; trends_.prefers(own, *leader_)) {
      add_logarithmic_polynomials(own);
    }
  }

  void add_logarithmic_polynomials(const ShiftedLogarithm& logarithm) {
    for (const Space& space : spaces_) {
      trends_.add_logarithmic_polynomial(space, logarithm);
    }
    trends_.add_singular_polynomials(*leader_, &logarithm);
    has_logarithmic_trends_ = true;
  }

  /// Whether a kernel of the logarithm is clearly more likely than the best plain one. If so, the
  /// warp is set to go with it.
  bool settle_warp() {
    if (warped_space_ == nullptr ||
        !(warped_.best_loss() <
          (warped_space_->map->reweights() ? infinity : plain_.best_loss() - tuning::clear_lead))) {
      return false;
    }
    if (std::exchange(settled_rows_, warped_.stage_size()) != warped_.stage_size()) {
      const auto& [view, best] = warped_.candidates().front();
      logarithm_.loss(best.kernel, best.log_nugget,
                      view->data.thinned(warped_.stage_size(), options_.seed), nullptr);
    }
    return true;
  }

  void add_logarithmic_kernel() {
    if (allows_logarithm() && settle_warp()) {
      found_.push_back({warped_space_->map, logarithm_.warp(),
                        kernel_prior(warped_.candidates().front().found)});
      if (!has_logarithmic_trends_) {  // only the later rows showed it
        add_logarithmic_polynomials(logarithm_);
      }
    }
  }

  /// The heights above the plateau may add, or multiply.
  void add_plateaus() {
    const Space& space = spaces_.front();
    const std::optional<double> level = plateau_level(searched_);
    if (!settings_.use.plateau || !level || !space.map->is_identity() ||
        (*level > all_.y.minCoeff() && *level < all_.y.maxCoeff())) {
      return;
    }
    const Observations off = searched_.rows(rows_off(*level, searched_));
    const bool flat = off.y.minCoeff() == off.y.maxCoeff();
    for (const Warp& warp :
         flat ? std::vector{Warp()} : std::vector{Warp(), logarithm_of_heights(*level, all_)}) {
      const Observations warped = warp.apply(off, *space.map);
      if (!flat) {
        found_.push_back(
            {space.map, warp,
             kernel_prior(most_likely_kernel(warped.thinned(first_stage_size, options_.seed),
                                             space.map->measure(), space.view->spreads, options_)),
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
  ShiftedLogarithm logarithm_;
  Selection plain_;
  Selection warped_;
  /// The least loss of a smooth plain kernel, on the first subset.
  double smooth_loss_ = infinity;
  const Space* warped_space_ = nullptr;
  const Space* leader_ = nullptr;  // on the first subset
  Index settled_rows_ = 0;         // those for which the warp was last set
  bool has_logarithmic_trends_ = false;
  std::vector<Space> spaces_;
  std::vector<Hypothesis> found_;
};

BQUAD_INLINE std::vector<Hypothesis> search_hypotheses(const Observations& all,
                                                       const Observations& searched,
                                                       const std::vector<SharedMap>& maps,
                                                       const std::vector<Index>& kept_axes,
                                                       const Settings& settings) {
  return HypothesisSearch(all, searched, maps, kept_axes, settings).run();
}

}  // namespace bquad::detail
