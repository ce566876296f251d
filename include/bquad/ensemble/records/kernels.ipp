#pragma once

#include <algorithm>
#include <bquad/ensemble/records/kernels.hpp>
#include <bquad/kernels/constant.hpp>
#include <bquad/kernels/cosines.hpp>
#include <bquad/kernels/erased/combination.hpp>
#include <bquad/kernels/erased/screened.hpp>
#include <bquad/kernels/erased/unordered.hpp>
#include <bquad/kernels/named.hpp>
#include <bquad/kernels/spectral_mixture.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Record kernel_record(const AnyKernel& kernel) {
  if (const auto* screened = kernel.as<Screened>()) {
    return {{"name", "screened"},
            {"axes", screened->axes()},
            {"within", kernel_record(screened->within())}};
  }
  if (const auto* unordered = kernel.as<Unordered>()) {
    return {{"name", "unordered"},
            {"axes", unordered->axes()},
            {"within", kernel_record(unordered->within())}};
  }
  if (const std::optional<Operands> pair = erased_operands(kernel)) {
    return {{"name", pair->are_added ? "sum" : "product"},
            {"left", kernel_record(pair->left)},
            {"right", kernel_record(pair->right)}};
  }
  const std::vector<std::string> names = NamedKernel::names();
  require<Unsupported>(kernel.as<Constant>() != nullptr || kernel.as<Cosines>() != nullptr ||
                           std::find(names.begin(), names.end(), kernel.name()) != names.end(),
                       "the kernel ", kernel.name(),
                       " is not built in, so a fit with it cannot be saved");
  return {{"name", kernel.name()}, {"parameters", values_of(kernel.parameters())}};
}

/// A kernel of this name with about so many parameters.
inline AnyKernel kernel_named(const std::string& name, Index parameters, Index dimension) {
  if (name == Constant::name()) {
    return {Constant(), dimension};
  }
  if (name == Cosines::name()) {
    return {Cosines(Matrix::Ones((parameters - 1) / dimension, dimension)), dimension};
  }
  if (name == SpectralMixture::name()) {
    const SpectralPeak peak{1, Vector::Ones(dimension), Vector::Ones(dimension)};
    const Index each = std::ssize(SpectralMixture{peak}.parameters(dimension));
    return {SpectralMixture(std::vector(parameters / each, peak)), dimension};
  }
  return NamedKernel(name).erased(dimension);
}

BQUAD_INLINE AnyKernel load_kernel(const Record& record, Index dimension) {
  const std::string& name = record["name"].words();
  if (name == "screened") {
    const std::vector<Index> axes = record["axes"].indices(dimension);
    require(!axes.empty(), "a kernel has no axes");
    return {Screened(load_kernel(record["within"], std::ssize(axes)), axes), dimension};
  }
  if (name == "unordered") {
    return with_categories(load_kernel(record["within"], dimension),
                           record["axes"].indices(dimension));
  }
  if (name == "sum" || name == "product") {
    return (name == "sum" ? erased_sum : erased_product)(load_kernel(record["left"], dimension),
                                                         load_kernel(record["right"], dimension));
  }
  const Record& parameters = record["parameters"];
  const AnyKernel kernel = kernel_named(name, parameters.values().size(), dimension);
  return kernel.with_parameters(parameters.numbers(std::ssize(kernel.parameters())));
}

}  // namespace bquad::detail
