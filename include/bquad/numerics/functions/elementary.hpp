#pragma once

// Elementary functions of a double or a pack. A GPU runs these too, so they keep to C++17.

#include <algorithm>
#include <array>
#include <bquad/core/hints.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>

#ifdef BQUAD_DEVICE_CODE
#define BQUAD_SHARED __host__ __device__ __forceinline__
#else
#define BQUAD_SHARED BQUAD_ALWAYS_INLINE inline
#endif

namespace bquad::detail::simd {

BQUAD_SHARED double mul_add(double a, double b, double c) { return a * b + c; }

inline double select(bool condition, double yes, double no) { return condition ? yes : no; }
inline double sum(double x) { return x; }
using std::abs, std::erf, std::max, std::min, std::nearbyint, std::sqrt;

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

/// ln 2 in two parts, of which the first times any exponent is exact.
inline constexpr double ln2_high = 0x1.62e42fee00000p-1;
inline constexpr double ln2_low = 0x1.a39ef35793c76p-33;

// The next three have no branches, which would keep a GPU from working on several terms at once.

/// A double's two words. The high one has its sign and its exponent.
struct Words {
  std::uint32_t high;
  std::uint32_t low;

  BQUAD_SHARED static Words of(double x) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &x, sizeof x);
    return {static_cast<std::uint32_t>(bits >> 32U), static_cast<std::uint32_t>(bits)};
  }

  [[nodiscard]] BQUAD_SHARED double value() const {
    const std::uint64_t bits = std::uint64_t{high} << 32U | low;
    double x = 0;
    std::memcpy(&x, &bits, sizeof x);
    return x;
  }
};

inline constexpr auto exp_series = taylor<14>(0, 1, 1, 1);

/// e^x for x <= 0, or 0 below -708.
BQUAD_SHARED double straight_exp(double x) {
  constexpr auto series = exp_series;
  constexpr double rounder = 0x1.8p52;  // leaves the exponent in the low word
  constexpr std::uint32_t lowest = 0xC0862000U;
  const double rounded = std::fma(x, 1 / (ln2_high + ln2_low), rounder);
  const double exponent = rounded - rounder;
  Words power =
      Words::of(polynomial(std::fma(exponent, -ln2_low, std::fma(exponent, -ln2_high, x)), series));
  power.high += Words::of(rounded).low << 20U;
  return Words::of(x).high > lowest ? 0 : power.value();
}

/// To 20 bits, which a GPU has in one instruction.
BQUAD_SHARED double rough_inverse_root(double x) {
#if defined(BQUAD_DEVICE_CODE) && defined(__CUDA_ARCH__)
  double result = 0;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(result) : "d"(x));
  return result;
#else
  return Words{Words::of(1 / std::sqrt(x)).high, 0}.value();
#endif
}

/// The root of x >= 0, held between about 1e-152 and 1e150.
BQUAD_SHARED double straight_sqrt(double x) {
  const Words words = Words::of(x);
  x = Words{std::min(std::max(words.high, 0x01000000U), 0x7E000000U), words.low}.value();
  const double inverse = rough_inverse_root(x);
  // Two of Newton's steps, each of which doubles the 20 bits that were right.
  const double first = x * inverse;
  const double error = std::fma(-first, inverse / 2, 0.5);
  const double second = std::fma(first, error, first);
  return std::fma(std::fma(-second, second, x), std::fma(inverse / 2, error, inverse / 2), second);
}

/// ln(1 + x) for x >= 0. With 1 + x = 2^n (1 + f), that is n ln 2 + 2 atanh(f / (2 + f)).
BQUAD_SHARED double straight_log1p(double x) {
  constexpr std::array series{2.0,      2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9, 2.0 / 11,
                              2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21};
  constexpr std::uint32_t root_of_half = 0x3FE6A09EU;
  Words sum = Words::of(1 + x);
  const std::uint32_t n = (sum.high - root_of_half) >> 20U;
  sum.high -= n << 20U;
  const double f = n == 0 ? x : sum.value() - 1;
  const double rough = rough_inverse_root(2 + f) * rough_inverse_root(2 + f);
  const double error = std::fma(-2 - f, rough, 1.0);
  const double ratio = f * std::fma(rough, std::fma(error, error, error), rough);
  return std::fma(ratio, polynomial(ratio * ratio, series), n * (ln2_high + ln2_low));
}

#ifdef BQUAD_DEVICE_CODE
BQUAD_SHARED double exp_negative(double x) { return straight_exp(x); }
BQUAD_SHARED double log1p(double x) { return straight_log1p(x); }
#else
BQUAD_SHARED double exp_negative(double x) { return std::exp(x); }
using std::log1p;
#endif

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
