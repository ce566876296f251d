#pragma once

#include <algorithm>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/guards/refits.hpp>
#include <bquad/ensemble/members/corrected_process.hpp>
#include <bquad/ensemble/members/corrections.hpp>
#include <bquad/ensemble/members/hypotheses.hpp>
#include <bquad/ensemble/scale/large_table.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/models/training/fitting.hpp>
#include <bquad/models/trends/polynomial_trend.hpp>
#include <memory>
#include <optional>
#include <utility>

namespace bquad::detail {

/// The search would pay for each term of these, though they are the commonest corrections.
inline std::vector<Hypothesis> constant_and_linear(const AnyMeasure& measure) {
  const PolynomialBases bases = marginal_bases(measure, 1);
  std::vector<Term> terms{Term(measure.dimension)};
  const auto so_far = [&] {
    return Hypothesis{
        identity_map(measure), {}, std::make_shared<const PolynomialTrend>(bases, terms, 0)};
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

class CorrectionSearch {
 public:
  CorrectionSearch(const Baseline& baseline, std::shared_ptr<const Subset> subset, double alone,
                   Question& question, const Settings& settings)
      : baseline_(baseline),
        subset_(std::move(subset)),
        alone_(alone),
        question_(question),
        settings_(settings) {}

  /// The multiple is fitted unless it is given.
  void add(const Prediction& at_rows, std::optional<double> multiple) {
    const AnyMeasure& measure = question_.measure();
    Observations data = subset_->data;
    if (multiple) {
      data.y -= *multiple * at_rows.mean;
    } else {
      data.covariate = at_rows.mean;
    }
    const auto process_for = [&](const Hypothesis& correction) {
      return std::make_shared<const CorrectedProcess>(baseline_, at_rows, multiple, correction,
                                                      subset_, measure, settings_);
    };
    const auto errors_of = [&](const Hypothesis& correction) -> Vector {
      return subset_->data.y - process_for(correction)->leave_one_out().mean;
    };
    const double least_gain = multiple ? tuning::least_face_value_gain : tuning::least_level_gain;
    std::optional<double> ratio;  // of the likeliest kernel, for them all
    for (const Hypothesis& correction :
         propose_corrections(data, alone_ - least_gain, measure, settings_)) {
      report(settings_.fit.progress, "integrating", 0.0);
      try {
        const auto process = process_for(correction);
        if (!(process->gain() > least_gain)) {
          continue;
        }
        if (correction.kernel() != nullptr && !ratio) {
          ratio = refit_ratio(correction, correction.map->mapped(data), settings_.fit, errors_of);
        }
        const Answer answer = question_.answer(std::make_shared<const Member>(
            Member{{identity_map(measure), {}, correction.prior}, subset_, process}));
        if (is_finite(answer.estimate.mean) && is_finite(answer.estimate.sd)) {
          answers_.push_back(
              widened(answer, correction.kernel() != nullptr ? ratio.value_or(1) : 1));
        }
      } catch (const Unsupported&) {  // the other members remain
      }
    }
  }

  [[nodiscard]] const std::vector<Answer>& answers() const { return answers_; }

 private:
  const Baseline& baseline_;
  std::shared_ptr<const Subset> subset_;
  double alone_;
  Question& question_;
  const Settings& settings_;
  std::vector<Answer> answers_;
};

BQUAD_INLINE std::vector<Answer> fit_corrections(const Baseline& baseline, const Observations& all,
                                                 double alone, Question& question,
                                                 const Settings& settings) {
  const auto subset =
      random_rows(all, next_stage_size(tuning::search_rows, all.size()), settings.fit.seed);
  CorrectionSearch search(baseline, subset, alone, question, settings);
  for (const Prediction& at_rows : baseline.values_at(subset->data.x)) {
    if (at_rows.mean.minCoeff() == at_rows.mean.maxCoeff()) {
      continue;
    }
    search.add(at_rows, std::nullopt);
    // Few rows cannot spare one for the multiple, which is often 1 in the user's units.
    if (all.size() < advised_rows(all.x.cols())) {
      search.add(at_rows, baseline.ensemble().table().data.scale / all.scale);
    }
  }
  return search.answers().empty() ? search.answers()
                                  : tested_pilots(search.answers(), all).answers();
}

}  // namespace bquad::detail
