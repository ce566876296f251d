#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/maps/active_directions.hpp>
#include <bquad/ensemble/maps/logarithmic_map.hpp>
#include <bquad/ensemble/members/joint_search.hpp>
#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/ensemble/members/trend_search.hpp>
#include <bquad/ensemble/members/trends.hpp>
#include <bquad/ensemble/scale/large_table.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <bquad/ensemble/search/screening.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/ensemble/search/shifted_logarithm.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

namespace bquad::detail {

/// The search over maps whose likelihoods can be compared.
class HypothesisSearch {
 public:
  /// The kernels see only `kept_axes`, unless that is empty.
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
    std::stable_partition(found_.begin(), found_.end(), std::mem_fn(&Hypothesis::is_unwarped));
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
    const auto& [view, best] = warped_.candidates().front();
    logarithm_.loss(best.kernel, best.log_nugget,
                    view->data.thinned(warped_.stage_size(), options_.seed), nullptr);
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
  bool has_logarithmic_trends_ = false;
  std::vector<Space> spaces_;
  std::vector<Hypothesis> found_;
};

/// Screening is on a subset, so the best kernel is checked on all the searched rows. Inputs that it
/// has overlooked are taken in, and if it then overlooks more, all are.
inline std::vector<Hypothesis> screened_search(const Observations& all,
                                               const Observations& searched,
                                               const std::vector<SharedMap>& maps,
                                               const Settings& settings) {
  const InputMap& identity = *maps.front();
  std::vector<Index> kept;
  if (identity.measure().factors() && searched.x.cols() > tuning::most_unscreened_inputs &&
      next_stage_size(first_stage_size, searched.size()) < searched.size()) {
    with_threads_at_hand(
        [&] { kept = inputs_that_matter(*view_of(searched, identity), settings.fit); });
  }
  for (bool widened = false;; widened = true) {
    std::vector<Hypothesis> found = HypothesisSearch(all, searched, maps, kept, settings).run();
    const auto best = std::find_if(found.begin(), found.end(),
                                   [](const Hypothesis& each) { return each.kernel() != nullptr; });
    if (kept.empty() || best == found.end()) {
      return found;
    }
    const std::vector<Index> more = overlooked_inputs(
        *best->kernel(),
        best->map->mapped(searched.at_most(2 * tuning::search_rows, settings.fit.seed)));
    if (more.empty()) {
      return found;
    }
    kept.insert(kept.end(), more.begin(), more.end());
    std::sort(kept.begin(), kept.end());
    kept.resize(widened ? 0 : kept.size());
  }
}

BQUAD_INLINE std::vector<Hypothesis> propose_hypotheses(const Observations& all,
                                                        const Observations& searched,
                                                        const AnyMeasure& measure,
                                                        const Settings& settings) {
  report(settings.fit.progress, "fitting", 0.0);
  const SharedMap identity = input_map(measure);
  if (settings.model.kernel) {
    const Likelihood likelihood = exact_likelihood_on(settings.fit.execution);
    const Vector spreads = axis_spreads(searched.x, typical_points(measure, coverage_probes));
    return {{identity,
             {},
             kernel_prior(Search{likelihood, spreads, settings.fit}.run(
                 for_gradients(settings.chosen_kernel(measure), searched), searched))}};
  }
  const SharedMap scores = normal_scores(measure, all.x);
  const std::vector<SharedMap> maps{identity, scores, decorrelated(scores ? *scores : *identity)};
  std::vector<Hypothesis> found;
  const auto search_alone = [&](const SharedMap& map) {
    if (map) {
      const std::vector<Hypothesis> more =
          HypothesisSearch(all, searched, {map}, {}, settings).run();
      found.insert(found.end(), more.begin(), more.end());
    }
  };
  if (searched.has_gradients()) {  // a map changes the slopes, and so their likelihood
    std::for_each(maps.begin(), maps.end(), search_alone);
    search_alone(active_directions(*identity, searched, settings.fit));
    search_alone(scores ? active_directions(*scores, searched, settings.fit) : nullptr);
  } else {
    found = screened_search(all, searched, maps, settings);
  }
  search_alone(settings.use.logarithmic_map ? logarithmic_map(measure, searched.x) : nullptr);
  return found;
}

BQUAD_INLINE std::vector<Answer> fit_on_subset(const Observations& data, Index most_rows,
                                               Question& question, const Settings& settings) {
  const auto searched = random_rows(data, most_rows, settings.fit.seed);
  require_gram_memory(searched->data.size(), settings.model.kernel ? 2 : 3,
                      settings.fit.memory_budget);
  return fit_members(propose_hypotheses(data, searched->data, question.measure(), settings),
                     searched, question, settings);
}

BQUAD_INLINE double share_of_values(const Fitting& fitting) {
  return fitting.settings.gradients.size() > 0
             ? 1 / static_cast<double>(2 + fitting.table.data.x.cols())
             : 1;
}

BQUAD_INLINE void add_kernels_and_trends(Fitting& fitting) {
  const Observations& data = fitting.table.data;
  if (!fitting.answers.empty()) {  // the user chose a low-rank model
    return;
  }
  Question& question = fitting.question;
  const Settings settings = paced_between(fitting.settings, 0, share_of_values(fitting));
  if (is_constant(data)) {
    const AnyMeasure& measure = question.measure();
    fitting.answers = fit_members({{input_map(measure), {}, constant_prior(measure)}},
                                  random_rows(data, tuning::search_rows, 0), question, settings);
  } else if (next_stage_size(tuning::search_rows, data.size()) == data.size() ||
             settings.model.method != Method::automatic) {
    fitting.answers = fit_on_subset(data, data.size(), question, paced_by_reports(settings, 1));
  } else {
    const double share = search_share(data.size());
    fitting.answers = extend_members(
        fit_on_subset(data, tuning::search_rows, question, paced_by_reports(settings, share)), data,
        question, paced_between(settings, share, 1));
  }
}

}  // namespace bquad::detail
