#pragma once

// The options and the results of the calls that run the user's function.

#include <bquad/core/progress.hpp>
#include <bquad/models/estimate.hpp>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace bquad {

/// Points, one in each row, and the function's values there.
struct Evaluations {
  Matrix x{};
  Vector y{};
};

struct ActiveOptions {
  /// Calls of the function; never passed.
  Index max_evaluations = 100;
  /// Stop once the 95% interval's half-width is at most this, or this share of the mean.
  double absolute_tolerance = 0;
  double relative_tolerance = 0;
  /// From an earlier run, to carry on from. They do not count against `max_evaluations`.
  Evaluations known{};
  std::uint64_t seed = 0;
  /// Asked before each evaluation. If it cancels, the estimate so far is returned.
  Progress progress{};
};

enum class Stop : std::uint8_t {
  max_evaluations,
  absolute_tolerance,
  relative_tolerance,
  cancelled
};

/// An estimate, with every evaluation behind it and why there are no more.
struct ActiveEstimate : Estimate, Evaluations {
  Stop stopped = Stop::max_evaluations;
};

/// The run could not go on. What the function threw, if anything, is nested in it.
class EvaluationError : public std::runtime_error {
 public:
  EvaluationError(const std::string& message, Evaluations evaluations)
      : std::runtime_error(message),
        evaluations_(std::make_shared<const Evaluations>(std::move(evaluations))) {}

  /// All that succeeded; pass them as `known` to carry on.
  [[nodiscard]] const Evaluations& evaluations() const { return *evaluations_; }

 private:
  std::shared_ptr<const Evaluations> evaluations_;
};

namespace detail {

/// Eigen matrices can be called too, but not for a number.
template <class F>
concept Integrand =
    !std::derived_from<std::remove_cvref_t<F>, Eigen::EigenBase<std::remove_cvref_t<F>>> &&
    requires(F& f, const Vector& x) {
      { f(x) } -> std::convertible_to<double>;
    };

using Function = std::function<double(const Vector&)>;

}  // namespace detail
}  // namespace bquad
