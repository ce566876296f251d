#pragma once

// All that `Estimator` must know of the low-rank models until it is given one.

namespace bquad::detail {

/// A policy that replaces the exact Gaussian process, and not just the operator.
template <class Policy>
concept LowRankPolicy = requires { typename Policy::MeansOperator; };

template <class Recipe>
struct LowRankSolver;

}  // namespace bquad::detail
