#pragma once

#include <algorithm>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/member_integral.hpp>
#include <bquad/ensemble/scale/solvers.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/exact_process.hpp>
#include <bquad/models/low_rank/process.hpp>
#include <bquad/models/sloped_process.hpp>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace bquad::detail {

inline std::shared_ptr<const Process> fit_process(const Hypothesis& hypothesis, Observations warped,
                                                  Solver solver, const Settings& settings) {
  const AnyMeasure& measure = hypothesis.map->measure;
  const FitOptions& options = settings.fit;
  if (warped.has_gradients()) {
    return hypothesis.kernel() != nullptr
               ? std::make_shared<const SlopedProcess>(*hypothesis.kernel(), std::move(warped),
                                                       settings.rule(measure), options.execution)
               : std::make_shared<const SlopedProcess>(std::get<1>(hypothesis.prior),
                                                       std::move(warped), measure);
  }
  if (hypothesis.kernel() == nullptr) {
    return std::make_shared<const TrendProcess>(std::get<1>(hypothesis.prior), std::move(warped),
                                                measure);
  }
  if (solver == Solver::exact) {
    require_gram_memory(warped.size(), 1, options.memory_budget);
    return std::make_shared<const ExactProcess>(*hypothesis.kernel(), warped,
                                                settings.rule(measure), options.execution);
  }
  const Observations sample = warped.at_most(largest_sample, options.seed);
  const LowRankRecipe recipe = settings.low_rank_recipe(measure, static_cast<double>(warped.size()),
                                                        hypothesis.warp.logarithmic);
  const LearnedBasis learned =
      basis_for(*hypothesis.kernel(),
                {{}, &sample, bounding_box(warped.x), 0, options.memory_budget, options.progress},
                options.seed, recipe.basis);
  return std::make_shared<const LowRankProcess>(learned, std::move(warped), options.progress);
}

BQUAD_INLINE std::shared_ptr<const Member> fitted(Member member, Solver solver,
                                                  const Settings& settings) {
  const Hypothesis& hypothesis = member.hypothesis;
  const Observations& data = member.subset->data;
  if (hypothesis.plateau && !member.plateau) {
    member.plateau = std::make_shared<const Plateau>(*hypothesis.plateau, data, settings.fit.seed);
  }
  member.process = fit_process(hypothesis, member.warped_rows(), solver, settings);
  return std::make_shared<const Member>(std::move(member));
}

BQUAD_INLINE Member unfitted(const Hypothesis& hypothesis,
                             const std::shared_ptr<const Subset>& subset,
                             const std::vector<Answer>& earlier) {
  Member member{hypothesis, subset, nullptr};
  const Answer* control = nullptr;
  for (const Answer& answer : earlier) {
    const Member& other = *answer.member;
    if (hypothesis.plateau && other.plateau && other.subset == subset) {
      member.plateau = other.plateau;
    }
    if (other.hypothesis.is_unwarped() && other.hypothesis.map == hypothesis.map &&
        (other.hypothesis.kernel() == nullptr || other.process->exact() != nullptr ||
         subset->data.has_gradients()) &&
        (control == nullptr || answer.estimate.sd < control->estimate.sd)) {
      control = &answer;
    }
  }
  if (hypothesis.warp.logarithmic && control != nullptr && !hypothesis.map->density_ratio) {
    member.control = control_for(hypothesis.warp, *control->member, control->estimate);
  }
  return member;
}

BQUAD_INLINE std::optional<Answer> try_member(Member member, Solver solver, Question& question,
                                              const Settings& settings,
                                              std::optional<Advice>& refusal) {
  try {
    Answer answer = question.answer(fitted(std::move(member), solver, settings));
    if (is_finite(answer.estimate.mean) && is_finite(answer.estimate.sd)) {
      return answer;
    }
  } catch (const Unsupported& error) {  // an operator chosen by hand serves only some kernels
    refusal = advice_of(error);
  } catch (const OverBudget& error) {
    refusal = advice_of(error);
    question.note_over_budget(*refusal);
  }
  return std::nullopt;
}

BQUAD_INLINE std::vector<Answer> fit_members(const std::vector<Hypothesis>& hypotheses,
                                             const std::shared_ptr<const Subset>& subset,
                                             Question& question, const Settings& settings) {
  std::vector<Answer> answers;
  Advice refusal{"no kernel could be fitted to the data"};
  const bool is_small = subset->data.count() <= tuning::side_by_side_rows;
  for (auto next = hypotheses.begin(); next != hypotheses.end();) {
    report(settings.fit.progress, "integrating", next - hypotheses.begin(), std::ssize(hypotheses));
    // A warped member borrows from those before it, so it waits for them.
    const auto end = std::find_if(next + 1, hypotheses.end(), [&](const Hypothesis& each) {
      return !is_small || each.plateau || each.is_unwarped() != next->is_unwarped();
    });
    std::vector<std::optional<Answer>> batch(end - next);
    std::vector<std::optional<Advice>> refusals(batch.size());
    Tasks tasks;
    for (std::size_t i = 0; next != end; ++i, ++next) {
      tasks.emplace_back([&, i, member = unfitted(*next, subset, answers)] {
        batch[i] = try_member(member, Solver::exact, question, settings, refusals[i]);
      });
    }
    run_for(question.measure(), tasks);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (const std::optional<Answer>& answer = batch[i]) {
        answers.push_back(*answer);
      }
      refusal = refusals[i].value_or(refusal);
    }
  }
  if (answers.empty()) {
    refuse<Unsupported>(refusal);
  }
  return answers;
}

BQUAD_INLINE Answer fit_chosen_low_rank(const Observations& all, Question& question,
                                        const Settings& settings) {
  const LearnedBasis learned =
      settings.learn_basis(question.measure(), all.at_most(largest_sample, settings.fit.seed),
                           bounding_box(all.x), static_cast<double>(all.size()));
  return question.answer(std::make_shared<const Member>(
      Member{{identity_map(question.measure()), {}, Hyperparameters{learned.basis->kernel}},
             random_rows(all, all.size(), settings.fit.seed),
             std::make_shared<const LowRankProcess>(learned, all, settings.fit.progress)}));
}

}  // namespace bquad::detail
