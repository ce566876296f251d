#pragma once

#include <bquad/ensemble/logarithmic.hpp>
#include <bquad/ensemble/shifted_logarithm.hpp>
#include <bquad/measures/point_sets.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/exponentiated.hpp>
#include <cmath>
#include <functional>
#include <vector>

namespace bquad::detail {

/// In the units of the leader's observations.
inline Solution exponentiated_solution(const Hyperparameters& found, const ShiftedLogarithm& warp,
                                       const Leader& leader, const FitOptions& options) {
  const Observations& data = leader.view->data;
  const AnyMeasure& measure = leader.view->coordinates.measure;
  const Observations logs =
      standardised_observations(data.x, warp.logarithms(data), options, measure.dimension);
  const auto gp = fitted_gp(found, logs);
  // A value is sign exp(h) - shift.
  const double sign = warp.sign();
  const double shift = data.offset / data.scale - sign * warp.origin();

  const Exponentiated integrand(*gp, 0, [&](Index size, Index replicate) {
    return even_points(measure, size, options.seed, replicate);
  });
  std::vector<ControlVariate> controls{
      {[&](const Points& x) -> Vector {
         return sign * (leader.solution.process->mean_at(x).array() + shift);
       },
       sign*(leader.solution.estimate.mean + shift), leader.solution.estimate.numerical_error}};
  if (measure.factors()) {
    controls.push_back(integrand.product_control(measure));
  }
  const ExponentiatedIntegral result =
      integrand.integrate(Index{1} << (data.size() > 512 ? 17U : 15U), controls);

  const auto to_values = [=, offset = logs.offset, scale = logs.scale](const Prediction& standard) {
    const Vector medians = in_user_units(standard, offset, scale).mean.array().min(300).exp();
    return Prediction{(sign * medians).array() - shift, scale * medians.cwiseProduct(standard.sd)};
  };
  Solution solution = with_fit_summary(
      {.weights = leader.solution.weights,
       .kernel = found.kernel,
       .predict = [gp, to_values](const Points& x) { return to_values(gp->predict(x)); },
       .leave_one_out = gp->leave_one_out(),
       .process = gp,
       .logarithmic = true},
      *gp, found);
  solution.leave_one_out = to_values(solution.leave_one_out);
  summarise_leave_one_out(solution, data.y);
  // Its many parameters are fitted to every row, but only those where exp(h) is large carry the
  // integral. The fewer those are, the less the fit says of them.
  const double optimism = 1 + 4 * static_cast<double>(found.kernel.parameters().size()) /
                                  (result.evenness * static_cast<double>(data.size()));
  Estimate& estimate = solution.estimate;
  estimate.mean = sign * result.integral - shift;
  estimate.sd = result.integral *
                std::sqrt(optimism * result.statistical_variance() + result.numerical_variance);
  estimate.numerical_error = result.integral * std::sqrt(result.numerical_variance);
  estimate.model_sd = result.integral * std::sqrt(result.model_variance);
  estimate.kernel = found.kernel.name() + " of the logarithm";
  estimate.method = leader.solution.estimate.method;
  estimate.fit.signal_variance *= square(result.integral * logs.scale);
  estimate.fit.noise_variance *= square(result.integral * logs.scale);
  return solution;
}

BQUAD_INLINE std::optional<Solution> logarithmic_solution(const Leader& leader, double smooth_loss,
                                                          const FitOptions& options) {
  const Observations& data = leader.view->data;
  const AnyMeasure& measure = leader.view->coordinates.measure;
  if (!allows_warps(data, measure, options)) {
    return std::nullopt;
  }
  ShiftedLogarithm warp(data);
  if (!warp.applies()) {
    return std::nullopt;
  }
  Selection selection(options, data.size(), std::bind_front(&ShiftedLogarithm::loss, &warp));
  const KernelFamily family =
      measure.dimension > 1 ? anova_family(measure.dimension) : radial_family(1);
  if (selection.fit_family(leader.view, family, smooth_loss - required_lead / 2) >
      smooth_loss - required_lead / 2) {
    return std::nullopt;
  }
  selection.scale_up(1);
  if (!(selection.best_loss() < leader.solution.loss - required_lead)) {
    return std::nullopt;
  }
  const Hyperparameters& found = selection.candidates().front().found;
  warp.loss(found.kernel, found.log_nugget, data, nullptr);  // sets the warp that goes with it
  return exponentiated_solution(found, warp, leader, options);
}

}  // namespace bquad::detail
