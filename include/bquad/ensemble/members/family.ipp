#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/family.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

inline Member with_plateau(Member member, std::uint64_t seed) {
  if (member.hypothesis.plateau && !member.plateau) {
    member.plateau =
        shared_new<const Plateau>(*member.hypothesis.plateau, member.subset->data, seed);
  }
  return member;
}

BQUAD_INLINE SharedMember fitted(Member member, const Settings& settings) {
  member.process = ready(member.solved(settings));
  return shared_new<const Member>(with_plateau(std::move(member), settings.fit.seed));
}

BQUAD_INLINE SharedMember fitted_when_needed(Member member,
                                             const std::shared_ptr<const Settings>& settings) {
  member.process =
      Lazy<std::shared_ptr<const Process>>([member, settings] { return member.solved(*settings); });
  return shared_new<const Member>(with_plateau(std::move(member), settings->fit.seed));
}

BQUAD_INLINE Member unfitted(const Hypothesis& hypothesis,
                             const std::shared_ptr<const Subset>& subset,
                             const std::vector<Answer>& earlier) {
  Member member{hypothesis, subset};
  const Answer* control = nullptr;
  for (const Answer& answer : earlier) {
    const Member& other = *answer.member;
    member.rival_sd = std::min(member.rival_sd, answer.estimate.sd);
    if (hypothesis.plateau && other.plateau && other.subset == subset) {
      member.plateau = other.plateau;
    }
    if (other.hypothesis.is_unwarped() && other.hypothesis.map == hypothesis.map &&
        (other.hypothesis.kernel() == nullptr || other.process()->exact() != nullptr ||
         subset->data.has_gradients()) &&
        (control == nullptr || answer.estimate.sd < control->estimate.sd)) {
      control = &answer;
    }
  }
  if (hypothesis.warp.logarithmic && control != nullptr && !hypothesis.map->reweights()) {
    member.control = control_for(hypothesis.warp, *control->member, control->estimate);
  }
  return member;
}

BQUAD_INLINE std::optional<Answer> try_member(Member member, Question& question,
                                              const Settings& settings,
                                              std::optional<Advice>& refusal) {
  try {
    Answer answer = question.answer(fitted(std::move(member), settings));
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

BQUAD_INLINE std::vector<Answer> fit_members(std::vector<Hypothesis> hypotheses,
                                             const std::shared_ptr<const Subset>& subset,
                                             Question& question, const Settings& settings) {
  std::vector<Answer> answers;
  Advice refusal{"no kernel could be fitted to the data"};
  const bool is_small = subset->data.count() <= tuning::side_by_side_rows;
  // On many rows a warped member's integral is costly if it has a kernel, or one for its control
  // variate. So it waits to see what it has to beat.
  std::vector<SharedMap> with_kernels;
  for (const Hypothesis& each : hypotheses) {
    if (each.kernel() != nullptr) {
      with_kernels.push_back(each.map);
    }
  }
  const auto turn = [&](const Hypothesis& each) {
    if (each.is_unwarped() || subset->data.size() <= tuning::many_rows) {
      return each.is_unwarped() ? 0 : 1;
    }
    const bool has_costly_control =
        std::count(with_kernels.begin(), with_kernels.end(), each.map) > 0;
    return each.kernel() != nullptr ? 3 : (has_costly_control ? 2 : 1);
  };
  sort_by(hypotheses, [&](const Hypothesis& each) { return std::max(turn(each), 1); });
  for (auto next = hypotheses.begin(); next != hypotheses.end();) {
    report(settings.fit.progress, "integrating", next - hypotheses.begin(), std::ssize(hypotheses));
    // A warped member borrows from those before it, so it waits for them.
    const auto end = std::find_if(next + 1, hypotheses.end(), [&](const Hypothesis& each) {
      return !is_small || each.plateau || turn(each) != turn(*next);
    });
    std::vector<std::optional<Answer>> batch(end - next);
    std::vector<std::optional<Advice>> refusals(batch.size());
    Tasks tasks;
    for (std::size_t i = 0; next != end; ++i, ++next) {
      tasks.emplace_back([&, i, member = unfitted(*next, subset, answers)] {
        batch[i] = try_member(member, question, settings, refusals[i]);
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

inline double held_out_rms(const Answer& answer, const Observations& data) {
  return (answer.member->held_out(data, every_row(data.size())).mean - data.y).norm() /
         std::sqrt(static_cast<double>(data.size()));
}

BQUAD_INLINE std::optional<double> error_to_beat(const Fitting& fitting) {
  const Settings& settings = fitting.settings;
  const Observations& data = fitting.table.data;
  const AnyMeasure& measure = fitting.question.measure();
  const Subset& subset = *fitting.answers.front().member->subset;
  if (settings.model.kernel || settings.model.method != Method::automatic ||
      !settings.fit.fixed_lengthscales.empty() || settings.gradients.size() > 0 ||
      data.size() > tuning::search_rows || subset.data.size() < data.size()) {
    return std::nullopt;
  }
  double least = infinity;
  for (const Answer& answer : fitting.answers) {
    least = std::min(least, held_out_rms(answer, data));
  }
  // On a grid, many rows share a sum or a side of a boundary, and so predict each other whatever
  // lies between.
  const bool is_open = least > tuning::least_ridge_error &&
                       (measure.samples ||
                        !fitting.question.design(subset, *input_map(measure)).has_shared_levels());
  return is_open ? std::optional(least) : std::nullopt;
}

BQUAD_INLINE void add_if_better(const Hypothesis& hypothesis, double rival_error,
                                Fitting& fitting) {
  std::optional<Advice> refusal;
  if (std::optional<Answer> answer =
          try_member({hypothesis, fitting.answers.front().member->subset}, fitting.question,
                     paced_between(fitting.settings, 1, 1), refusal);
      answer && held_out_rms(*answer, fitting.table.data) < rival_error) {
    fitting.answers.push_back(std::move(*answer));
  }
}

}  // namespace bquad::detail
