#include "methods.hpp"

#include <bquad/integrate.hpp>
#include <bquad/models/low_rank/sparse_spectrum.hpp>

namespace programs {
namespace {

namespace detail = bquad::detail;

bool is_low_rank(const std::string& method) {
  return method == "ssbq" || method == "nystrom" || method == "equispaced";
}

detail::MeansRule operator_rule(const ModelChoice& choice, const detail::AnyMeasure& measure) {
  const bquad::SamplingOptions sampling{
      .tolerance = choice.tolerance, .seed = choice.seed, .memory_budget = choice.memory_budget};
  const bquad::FftOptions fft{.tolerance = choice.tolerance, .memory_budget = choice.memory_budget};
  const std::map<std::string, detail::MeansRule> rules{
      {"analytic", detail::means_rule(bquad::Analytic(), measure)},
      {"separable", detail::means_rule(bquad::Separable({choice.tolerance}), measure)},
      {"fft", detail::means_rule(bquad::Fft<>(fft), measure)},
      {"fft-pchip", detail::means_rule(bquad::Fft<bquad::Pchip>(fft), measure)},
      {"mc", detail::means_rule(bquad::MonteCarlo(sampling), measure)},
      {"qmc", detail::means_rule(bquad::QuasiMonteCarlo(sampling), measure)},
  };
  const auto found = rules.find(choice.method);
  return found != rules.end()
             ? found->second
             : detail::means_rule(
                   bquad::Automatic({choice.tolerance, choice.seed, choice.memory_budget}),
                   measure);
}

}  // namespace

bool Method::can_stream() const { return choice.method == "auto" || is_low_rank(choice.method); }

detail::AnyKernel Method::kernel() const {
  return make_kernel(choice.kernel == "auto" ? "rbf" : choice.kernel,
                     Vector::Ones(measure.dimension), choice.period);
}

detail::LowRankRecipe Method::recipe(double rows) const {
  const detail::MeansRule rule = operator_rule(choice, measure);
  detail::LowRankRecipe recipe;
  if (choice.method == "ssbq") {
    recipe = detail::sparse_spectrum_recipe(
        {choice.size.value_or(bquad::SparseSpectrumOptions().frequencies), choice.learn_frequencies,
         choice.seed},
        measure,
        detail::feature_rule(
            bquad::Automatic({.seed = choice.seed, .memory_budget = choice.memory_budget}),
            measure));
  } else if (choice.method == "nystrom") {
    recipe =
        detail::nystrom_recipe({choice.size.value_or(bquad::NystromOptions().rank)}, measure, rule);
  } else if (choice.method == "equispaced") {
    recipe = detail::equispaced_recipe({choice.tolerance}, measure, rule);
  } else {
    recipe = detail::large_data_recipe(measure, rule, rows);
  }
  return choice.kernel == "auto" ? detail::with_chosen_kernel(recipe, measure) : recipe;
}

detail::Solution Method::solve(const Matrix& x, const Vector& y) const {
  if (is_low_rank(choice.method) ||
      (choice.method == "auto" && x.rows() > detail::largest_exact_default)) {
    return detail::fit_model(detail::low_rank_model(recipe(static_cast<double>(x.rows()))),
                             kernel(), measure, x, y, options);
  }
  if (choice.kernel != "auto") {
    return detail::fit_model(detail::exact_model(operator_rule(choice, measure)), kernel(), measure,
                             x, y, options);
  }
  const detail::Ensemble ensemble(
      measure, [this](const detail::AnyMeasure& warped) { return operator_rule(choice, warped); },
      options);
  return detail::fit_with([&](const detail::Observations& data,
                              const Vector& spreads) { return ensemble.solve(data, spreads); },
                          kernel(), measure, x, y, options);
}

}  // namespace programs
