// bquad's side of kriging.py. Usage: bquad-kriging one|default|stream FILE.
//
// The file holds doubles: the counts of rows, inputs and new points, and then by columns the box,
// the rows with their values, and the new points. It prints the processor's seconds, the clock's,
// the integral and its sd, and then each prediction with its interval.

#include <bquad/estimator.hpp>
#include <bquad/fit.hpp>
#include <bquad/kernels/axiswise.hpp>
#include <bquad/measures/box.hpp>
#include <bquad/operators/automatic.hpp>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <string_view>

namespace {

struct Kriged {
  bquad::Estimate integral;
  bquad::Prediction prediction;
};

Kriged krige(std::string_view model, const bquad::Matrix& table, const bquad::Uniform& box,
             const bquad::Matrix& at) {
  const auto x = table.leftCols(at.cols());
  const auto y = table.col(at.cols());
  if (model == "one") {
    const auto fitted = bquad::Estimator{bquad::ProductMatern52{}, box}.fit(x, y);
    return {fitted.estimate(), fitted.predict(at)};
  }
  bquad::Index next = 0;
  const bquad::RowStream stream{.read = [&]() -> bquad::Matrix {
                                  const auto rows =
                                      std::min<bquad::Index>(65536, table.rows() - next);
                                  return table.middleRows(std::exchange(next, next + rows), rows);
                                },
                                .rewind = [&] { next = 0; }};
  const bquad::Surrogate fitted =
      model == "stream" ? bquad::fit_stream(stream, box).front() : bquad::fit(x, y, box);
  return {fitted.integral(), fitted.predict(at)};
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) {
    std::fprintf(stderr, "Usage: bquad-kriging one|default|stream FILE\n");
    return 2;
  }
  std::ifstream file(arguments[2], std::ios::binary);
  file.exceptions(std::ios::failbit);
  const auto read = [&](double rows, double columns) {
    bquad::Matrix values(static_cast<bquad::Index>(rows), static_cast<bquad::Index>(columns));
    file.read(reinterpret_cast<char*>(values.data()),
              values.size() * std::streamsize{sizeof(double)});
    return values;
  };
  const bquad::Vector sizes = read(3, 1);
  const bquad::Vector lower = read(sizes[1], 1);
  const bquad::Vector upper = read(sizes[1], 1);
  const bquad::Matrix table = read(sizes[0], sizes[1] + 1);
  const bquad::Matrix at = read(sizes[2], sizes[1]);

  const std::clock_t start = std::clock();
  const auto clock_start = std::chrono::steady_clock::now();
  const auto [integral, prediction] = krige(arguments[1], table, {lower, upper}, at);
  std::printf("%g %g %.17g %g\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC,
              std::chrono::duration<double>(std::chrono::steady_clock::now() - clock_start).count(),
              integral.mean, integral.sd);
  for (bquad::Index i = 0; i < at.rows(); ++i) {
    std::printf("%.17g %.17g %.17g\n", prediction.mean[i], prediction.lower[i],
                prediction.upper[i]);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
