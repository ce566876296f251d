#pragma once

#include <algorithm>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/training/fitting.hpp>
#include <bquad/models/warnings.hpp>
#include <cmath>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE void require_gram_memory(Index size, double matrices, std::size_t budget) {
  require_memory(text("the Gram matrix of ", size, " points"),
                 matrices * square(static_cast<double>(size)), budget, "",
                 {Remedy::sparse_spectrum, Remedy::nystrom, Remedy::equispaced});
}

/// With little noise, the solve magnifies an error in z violently, and clamping the variance would
/// hide a ruined mean. So where that error matters, this refines the operator, then sums over its
/// nodes directly, then adds jitter, keeping whichever gives the narrowest honest variance.
class GuardedIntegral {
 public:
  GuardedIntegral(std::shared_ptr<const ExactGp> gp, const MeansRule& rule)
      : gp_(std::move(gp)), means_(rule(gp_->kernel(), default_tolerance)) {
    values_ = means_.sampled ? means_.replicates(x()) : means_.single(x());
    posterior_ = gp_->integral(values_);
    if (dominated(0.01) && !means_.sampled) {
      refine(rule);
    }
    if (dominated(0.25) && means_.replicates && !means_.sampled) {
      adopt(gp_, means_.replicates(x()), 1);
    }
    if (dominated(1)) {
      add_jitter();
    }
  }

  [[nodiscard]] Solution solution() const {
    Estimate estimate = with_integral({.n = gp_->data().size(),
                                       .kernel = gp_->kernel().name(),
                                       .method = means_.method,
                                       .warnings = means_.warnings},
                                      posterior_);
    if (const double jitter = gp_->settings().jitter; jitter > 0) {
      warn(estimate.warnings, jitter_warning(jitter * gp_->kernel_scale() * gp_->amplitude() *
                                             square(gp_->data().scale)));
    }
    if (posterior_.model_variance < 0) {
      warn(estimate.warnings,
           advising("variance_clamped", {"The model's variance was lost in the error of the kernel "
                                         "means and was set to 0, so "
                                         "the sd rests on that error",
                                         {Remedy::more_noise},
                                         "tighten the tolerance"}));
    }
    // Rounding is not the operator's fault, and no option would lessen it.
    if (dominated(1) && (means_.sampled || means_.relative_error() > 1e-13)) {
      warn(estimate.warnings, operator_warning(means_.method));
    }
    return {.estimate = estimate,
            .weights = posterior_.weights,
            .kernel = gp_->kernel(),
            .amplitude = std::sqrt(gp_->amplitude()),
            .predict = [gp = gp_](const Points& points) { return gp->predict(points); },
            .leave_one_out = gp_->leave_one_out()};
  }

  [[nodiscard]] const ExactGp& gp() const { return *gp_; }

 private:
  [[nodiscard]] const Matrix& x() const { return gp_->data().x; }

  [[nodiscard]] bool dominated(double share) const {
    return posterior_.model_variance < 0 ||
           posterior_.numerical_variance > share * posterior_.statistical_variance();
  }

  bool adopt(std::shared_ptr<const ExactGp> gp, Replicates values, double gain_needed) {
    IntegralPosterior posterior = gp->integral(values);
    // A negative variance shows an error at least that large.
    const auto doubt = [](const IntegralPosterior& each) {
      return each.variance() + std::max(-each.model_variance, 0.0);
    };
    if (doubt(posterior) * gain_needed >= doubt(posterior_)) {
      return false;
    }
    gp_ = std::move(gp);
    values_ = std::move(values);
    posterior_ = std::move(posterior);
    return true;
  }

  void refine(const MeansRule& rule) {
    const double error = means_.relative_error();
    if (error > default_tolerance || error < 1e-14) {
      return;  // it has done all that it can
    }
    const double ratio = posterior_.model_variance < 0
                             ? 0
                             : posterior_.statistical_variance() / posterior_.numerical_variance;
    KernelMeans finer = rule(gp_->kernel(), std::max(1e-3 * error * ratio, 1e-15));
    if (adopt(gp_, finer.single(x()), 1)) {
      means_ = std::move(finer);
    }
  }

  void add_jitter() {
    ExactGp::Settings settings = gp_->settings();
    settings.amplitude = gp_->amplitude();
    const double least =
        std::max(settings.jitter + settings.noise.minCoeff() / gp_->kernel_scale(), 1e-14);
    const double most = means_.sampled ? 0 : 1e4 * values_.error / gp_->kernel_scale();
    for (settings.jitter = 100 * least; settings.jitter < most && dominated(1);
         settings.jitter *= 100) {
      adopt(shared_new<const ExactGp>(gp_->kernel(), gp_->data(), settings), values_, 2);
    }
  }

  std::shared_ptr<const ExactGp> gp_;
  KernelMeans means_;
  Replicates values_;
  IntegralPosterior posterior_;
};

BQUAD_INLINE Solution condition_exact(const AnyKernel& kernel, const MeansRule& rule,
                                      const Observations& data, const ConditionOptions& options) {
  require_gram_memory(data.size(), options.clip_eigenvalues ? 3 : 1, options.memory_budget);
  report(options.progress, "conditioning", 0.0);
  const auto gp = shared_new<const ExactGp>(
      kernel, data,
      ExactGp::Settings{.noise = data.noise, .clip_eigenvalues = options.clip_eigenvalues});
  report(options.progress, "conditioning", 0.5);
  Solution solution = GuardedIntegral(gp, rule).solution();
  if (options.clip_eigenvalues) {
    warn(solution.estimate.warnings,
         {"jitter",
          "The Gram matrix's eigenvalues were raised to a thousandth of the largest, which smooths "
          "the data. Turn clip_eigenvalues off for the textbook result."});
  }
  return solution;
}

BQUAD_INLINE std::shared_ptr<const ExactGp> fitted_gp(const Hyperparameters& found,
                                                      const Observations& data,
                                                      const Execution& execution) {
  const Nugget noise{data, found.log_nugget, variances(found.kernel, data.x).mean()};
  return shared_new<const ExactGp>(
      found.kernel, data,
      ExactGp::Settings{.noise = noise.kernel_scale * noise.relative_noise(),
                        .amplitude = data.noise_given() ? noise.amplitude(0) : 0,
                        .leave_one_out = true,
                        .execution = execution});
}

BQUAD_INLINE Solution with_fit_summary(Solution solution, const ExactGp& gp,
                                       const Hyperparameters& found) {
  const Observations& data = gp.data();

  Estimate& estimate = solution.estimate;
  estimate.degrees_of_freedom = data.noise_given() ? infinity : data.degrees_of_freedom();
  estimate.fit = {.lengthscales = lengthscales_of(found.kernel),
                  .signal_variance = gp.amplitude() * gp.kernel_scale(),
                  .noise_variance = data.noise_given()
                                        ? data.noise.mean()
                                        : gp.amplitude() * gp.settings().noise.mean()};
  summarise_leave_one_out(estimate.fit, solution.leave_one_out, data.y);
  if (const double floor = noise_floor(data.size()) * estimate.fit.signal_variance;
      data.noise_given() && floor > data.noise.minCoeff()) {
    warn(estimate.warnings, jitter_warning(floor * square(data.scale)));
  }
  warn_all(estimate.warnings, fit_warnings(found, data));
  return solution;
}

BQUAD_INLINE Solution fitted_solution(const std::shared_ptr<const ExactGp>& gp,
                                      const Hyperparameters& found, const MeansRule& rule) {
  const GuardedIntegral integral(gp, rule);
  return with_fit_summary(integral.solution(), integral.gp(), found);
}

BQUAD_INLINE Solution fit_exact(const AnyKernel& kernel, const MeansRule& rule, Observations data,
                                const Vector& spreads, const FitOptions& options) {
  require_gram_memory(data.size(), 2, options.memory_budget);
  const std::vector<Index> places = drop_copies(data);
  const Likelihood likelihood = exact_likelihood_on(options.execution);
  const Hyperparameters found = Search{likelihood, spreads, options}.run(kernel, data);
  Solution solution = fitted_solution(fitted_gp(found, data, options.execution), found, rule);
  restore_copies(solution, places);
  return solution;
}

}  // namespace bquad::detail
