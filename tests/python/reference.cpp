// Prints the results that test_same_as_cpp.py must match to the last bit: on each line, a name and
// its numbers. That file makes the same calls in the same order.

#include <bquad/bquad.hpp>
#include <iostream>

namespace python_reference {

namespace bq = bquad;
namespace marginal = bquad::marginal;
using bq::Matrix;
using bq::Vector;

void print(const std::string& name, const Matrix& values) {
  std::cout << name << std::hexfloat;
  for (const double value : values.reshaped<Eigen::RowMajor>()) {
    std::cout << ' ' << value;
  }
  std::cout << '\n';
}

void print(const std::string& name, const bq::Estimate& estimate) {
  print(name, Vector{{estimate.mean, estimate.sd, estimate.interval(0.9).lower}});
}

void print(const std::string& name, const bq::Quantity& quantity) {
  print(name, Vector{{quantity.value, quantity.interval(0.9).lower, quantity.interval(0.9).upper}});
}

/// It has no step that Python could round otherwise.
double ratio(const Vector& point) { return (point[0] + 2) / (point[1] + 3); }

Vector ratios(const Matrix& x) { return (x.col(0).array() + 2) / (x.col(1).array() + 3); }

void questions() {
  const bq::Independent measure{marginal::normal(0, 0.5), marginal::beta(2, 5)};
  const Matrix x = bq::sobol_design(measure, 32, 7);
  print("sobol_design", x);
  const bq::Surrogate s = bq::fit(x, ratios(x), measure, {.seed = 3});
  print("integral", s.integral());
  print("other", s.integral(bq::Uniform{0, {1, 0.5}}));
  print("predict", s.predict(x / 2).sd);
  print("leave_one_out", s.leave_one_out().mean);
  print("spread", s.spread());
  print("quantile", s.quantile(0.95));
  print("above", s.probability_above(0.7));
  print("below", s.probability_below(0.5));
  print("first", s.sensitivity().first[0]);
  print("total", s.sensitivity().total[1]);
  print("shapley", s.shapley()[1]);
  print("main_effect", s.main_effect(1, 0.25)[0]);
  print(
      "options",
      bq::integrate(x, ratios(x), measure,
                    {.noise_variance = 1e-4,
                     .fixed_lengthscales = {{1, 2.5}},
                     .model = {.kernel = bq::NamedKernel("matern32"), .method = bq::Method::fft}}));
}

void more_than_values() {
  const bq::Uniform square{0, {1, 1}};
  const Matrix many = bq::lattice_design(square, 8192, 4);
  print("lattice", bq::integrate(many, ratios(many), square));
  const Matrix x = bq::sobol_design(square, 32);
  const Matrix few = x.topRows(8);
  Matrix slopes = Matrix::Constant(8, 2, std::numeric_limits<double>::quiet_NaN());
  slopes.col(0) = 1 / (few.col(1).array() + 3);
  print("gradients", bq::integrate(few, ratios(few), square, {.gradients = slopes}));
  const bq::Surrogate s =
      bq::fit_levels({{x, ratios(x) + x.col(1)}, {few, ratios(few), 10}}, square, {.seed = 1});
  print("fit_levels", s.integral());
  print("priority", Vector{{s.levels()[0].priority}});
}

template <class M>
void integrate_over(const std::string& name, const M& measure) {
  const Matrix x = bq::sobol_design(measure, 24);
  print(name, bq::integrate(x, ratios(x), measure));
}

void measures() {
  const bq::Gaussian tilted{{0, 1}, {{0.25, 0.125}, {0.125, 0.25}}};
  const bq::Region triangle{Matrix{{0, 0}, {1, 0}, {0, 1}}};
  const bq::Marginal skewed = marginal::lognormal(bq::Moments{.mean = 2, .sd = 1});
  integrate_over("lebesgue", bq::Lebesgue{0, {1, 2}});
  integrate_over("gaussian", tilted);
  integrate_over("mixture", bq::GaussianMixture{{tilted, bq::Gaussian{{1, 1}, 0.125}}, {3, 1}});
  integrate_over("copula",
                 bq::Copula{{skewed, marginal::gumbel(1, 0.25)}, Matrix{{1, 0.5}, {0.5, 1}}});
  integrate_over("region", triangle);
  integrate_over("joint", bq::Joint(triangle, bq::Independent{skewed}, {2, 0}));
  integrate_over("levels", bq::Independent{marginal::discrete({1, 2, 4}, {1, 2, 1}),
                                           marginal::categorical({3, 1})});
  integrate_over("chain", bq::Samples{bq::sobol_design(tilted, 64), 1, {.chain = true}});
}

void runs() {
  const bq::Uniform square{0, {1, 1}};
  print("active", bq::integrate(ratio, square, {.max_evaluations = 24, .seed = 2}));
  const bq::Evidence evidence = bq::log_evidence(ratio, square, {.max_evaluations = 30});
  print("evidence", evidence);
  print("draws", evidence.draws(3, 1));
  print("rare", bq::probability_above(ratio, 0.95, square, {.max_evaluations = 16}));
  bq::Planner planner(square, {.seed = 5});
  const Matrix x = planner.ask(24);
  planner.tell(x, ratios(x));
  print("ask", planner.ask(2));
  print("greedy_design", bq::greedy_design(bq::Rbf{0.5}, square, 2, x, {.seed = 1}));
}

void estimators() {
  const bq::Uniform square{0, {1, 1}};
  const Matrix x = bq::sobol_design(square, 32);
  const bq::Matern52 kernel{{0.5, 2}, {.variance = 2}};
  const auto fitted = [&](const std::string& name, const auto& policy) {
    print(name, bq::Estimator{kernel, square, policy}.fit(x, ratios(x)).estimate());
  };
  fitted("separable", bq::Separable{{.tolerance = 1e-8}});
  fitted("pchip", bq::Fft<bq::Pchip>{{.grid = bq::FixedGrid{-1, 2, 64}}});
  fitted("monte_carlo", bq::MonteCarlo{{.samples = 1024, .seed = 4}});
  fitted("sparse_spectrum", bq::SparseSpectrum{});
  fitted("nystrom", bq::Nystrom{{.rank = 16}});
  print("quasi_monte_carlo", bq::embed(kernel, square, bq::QuasiMonteCarlo{}).at(x));

  const auto seasonal = 2 * bq::Rbf{5} * bq::Periodic{1, {.period = 0.5}} + bq::Matern32{0.25};
  const auto posterior = bq::Estimator{seasonal, square}.fit(x, ratios(x));
  print("expression", posterior.estimate());
  print("learned", posterior.kernel().right().lengthscales());
  print("weights", bq::Estimator{kernel, square}.condition(x, ratios(x)).weights());

  const bq::SampleOptions options{.noise_variance = 0.01, .seed = 6};
  print("sample", bq::sample(kernel, x, options).y);
  print("ciq", bq::sample_many(kernel, x, 2, options, bq::Ciq{})[1].y);
  print("rff", bq::sample(seasonal, x, options, bq::Rff{}).function->at(x));
  print("with_integral",
        Vector{{bq::sample_with_integral(kernel, square, x, 1, options)[0].integral}});
}

}  // namespace python_reference

int main() {
  python_reference::questions();
  python_reference::more_than_values();
  python_reference::measures();
  python_reference::runs();
  python_reference::estimators();
  return 0;
}
