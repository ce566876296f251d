// A million noisy values, a block at a time, in memory that does not grow with their number.

#include <bquad/bquad.hpp>
#include <iostream>

namespace {

/// The same number gives the same block, as reading a file again would.
bquad::Evaluations block(int number, int rows) {
  bquad::Random random(number);
  const Eigen::MatrixXd x = random.uniforms(rows, 2);
  return {x, (6 * x.col(0)).array().sin() + x.col(1).array().square() +
                 0.1 * random.normals(rows).array()};
}

}  // namespace

int main() {
  const bquad::Uniform square{{0, 0}, {1, 1}};
  const auto [sample_x, sample_y] = block(0, 500);
  const auto kernel = bquad::Estimator{bquad::Rbf{}, square}.fit(sample_x, sample_y).kernel();

  bquad::Accumulator sums{kernel, square, bquad::Equispaced{}};
  for (int number = 0; number < 10; ++number) {
    const auto [x, y] = block(number, 100'000);
    sums.add(x, y);
  }
  bquad::StreamedPosterior posterior = sums.fit();
  for (int number = 0; number < 10; ++number) {  // the second pass makes the error bar hold
    const auto [x, y] = block(number, 100'000);
    posterior.recheck(x, y);
  }
  std::cout << posterior.estimate().mean << " +- " << posterior.estimate().sd
            << '\n';  // the truth is 0.33997162
}
