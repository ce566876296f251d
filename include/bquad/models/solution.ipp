#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/models/solution.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE void restore_units(Estimate& estimate, double offset, double scale, double mass) {
  estimate.mean = times_mass(offset + scale * estimate.mean, mass);
  for (double* spread : {&estimate.sd, &estimate.numerical_error, &estimate.model_sd}) {
    *spread = times_mass(scale * *spread, mass);
  }
  estimate.fit.signal_variance *= square(scale);
  estimate.fit.noise_variance *= square(scale);
  estimate.fit.leave_one_out_rmse *= scale;
}

BQUAD_INLINE Prediction in_user_units(const Prediction& standard, double offset, double scale) {
  return with_normal_interval(
      {tabulate(standard.mean.size(), [&](Index i) { return scale * standard.mean[i] + offset; }),
       scale * standard.sd});
}

BQUAD_INLINE void restore_units(Solution& solution, const Observations& data, double mass) {
  restore_units(solution.estimate, data.offset, data.scale, mass);
  solution.weights *= mass;
  solution.amplitude *= data.scale;
  solution.leave_one_out = in_user_units(solution.leave_one_out, data.offset, data.scale);
  solution.predict = [predict = solution.predict, offset = data.offset, scale = data.scale](
                         const Points& x) { return in_user_units(predict(x), offset, scale); };
}

BQUAD_INLINE void summarise_leave_one_out(FitSummary& fit, const Prediction& held_out,
                                          const Vector& y) {
  const Vector errors = y - held_out.mean;
  const auto size = static_cast<double>(y.size());
  fit.leave_one_out_rmse = errors.norm() / std::sqrt(size);
  fit.leave_one_out_coverage =
      sum_of(y.size(),
             [&](Index i) { return std::abs(errors[i]) <= 1.96 * held_out.sd[i] ? 1 : 0; }) /
      size;
}

BQUAD_INLINE void restore_copies(Solution& solution, const std::vector<Index>& places) {
  for (Vector* values : {&solution.leave_one_out.mean, &solution.leave_one_out.sd}) {
    *values = select_rows(*values, places);
  }
  Vector copies = Vector::Zero(solution.weights.size());
  for (const Index place : places) {
    ++copies[place];
  }
  solution.weights = tabulate(std::ssize(places), [&](Index row) {
    return solution.weights[places[row]] / copies[places[row]];
  });
  solution.estimate.n = std::ssize(places);
}

BQUAD_INLINE bool is_constant(const Observations& data) {
  return data.has_mean && largest_magnitude(data.y) == 0 && largest_magnitude(data.noise) == 0;
}

BQUAD_INLINE Solution constant_solution(const AnyKernel& kernel, const Observations& data) {
  const Index n = data.size();
  const auto zeros = [](Index size) { return Prediction{Vector::Zero(size), Vector::Zero(size)}; };
  return {
      .estimate =
          {.n = n,
           .kernel = kernel.name(),
           .method = "constant",
           .warnings =
               {{"constant_values",
                 "All values are equal, so the data say nothing of the error and the sd of 0 means "
                 "nothing. Add points wherever the function might differ."}}},
      .weights = Vector::Constant(n, 1 / static_cast<double>(n)),
      .kernel = kernel,
      .predict = [zeros](const Points& x) { return zeros(x.rows()); },
      .leave_one_out = zeros(n)};
}

BQUAD_INLINE std::vector<Warning> fit_warnings(const Hyperparameters& found,
                                               const Observations& data) {
  std::vector<Warning> warnings;
  if (!found.converged) {
    warnings.push_back(
        advising("not_converged", {"The fit stopped at its step limit, so the error bar may be off",
                                   {Remedy::more_steps},
                                   "try a simpler kernel"}));
  }
  if (const Index advised = advised_rows(data.x.cols()); data.count() < advised) {
    warnings.push_back(
        {"few_points",
         text(data.size(), " points are too few to learn a function of ", data.x.cols(),
              " inputs, so the error bar is a guess. Use at least ", advised, ".")});
  }
  return warnings;
}

}  // namespace bquad::detail
