#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/measures/independent.hpp>
#include <bquad/measures/measure.hpp>
#include <cmath>
#include <complex>
#include <concepts>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bquad {

class Copula;
class Gaussian;
class Region;
class Samples;

}  // namespace bquad

namespace bquad::detail {

struct Lattice;

/// Inputs whose normal scores are jointly normal.
struct ScoreDependence {
  std::vector<Marginal> marginals;
  Matrix correlation;
};

/// What a measure can do, with its type erased, so that operators and models are compiled once.
/// Whatever the measure lacks is empty.
struct AnyMeasure {
  Index dimension = 0;
  double mass = 1;

  std::vector<Marginal> marginals;
  std::shared_ptr<const Gaussian> gaussian;
  std::shared_ptr<const Samples> samples;
  bool chain = false;  // of the samples
  std::vector<AnyMeasure> components;
  Vector shares;  // of the components
  /// Only if some inputs are correlated.
  std::optional<ScoreDependence> copula;
  std::shared_ptr<const Region> region;
  /// Set with it, so that only a program that has a region compiles this.
  Vector (*masses_of_region)(const Region&, const Lattice&) = nullptr;
  /// Groups of inputs that are independent of each other, with the axes of each.
  std::vector<AnyMeasure> parts;
  std::vector<std::vector<Index>> part_axes;

  Closure<double(const Vector&)> density;
  Closure<Box(double tail)> support;
  Closure<Vector(const Vector&)> from_unit_cube;
  Closure<Vector(Random&)> sample;
  /// That of x - origin.
  Closure<std::complex<double>(const Vector& frequency, const Vector& origin)> characteristic;

  [[nodiscard]] bool factors() const { return !marginals.empty(); }

  /// A user's own measure need not be.
  [[nodiscard]] bool is_safe_in_threads() const {
    return factors() || copula || gaussian || region || samples;
  }

  [[nodiscard]] bool is_chain() const { return chain; }

  /// One input's own law, whether or not it is independent of the others. Null if it is not known.
  [[nodiscard]] const Marginal* marginal(Index axis) const;

  [[nodiscard]] std::vector<Index> categorical_axes() const;

  /// Sets `from_unit_cube` and `sample`.
  void set_unit_cube_map(Closure<Vector(const Vector&)> map);

  /// A user's density is trusted only up to a constant.
  [[nodiscard]] bool has_normalised_density() const;
};

std::string point_text(const Vector& x);

Vector checked_sample(Vector point, Index dimension);

Box checked_support(Box box, Index dimension);

template <DensityMeasure M>
void erase_density(const std::shared_ptr<const M>& measure, AnyMeasure& any) {
  any.density = [measure](const Vector& x) {
    const double value = measure->density(x);
    if (!is_finite(value) || value < 0) [[unlikely]] {
      fail("the density is ", value, " at ", point_text(x),
           ", but must be finite and not negative");
    }
    return value;
  };
  any.support = [measure](double tail) {
    return checked_support(measure->support(tail), measure->dimension());
  };
}

template <SampleableMeasure M>
void erase_sampler(const std::shared_ptr<const M>& measure, AnyMeasure& any) {
  if constexpr (QuantileMeasure<M>) {
    any.set_unit_cube_map(
        [measure](const Vector& uniform) -> Vector { return measure->from_unit_cube(uniform); });
  } else {
    any.sample = [measure](Random& random) {
      return checked_sample(measure->sample(random), measure->dimension());
    };
  }
}

template <CharacteristicMeasure M>
void erase_characteristic(const std::shared_ptr<const M>& measure, AnyMeasure& any) {
  any.characteristic = [measure](const Vector& frequency,
                                 const Vector& origin) -> std::complex<double> {
    if constexpr (requires { measure->characteristic(frequency, origin); }) {
      return measure->characteristic(frequency, origin);
    } else {
      return std::complex<double>(measure->characteristic(frequency)) *
             std::polar(1.0, -frequency.dot(origin));
    }
  };
}

template <class M>
inline constexpr bool is_mixture = false;

// These three are defined beside their measures.

/// Nothing if its inputs are independent.
std::optional<ScoreDependence> dependence_of(const Gaussian& gaussian);

AnyMeasure erase_measure(const Copula& copula);

/// As `lattice_masses`, at a cost that follows the length of the region's boundary.
Vector region_masses(const Region& region, const Lattice& lattice);

/// A measure that already holds its erased form.
template <class M>
concept ErasedMeasure = Measure<M> && requires(const M& measure) {
  { measure.erased() } -> std::same_as<const AnyMeasure&>;
};

template <ErasedMeasure M>
AnyMeasure erase_measure(const M& measure) {
  return measure.erased();
}

template <Measure M>
AnyMeasure erase_measure(const M& measure) {
  AnyMeasure any;
  any.dimension = require_at_least("the measure's dimension", measure.dimension(), 1);
  if constexpr (ProductMeasure<M>) {
    std::vector<Marginal> marginals;
    for (Index axis = 0; measure.factors() && axis < any.dimension; ++axis) {
      marginals.push_back(measure.marginal(axis));
    }
    if constexpr (!std::same_as<M, Independent>) {
      if (!marginals.empty()) {  // the marginals supply whatever the type itself does not
        any = erase_measure(Independent(marginals));
      }
    }
    any.marginals = std::move(marginals);
  }
  if constexpr (requires { measure.mass(); }) {
    any.mass = require_positive("the measure's mass", measure.mass());
  }
  if constexpr (std::same_as<M, Gaussian>) {
    any.gaussian = shared_new<const M>(measure);
    any.copula = dependence_of(measure);
  } else if constexpr (std::same_as<M, Region>) {
    any.region = shared_new<const M>(measure);
    any.masses_of_region = region_masses;
  } else if constexpr (std::same_as<M, Samples>) {
    any.samples = shared_new<const M>(measure);
    any.chain = measure.is_chain();
  } else if constexpr (is_mixture<M>) {
    for (const auto& component : measure.components()) {
      any.components.push_back(erase_measure(component));
    }
    any.shares = measure.weights();
  }
  if (!any.factors() || std::same_as<M, Independent>) {
    const auto shared = shared_new<const M>(measure);
    if constexpr (DensityMeasure<M>) {
      erase_density(shared, any);
    }
    if constexpr (SampleableMeasure<M>) {
      erase_sampler(shared, any);
    }
    if constexpr (CharacteristicMeasure<M>) {
      erase_characteristic(shared, any);
    }
  }
  return any;
}

/// Side by side, if the measure that they use allows it.
void run_for(const AnyMeasure& measure, const Tasks& tasks);

AnyMeasure axis_measure(const AnyMeasure& measure, Index axis);

/// The measure's mass, raised to `power`, times a value found for the probability distribution.
double times_mass(double value, double mass, int power = 1);

#ifdef BQUAD_COMPILED
extern template AnyMeasure erase_measure(const Independent&);
#endif

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/measures/any_measure.ipp>
#endif
