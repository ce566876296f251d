#pragma once

#include <algorithm>
#include <bquad/models/training/fitting.hpp>
#include <cmath>
#include <stdexcept>
#include <utility>
#include <variant>

namespace bquad::detail {

/// A gain in log-likelihood too small to move an estimate. A nat for each 1,000 rows is about a
/// thousandth of the error of prediction, and with few rows steps are cheap enough to take more.
inline double loss_tolerance(Index size) {
  const auto rows = static_cast<double>(size);
  return std::max(2e-3, 1e-3 * rows * std::min(rows / first_stage_size, 1.0));
}

/// Near the minimum, each step makes most of the gain that is left, so this much more is
/// immaterial.
inline constexpr double later_stage_slack = 3;

/// Keeps the best of some starts, and descends from it.
class Descent {
 public:
  Descent(const Search& search, const AnyKernel& kernel, const Observations& data)
      : search_(search),
        data_(data),
        space_(kernel, data, search.spreads, search.options),
        objective_(space_.objective(search.likelihood, data)) {}

  [[nodiscard]] bool has_start() const { return is_finite(best_.loss); }

  /// Returns whether it is the best so far. The gradient of one that is `likely` to stay so is
  /// found at once.
  bool try_hint(const Hyperparameters& hint, bool likely) {
    return try_start(space_.encode(hint), likely && takes_steps());
  }

  void explore(bool fine) {
    for (Vector start : space_.starts(data_, fine)) {
      for (const double log_nugget : Search::start_log_nuggets(data_)) {
        start[start.size() - 1] = log_nugget;
        try_start(clamp_to(space_.bounds(), start), false);
      }
    }
  }

  /// `inverse_hessian` is for one row.
  Hyperparameters finish(Matrix inverse_hessian, double slack, int patience) {
    const auto rows = static_cast<double>(data_.size());
    if (takes_steps()) {
      transform_entries(inverse_hessian, [&](double entry) { return entry / rows; });
      best_ = minimise(
          [&](const Vector& point, Vector* gradient) {
            if (gradient_.size() == 0) {
              return objective_(point, gradient);
            }
            *gradient = std::exchange(gradient_, {});  // the first call is at the start
            return best_.loss;
          },
          space_.bounds(), best_.point, search_.options.optimiser,
          slack * std::max(loss_tolerance(data_.size()), search_.least_gain),
          search_.options.progress, inverse_hessian, patience);
    }
    Hyperparameters found = space_.decode(best_.point);
    found.loss = best_.loss;
    found.converged = best_.converged;
    found.inverse_hessian = best_.inverse_hessian;
    transform_entries(found.inverse_hessian, [&](double entry) { return entry * rows; });
    return found;
  }

 private:
  [[nodiscard]] bool takes_steps() const {
    const auto* bfgs = std::get_if<Bfgs>(&search_.options.optimiser);
    return bfgs == nullptr || bfgs->max_steps != 0;
  }

  bool try_start(const Vector& start, bool with_gradient) {
    report(search_.options.progress, "fitting", 0.0);
    Vector gradient;
    const double loss = objective_(start, with_gradient ? &gradient : nullptr);
    const bool is_best = loss < best_.loss || best_.point.size() == 0;
    if (is_best) {
      best_ = {start, loss};
      gradient_ = gradient;
    }
    return is_best;
  }

  const Search& search_;
  const Observations& data_;
  SearchSpace space_;
  Objective objective_;
  Minimum best_;
  Vector gradient_;
};

BQUAD_INLINE Index next_stage_size(Index size, Index total) {
  return 2 * total <= 3 * size || size >= total ? total : size;
}

BQUAD_INLINE bool may_hide_structure(const Hyperparameters& found) {
  return found.log_nugget > std::log(1e-4);
}

BQUAD_INLINE std::vector<Hyperparameters> hints_from(const Hyperparameters& found,
                                                     const AnyKernel& kernel, double stretch) {
  const AnyKernel same = kernel.with_parameters(values_of(found.kernel.parameters()));
  return {
      {.kernel = same, .log_nugget = found.log_nugget, .inverse_hessian = found.inverse_hessian},
      {stretched(same, Vector::Constant(kernel.dimension(), stretch)), found.log_nugget}};
}

BQUAD_INLINE Hyperparameters Search::descend(const AnyKernel& kernel, const Observations& data,
                                             const std::vector<Hyperparameters>& hints,
                                             bool explore) const {
  Descent descent(*this, kernel, data);
  for (const Hyperparameters& hint : hints) {
    descent.try_hint(hint, hints.size() == 1 && !explore);
  }
  if (explore) {
    descent.explore(false);
  }
  return descent.finish(hints.empty() ? Matrix() : hints.front().inverse_hessian, 1, 2);
}

BQUAD_INLINE Hyperparameters Search::carry_on(const Hyperparameters& found,
                                              const Observations& data, bool explore) const {
  Descent descent(*this, found.kernel, data);
  descent.try_hint(found, true);
  // More rows may show misfit that the subset did not, and a tiny nugget has no slope to lead
  // there.
  if (!may_hide_structure(found)) {
    if (descent.try_hint({found.kernel, found.log_nugget + 3}, false) || !descent.has_start()) {
      descent.try_hint({found.kernel, found.log_nugget + 8}, false);
    }
  }
  if (explore) {
    descent.explore(2 * data.size() > 3 * first_stage_size);
  }
  return descent.finish(found.inverse_hessian, later_stage_slack, 1);
}

BQUAD_INLINE Hyperparameters Search::run(const AnyKernel& kernel, const Observations& data,
                                         Index first_size) const {
  const bool as_given = std::holds_alternative<Adam>(options.optimiser);
  const Index last_explored = 6 * std::max(first_size, first_stage_size);
  Index size = next_stage_size(as_given ? data.count() : first_size, data.count());
  Hyperparameters found = descend(kernel, data.thinned(size, options.seed),
                                  {{kernel, start_log_nuggets(data).back()}}, !as_given);
  while (size < data.count()) {
    size = next_stage_size(2 * size, data.count());
    found = carry_on(found, data.thinned(size, options.seed),
                     size <= last_explored && may_hide_structure(found));
  }
  require<std::runtime_error>(is_finite(found.loss),
                              "the likelihood could not be computed at any start; the kernel ",
                              kernel.name(), " must be positive semi-definite");
  return found;
}

BQUAD_INLINE std::vector<double> Search::start_log_nuggets(const Observations& data) {
  return data.noise_given() ? std::vector{-4.0, 0.0} : std::vector{std::log(1e-5), std::log(3e-2)};
}

}  // namespace bquad::detail
