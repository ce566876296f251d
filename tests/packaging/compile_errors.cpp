// Must not compile. Each line that ends in a message must give that error, and nothing else may.

#include <bquad/bquad.hpp>

namespace bq = bquad;

struct Shapeless {
  static bq::Index dimension() { return 1; }
};

// clang-format off
void misuse(const bq::Uniform& box, const bq::Density& density, const bq::Samples& samples, const bq::Stationary& own, const bq::Matrix& x) {
  bq::embed(bq::Matern32{}, box, bq::Analytic{});  // Analytic has no closed form for this kernel and measure; use Separable, Fft or Automatic
  bq::embed(bq::Periodic{}, box, bq::Separable{});  // Separable needs an RBF, Matern or rational quadratic kernel; use Fft or Automatic
  bq::embed(bq::Rbf{}, density, bq::Separable{});  // Separable needs independent inputs, a Gaussian or a mixture of those; use Fft or Automatic
  bq::embed(bq::Brownian{}, box, bq::Fft{});  // Fft needs a stationary kernel, one with at_lag(); use QuasiMonteCarlo or Automatic
  bq::Estimator{bq::Rbf{}, samples, bq::Fft{}};  // Fft needs a measure with density() and support(); use MonteCarlo or Automatic
  bq::embed(bq::Rbf{}, density, bq::MonteCarlo{});  // MonteCarlo needs a measure with sample() or from_unit_cube(); use Fft or Automatic
  bq::embed(bq::Rbf{}, density, bq::QuasiMonteCarlo{});  // QuasiMonteCarlo needs a measure with from_unit_cube(); use MonteCarlo, Fft or Automatic
  bq::integrate(x, x, Shapeless{});  // a measure needs density() and support(), from_unit_cube(), sample() or marginal(); add one of them
  bq::Estimator{own, box, bq::SparseSpectrum{}};  // SparseSpectrum needs a kernel with spectrum(); use Nystrom
  bq::Estimator{bq::Rbf{}, density, bq::SparseSpectrum{{}, bq::Analytic{}}};  // Analytic feature means need a measure with characteristic(); use Fft or Automatic
  bq::Estimator{own, box, bq::Equispaced{}};  // Equispaced needs an RBF or radial Matern kernel; use Nystrom or SparseSpectrum
  bq::Accumulator{own, box, bq::Fft{}};  // an Accumulator needs a low-rank policy; use SparseSpectrum, Nystrom or Equispaced
  bq::sample(own, x, {}, bq::Rff{});  // Rff needs a kernel with spectrum(); use Cholesky or PreconditionedCiq
  bq::sample(own, x, {}, bq::Nufft{});  // Nufft needs an RBF or radial Matern kernel; use PreconditionedCiq
}
// clang-format on
