#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/diagnostics/gradients.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/gradients.hpp>
#include <bquad/ensemble/members/joint_search.hpp>
#include <bquad/ensemble/scale/large_table.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/models/training/fitting.hpp>
#include <bquad/models/warnings.hpp>
#include <cmath>
#include <memory>
#include <string>
#include <utility>

namespace bquad::detail {

inline std::shared_ptr<const Subset> thinned_rows(const Observations& all, Index most,
                                                  std::uint64_t seed) {
  return shared_new<const Subset>(
      Subset{all.rows_at_most(all.rows_within(most), seed), all.thinned(most, seed)});
}

/// The table's data with the user's gradients, standardised. Rows at one point give the first of
/// them their average.
inline Observations with_gradients(Observations data, const std::vector<Index>& places,
                                   const Matrix& given) {
  const std::vector<Index> first = first_occurrences(data.x);
  Matrix counts = Matrix::Zero(data.size(), given.cols());
  data.gradients = counts;
  for (Index axis = 0; axis < given.cols(); ++axis) {
    for (Index row = 0; row < given.rows(); ++row) {
      if (is_finite(given(row, axis))) {
        data.gradients(first[places[row]], axis) += given(row, axis) / data.scale;
        ++counts(first[places[row]], axis);
      }
    }
  }
  data.gradients = tabulate(counts.rows(), counts.cols(), [&](Index row, Index axis) {
    return counts(row, axis) > 0 ? data.gradients(row, axis) / counts(row, axis) : infinity;
  });
  return data;
}

/// The members that matter, on more rows.
inline std::vector<Answer> with_more_slopes(const Average& first_fits,
                                            const std::shared_ptr<const Subset>& subset,
                                            Question& question, const Settings& settings) {
  std::vector<Answer> answers = first_fits.answers();
  for (Index place = 0; place < std::min(first_fits.size(), tuning::most_alike); ++place) {
    report(settings.fit.progress, "adding rows", place, tuning::most_alike);
    if (place > 0 && first_fits.weights()[place] < tuning::least_weight_of_third) {
      break;
    }
    const Member& first = *answers[place].member;
    std::optional<Advice> refusal;
    if (const std::optional<Answer> answer =
            try_member({.hypothesis = first.hypothesis, .subset = subset, .control = first.control},
                       question, settings, refusal)) {
      answers.push_back(*answer);
    }
  }
  return answers;
}

/// The most values and slopes that one member may have.
inline Index most_stacked_rows(std::size_t memory_budget) {
  const double affordable =
      std::sqrt(static_cast<double>(memory_budget) / sizeof(double) / tuning::sloped_matrices);
  return static_cast<Index>(std::min(static_cast<double>(tuning::exact_rows), affordable));
}

/// There may be none.
inline std::vector<Answer> fit_sloped_members(const Observations& data, Question& question,
                                              const Settings& settings,
                                              std::vector<Warning>& warnings) {
  const std::uint64_t seed = settings.fit.seed;
  const Index most = most_stacked_rows(settings.fit.memory_budget);
  if (data.count() == data.size()) {
    return {};
  }
  const auto kept = thinned_rows(data, most, seed);
  if (data.count() > most) {
    warn(warnings,
         {"gradients_thinned",
          text("A model with gradients takes at most ", most, " values and slopes",
               most < tuning::exact_rows ? " within the memory budget" : "", ", so it used ",
               kept->data.count() - kept->data.size(), " of the ", data.count() - data.size(),
               " slopes, chosen at random. The error bar allows for that, and the other models saw "
               "every value.")});
  }
  const auto searched =
      thinned_rows(data, next_stage_size(tuning::search_rows, kept->data.count()), seed);
  const std::vector<Hypothesis> hypotheses =
      propose_hypotheses(data, searched->data, question.measure(), settings);
  std::vector<Answer> answers;
  try {
    answers = fit_members(hypotheses, searched, question, settings);
  } catch (const Unsupported& refusal) {
    warn(warnings, {"gradients_thinned",
                    text("No model could use the gradients, since ", advice_of(refusal).finding,
                         ". The result rests on the values.")});
    return {};
  }
  if (searched->data.count() < kept->data.count()) {
    answers =
        with_more_slopes(tested_on_the_rest(std::move(answers), data), kept, question, settings);
  }
  return tested_on_the_rest(std::move(answers), data).answers();
}

BQUAD_INLINE void add_sloped_members(Fitting& fitting) {
  Table& table = fitting.table;
  if (fitting.settings.gradients.size() == 0 || is_constant(table.data)) {
    return;
  }
  const Settings settings =
      paced_by_reports(paced_between(fitting.settings, share_of_values(fitting), 1), 1);
  const Observations data = with_gradients(table.data, table.places, settings.gradients);
  Question& question = fitting.question;
  require_memory("a fit to gradients",
                 tuning::sloped_matrices * square(2.0 * tuning::fewest_trend_rows),
                 settings.fit.memory_budget, "leave the gradients out");
  const auto answers_from = [&](const Observations& used, std::vector<Warning>& warnings) {
    return with_better_informed(fitting.answers,
                                fit_sloped_members(used, question, settings, warnings), data);
  };
  const std::vector<Contradiction> found = find_contradictions(
      data.thinned(most_stacked_rows(settings.fit.memory_budget), settings.fit.seed),
      question.measure().categorical_axes(), settings.fit.seed);
  std::vector<Warning> said;
  std::vector<Answer> answers = answers_from(data, said);
  if (!found.empty()) {
    Observations trusted = data;
    for (const Contradiction& each : found) {
      trusted.gradients.col(each.axis).setConstant(infinity);
      trusted.gradients.col(std::max(each.axis, each.partner)).setConstant(infinity);
    }
    std::vector<Warning> of_trusted{contradiction_warning(found, settings.input_names)};
    std::vector<Answer> without = answers_from(trusted, of_trusted);
    // The check has no maps or warps, so it may only have failed to follow a steep function.
    if (tuning::superseding_gain * held_out_error(answers, data) > held_out_error(without, data)) {
      answers = std::move(without);
      said = std::move(of_trusted);
    }
  }
  warn_all(table.warnings, said);
  fitting.answers = std::move(answers);
}

}  // namespace bquad::detail
