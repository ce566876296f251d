#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/joint_search.hpp>
#include <bquad/ensemble/members/levels/corrected_process.hpp>
#include <bquad/ensemble/members/levels/corrections.hpp>
#include <bquad/ensemble/members/levels/refits.hpp>
#include <bquad/ensemble/members/trends.hpp>
#include <bquad/ensemble/records/maps.hpp>
#include <bquad/ensemble/scale/large_table.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/models/training/fitting.hpp>
#include <bquad/models/trends/polynomial_trend.hpp>
#include <memory>
#include <optional>
#include <utility>

namespace bquad::detail {

/// How a member takes a cheaper level.
struct LevelLink {
  Baseline baseline;
  /// Its place among the cheaper levels.
  Index level;
  /// Its values at the member's rows.
  Prediction at_rows;
  /// It is fitted unless it is given.
  std::optional<double> multiple{};
};

class CorrectionPrior final : public Prior {
 public:
  CorrectionPrior(LevelLink link, Hypothesis correction)
      : link_(std::move(link)), correction_(std::move(correction)) {}

  [[nodiscard]] std::shared_ptr<const CorrectedProcess> corrected(const Observations& data,
                                                                  const AnyMeasure& measure,
                                                                  const Settings& settings) const {
    return shared_new<const CorrectedProcess>(link_.baseline, link_.at_rows, link_.multiple,
                                              correction_, random_rows(data, data.size(), 0),
                                              measure, settings);
  }

  [[nodiscard]] std::shared_ptr<const Process> posterior(Observations data,
                                                         const AnyMeasure& measure,
                                                         Solver /*solver*/,
                                                         const Settings& settings) const override {
    return corrected(data, measure, settings);
  }

  [[nodiscard]] Record record() const override {
    const Record record{{"family", "correction"},
                        {"level", link_.level},
                        {"values", link_.at_rows.mean},
                        {"sds", link_.at_rows.sd},
                        {"map", map_record(*correction_.map)},
                        {"prior", correction_.prior->record()}};
    return link_.multiple ? record.with("multiple", *link_.multiple) : record;
  }

  [[nodiscard]] const Hyperparameters* kernel() const override { return correction_.kernel(); }
  [[nodiscard]] const Trend* trend() const override { return correction_.prior->trend(); }

 private:
  LevelLink link_;
  Hypothesis correction_;
};

BQUAD_INLINE SharedPrior load_correction_prior(const Record& record, const Loading& loading) {
  const Index level = record["level"].index(std::ssize(loading.cheaper));
  const Index rows = loading.data.size();
  require_gram_memory(rows, 1, loading.settings.fit.memory_budget);
  const SharedMap map = load_map(record["map"], loading.measure);
  const SharedPrior prior = loading.load_prior(
      record["prior"],
      {map->mapped(loading.data), map->measure(), loading.settings, {}, loading.load_prior});
  require(!loading.data.has_gradients() && !record["prior"].has("basis"),
          "a correction must be of values alone, with an exact solver");
  const Prediction at_rows{record["values"].numbers(rows), record["sds"].numbers(rows)};
  const auto multiple =
      record.has("multiple") ? std::optional(record["multiple"].number()) : std::nullopt;
  return shared_new<const CorrectionPrior>(
      LevelLink{Baseline(loading.cheaper[level]), level, at_rows, multiple},
      Hypothesis{map, {}, prior});
}

/// The search would pay for each term of these, though they are the commonest corrections.
inline std::vector<Hypothesis> constant_and_linear(const AnyMeasure& measure) {
  const PolynomialBases bases = marginal_bases(measure, 1);
  std::vector<Term> terms{Term(measure.dimension)};
  const auto so_far = [&] {
    return Hypothesis{input_map(measure),
                      {},
                      polynomial_prior(shared_new<const PolynomialTrend>(bases, terms, 0))};
  };
  std::vector<Hypothesis> found{so_far()};
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    if (!bases[axis].is_categorical() && bases[axis].degree() > 0) {
      terms.emplace_back(measure.dimension)[axis] = 1;
    }
  }
  if (terms.size() > 1) {
    found.push_back(so_far());
  }
  return found;
}

inline std::vector<Hypothesis> propose_corrections(const Observations& data, double greatest_loss,
                                                   const AnyMeasure& measure, Settings settings) {
  // A correction is added to the values, so it has no warp. The rest cannot allow for a covariate.
  Ingredients& use = settings.use;
  use.logarithmic_warp = use.logarithmic_map = use.singular_map = use.plateau = use.tones = false;
  std::vector<Hypothesis> found;
  if (use.polynomial && !settings.model.kernel) {
    found = constant_and_linear(measure);
  }
  if (data.y.minCoeff() < data.y.maxCoeff()) {
    const std::vector<Hypothesis> more = propose_hypotheses(data, data, measure, settings);
    found.insert(found.end(), more.begin(), more.end());
  }
  const Index room =
      data.size() - tuning::spare_correction_rows - (data.covariate.size() > 0 ? 1 : 0);
  std::erase_if(found, [&](const Hypothesis& each) {
    return each.kernel() != nullptr ? each.kernel()->loss > greatest_loss
                                    : each.parameter_count() > room;
  });
  return found;
}

/// Adds the corrections that help. `alone` is the least loss of a kernel with no cheaper level.
inline void seek_corrections(const LevelLink& link, const std::shared_ptr<const Subset>& subset,
                             double alone, const Fitting& fitting, std::vector<Answer>& answers) {
  const AnyMeasure& measure = fitting.question.measure();
  const Settings& settings = fitting.settings;
  Observations data = subset->data;
  if (link.multiple) {
    data.y -= *link.multiple * link.at_rows.mean;
  } else {
    data.covariate = link.at_rows.mean;
  }
  const auto errors_of = [&](const Hypothesis& correction) -> Vector {
    return subset->data.y - CorrectionPrior(link, correction)
                                .corrected(subset->data, measure, settings)
                                ->leave_one_out()
                                .mean;
  };
  const double least_gain =
      link.multiple ? tuning::least_face_value_gain : tuning::least_level_gain;
  std::optional<double> ratio;  // of the likeliest kernel, for them all
  for (const Hypothesis& correction :
       propose_corrections(data, alone - least_gain, measure, settings)) {
    report(settings.fit.progress, "integrating", 0.0);
    try {
      const auto prior = shared_new<const CorrectionPrior>(link, correction);
      const auto solved = prior->corrected(subset->data, measure, settings);
      if (!(solved->gain() > least_gain)) {
        continue;
      }
      if (correction.kernel() != nullptr && !ratio) {
        ratio = refit_ratio(correction, correction.map->mapped(data), settings.fit, errors_of);
      }
      Answer answer = fitting.question.answer(
          shared_new<const Member>(Member{{input_map(measure), {}, prior},
                                          subset,
                                          Solver::exact,
                                          ready<std::shared_ptr<const Process>>(solved)}));
      answer.inherited_variances = Vector::Zero(link.level + 1);
      answer.inherited_variances[link.level] =
          solved->inherited_share() * square(solved->integral().estimate.sd);
      if (is_finite(answer.estimate.mean) && is_finite(answer.estimate.sd)) {
        answers.push_back(widened(answer, correction.kernel() != nullptr ? ratio.value_or(1) : 1));
      }
    } catch (const Unsupported&) {  // the other members remain
    }
  }
}

inline std::vector<Answer> corrections_of(Index level, double alone, const Fitting& fitting) {
  const Baseline baseline(fitting.cheaper[level]);
  const Observations& all = fitting.table.data;
  const auto subset =
      random_rows(all, next_stage_size(tuning::search_rows, all.size()), fitting.settings.fit.seed);
  std::vector<Answer> answers;
  for (const Prediction& at_rows : baseline.values_at(subset->data.x)) {
    if (at_rows.mean.minCoeff() == at_rows.mean.maxCoeff()) {
      continue;
    }
    seek_corrections({baseline, level, at_rows}, subset, alone, fitting, answers);
    // Few rows cannot spare one for the multiple, which is often 1 in the user's units.
    if (all.size() < advised_rows(all.x.cols())) {
      seek_corrections(
          {baseline, level, at_rows, baseline.ensemble().table().data.scale / all.scale}, subset,
          alone, fitting, answers);
    }
  }
  return answers.empty() ? answers : tested_on_the_rest(answers, all).answers();
}

inline double least_plain_loss(const std::vector<Answer>& answers) {
  double least = infinity;
  for (const Answer& answer : answers) {
    const Hypothesis& hypothesis = answer.member->hypothesis;
    if (hypothesis.kernel() != nullptr && hypothesis.is_unwarped() &&
        !hypothesis.map->reweights() && !answer.member->subset->data.has_gradients()) {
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
        return mapped.y - fitted({each, best.subset}, settings)->process()->leave_one_out().mean;
      });
  for (Answer& answer : answers) {
    answer = widened(std::move(answer), ratio);
  }
}

BQUAD_INLINE void add_corrections(Fitting& fitting) {
  std::vector<Answer>& answers = fitting.answers;
  if (fitting.cheaper.empty() || Average(answers).agreed_sd() <= tuning::least_sd) {
    return;
  }
  const double alone = least_plain_loss(answers);
  widen_own_members(answers, fitting.settings);
  std::vector<Answer> corrected;
  for (Index level = 0; level < std::ssize(fitting.cheaper); ++level) {
    const std::vector<Answer> more = corrections_of(level, alone, fitting);
    corrected.insert(corrected.end(), more.begin(), more.end());
  }
  answers = with_better_informed(std::move(answers), corrected, fitting.table.data);
  const Average average(answers);
  if (sum_of(average.size(), [&](Index place) {
        return average.answers()[place].inherited_variances.size() > 0 ? average.weights()[place]
                                                                       : 0;
      }) < tuning::least_averaged_weight) {
    warn(fitting.table.warnings,
         {"levels_unrelated",
          text("No cheaper level helps to predict the ", fitting.table.y.size(),
               " values of the finest, so the result rests on those. Check that the levels "
               "have the same inputs in the same order, or add runs of the finest.")});
  }
}

}  // namespace bquad::detail
