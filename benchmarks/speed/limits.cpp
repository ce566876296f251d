// What the machine can do, with nothing of bquad's around it.

#include <bquad/numerics/algebra/dense.hpp>

#include "harness.hpp"

namespace speed {
namespace {

template <class Function>
void add_vector_function(const std::string& what, Function function) {
  constexpr Index size = 2048;
  add("limit/" + what, size, [=] {
    return [=, in = Vector(-bq::Random(1).uniforms(size)), out = Vector(size)]() mutable {
      bq::detail::simd::transform(in.data(), size, out.data(), function);
      return out[0];
    };
  });
}

}  // namespace

void add_limits() {
  namespace detail = bq::detail;
  using detail::simd::Pack;
  add_vector_function("exp", [](Pack x) { return detail::simd::exp_negative(x); });
  add_vector_function("exp2", [](Pack x) { return detail::simd::exp2_negative(x); });
  add_vector_function("cos", [](Pack x) { return detail::simd::cos_turns(x); });
  add_vector_function("sincos", [](Pack x) {
    const auto wave = detail::simd::sincos_turns(x);
    return wave.sin + wave.cos;
  });
  add("limit/dgemm", 2e9,
      [] { return [a = bq::Random(1).normals(1000, 1000)] { return detail::times(a, a)(0, 0); }; });
  const auto spd = [] {
    return Matrix(Matrix::Constant(1000, 1000, 0.5) + Matrix::Identity(1000, 1000));
  };
  add("limit/dpotrf", 1e9 / 3,
      [=] { return [a = spd()] { return detail::CholeskyFactor(a).smallest_pivot(); }; });
  add("limit/dpotrf+dpotri", 1e9,
      [=] { return [a = spd()] { return detail::CholeskyFactor(a).inverse()(0, 0); }; });
  add("limit/fftw", 1080 * 1080, [] {
    return [fft = std::make_shared<detail::RealFft>(detail::Shape{1080, 1080})] {
      fft->forward();
      return *fft->line(0);
    };
  });
}

}  // namespace speed
