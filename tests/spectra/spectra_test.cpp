#include <bquad/core/rows.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/spectra/features.hpp>
#include <bquad/spectra/spread.hpp>

#include "support/kernels.hpp"

TEST_CASE("the spectrum follows the lengthscale", "[spectra]") {
  bq::Random random(1);
  CHECK(gap(detail::column_spreads(
                detail::draw_frequencies(bq::Rbf{0.5}.spectrum(1), 40'000, 1, random))[0],
            2) < 0.03);
}

namespace {

/// How far the mean of cos(w.lag) is from the kernel's correlation, in two dimensions.
double kernel_gap(const detail::AnyKernel& kernel, const Matrix& frequencies) {
  const Matrix lags = bq::Random(1).uniforms(6, 2);
  return gap(
      detail::fourier_features(lags, frequencies).leftCols(frequencies.rows()).rowwise().mean(),
      detail::cross_covariance(kernel, lags, Matrix::Zero(1, 2)) / kernel.variance());
}

}  // namespace

TEST_CASE("frequencies drawn from a kernel's spectrum reproduce it", "[spectra]") {
  for (const detail::AnyKernel& kernel : every_kernel()) {
    if (const auto spectrum = kernel.spectrum()) {
      CAPTURE(kernel.name());
      bq::Random random(2);
      CHECK(kernel_gap(kernel, detail::draw_frequencies(*spectrum, 40'000, 2, random)) < 0.016);
      CHECK(kernel_gap(kernel, detail::spread_frequencies(*spectrum, 40'000, 2, random)) < 0.016);
    }
  }
}

TEST_CASE("spread frequencies reproduce a kernel better than independent ones", "[spectra]") {
  const bq::Rbf kernel{0.7};
  bq::Random random(3);
  double spread = 0;
  double independent = 0;
  for (int draw = 0; draw < 10; ++draw) {
    spread +=
        kernel_gap({kernel, 2}, detail::spread_frequencies(kernel.spectrum(2), 1024, 2, random));
    independent +=
        kernel_gap({kernel, 2}, detail::draw_frequencies(kernel.spectrum(2), 1024, 2, random));
  }
  CHECK(spread < independent / 4);
}

TEST_CASE("spectral densities transform back to their kernels", "[spectra]") {
  const std::vector<detail::AnyKernel> kernels{{bq::Rbf{0.7}, 1},
                                               {bq::Matern32{0.7}, 1},
                                               {bq::Matern52{2}, 1},
                                               {bq::RationalQuadratic{0.7, {.alpha = 2}}, 1},
                                               {bq::Taper{1.5}, 1},
                                               {bq::SpectralMixture{{1, 1, 2}, {3, 2, 0.5}}, 1},
                                               {bq::ProductMatern52{1} + bq::Rbf{2}, 1}};
  for (const detail::AnyKernel& kernel : kernels) {
    CAPTURE(kernel.name());
    const bq::Spectrum spectrum = kernel.spectrum().value_or(bq::Spectrum());
    const double transform =
        2 * simpson([&](double w) { return spectrum.density(vec(w)) * std::cos(0.4 * w); }, 0, 200);
    CHECK(gap(kernel.variance() * transform,
              detail::cross_covariance(kernel, vec(0.4), vec(0))(0, 0)) < 1e-6);
  }
}
