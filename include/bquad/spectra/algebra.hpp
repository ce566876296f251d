#pragma once

// Spectra of sums and products of kernels.

#include <algorithm>
#include <bquad/spectra/spectrum.hpp>
#include <vector>

namespace bquad::detail {

inline bool all_have_density(const std::vector<Spectrum>& spectra) {
  return std::all_of(spectra.begin(), spectra.end(),
                     [](const Spectrum& spectrum) { return static_cast<bool>(spectrum.density); });
}

/// A constant's.
inline Spectrum zero_frequency(Index dimension) {
  return {[=](Random&) -> Vector { return Vector::Zero(dimension); }};
}

/// A sum's: the parts are mixed in proportion to their variances.
inline Spectrum mixed_spectrum(const std::vector<Spectrum>& parts, const Vector& variances) {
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

/// A product's: the frequencies add.
inline Spectrum convolved_spectrum(const Spectrum& left, const Spectrum& right) {
  return {[=](Random& random) -> Vector {
    const Vector first = left.sample(random);
    return first + right.sample(random);
  }};
}

/// That of a product over axes.
inline Spectrum independent_spectrum(const std::vector<Spectrum>& axes) {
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
        total *= axes[axis].density(frequency.segment(axis, 1));
      }
      return total;
    };
  }
  return joint;
}

/// That of a kernel times cos(centre.t).
inline Spectrum modulated_spectrum(const Spectrum& base, const Vector& centre) {
  Spectrum modulated{[=](Random& random) -> Vector {
    const double sign = random.uniform() < 0.5 ? 1 : -1;
    return base.sample(random) + sign * centre;
  }};
  if (base.density) {
    modulated.density = [=](const Vector& frequency) {
      return (base.density(frequency - centre) + base.density(frequency + centre)) / 2;
    };
  }
  return modulated;
}

}  // namespace bquad::detail
