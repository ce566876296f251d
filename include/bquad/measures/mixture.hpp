#pragma once

#include <bquad/measures/any_measure.hpp>
#include <bquad/measures/gaussian.hpp>
#include <bquad/measures/independent.hpp>
#include <bquad/measures/measure.hpp>
#include <bquad/numerics/categorical.hpp>
#include <complex>
#include <concepts>
#include <initializer_list>
#include <vector>

namespace bquad {

/// A weighted mixture of measures of one type: `Gaussian`, `Uniform` or `Independent`.
template <class Component>
  requires(std::derived_from<Component, Independent> || std::same_as<Component, Gaussian>) &&
          (!requires(Component component) { component.mass(); })
class Mixture {
 public:
  /// The weights are equal by default, and are rescaled to sum to 1. Throws `std::invalid_argument`
  /// if there is no component, their dimensions differ, or the weights are negative, all zero, or
  /// neither one number nor one for each component.
  explicit Mixture(std::vector<Component> components, const Numbers& weights = 1)
      : components_(std::move(components)) {
    detail::require(!components_.empty(), "components is empty, but must hold at least one");
    for (const Component& component : components_) {
      detail::require(component.dimension() == dimension(), "components have dimensions ",
                      dimension(), " and ", component.dimension(), ", but must all have the same");
    }
    weights_ = detail::normalised_weights(weights, std::ssize(components_));
    choice_ = detail::Categorical(weights_);
  }

  [[nodiscard]] Index dimension() const { return components_.front().dimension(); }
  [[nodiscard]] const std::vector<Component>& components() const { return components_; }

  /// After rescaling.
  [[nodiscard]] const Vector& weights() const { return weights_; }

  /// The weighted mean of the components' densities.
  [[nodiscard]] double density(const Vector& x) const {
    return average([&](const Component& component) { return component.density(x); });
  }

  /// E exp(i frequency.(x - origin)). The origin is zero if not given.
  [[nodiscard]] std::complex<double> characteristic(const Vector& frequency,
                                                    const Vector& origin = {}) const {
    return average(
        [&](const Component& component) { return component.characteristic(frequency, origin); });
  }

  /// The smallest box that holds every component's `support(tail)`.
  [[nodiscard]] Box support(double tail) const {
    Box all = components_.front().support(tail);
    for (const Component& component : components_) {
      const Box box = component.support(tail);
      all = {all.lower.cwiseMin(box.lower), all.upper.cwiseMax(box.upper)};
    }
    return all;
  }

  /// As for `QuantileMeasure`. The first coordinate also picks the component.
  [[nodiscard]] Vector from_unit_cube(Vector uniform) const {
    detail::require_size("uniform", uniform, dimension());
    const Index chosen = choice_.pick(uniform[0]);
    return components_[chosen].from_unit_cube(std::move(uniform));
  }

 private:
  template <class Function>
  auto average(Function function) const {
    auto total = weights_[0] * function(components_[0]);
    for (Index i = 1; i < weights_.size(); ++i) {
      total += weights_[i] * function(components_[i]);
    }
    return total;
  }

  std::vector<Component> components_;
  Vector weights_;
  detail::Categorical choice_;
};

template <class Component>
Mixture(std::vector<Component>, Numbers = 1) -> Mixture<Component>;
template <class Component>
Mixture(std::initializer_list<Component>, Numbers = 1) -> Mixture<Component>;

/// A mixture of Gaussians, under which `Rbf` has kernel means in closed form.
using GaussianMixture = Mixture<Gaussian>;

template <class Component>
inline constexpr bool detail::is_mixture<Mixture<Component>> = true;

}  // namespace bquad
