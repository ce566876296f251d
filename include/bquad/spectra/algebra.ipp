#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/spectra/algebra.hpp>

namespace bquad::detail {

inline bool all_have_density(const std::vector<Spectrum>& spectra) {
  return std::all_of(spectra.begin(), spectra.end(),
                     [](const Spectrum& spectrum) { return static_cast<bool>(spectrum.density); });
}

BQUAD_INLINE Spectrum zero_frequency(Index dimension) {
  return {[=](Random&) -> Vector { return Vector::Zero(dimension); }};
}

BQUAD_INLINE Spectrum mixed_spectrum(const std::vector<Spectrum>& parts, const Vector& variances) {
  const Vector shares = variances / variances.sum();
  Spectrum mixture{[=](Random& random) {
    double rest = random.uniform();
    Index part = 0;
    while (part + 1 < shares.size() && rest > shares[part]) {
      rest -= shares[part++];
    }
    return parts[part].sample(random);
  }};
  if (all_have_density(parts)) {
    mixture.density = [=](const Vector& frequency) {
      double total = 0;
      for (Index part = 0; part < shares.size(); ++part) {
        total += shares[part] * parts[part].density(frequency);
      }
      return total;
    };
  }
  return mixture;
}

BQUAD_INLINE Spectrum convolved_spectrum(const Spectrum& left, const Spectrum& right) {
  return {[=](Random& random) -> Vector {
    const Vector first = left.sample(random);
    return first + right.sample(random);
  }};
}

BQUAD_INLINE Spectrum independent_spectrum(const std::vector<Spectrum>& axes) {
  Spectrum joint{[=](Random& random) {
    Vector frequency(std::ssize(axes));
    for (Index axis = 0; axis < frequency.size(); ++axis) {
      frequency[axis] = axes[axis].sample(random)[0];
    }
    return frequency;
  }};
  if (all_have_density(axes)) {
    joint.density = [=](const Vector& frequency) {
      double total = 1;
      for (Index axis = 0; axis < frequency.size(); ++axis) {
        total *= axes[axis].density(Vector::Constant(1, frequency[axis]));
      }
      return total;
    };
  }
  return joint;
}

BQUAD_INLINE Spectrum modulated_spectrum(const Spectrum& base, const Vector& centre) {
  Spectrum modulated{[=](Random& random) -> Vector {
    const double sign = random.uniform() < 0.5 ? 1 : -1;
    Vector frequency = base.sample(random);
    add_multiple(frequency.data(), sign, centre.data(), centre.size());
    return frequency;
  }};
  if (base.density) {
    modulated.density = [=](const Vector& frequency) {
      return (base.density(frequency - centre) + base.density(frequency + centre)) / 2;
    };
  }
  return modulated;
}

}  // namespace bquad::detail
