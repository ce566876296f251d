#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/maps/active_directions.hpp>
#include <bquad/ensemble/maps/logarithmic_map.hpp>
#include <bquad/ensemble/members/hypothesis_search.hpp>
#include <bquad/ensemble/members/joint_search.hpp>
#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/ensemble/members/trends.hpp>
#include <bquad/ensemble/scale/large_table.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <bquad/ensemble/search/screening.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <memory>
#include <utility>

namespace bquad::detail {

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
    std::vector<Hypothesis> found = search_hypotheses(all, searched, maps, kept, settings);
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
      const std::vector<Hypothesis> more = search_hypotheses(all, searched, {map}, {}, settings);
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
