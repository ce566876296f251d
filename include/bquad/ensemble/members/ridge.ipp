#pragma once

#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/ensemble/members/ridge.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <bquad/ensemble/search/ridge_search.hpp>
#include <optional>

namespace bquad::detail {

BQUAD_INLINE void add_ridge(Fitting& fitting) {
  const Observations& data = fitting.table.data;
  const AnyMeasure& measure = fitting.question.measure();
  const std::optional<double> rival_error =
      fitting.settings.use.ridge && measure.categorical_axes().empty() ? error_to_beat(fitting)
                                                                       : std::nullopt;
  if (!rival_error) {
    return;
  }
  if (const std::optional<Ridge> ridge =
          find_ridge(data, measure, *rival_error, paced_between(fitting.settings, 1, 1))) {
    add_if_better(
        {.map = ridge->map,
         .warp = {},
         .prior = kernel_prior(ridge->kernel),
         .optimism = ridge_optimism(ridge->map->changes().sums.weights.size(), data.size())},
        *rival_error, fitting);
  }
}

}  // namespace bquad::detail
