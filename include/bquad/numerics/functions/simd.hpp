#pragma once

// Packs of doubles, for the formulas that take a double or a Pack alike.

#include <algorithm>
#include <array>
#include <bit>
#include <bquad/core/columns.hpp>
#include <bquad/core/types.hpp>
#include <bquad/numerics/functions/elementary.hpp>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

// nvcc reads host code again in its pass for the GPU, where vector types are errors.
#if !defined(BQUAD_NO_XSIMD) && !defined(__CUDA_ARCH__) && __has_include(<xsimd/xsimd.hpp>) && \
    defined(__GNUC__) && (defined(__SSE2__) || defined(__aarch64__))
#define BQUAD_XSIMD
#include <xsimd/xsimd.hpp>
#endif

namespace bquad::detail::simd {

#ifdef BQUAD_XSIMD

using Pack = xsimd::batch<double>;
inline constexpr Index width = Pack::size;
using xsimd::abs, xsimd::log1p, xsimd::max, xsimd::min, xsimd::select, xsimd::sqrt;

/// Hides how the value was found, at no cost, so that a host's -ffast-math cannot regroup the sums
/// on either side of it. The formulas here depend on where those round.
BQUAD_ALWAYS_INLINE inline Pack opaque(Pack value) {
  Pack::register_type lanes = value;
#ifdef __aarch64__
  __asm__("" : "+w"(lanes));
#else
  __asm__("" : "+v"(lanes));
#endif
  return lanes;
}

BQUAD_ALWAYS_INLINE inline Pack nearbyint(Pack x) {
#if defined(__aarch64__)
  return vrndnq_f64(x);
#elif defined(__SSE4_1__)
  return xsimd::nearbyint(x);
#else
  const Pack rounder(0x1p52);  // the least double with no bits for a fraction
  const Pack whole = opaque(opaque(abs(x) + rounder) - rounder);
  return select(abs(x) < rounder, xsimd::copysign(whole, x), x);
#endif
}

/// Past 6 it rounds to 1, and far past it xsimd's own overflows an integer.
inline Pack erf(Pack x) { return xsimd::erf(xsimd::clip(x, Pack(-6.0), Pack(6.0))); }

inline Pack load(const double* from) { return Pack::load_unaligned(from); }
inline void store(Pack value, double* to) { value.store_unaligned(to); }

inline double sum(Pack value) {
  std::array<double, width> lanes{};
  store(value, lanes.data());
  double total = 0;
  for (const double lane : lanes) {
    total += lane;
  }
  return total;
}

/// 2^(j/16)
inline constexpr auto sixteenth_powers = [] {
  std::array<double, 16> table{};
  for (std::size_t j = 0; j < table.size(); ++j) {
    long double term = 1;
    long double total = 0;
    for (int n = 1; n < 24; term *= std::numbers::ln2_v<long double> * j / (16 * n++)) {
      total += term;
    }
    table[j] = static_cast<double>(total);
  }
  return table;
}();

/// Horner's rule on the odd and the even terms at once, which halves the wait for the result.
template <std::size_t size>
  requires(size % 2 == 1)
BQUAD_ALWAYS_INLINE inline Pack paired_polynomial(Pack x, const std::array<double, size>& series) {
  Pack odd(series[size - 2]);
  Pack even(series[size - 1]);
  BQUAD_UNROLL(8)
  for (std::size_t i = size - 3; i > 0; i -= 2) {
    odd = mul_add(odd, x * x, Pack(series[i - 1]));
    even = mul_add(even, x * x, Pack(series[i]));
  }
  return mul_add(mul_add(even, x, odd), x, Pack(series[0]));
}

/// e^x, or 2^x if `binary`, for x <= 0, to one or two ulp. It has no division and no overflow path,
/// and gives 0 where the result would be subnormal.
template <bool binary>
BQUAD_ALWAYS_INLINE inline Pack negative_power(Pack x) {
  x = opaque(x);

  constexpr long double log_base = binary ? std::numbers::ln2_v<long double> : 1;
  const Pack lowest(binary ? -1021.0 : -708.0);
  const auto in_bits = [&](Pack shift) {
    return opaque(binary ? x + shift : mul_add(x, Pack(std::numbers::log2e), shift));
  };
  const auto remainder = [&](Pack exponent) {
    return binary
               ? x - exponent
               : mul_add(exponent, Pack(-ln2_low), opaque(mul_add(exponent, Pack(-ln2_high), x)));
  };
#ifdef __AVX512F__
  // One instruction looks up a power, which leaves a shorter series.
  constexpr auto series = taylor<8>(0, 1, log_base, 1);
  const Pack rounder(0x1.8p48);  // leaves sixteenths in the low bits
  const Pack rounded = in_bits(rounder);
  const Pack exponent = opaque(rounded - rounder);
  const Pack power =
      _mm512_permutex2var_pd(load(sixteenth_powers.data()), _mm512_castpd_si512(rounded),
                             load(sixteenth_powers.data() + width));
  return _mm512_maskz_scalef_pd(_mm512_cmp_pd_mask(x, lowest, _CMP_NLT_UQ),
                                power * polynomial(remainder(exponent), series), exponent);
#else
  constexpr auto series = taylor<13>(0, 1, log_base, 1);
  const Pack rounder(0x1.8p52 + 1023);  // leaves the biased exponent in the low bits
  const Pack rounded = in_bits(rounder);
  const auto bits = std::bit_cast<xsimd::batch<std::uint64_t>>(rounded) << 52;
  return select(
      x < lowest, Pack(0.0),
      paired_polynomial(remainder(opaque(rounded - rounder)), series) * std::bit_cast<Pack>(bits));
#endif
}

BQUAD_ALWAYS_INLINE inline Pack exp_negative(Pack x) { return negative_power<false>(x); }
BQUAD_ALWAYS_INLINE inline Pack exp2_negative(Pack x) { return negative_power<true>(x); }

#else

using Pack = double;
inline constexpr Index width = 1;

inline Pack load(const double* from) { return *from; }
inline void store(Pack value, double* to) { *to = value; }
inline Pack exp2_negative(Pack x) { return std::exp2(x); }

#endif

/// Loads `count` values, padded with zeros.
BQUAD_ALWAYS_INLINE inline Pack load(const double* from, Index count) {
  if (count >= width) [[likely]] {
    return load(from);
  }
  std::array<double, width> lanes{};
  std::copy_n(from, count, lanes.begin());
  return load(lanes.data());
}

BQUAD_ALWAYS_INLINE inline void store(Pack value, double* to, Index count) {
  if (count >= width) [[likely]] {
    store(value, to);
    return;
  }
  std::array<double, width> lanes{};
  store(value, lanes.data());
  std::copy_n(lanes.begin(), count, to);
}

/// Sets out[i] = function(in[i]...), a pack at a time.
template <class Function, class... Inputs>
void transform_all(Index count, double* out, Function function, const Inputs*... in) {
  for (Index i = 0; i < count; i += width) {
    store(function(load(in + i, count - i)...), out + i, count - i);
  }
}

/// The same for one input.
template <class Function>
void transform(const double* in, Index count, double* out, Function function) {
  transform_all(count, out, function, in);
}

/// A vector or an array like the first, of function(first[i], others[i]...).
template <class Function, class Values, class... Others>
Values mapped(Function function, const Values& first, const Others&... others) {
  Values out(first.size());
  transform_all(first.size(), out.data(), function, first.data(), others.data()...);
  return out;
}

}  // namespace bquad::detail::simd

namespace bquad::detail {

/// Calls body(row, count, packs) for each pack of rows of `x`, with a pack for each axis.
template <class Body>
void for_each_pack(const Points& x, Body body) {
  std::vector<simd::Pack> packs(x.cols());
  for (Index row = 0; row < x.rows(); row += simd::width) {
    const Index count = std::min(simd::width, x.rows() - row);
    for (Index axis = 0; axis < x.cols(); ++axis) {
      packs[axis] = simd::load(column_of(x, axis) + row, count);
    }
    body(row, count, packs.data());
  }
}

}  // namespace bquad::detail
