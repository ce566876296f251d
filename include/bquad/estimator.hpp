#pragma once

#include <algorithm>
#include <bquad/diagnostics/checked_fit.hpp>
#include <bquad/models/low_rank/accumulator.hpp>
#include <bquad/models/low_rank/model.hpp>
#include <bquad/models/posterior.hpp>

namespace bquad {
namespace detail {

template <class K, class M, class Policy>
Model model_for(const Policy& policy, const M& measure, const AnyMeasure& erased) {
  if constexpr (LowRankPolicy<Policy>) {
    return low_rank_model(policy.template recipe<K>(measure, erased));
  } else {
    return exact_model(means_rule<K>(policy, measure, erased));
  }
}

}  // namespace detail

/// Bayesian quadrature with every choice made by hand, and checked at compile time.
template <Kernel K, Measure M, class Policy = Automatic>
class Estimator {
 public:
  Estimator(const K& kernel, const M& measure, const Policy& policy = {})
      : measure_(detail::erase_measure(measure)),
        kernel_(kernel, measure_.dimension),
        model_(detail::model_for<K>(policy, measure, measure_)) {}

  /// The textbook posterior: the kernel as given, and mean zero.
  [[nodiscard]] Posterior<K> condition(const detail::Points& x, const detail::ConstBlock& y,
                                       const ConditionOptions& options = {}) const {
    return {detail::unerased<K>(kernel_),
            detail::condition_model(model_, kernel_, measure_, x, y, options)};
  }

  /// Learns the mean, the amplitude, the kernel's parameters and the noise by likelihood.
  [[nodiscard]] Posterior<detail::Scaled<K>> fit(const detail::Points& x,
                                                 const detail::ConstBlock& y,
                                                 const FitOptions& options = {}) const {
    detail::Solution solution = detail::fit_model(model_, kernel_, measure_, x, y, options);
    // The variance of values near the ends of double's range has no double of its own.
    auto kernel = std::clamp(detail::square(solution.amplitude), 1e-280, 1e280) *
                  detail::unerased<K>(solution.kernel);
    return {std::move(kernel), std::move(solution)};
  }

 private:
  detail::AnyMeasure measure_;
  detail::AnyKernel kernel_;
  detail::Model model_;
};

template <class K, class M>
Estimator(K, M) -> Estimator<K, M>;
template <class K, class M, class Policy>
Estimator(K, M, Policy) -> Estimator<K, M, Policy>;

}  // namespace bquad
