#pragma once

#include <algorithm>
#include <bquad/diagnostics/checked_fit.hpp>
#include <bquad/kernels/algebra.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/policy.hpp>
#include <bquad/models/posterior.hpp>
#include <utility>

namespace bquad {
namespace detail {

template <class K, class M, class Policy>
auto solver_for(const Policy& policy, const M& measure, const AnyMeasure& erased) {
  if constexpr (LowRankPolicy<Policy>) {
    auto recipe = policy.template recipe<K>(measure, erased);
    return LowRankSolver<decltype(recipe)>{std::move(recipe)};
  } else {
    return ExactSolver{means_rule<K>(policy, measure, erased)};
  }
}

template <class K, class M, class Policy>
constexpr Needs solver_needs() {
  if constexpr (LowRankPolicy<Policy>) {
    return Policy::needs;
  } else {
    return needs_of<K, M, Policy>();
  }
}

}  // namespace detail

/// Bayesian quadrature with a kernel of your choice, where `integrate` would choose for you. The
/// policy is either an operator, which finds the kernel means for the exact Gaussian process, or a
/// low-rank model for large data: `SparseSpectrum`, `Nystrom` or `Equispaced`. Types that cannot
/// work together fail to compile. Include the header of the policy, even if it is the default.
template <Kernel K, Measure M, class Policy = Automatic>
class Estimator {
 public:
  /// Copies its arguments. Throws `std::invalid_argument` if the kernel was made for another
  /// dimension than the measure's.
  Estimator(const K& kernel, const M& measure, const Policy& policy = {})
      : measure_(detail::erase_measure(measure)),
        kernel_(kernel),
        solver_(detail::solver_for<K>(policy, measure, measure_)) {
    detail::parameters_of(kernel, measure_.dimension);  // throws for another dimension
    detail::require<Unsupported>(
        !measure_.is_chain(),
        "the samples are a chain, but only fit and integrate add a chain's own error");
  }

  /// The textbook posterior, given the values y at the rows of x: the kernel as given, and prior
  /// mean zero. Its error bar is only as good as that kernel.
  ///
  /// Throws `std::invalid_argument` if the data are empty, mismatched or not finite, `Unsupported`
  /// if the policy cannot serve the kernel and measure, and `OverBudget` if memory is short.
  [[nodiscard]] Posterior<K> condition(const detail::Points& x, const detail::ConstBlock& y,
                                       const ConditionOptions& options = {}) const {
    const auto solve = [this](const auto&... given) { return solver_.condition(given...); };
    return {kernel_, detail::condition_model(
                         solve, detail::AnyKernel::with<needs>(kernel_, measure_.dimension),
                         measure_, x, y, options)};
  }

  /// Learns a constant mean, the signal variance, the kernel's other hyperparameters and the noise
  /// by marginal likelihood, and then conditions on the data. A kernel of your own comes back as a
  /// `Product` of a `Constant`, which holds the variance, and that kernel.
  ///
  /// Throws as `condition` does, and also needs at least 2 points. Throws `std::runtime_error` if
  /// the likelihood cannot be computed, as for a kernel that is not positive semi-definite.
  [[nodiscard]] Posterior<detail::Scaled<K>> fit(const detail::Points& x,
                                                 const detail::ConstBlock& y,
                                                 const FitOptions& options = {}) const {
    const auto solve = [this](const auto&... given) { return solver_.fit(given...); };
    detail::Solution solution = detail::fit_model(
        solve, detail::AnyKernel::with<needs | detail::needs_training>(kernel_, measure_.dimension),
        measure_, x, y, options);
    // The variance of values near the ends of double's range has no double of its own.
    auto kernel = std::clamp(detail::square(solution.amplitude), 1e-280, 1e280) *
                  detail::unerased<K>(solution.kernel);
    return {std::move(kernel), std::move(solution)};
  }

 private:
  using Solver = decltype(detail::solver_for<K>(std::declval<Policy>(), std::declval<M>(), {}));
  static constexpr detail::Needs needs = detail::solver_needs<K, M, Policy>();

  detail::AnyMeasure measure_;
  K kernel_;
  Solver solver_;
};

template <class K, class M>
Estimator(K, M) -> Estimator<K, M>;
template <class K, class M, class Policy>
Estimator(K, M, Policy) -> Estimator<K, M, Policy>;

}  // namespace bquad
