#pragma once

#include <algorithm>
#include <bquad/diagnostics/slips.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/guards/refits.hpp>
#include <bquad/ensemble/members/corrected_process.hpp>
#include <bquad/ensemble/members/corrections.hpp>
#include <bquad/ensemble/members/levels.hpp>
#include <bquad/ensemble/scale/solvers.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace bquad::detail {

inline double least_plain_loss(const std::vector<Answer>& answers) {
  double least = infinity;
  for (const Answer& answer : answers) {
    const Hypothesis& hypothesis = answer.member->hypothesis;
    if (hypothesis.kernel() != nullptr && hypothesis.is_unwarped() &&
        !hypothesis.map->density_ratio && !answer.member->subset->data.has_gradients()) {
      least = std::min(least, hypothesis.kernel()->loss);
    }
  }
  return least;
}

/// The members of the level's own values are widened alike, which leaves their average as it is.
inline void widen_own_members(std::vector<Answer>& answers, const Settings& settings) {
  const Member best = *Average(answers).answers().front().member;
  if (!best.hypothesis.is_unwarped() || best.subset->data.has_gradients() ||
      settings.is_low_rank()) {
    return;
  }
  const Observations mapped = best.warped_rows();
  const double ratio =
      refit_ratio(best.hypothesis, mapped, settings.fit, [&](const Hypothesis& each) -> Vector {
        return mapped.y - fitted({each, best.subset, nullptr}, Solver::exact, settings)
                              ->process->leave_one_out()
                              .mean;
      });
  for (Answer& answer : answers) {
    answer = widened(std::move(answer), ratio);
  }
}

inline const CorrectedProcess* as_corrected(const Answer& answer) {
  return dynamic_cast<const CorrectedProcess*>(answer.member->process.get());
}

inline double corrected_weight(const Average& average) {
  double weight = 0;
  for (Index place = 0; place < average.size(); ++place) {
    weight += as_corrected(average.answers()[place]) != nullptr ? average.weights()[place] : 0;
  }
  return weight;
}

using Ensembles = std::vector<std::shared_ptr<const Ensemble>>;

inline std::shared_ptr<const Ensemble> fit_level(Table table, const Ensembles& cheaper,
                                                 const AnyMeasure& measure,
                                                 const Settings& settings) {
  Question question(measure, true, settings);
  std::vector<Answer> answers = fit_table(table, question, settings);
  if (!cheaper.empty() && Average(answers).agreed_sd() > tuning::least_sd) {
    const double alone = least_plain_loss(answers);
    widen_own_members(answers, settings);
    std::vector<Answer> corrected;
    for (const auto& ensemble : cheaper) {
      const std::vector<Answer> more =
          fit_corrections(Baseline(ensemble), table.data, alone, question, settings);
      corrected.insert(corrected.end(), more.begin(), more.end());
    }
    answers = with_better_informed(std::move(answers), corrected, table.data);
    if (corrected_weight(Average(answers)) < tuning::least_averaged_weight) {
      warn(table.warnings,
           {"levels_unrelated",
            text("No cheaper level helps to predict the ", table.y.size(),
                 " values of the finest, so the result rests on those. Check that the levels "
                 "have the same inputs in the same order, or add runs of the finest.")});
    }
  }
  return std::make_shared<const Ensemble>(std::move(table), std::move(answers), question, settings);
}

/// For the last level, how its integral's variance is shared among it and the cheaper ones.
inline Vector level_shares(const Ensembles& ensembles) {
  const Index count = std::ssize(ensembles);
  Matrix shares = Matrix::Zero(count, count);
  for (Index level = 0; level < count; ++level) {
    const Average& average = ensembles[level]->average();
    for (Index place = 0; place < average.size(); ++place) {
      const Answer& answer = average.answers()[place];
      const CorrectedProcess* corrected = as_corrected(answer);
      for (Index lower = 0; corrected != nullptr && lower < level; ++lower) {
        if (&corrected->baseline().ensemble() == ensembles[lower].get() && answer.estimate.sd > 0) {
          shares.col(level) += average.weights()[place] * corrected->inherited_share() *
                               square(corrected->integral().estimate.sd / answer.estimate.sd) *
                               shares.col(lower);
        }
      }
    }
    shares(level, level) = std::max(1 - shares.col(level).sum(), 0.0);
  }
  return shares.col(count - 1);
}

inline Settings level_settings(const std::vector<Level>& levels, Index place,
                               IntegrateOptions options) {
  const Level& level = levels[place];
  options.noise_variance =
      level.noise_variance.given() ? level.noise_variance : options.noise_variance;
  options.gradients = level.gradients;
  options.progress = part_of(options.progress, place, std::ssize(levels));
  if (place + 1 < std::ssize(levels)) {
    options.failed_points = Matrix();
  }
  return Settings(options);
}

BQUAD_INLINE FittedLevels fit_level_ensembles(const std::vector<Level>& levels,
                                              const AnyMeasure& measure,
                                              const IntegrateOptions& options) {
  require(!levels.empty(), "levels is empty, but must hold at least one");
  require(options.gradients.size() == 0,
          "the options have gradients, but fit_levels takes those in each Level");
  std::vector<Settings> settings;
  std::vector<Table> tables;
  for (Index place = 0; const Level& level : levels) {  // all are checked before any is fitted
    settings.push_back(level_settings(levels, place, options));
    try {
      require_positive("cost", level.cost);
      tables.emplace_back(level.x, level.y, measure, settings.back());
      tables.back().warnings = slip_warnings(
          level.x, level.y, typical_points(measure, tuning::design_probes), options.input_names);
    } catch (const Unsupported&) {
      throw;
    } catch (const std::invalid_argument& error) {
      fail("levels[", place, "]: ", error.what());
    }
    ++place;
  }
  Ensembles ensembles;
  for (std::size_t place = 0; place < levels.size(); ++place) {
    ensembles.push_back(fit_level(std::move(tables[place]), ensembles, measure, settings[place]));
  }
  const Vector shares = level_shares(ensembles);
  Vector priorities = shares;
  for (Index place = 0; place < shares.size(); ++place) {
    priorities[place] /= levels[place].cost * static_cast<double>(levels[place].y.size());
  }
  FittedLevels fitted{ensembles.back(), {}};
  for (Index place = 0; place < shares.size(); ++place) {
    const Estimate& integral = ensembles[place]->integral();
    fitted.summaries.push_back({levels[place].y.size(), integral.mean, integral.sd, shares[place],
                                priorities[place] / priorities.sum()});
  }
  return fitted;
}

}  // namespace bquad::detail
