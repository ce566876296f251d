#pragma once

// The options and the results of the calls that run the user's function.

#include <bquad/core/errors.hpp>
#include <bquad/core/progress.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/models/estimate.hpp>
#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

namespace bquad {

/// Points, one in each row, and the function's values there.
struct Evaluations {
  Matrix x{};
  Vector y{};
  /// For a function of several outputs, a column for each. `y` is the first of them.
  Matrix outputs{};

  /// It unpacks as a table does: `auto [x, y]`.
  template <std::size_t place>
  [[nodiscard]] auto& get() {
    return std::get<place>(std::tie(x, y));
  }
  template <std::size_t place>
  [[nodiscard]] const auto& get() const {
    return std::get<place>(std::tie(x, y));
  }
};

}  // namespace bquad

template <>
struct std::tuple_size<bquad::Evaluations> : std::integral_constant<std::size_t, 2> {};

template <std::size_t place>
struct std::tuple_element<place, bquad::Evaluations>
    : std::tuple_element<place, std::pair<bquad::Matrix, bquad::Vector>> {};

namespace bquad {

/// The options of `integrate(f, measure)` and `log_evidence`.
struct ActiveOptions {
  /// The most calls of the function. By default it is 100, or 50(d + 2) for `log_evidence` of d
  /// inputs. With those `known`, there must be at least 2(d + 1) for `integrate`, and (d + 1)(d +
  /// 2) + 4 for `log_evidence`.
  std::optional<Index> max_evaluations{};
  /// Stop early once the 95% interval's half-width is at most this, in the units of the result, and
  /// the estimate before agrees. Zero turns it off.
  double absolute_tolerance = 0;
  /// The same, as a fraction of the result's size. Meeting either tolerance is enough.
  double relative_tolerance = 0;
  /// From an earlier run, to carry on from. They do not count against `max_evaluations`.
  Evaluations known{};
  /// Scrambles the points, so another seed gives another design.
  std::uint64_t seed = 0;
  /// Called before each evaluation. If it cancels, the estimate so far is returned, or
  /// `EvaluationError` is thrown if it is too early for one.
  Progress progress{};
};

/// Why a run ended: the option of that name was reached, the progress callback cancelled, or the
/// measure has finitely many points and all have been evaluated.
enum class Stop : std::uint8_t {
  max_evaluations,
  absolute_tolerance,
  relative_tolerance,
  cancelled,
  measure_used_up
};

/// An estimate, with every evaluation behind it, the `known` ones first, and why there are no more.
struct ActiveEstimate : Estimate, Evaluations {
  Stop stopped = Stop::max_evaluations;
};

/// A planner was asked for points, but its measure has finitely many, and each has been told,
/// has failed or is being evaluated.
struct MeasureUsedUp : std::runtime_error {
  MeasureUsedUp()
      : std::runtime_error(
            "the measure is used up: all of its points are taken, so there is none left to "
            "propose") {}
};

/// The function threw or returned a value that is not allowed, or no estimate could be made from
/// its values. The original exception is nested in this one, for `std::rethrow_if_nested`.
class EvaluationError : public std::runtime_error {
 public:
  EvaluationError(const std::string& message, Evaluations evaluations)
      : std::runtime_error(message),
        evaluations_(detail::shared_new<const Evaluations>(std::move(evaluations))) {}

  /// All that succeeded; pass them as `known` to carry on.
  [[nodiscard]] const Evaluations& evaluations() const { return *evaluations_; }

 private:
  std::shared_ptr<const Evaluations> evaluations_;
};

namespace detail {

/// It takes a point or, with one input, a number. Eigen matrices can be called too, but not for a
/// number.
template <class F>
concept Integrand =
    !std::derived_from<std::remove_cvref_t<F>, Eigen::EigenBase<std::remove_cvref_t<F>>> &&
    (std::is_invocable_r_v<double, F&, const Vector&> || std::is_invocable_r_v<double, F&, double>);

/// From a point to the value of each output.
using Function = Closure<Vector(const Vector&)>;

template <Integrand F>
Function one_output(F& f) {
  return [&f](const Vector& x) -> Vector {
    if constexpr (std::is_invocable_r_v<double, F&, const Vector&>) {
      return Vector::Constant(1, static_cast<double>(f(x)));
    } else {
      require(x.size() == 1, "the function takes one number, but the measure has ", x.size(),
              " inputs; let it take a vector");
      return Vector::Constant(1, static_cast<double>(f(x[0])));
    }
  };
}

}  // namespace detail
}  // namespace bquad
