#pragma once

#include <algorithm>
#include <bquad/models/training/fitting.hpp>
#include <cmath>
#include <stdexcept>
#include <variant>

namespace bquad::detail {

/// A gain in log-likelihood too small to move an estimate. It grows as the loss's rounding does.
inline double loss_tolerance(Index size) {
  return 2e-3 * square(std::clamp(static_cast<double>(size) / 256, 1.0, 5.0));
}

BQUAD_INLINE Index next_stage_size(Index size, Index total) {
  return 2 * total <= 3 * size || size >= total ? total : size;
}

BQUAD_INLINE std::vector<Hyperparameters> with_more_noise(const Hyperparameters& found) {
  return {found, {found.kernel, found.log_nugget + 3}, {found.kernel, found.log_nugget + 8}};
}

BQUAD_INLINE bool may_hide_structure(const Hyperparameters& found) {
  return found.log_nugget > std::log(1e-4);
}

BQUAD_INLINE Hyperparameters Search::descend(const AnyKernel& kernel, const Observations& data,
                                             const std::vector<Hyperparameters>& hints,
                                             bool explore) const {
  const SearchSpace space(kernel, data, spreads, options);
  const Objective objective = space.objective(likelihood, data);
  std::vector<Vector> starts;
  for (const Hyperparameters& hint : hints) {
    starts.push_back(space.encode(hint));
  }
  for (Vector start : explore ? space.starts(data) : std::vector<Vector>()) {
    for (const double log_nugget : start_log_nuggets(data)) {
      start[start.size() - 1] = log_nugget;
      starts.push_back(clamp_to(space.bounds(), start));
    }
  }
  Minimum best{starts.front()};
  for (const Vector& start : starts) {
    report(options.progress, "fitting", 0.0);
    const double loss = starts.size() > 1 ? objective(start, nullptr) : 0;
    if (loss < best.loss) {
      best = {start, loss};
    }
  }
  // With no step to take, a gradient would only triple the cost of a loss that is known.
  if (const auto* bfgs = std::get_if<Bfgs>(&options.optimiser);
      starts.size() == 1 || bfgs == nullptr || bfgs->max_steps != 0) {
    best = minimise(objective, space.bounds(), best.point, options.optimiser,
                    std::max(loss_tolerance(data.size()), least_gain), options.progress,
                    hints.empty()
                        ? Matrix()
                        : Matrix(hints.front().inverse_hessian / static_cast<double>(data.size())));
  }
  Hyperparameters found = space.decode(best.point);
  found.loss = best.loss;
  found.converged = best.converged;
  found.inverse_hessian = best.inverse_hessian * static_cast<double>(data.size());
  return found;
}

BQUAD_INLINE Hyperparameters Search::run(const AnyKernel& kernel, const Observations& data,
                                         Index first_size) const {
  std::vector<Hyperparameters> hints{{kernel, start_log_nuggets(data).back()}};
  const bool as_given = std::holds_alternative<Adam>(options.optimiser);
  for (Index size = next_stage_size(as_given ? data.count() : first_size, data.count());;
       size = next_stage_size(4 * size, data.count())) {
    Hyperparameters found =
        descend(kernel, data.thinned(size, options.seed), hints,
                !as_given && size <= 6 * first_size && may_hide_structure(hints.front()));
    if (size == data.count()) {
      require<std::runtime_error>(is_finite(found.loss),
                                  "the likelihood could not be computed at any start; the kernel ",
                                  kernel.name(), " must be positive semi-definite");
      return found;
    }
    hints = with_more_noise(found);
  }
}

BQUAD_INLINE std::vector<double> Search::start_log_nuggets(const Observations& data) {
  return data.noise_given() ? std::vector{-4.0, 0.0} : std::vector{std::log(1e-5), std::log(3e-2)};
}

}  // namespace bquad::detail
