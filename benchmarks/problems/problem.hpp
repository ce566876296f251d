#pragma once

// Integrals with known values, shared by the tests and the benchmarks.

#include <algorithm>
#include <boost/random/sobol.hpp>
#include <bquad/measures/box.hpp>
#include <functional>
#include <string>

namespace problems {

using bquad::Index;
using bquad::Matrix;
using bquad::Vector;

using Function = std::function<double(const Vector&)>;

struct Problem {
  Function f;
  bquad::Independent measure;
  double truth;
};

enum class Design : bool { sobol, random };

inline bquad::Uniform unit_cube(Index dimension) { return {0, Vector::Ones(dimension)}; }

/// Sobol points with a linear scramble and a digital shift, as SciPy makes them. Their plain
/// average has a lower median error than that of the library's own, so it is the harder baseline.
inline Matrix linearly_scrambled_sobol(Index count, Index dimension, std::uint64_t seed) {
  bquad::Random random(seed, 99);
  std::vector<std::array<std::uint32_t, 33>> columns(dimension);  // the last is the shift
  for (auto& axis : columns) {
    for (unsigned bit = 0; bit <= 32; ++bit) {
      const std::uint64_t lead = std::uint64_t{1} << bit;
      axis[bit] = static_cast<std::uint32_t>(lead | (random() & (lead - 1)));
    }
  }
  boost::random::sobol_engine<std::uint32_t, 32> engine(dimension);
  Matrix x(count, dimension);
  for (Index row = 0; row < count; ++row) {
    for (Index axis = 0; axis < dimension; ++axis) {
      const std::uint32_t digits = row == 0 ? 0 : engine();
      std::uint32_t scrambled = columns[axis][32];
      for (unsigned bit = 0; bit < 32; ++bit) {
        scrambled ^= ((digits >> bit) & 1U) != 0 ? columns[axis][bit] : 0;
      }
      x(row, axis) = (scrambled + 0.5) * 0x1p-32;
    }
  }
  return x;
}

template <class Measure>
Matrix points(const Measure& measure, Index count, std::uint64_t seed,
              Design design = Design::sobol) {
  const Index dimension = measure.dimension();
  Matrix x = design == Design::sobol ? linearly_scrambled_sobol(count, dimension, seed)
                                     : bquad::Random(seed, 98).uniforms(count, dimension);
  for (Index row = 0; row < count; ++row) {
    x.row(row) = measure.from_unit_cube(x.row(row).transpose()).transpose();
  }
  return x;
}

inline Vector values(const Function& f, const Matrix& x) {
  Vector y(x.rows());
  for (Index row = 0; row < x.rows(); ++row) {
    y[row] = f(x.row(row).transpose());
  }
  return y;
}

inline double median(std::vector<double> numbers) {
  std::sort(numbers.begin(), numbers.end());
  return (numbers[numbers.size() / 2] + numbers[(numbers.size() - 1) / 2]) / 2;
}

}  // namespace problems
