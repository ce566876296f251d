#pragma once

// The coordinates in which hyperparameters are sought. They are relative to the spread of the data,
// so that a fit does not depend on the user's units.

#include <bquad/models/training/likelihood.hpp>
#include <map>
#include <utility>
#include <vector>

namespace bquad::detail {

struct Hyperparameters {
  AnyKernel kernel;
  double log_nugget = 0;
  double loss = infinity;
  bool converged = true;
  /// Of the loss for one row, in the search's coordinates; empty if it is not known.
  Matrix inverse_hessian{};
};

/// A lengthscale is sought up to this many times its input's spread.
inline constexpr double longest_lengthscale = 1e5;

/// The shortest lengthscale on each axis, which is infinite on one that the kernel ignores; empty
/// if it has none.
Vector lengthscales_of(const AnyKernel& kernel);

/// The kernel with each axis stretched by a factor.
AnyKernel stretched(const AnyKernel& kernel, const Vector& factors);

/// A coordinate for each of the kernel's parameters, and then the log nugget.
class SearchSpace {
  using Role = Parameter::Role;

 public:
  SearchSpace(AnyKernel kernel, const Observations& data, Vector spreads,
              const FitOptions& options);

  [[nodiscard]] const Box& bounds() const { return bounds_; }

  [[nodiscard]] Vector encode(const Hyperparameters& at) const;

  [[nodiscard]] Hyperparameters decode(const Vector& point) const;

  [[nodiscard]] Objective objective(const Likelihood& likelihood, const Observations& data) const;

  /// The kernel with lengthscales of a few multiples of the spread, and with any periods and
  /// frequencies both as given and as the data suggest. `fine` leaves out those above the spread.
  [[nodiscard]] std::vector<Vector> starts(const Observations& data, bool fine) const;

 private:
  static std::pair<double, double> limits(Role role);

  /// The value at coordinate 0, or for a frequency the value of a step of 1.
  [[nodiscard]] double unit(Index p) const;

  [[nodiscard]] Vector values(const Vector& point) const;

  void hold(Index p, double coordinate);

  void hold_lengthscales(const std::map<Index, double>& fixed);

  /// Sets each period, and the first frequency on each axis.
  [[nodiscard]] Vector tuned_to(const Vector& frequencies, Vector point) const;

  AnyKernel kernel_;
  std::vector<Parameter> parameters_;
  Vector spreads_;
  Index count_;
  Box bounds_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/training/search_space.ipp>
#endif
