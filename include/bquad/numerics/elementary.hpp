#pragma once

// Elementary functions of a double or a pack. A GPU runs these too, so they keep to C++17.

#include <algorithm>
#include <array>
#include <bquad/core/hints.hpp>
#include <cmath>

#ifdef BQUAD_DEVICE_CODE
#define BQUAD_SHARED __host__ __device__ __forceinline__
#else
#define BQUAD_SHARED BQUAD_ALWAYS_INLINE inline
#endif

namespace bquad::detail::simd {

BQUAD_SHARED double mul_add(double a, double b, double c) { return a * b + c; }
BQUAD_SHARED double exp_negative(double x) { return std::exp(x); }
inline double select(bool condition, double yes, double no) { return condition ? yes : no; }
inline double sum(double x) { return x; }
using std::abs, std::erf, std::log1p, std::max, std::min, std::nearbyint, std::sqrt;

template <class Pack>

BQUAD_SHARED Pack mul_add(Pack a, Pack b, Pack c) {
  return fma(a, b, c);
}

/// Horner's rule; the constant term comes first.
template <class T, std::size_t size>
BQUAD_SHARED T polynomial(T x, const std::array<double, size>& coefficients) {
  T value(coefficients[size - 1]);
  BQUAD_UNROLL(16)
  for (std::size_t i = 2; i <= size; ++i) {
    value = mul_add(value, x, T(coefficients[size - i]));
  }
  return value;
}

/// Taylor coefficients sign^k scale^n / n!, for n = first + k stride.
template <std::size_t size>
constexpr std::array<double, size> taylor(int first, int stride, long double scale, int sign) {
  std::array<double, size> coefficients{};
  long double term = 1;
  int power = 0;
  for (std::size_t k = 0; k < size; ++k, term *= sign) {
    while (power < first + static_cast<int>(k) * stride) {
      term *= scale / ++power;
    }
    coefficients[k] = static_cast<double>(term);
  }
  return coefficients;
}

inline constexpr auto sin_pi_series = taylor<11>(1, 2, 3.14159265358979323846264338L, -1);

/// sin(pi t) for |t| <= 1/2.
template <class T>
BQUAD_SHARED T sin_pi(T t) {
  constexpr auto series = sin_pi_series;  // a copy, since a GPU cannot refer to the original
  return t * polynomial(t * t, series);
}

// Angles are in turns, where the range reduction is exact and needs no branch.

template <class T>
BQUAD_SHARED T cos_turns(T turns) {
  return sin_pi(mul_add(abs(turns - nearbyint(turns)), T(-2.0), T(0.5)));
}

template <class T>
struct SinCos {
  T sin;
  T cos;
};

template <class T>
BQUAD_SHARED SinCos<T> sincos_turns(T turns) {
  const T reduced = turns - nearbyint(turns);
  const T half_sin = sin_pi(reduced);
  const T half_cos = sin_pi(T(0.5) - abs(reduced));
  const T twice = half_sin + half_sin;
  return {twice * half_cos, mul_add(-twice, half_sin, T(1.0))};
}

}  // namespace bquad::detail::simd
