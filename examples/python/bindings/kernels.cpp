#include "bindings.hpp"

namespace bindings {
namespace {

template <class K>
Kernel plain_kernel(const Vector& lengthscales, double variance, Index dimension) {
  return bq::run_time_kernel(K(lengthscales, {.variance = variance}), dimension);
}

/// One with a period or an effect on each axis.
template <class K>
Kernel shaped_kernel(const Vector& lengthscales, double variance, const Vector& shape,
                     Index dimension) {
  return bq::run_time_kernel(K(lengthscales, {variance, shape}), dimension);
}

Kernel spectral_mixture(const std::vector<std::tuple<double, Vector, Vector>>& given,
                        Index dimension) {
  std::vector<bq::SpectralPeak> peaks;
  for (const auto& [variance, lengthscales, frequency] : given) {
    peaks.push_back({variance, lengthscales, frequency});
  }
  return bq::run_time_kernel(bq::SpectralMixture(peaks), dimension);
}

std::vector<double> parameter_values(const Kernel& kernel, Index dimension) {
  std::vector<double> values;
  for (const bq::Parameter& parameter : kernel.parameters(dimension)) {
    values.push_back(parameter.value);
  }
  return values;
}

}  // namespace

void bind_kernels(nb::module_& module) {
  nb::class_<Kernel>(module, "Kernel")
      .def("covariance", &Kernel::operator())
      .def("parameters", parameter_values);

  module.def("rbf", plain_kernel<bq::Rbf>);
  module.def("matern12", plain_kernel<bq::Matern12>);
  module.def("matern32", plain_kernel<bq::Matern32>);
  module.def("matern52", plain_kernel<bq::Matern52>);
  module.def("product_matern12", plain_kernel<bq::ProductMatern12>);
  module.def("product_matern32", plain_kernel<bq::ProductMatern32>);
  module.def("product_matern52", plain_kernel<bq::ProductMatern52>);
  module.def("taper", plain_kernel<bq::Taper>);
  module.def("anova_rbf", shaped_kernel<bq::AnovaRbf>);
  module.def("anova_matern12", shaped_kernel<bq::AnovaMatern12>);
  module.def("anova_matern32", shaped_kernel<bq::AnovaMatern32>);
  module.def("anova_matern52", shaped_kernel<bq::AnovaMatern52>);
  module.def("periodic", shaped_kernel<bq::Periodic>);
  module.def("spectral_mixture", spectral_mixture);
  module.def("rational_quadratic", [](const Vector& lengthscales, double variance, double alpha,
                                      Index dimension) {
    return bq::run_time_kernel(bq::RationalQuadratic(lengthscales, {variance, alpha}), dimension);
  });
  module.def("cosines", [](const Matrix& frequencies, double variance, Index dimension) {
    return bq::run_time_kernel(bq::Cosines(frequencies, {variance}), dimension);
  });
  module.def("brownian", [](double variance, Index dimension) {
    return bq::run_time_kernel(bq::Brownian({.variance = variance}), dimension);
  });
  module.def("constant", [](double variance, Index dimension) {
    return bq::run_time_kernel(bq::Constant(variance), dimension);
  });
  module.def("stationary", [](const Function& function, const Vector& lengthscales, double variance,
                              Index dimension) {
    return bq::run_time_kernel(bq::Stationary(function, lengthscales, {variance}), dimension);
  });
  module.def("kernel_sum", [](const Kernel& left, const Kernel& right, Index dimension) {
    return bq::run_time_kernel(left + right, dimension);
  });
  module.def("kernel_product", [](const Kernel& left, const Kernel& right, Index dimension) {
    return bq::run_time_kernel(left * right, dimension);
  });
}

}  // namespace bindings
