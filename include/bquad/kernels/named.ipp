#pragma once

#include <bquad/kernels/axiswise.hpp>
#include <bquad/kernels/brownian.hpp>
#include <bquad/kernels/erased/combination.hpp>
#include <bquad/kernels/named.hpp>
#include <bquad/kernels/spectral_mixture.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <utility>

namespace bquad {

namespace detail {

struct KernelMaker {
  std::string name;
  AnyKernel (*make)(const Vector& lengthscales, double period);
};

template <class K>
KernelMaker by_lengthscales() {
  return {K::name(), [](const Vector& lengthscales, double /*period*/) {
            return AnyKernel(K(lengthscales), lengthscales.size());
          }};
}

inline std::vector<KernelMaker> kernel_makers() {
  return {by_lengthscales<Rbf>(),
          by_lengthscales<Matern12>(),
          by_lengthscales<Matern32>(),
          by_lengthscales<Matern52>(),
          by_lengthscales<RationalQuadratic>(),
          by_lengthscales<ProductMatern12>(),
          by_lengthscales<ProductMatern32>(),
          by_lengthscales<ProductMatern52>(),
          by_lengthscales<AnovaRbf>(),
          by_lengthscales<AnovaMatern12>(),
          by_lengthscales<AnovaMatern32>(),
          by_lengthscales<AnovaMatern52>(),
          by_lengthscales<Taper>(),
          {Periodic::name(),
           [](const Vector& lengthscales, double period) {
             return AnyKernel(Periodic(lengthscales, {.period = period}), lengthscales.size());
           }},
          {SpectralMixture::name(),
           [](const Vector& lengthscales, double period) {
             const Vector ones = Vector::Ones(lengthscales.size());
             return AnyKernel(SpectralMixture{{0.5, lengthscales, two_pi / period * ones},
                                              {0.5, lengthscales, 0 * ones}},
                              ones.size());
           }},
          {Brownian::name(), [](const Vector& lengthscales, double /*period*/) {
             return AnyKernel(Brownian(), lengthscales.size());
           }}};
}

}  // namespace detail

BQUAD_INLINE NamedKernel::NamedKernel(std::string_view name, const Numbers& lengthscales,
                                      const NamedKernelOptions& options)
    : name_(name) {
  std::string choices;
  for (const detail::KernelMaker& maker : detail::kernel_makers()) {
    choices += (choices.empty() ? "" : ", ") + maker.name;
    if (maker.name == name) {
      make_ = [make = maker.make,
               lengths =
                   detail::require_each("lengthscales", lengthscales, detail::require_positive),
               period = detail::require_positive("period", options.period)](Index dimension) {
        return make(detail::broadcast("lengthscales", lengths, dimension), period);
      };
    }
  }
  detail::require(static_cast<bool>(make_), "there is no kernel '", name, "'; choose from ",
                  choices);
}

BQUAD_INLINE NamedKernel::NamedKernel(detail::AnyKernel kernel)
    : name_(kernel.name()), make_([kernel = std::move(kernel)](Index dimension) {
        detail::require(dimension == kernel.dimension(), "the kernel is for ", kernel.dimension(),
                        " inputs, but the dimension is ", dimension);
        return kernel;
      }) {}

BQUAD_INLINE std::vector<std::string> NamedKernel::names() {
  std::vector<std::string> all;
  for (const detail::KernelMaker& maker : detail::kernel_makers()) {
    all.push_back(maker.name);
  }
  return all;
}

BQUAD_INLINE double NamedKernel::operator()(const Vector& a, const Vector& b) const {
  Matrix value(1, 1);
  erased(a.size()).tile(a.transpose(), b.transpose(), value);
  return value(0, 0);
}

BQUAD_INLINE std::vector<Parameter> NamedKernel::parameters(Index dimension) const {
  return erased(dimension).parameters();
}

BQUAD_INLINE NamedKernel NamedKernel::with_parameters(const Vector& values, Index dimension) const {
  return NamedKernel(erased(dimension).with_parameters(values));
}

BQUAD_INLINE NamedKernel NamedKernel::scaled(double factor) const {
  NamedKernel result = *this;
  result.make_ = [make = make_, factor = detail::require_positive("factor", factor)](
                     Index dimension) { return detail::erased_multiple(make(dimension), factor); };
  return result;
}

}  // namespace bquad
