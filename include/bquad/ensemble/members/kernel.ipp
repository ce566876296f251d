#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/ensemble/records/kernels.hpp>
#include <bquad/ensemble/scale/solvers.hpp>
#include <bquad/kernels/erased/differentiated.hpp>
#include <bquad/models/exact.hpp>
#include <memory>
#include <utility>

namespace bquad::detail {

class KernelPrior final : public Prior {
 public:
  explicit KernelPrior(Hyperparameters found) : found_(std::move(found)) {}

  [[nodiscard]] std::shared_ptr<const Process> posterior(Observations data,
                                                         const AnyMeasure& measure, Solver solver,
                                                         const Settings& settings) const override {
    return kernel_process(found_, std::move(data), measure, solver, settings);
  }

  [[nodiscard]] Record record() const override {
    const auto* sloped = found_.kernel.as<Differentiated>();
    const Record record{
        {"family", "kernel"},
        {"kernel", kernel_record(sloped != nullptr ? sloped->within() : found_.kernel)},
        {"log_nugget", found_.log_nugget},
        {"converged", found_.converged}};
    return sloped != nullptr ? record.with("slope_noise", found_.kernel.parameters().back().value)
                             : record;
  }

  [[nodiscard]] const Hyperparameters* kernel() const override { return &found_; }

  [[nodiscard]] SharedPrior revised_for(const Observations& data,
                                        const Settings& settings) const override {
    const std::optional<Hyperparameters> refined = refined_kernel(found_, data, settings);
    return refined ? kernel_prior(*refined) : nullptr;
  }

 private:
  Hyperparameters found_;
};

BQUAD_INLINE SharedPrior kernel_prior(Hyperparameters found) {
  return shared_new<const KernelPrior>(std::move(found));
}

BQUAD_INLINE SharedPrior load_kernel_prior(const Record& record, const Loading& loading) {
  AnyKernel kernel = load_kernel(record["kernel"], loading.measure.dimension);
  if (loading.data.has_gradients()) {
    kernel = {
        Differentiated(kernel, require_positive("slope_noise", record["slope_noise"].number())),
        kernel.dimension() + stacked_columns};
  }
  return kernel_prior({.kernel = kernel,
                       .log_nugget = record["log_nugget"].number(),
                       .converged = record["converged"].flag()});
}

}  // namespace bquad::detail
