#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/ensemble/members/ridge.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <bquad/ensemble/search/ridge_search.hpp>
#include <optional>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE void add_ridge(Fitting& fitting) {
  const Settings settings = paced_between(fitting.settings, 1, 1);
  const Observations& data = fitting.table.data;
  const AnyMeasure& measure = fitting.question.measure();
  const std::shared_ptr<const Subset> subset = fitting.answers.front().member->subset;
  if (!settings.use.ridge || settings.model.kernel || settings.model.method != Method::automatic ||
      !settings.fit.fixed_lengthscales.empty() || settings.gradients.size() > 0 ||
      !measure.categorical_axes().empty() || data.size() > tuning::search_rows ||
      subset->data.size() < data.size()) {
    return;
  }
  const auto error_of = [&, rows = every_row(data.size())](const Answer& answer) {
    return root_mean_square_of(answer.member->held_out(data, rows).mean - data.y);
  };
  double rival_error = infinity;
  for (const Answer& answer : fitting.answers) {
    rival_error = std::min(rival_error, error_of(answer));
  }
  // On a grid, many rows have the same sum, and so predict each other whatever lies between.
  if (!(rival_error > tuning::least_ridge_error) ||
      (!measure.samples &&
       fitting.question.design(*subset, *input_map(measure)).has_shared_levels())) {
    return;
  }
  if (const std::optional<Ridge> ridge = find_ridge(data, measure, rival_error, settings)) {
    const Hypothesis hypothesis{
        .map = ridge->map,
        .warp = {},
        .prior = kernel_prior(ridge->kernel),
        .optimism = ridge_optimism(ridge->map->changes().sums.weights.size(), data.size())};
    std::optional<Advice> refusal;
    if (std::optional<Answer> answer =
            try_member({hypothesis, subset}, fitting.question, settings, refusal);
        answer && error_of(*answer) < rival_error) {
      fitting.answers.push_back(std::move(*answer));
    }
  }
}

}  // namespace bquad::detail
