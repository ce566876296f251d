#pragma once

// Kernels as functions of the scaled distance r, at unit variance. Each formula is written once,
// for a double, a pack or a GPU; the compiler drops whatever a caller does not use.

#ifdef BQUAD_DEVICE_CODE
#include <bquad/numerics/functions/elementary.hpp>
#else
#include <bquad/numerics/functions/simd.hpp>
#endif

namespace bquad::detail {

template <class T>
struct ProfileValue {
  T value;
  T slope;  // -2 dk/d(r^2), so that dk/dl_j = slope (lag_j/l_j)^2 / l_j
  T shape_slope = T(0.0);
};

struct RbfFormula {
  template <class T>
  BQUAD_SHARED ProfileValue<T> operator()(T r2, T /*r*/) const {
    const T value = simd::exp_negative(r2 * T(-0.5));
    return {value, value};
  }
};

template <int twice_nu>
struct MaternFormula {
  BQUAD_SHARED static double rate() { return std::sqrt(double{twice_nu}); }

  template <class T>
  BQUAD_SHARED ProfileValue<T> operator()(T /*r2*/, T r) const {
    // The cap keeps an infinite distance from giving infinity times zero.
    const T t = simd::min(r * T(rate()), T(800.0));
    return from_decay(t, simd::exp_negative(-t));
  }

  /// From t = rate r, and e^-t.
  template <class T>
  BQUAD_SHARED static ProfileValue<T> from_decay(T t, T decay) {
    if constexpr (twice_nu == 1) {
      return {decay, decay / simd::max(t, T(1e-150))};
    } else if constexpr (twice_nu == 3) {
      return {simd::mul_add(t, decay, decay), T(3.0) * decay};
    } else {
      return {simd::polynomial(t, std::array{1.0, 1.0, 1.0 / 3}) * decay,
              T(5.0 / 3) * simd::mul_add(t, decay, decay)};
    }
  }
};

/// (1 + r^2/(2 alpha))^-alpha
struct RationalQuadraticFormula {
  double alpha = 1;

  template <class T>
  BQUAD_SHARED ProfileValue<T> operator()(T r2, T /*r*/) const {
    const T ratio = r2 * T(0.5 / alpha);
    const T logarithm = simd::log1p(ratio);
    const T value = simd::exp_negative(logarithm * T(-alpha));
    const T slope = value / (T(1.0) + ratio);
    return {value, slope, slope * ratio - value * logarithm};
  }
};

/// A formula on one axis, and its derivative in the lengthscale.
template <class Formula, class T>
BQUAD_SHARED std::array<T, 2> along_axis(const Formula& formula, T lag, double inverse_length) {
  const T r = simd::abs(lag) * T(inverse_length);
  const ProfileValue<T> terms = formula(r * r, r);
  return {terms.value, terms.slope * r * r * T(inverse_length)};
}

/// (1 + effect k)/(1 + effect), which is level + share k.
struct AnovaBlend {
  double level;
  double share;

  static AnovaBlend of(double effect) { return {1 / (1 + effect), effect * (1 / (1 + effect))}; }

  /// From k and its derivative in the lengthscale. The derivative in the effect comes last.
  template <class T>
  BQUAD_SHARED std::array<T, 3> operator()(const std::array<T, 2>& k) const {
    return {simd::mul_add(k[0], T(share), T(level)), k[1] * T(share),
            (k[0] - T(1.0)) * T(level * level)};
  }
};

}  // namespace bquad::detail
