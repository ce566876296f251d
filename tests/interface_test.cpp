// A program written against the whole public interface of release 0.1. It must compile and pass,
// unchanged, in every later release: add to it, but never edit what is here.

#include "support/testing.hpp"

namespace release_0_1 {

struct OwnKernel {
  double length = 1;
  double operator()(const Eigen::VectorXd& a, const Eigen::VectorXd& b) const {
    return std::exp(-(a - b).squaredNorm() / length);
  }
  [[nodiscard]] Eigen::VectorXd gradient(const Eigen::VectorXd& a, const Eigen::VectorXd& b) const {
    return Eigen::VectorXd::Constant(1, (*this)(a, b) * (a - b).squaredNorm() / (length * length));
  }
  [[nodiscard]] std::vector<bq::Parameter> parameters(bq::Index /*dimension*/) const {
    return {{.role = bq::Parameter::Role::shape, .value = length, .axis = 0}};
  }
  [[nodiscard]] static OwnKernel with_parameters(const Eigen::VectorXd& values,
                                                 bq::Index /*dimension*/) {
    return {values[0]};
  }
  [[nodiscard]] static std::string name() { return "own"; }
};

struct OwnMeasure {
  static bq::Index dimension() { return 2; }
  static double mass() { return 1; }
  static double density(const Eigen::VectorXd& /*x*/) { return 5; }
  static bq::Box support(double /*tail*/) {
    return {.lower = Eigen::Vector2d(0, 0), .upper = Eigen::Vector2d(1, 1)};
  }
  static Eigen::VectorXd from_unit_cube(const Eigen::VectorXd& u) { return u; }
  static std::complex<double> characteristic(const Eigen::VectorXd& w) {
    return bq::Uniform{0, {1, 1}}.characteristic(w);
  }
};

struct OwnProduct {
  static bq::Index dimension() { return 2; }
  static bool factors() { return true; }
  static bq::Marginal marginal(bq::Index /*axis*/) { return bq::marginal::uniform(0, 1); }
};

static_assert(bq::Kernel<OwnKernel> && bq::TrainableKernel<OwnKernel> &&
              bq::StationaryKernel<bq::Taper> && bq::SpectralKernel<bq::Periodic> &&
              bq::ProductKernel<bq::Brownian> && bq::SpectralDensity<bq::Spectrum> &&
              bq::Interpolator<bq::Lagrange>);
static_assert(bq::Measure<OwnMeasure> && bq::DensityMeasure<OwnMeasure> &&
              bq::QuantileMeasure<OwnMeasure> && bq::SampleableMeasure<OwnMeasure> &&
              bq::CharacteristicMeasure<OwnMeasure> && bq::ProductMeasure<OwnProduct> &&
              bq::Operator<bq::Fft<>, bq::Rbf, OwnMeasure>);
static_assert(std::derived_from<bq::Unsupported, std::exception> &&
              std::derived_from<bq::OverBudget, std::exception> &&
              std::derived_from<bq::Cancelled, std::exception> &&
              std::derived_from<bq::EvaluationError, std::exception>);

bool go_on(std::string_view /*stage*/, double /*fraction*/) { return true; }
double plane(const Eigen::VectorXd& x) { return x[0] + x[1]; }

void check_one(const bq::Estimate& e) {
  const auto [low, high] = e.interval(0.999);
  CAPTURE(e.kernel, e.method);
  CHECK((low < 1 && 1 < high && e.sd < 0.05 && e.numerical_error <= e.sd && e.model_sd >= 0 &&
         e.n > 0 && e.degrees_of_freedom > 1));
  for (const bq::Warning& warning : e.warnings) {
    CHECK((!warning.code.empty() && !warning.message.empty()));
  }
}

const bq::Uniform& square() {
  static const bq::Uniform measure{{0, 0}, {1, 1}};
  return measure;
}

TEST_CASE("0.1: estimators", "[interface]") {
  const Eigen::MatrixXd x = bq::sobol_design(square(), 64, 1);
  const Eigen::VectorXd y = x.rowwise().sum();
  const bq::Estimate e = bq::integrate(x, y, square(),
                                       {.noise_variance = 1e-8,
                                        .fixed_lengthscales = {{0, 2.0}},
                                        .seed = 1,
                                        .memory_budget = bq::default_memory_budget,
                                        .progress = go_on});
  check_one(e);
  const bq::FitSummary& fit = e.fit;
  CHECK((fit.lengthscales.size() == 2 && fit.signal_variance > 0 && fit.noise_variance > 0 &&
         fit.leave_one_out_rmse >= 0 && fit.leave_one_out_coverage > 0));
  check_one(bq::integrate_each(x, y, bq::Lebesgue{0, Eigen::Vector2d(1, 1)})[0]);
  check_one(bq::integrate(x, y, OwnProduct{}));
  check_one(bq::Estimator{OwnKernel{}, OwnMeasure{}}.fit(x, y).estimate());

  const auto check = [&](const auto& policy) {
    const bq::Estimator estimator{bq::Rbf{{1, 1}, {.variance = 2}}, OwnProduct{}, policy};
    const bq::Posterior<bq::Rbf> given = estimator.condition(x, y,
                                                             {.noise_variance = 1e-6,
                                                              .clip_eigenvalues = false,
                                                              .memory_budget = 1U << 30U,
                                                              .progress = go_on});
    check_one(given.estimate());
    const auto fitted = estimator.fit(x, y,
                                      {.noise_variance = {},
                                       .fixed_lengthscales = {},
                                       .learn_mean_and_amplitude = true,
                                       .optimiser = bq::Bfgs{.max_steps = 99},
                                       .seed = 1,
                                       .memory_budget = 1U << 30U,
                                       .progress = go_on});
    check_one(fitted.estimate());
    const bq::Prediction prediction = fitted.predict(x);
    CHECK((prediction.mean.size() == prediction.sd.size() && fitted.weights().size() == 64 &&
           fitted.kernel().variance() > 0 && fitted.leave_one_out().mean.size() == 64 &&
           fitted.basis().cols() <= 2));
  };
  check(bq::Analytic{});
  check(bq::Separable{{.tolerance = 1e-12}});
  check(bq::Fft{{.tolerance = 1e-12, .grid = std::nullopt, .memory_budget = 1U << 28U}});
  check(bq::Fft{{.grid = bq::FixedGrid{.lower = 0, .upper = 1, .nodes = 100}}, bq::Pchip{}});
  check(bq::MonteCarlo{
      {.samples = 10000, .tolerance = std::nullopt, .seed = 1, .memory_budget = 1U << 28U}});
  check(bq::QuasiMonteCarlo{{.samples = 4096}});
  check(bq::Automatic{{.tolerance = 1e-9, .seed = 1, .memory_budget = 1U << 28U}});
  check(bq::SparseSpectrum{{.frequencies = 30, .learn_frequencies = false, .seed = 1},
                           bq::Analytic{}});
  check(bq::Nystrom{{.rank = 30, .inducing_points = {}, .train = false}, bq::Separable{}});
  check(bq::Equispaced{{.tolerance = 1e-11, .bounds = square().support(0)}, bq::Analytic{}});

  bq::Accumulator sums{bq::Rbf{}, OwnMeasure{}, bq::SparseSpectrum{}, bq::default_memory_budget};
  const bq::Accumulator none = sums;
  sums.add(x, y);
  sums.merge(none);
  bq::StreamedPosterior streamed = sums.fit(1e-6);
  streamed.recheck(x, y);
  check_one(streamed.estimate());
  CHECK((sums.size() == 64 && sums.condition(1e-6).predict(x).mean.size() == 64));
}

TEST_CASE("0.1: kernels and measures", "[interface]") {
  const Eigen::VectorXd zero = Eigen::VectorXd::Zero(1);
  const auto all = bq::Matern12{} + bq::Matern32{1} + bq::Matern52{1} +
                   bq::RationalQuadratic{1, {.variance = 1, .alpha = 2}} +
                   bq::ProductMatern12{} * bq::ProductMatern32{} * bq::ProductMatern52{} +
                   bq::AnovaRbf{1, {.variance = 1, .effect = 2}} * bq::AnovaMatern12{} +
                   bq::AnovaMatern32{} * bq::AnovaMatern52{} +
                   bq::Periodic{1, {.variance = 1, .period = 2}} * bq::Taper{1};
  CHECK(std::abs(all(zero, zero) - 8) < 1e-12);
  const bq::Sum<bq::Cosines, bq::Constant> sum =
      bq::Cosines{Eigen::MatrixXd::Ones(1, 1), {.variance = 1}} + 2 * bq::Constant{1};
  CHECK((sum.left().frequencies().size() == 1 && sum.right().variance() == 2 &&
         sum.gradient(zero, zero).size() == std::ssize(sum.parameters(1))));
  CHECK(bq::SpectralMixture{bq::SpectralPeak{.variance = 1, .lengthscales = 1, .frequency = 2}}
            .peaks()
            .size() == 1);
  CHECK(bq::Stationary{
            [](const Eigen::VectorXd& lag) { return std::exp(-lag.norm()); }, 2, {.variance = 3}}
            .at_lag(zero) == 3);
  bq::Random random(1, 2);
  CHECK((bq::Rbf{}.spectrum(1).sample(random).size() == 1 &&
         bq::Rbf{}.spectrum(1).density(zero) > 0 && random.uniform() < 1 && random.gamma(2) > 0 &&
         std::isfinite(random.normal())));

  namespace m = bq::marginal;
  const bq::Independent inputs{std::vector<bq::Marginal>{
      m::uniform(0, 1), m::normal(0, 1), m::lognormal(0, 1), m::beta(2, 2), m::beta(2, 2, 0, 3),
      m::gamma(2, 1), m::exponential(1), m::weibull(2, 1), m::triangular(0, 1, 2),
      m::truncated_normal(0, 1, -1, 1), m::student_t(5), m::student_t(5, 0, 2)}};
  const bq::Embedding embedding = bq::embed(bq::Rbf{3}, inputs);
  CHECK((embedding.at(random.uniforms(2, 12)).size() == 2 &&
         embedding.total() > embedding.error() && !embedding.method().empty() &&
         embedding.warnings().empty()));
  const bq::Gaussian normal{{0}, Eigen::MatrixXd::Identity(1, 1)};
  const bq::Density bare{[&](const Eigen::VectorXd& t) { return normal.density(t); }, -9, 9};
  for (const bq::Embedding& each :
       {bq::embed(bq::Rbf{}, bq::GaussianMixture{{normal, normal}, {1, 2}}),
        bq::embed(bq::Rbf{}, bare),
        bq::embed(bq::Rbf{}, bq::Samples{bq::sobol_design(normal, 1024), 1})}) {
    CHECK(std::abs(each.total() - 1 / std::sqrt(3)) < 1e-3);
  }
  CHECK(std::string(bq::version) >= "0.1");
}

TEST_CASE("0.1: samplers", "[interface]") {
  const Eigen::MatrixXd x = bq::Random(1).normals(20, 2);
  const bq::SampleOptions options{.noise_variance = 1e-2,
                                  .total_variation = 0.01,
                                  .seed = 1,
                                  .memory_budget = 1U << 28U,
                                  .progress = go_on};
  const std::vector<bq::Draw> draws{
      bq::sample(bq::Rbf{}, x, options), bq::sample(bq::Rbf{}, x, options, bq::Cholesky{}),
      bq::sample(bq::Rbf{}, x, options, bq::Nufft{}),
      bq::sample(bq::Rbf{}, x, options, bq::Ciq{{.quadrature_points = 12, .iterations = 60}}),
      bq::sample_many(
          bq::Rbf{}, x, 2, options,
          bq::PreconditionedCiq{{.quadrature_points = 12, .iterations = 60, .rank = 5}})[1]};
  for (const bq::Draw& draw : draws) {
    CHECK((draw.y.size() == 20 && draw.total_variation_bound <= 0.01 && !draw.method.empty() &&
           draw.iterations + draw.rank > 0 && draw.warnings.empty()));
  }
  const std::optional<bq::RandomFunction> f =
      bq::sample(bq::Rbf{}, x, {}, bq::Rff{{.features = 64}}).function;
  CHECK((f && f->at(x).size() == 20 &&
         std::isfinite((*f)(Eigen::Vector2d(0, 0)) + f->integral(OwnMeasure{}))));
  CHECK(std::isfinite(
      bq::sample_with_integral(bq::Rbf{}, square(), x, 1, options, bq::Ciq{})[0].integral));
  const bq::EigenvectorTest test = bq::eigenvector_test(bq::Rbf{}, x, 1e-2, draws);
  CHECK((test.p_value <= 1 && test.least_variance_ratio < test.greatest_variance_ratio &&
         bq::whitened_rejection_rate(bq::Rbf{}, x, 1e-2, draws) <= 1));
  const bq::lemma::Setting setting{
      .n = 100, .noise_variance = 0.1, .total_variation = 0.1, .kernel_variance = 1};
  CHECK(bq::lemma::rff_features(setting, 0.1) > bq::lemma::ciq_iterations(setting));
  CHECK(bq::lemma::quadrature_points(setting) *
            bq::lemma::preconditioned_ciq_iterations(setting, 0.1, 1) *
            bq::lemma::indistinguishability(0.1) >
        0);
}

TEST_CASE("0.1: the execution option", "[interface]") {
  const bq::Execution cpu;
  const Eigen::MatrixXd x = bq::sobol_design(square(), 32);
  const auto fitted = [&](const auto& policy) {
    return bq::Estimator{bq::Rbf{}, square(), policy}
        .fit(x, x.rowwise().sum(), {.execution = cpu})
        .estimate();
  };
  check_one(fitted(bq::QuasiMonteCarlo{{.samples = 4096, .execution = cpu}}));
  check_one(fitted(bq::Fft{{.execution = cpu}}));
  check_one(fitted(bq::SparseSpectrum{{.frequencies = 10, .execution = cpu}}));
  const bq::SampleOptions options{.noise_variance = 1e-2};
  CHECK(bq::sample(bq::Rbf{}, x, options, bq::Ciq{{.execution = cpu}}).warnings.empty());
  CHECK(bq::sample(bq::Rbf{}, x, options, bq::PreconditionedCiq{{.execution = cpu}})
            .warnings.empty());
  CHECK(bq::sample(bq::Rbf{}, x, options, bq::Rff{{.execution = cpu}})
            .function->at(x, cpu)
            .allFinite());
}

TEST_CASE("0.1: chosen points", "[interface]") {
  const Eigen::MatrixXd x = bq::greedy_design(bq::Rbf{}, square(), 4, bq::sobol_design(square(), 4),
                                              {.noise_variance = 1e-6, .seed = 1});
  const bq::ActiveEstimate run = bq::integrate(plane, square(),
                                               {.max_evaluations = 30,
                                                .absolute_tolerance = 0,
                                                .relative_tolerance = 0,
                                                .known = {.x = x, .y = x.rowwise().sum()},
                                                .seed = 1,
                                                .progress = go_on});
  check_one(run);
  CHECK(run.stopped == bq::Stop::max_evaluations);
  bq::Planner planner(square(), {.noise_variance = 1e-8, .seed = 1});
  planner.expect(x);
  planner.tell(run.x, run.y);
  check_one(planner.estimate());
  CHECK((planner.ask(2).rows() == 2 && planner.x().rows() == planner.y().size()));
  CHECK(std::abs(bq::log_evidence(plane, square(), {.max_evaluations = 60}).mean -
                 2 * std::log(std::expm1(1))) < 0.01);
}

}  // namespace release_0_1

namespace release_0_2 {

using release_0_1::check_one;
using release_0_1::square;

TEST_CASE("0.2: a surrogate", "[interface]") {
  const Eigen::MatrixXd x = bq::sobol_design(square(), 32);
  const bq::Surrogate s = bq::fit(x, x.rowwise().sum(), square(),
                                  {.seed = 1,
                                   .model = {.kernel = bq::NamedKernel("rbf", 1, {.period = 1}),
                                             .method = bq::Method::nystrom,
                                             .tolerance = 1e-8,
                                             .rank = 20,
                                             .learn_frequencies = false},
                                   .input_names = {"a", "b"}});
  check_one(s.integral());
  check_one(s.integral(square()));
  CHECK((s.predict(s.x()).sd.size() == 32 && s.leave_one_out().mean.size() == s.y().size()));
  const bq::MemberSummary member = s.members().front();
  CHECK((!member.name.empty() && member.weight == 1 && member.mean > member.sd));
  bq::Planner planner(square());
  planner.tell(s.x(), s.y());
  check_one(planner.surrogate().integral());
}

TEST_CASE("0.2: a stream", "[interface]") {
  Eigen::MatrixXd table(32, 3);
  table.leftCols(2) = bq::sobol_design(square(), 32);
  table.col(2) = table.leftCols(2).rowwise().sum();
  bool done = false;
  const bq::RowStream stream{
      .read = [&] { return std::exchange(done, true) ? Eigen::MatrixXd() : table; },
      .rewind = [&] { done = false; },
      .fraction = [&] { return done ? 1.0 : 0.0; }};
  check_one(bq::fit_stream(stream, square(), {.seed = 1}).front().integral());
}

TEST_CASE("0.2: the other questions", "[interface]") {
  const Eigen::MatrixXd x = bq::sobol_design(square(), 32);
  const bq::Surrogate s = bq::fit(x, x.rowwise().sum(), square());
  const bq::Sensitivity indices = s.sensitivity();
  for (const bq::Quantity& half :
       {s.probability_above(1), s.probability_below(1), s.quantile(0.125), indices.first[0],
        indices.total[1], s.main_effect(0, 0)[0]}) {
    const bq::Interval interval = half.interval(0.9);
    CHECK((std::abs(half.value - 0.5) < 0.01 && interval.lower <= interval.upper &&
           half.warnings.empty()));
  }
  CHECK(s.spread().interval().lower > 0.4);
}

TEST_CASE("0.2: more kinds of input", "[interface]") {
  const bq::Moments moments{.mean = 0.5, .sd = 0.1};
  for (const bq::Marginal& law :
       {bq::marginal::uniform(moments), bq::marginal::normal(moments),
        bq::marginal::lognormal(moments), bq::marginal::loguniform(moments),
        bq::marginal::gumbel(moments), bq::marginal::gamma(moments), bq::marginal::weibull(moments),
        bq::marginal::beta(moments, 0, 1), bq::marginal::gumbel(0.5, 0.01),
        bq::marginal::loguniform(0.25, 1), bq::marginal::discrete({0.5, 2}, {3, 1})}) {
    CHECK(std::abs(law.quantile(0.5) - 0.5) < 0.05);
  }
  const bq::Marginal unit = bq::marginal::uniform(0, 1);
  const bq::Copula copula{{unit, unit}, Eigen::MatrixXd{{1, 0.5}, {0.5, 1}}};
  const bq::Region region{Eigen::MatrixXd{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  CHECK(
      (region.area() == 1 && region.rings().size() == 1 && copula.score_correlation()(0, 1) > 0.5));
  const Eigen::MatrixXd x = bq::sobol_design(square(), 32);
  const bq::Surrogate s =
      bq::fit(x, x.rowwise().sum(), copula, {.failed_points = Eigen::MatrixXd(0, 2)});
  check_one(s.integral(region));
  check_one(s.integral(
      bq::Joint(bq::Independent{unit}, bq::Independent{bq::marginal::categorical({1, 1})}, {1})));
  CHECK(
      (s.shapley().size() == 2 && bq::Samples(x, 1, bq::SamplesOptions{.chain = true}).is_chain()));
  bq::Planner planner(region);
  planner.tell_failed(x.topRows(1));
  CHECK((planner.ask().rows() == 1 && bq::most_levels < bq::Region::most_vertices));
}

TEST_CASE("0.2: evidence", "[interface]") {
  const bq::EvidenceOptions options{.seed = 1, .planned_evaluations = 60};
  bq::EvidencePlanner planner(square(), options);
  planner.expect(Eigen::MatrixXd::Constant(1, 2, 0.5));
  while (planner.y().size() < 60) {
    const Eigen::MatrixXd x = planner.ask(10);
    planner.tell(x, x.rowwise().sum());
  }
  planner.tell_failed(Eigen::MatrixXd::Constant(1, 2, 1e-3));
  CHECK(planner.is_refining());
  for (const bq::Evidence& z :
       {planner.estimate(), bq::log_evidence(planner.x(), planner.y(), square(), options),
        bq::log_evidence([](const Eigen::VectorXd& x) { return x.sum(); }, square())}) {
    const bq::ActiveEstimate& as_before = z;
    CHECK(std::abs(as_before.mean - 2 * std::log(std::expm1(1))) < 0.01);
    CHECK(z.draws(5, 1).rows() == z.draws(5).rows());
  }
}

TEST_CASE("0.2: probabilities from chosen points", "[interface]") {
  const auto sum = [](const Eigen::VectorXd& x) { return x.sum(); };
  const bq::ActiveQuantity below = bq::probability_below(sum, 1, square(), {.max_evaluations = 20});
  const bq::ActiveQuantity above =
      bq::probability_above(sum, 1, square(), {.max_evaluations = 1, .known = below});
  CHECK((above.stopped == bq::Stop::max_evaluations && above.x.rows() == above.y.size()));
  bq::ProbabilityPlanner planner(bq::ThresholdSide::above, 1, square(),
                                 bq::ProbabilityOptions{.seed = 1});
  planner.tell(below.x, below.y);
  planner.expect(planner.ask(2));
  planner.tell_failed(planner.x().topRows(0));
  for (const bq::Quantity& half : std::vector<bq::Quantity>{below, above, planner.estimate()}) {
    CHECK(std::abs(half.value - 0.5) < 0.02);
  }
  CHECK((planner.y().size() == 20 && bq::ThresholdSide::below != bq::ThresholdSide::above));
}

TEST_CASE("0.2: gradients and levels", "[interface]") {
  const Eigen::MatrixXd x = bq::sobol_design(square(), 12);
  const Eigen::VectorXd y = x.rowwise().sum();
  const Eigen::MatrixXd ones = Eigen::MatrixXd::Ones(12, 2);
  check_one(bq::integrate(x, y, square(), {.gradients = ones}));
  check_one(bq::fit_levels({{x, 2 * y}, {x, y}}, square()).integral());
  const bq::Level fine{.x = x, .y = y, .cost = 10, .noise_variance = 0, .gradients = ones};
  const bq::LevelSummary last =
      bq::fit_levels({{x, y}, fine}, square(), {.seed = 1}).levels().back();
  CHECK((last.n == 12 && std::abs(last.mean - 1) < 1e-6 && last.sd < 1e-6));
  CHECK((last.variance_share <= 1 && last.priority <= 1));
}

TEST_CASE("0.2: kernels and measures that are chosen at run time", "[interface]") {
  const bq::RunTimeMeasure measure(square());
  const bq::NamedKernel kernel = bq::run_time_kernel(bq::Constant{1}, measure.dimension());
  CHECK(bq::embed(kernel, measure).total() == measure.mass());
  CHECK((measure.factors() && measure.marginal(1).cdf(1) == 1));
  CHECK(measure.from_unit_cube(Eigen::Vector2d(0.5, 0.5)).sum() == 1);
}

TEST_CASE("0.2: lattices", "[interface]") {
  const Eigen::MatrixXd x = bq::lattice_design(square(), 8192, 1);
  const bq::Estimate estimate = bq::integrate(x, x.rowwise().sum(), square());
  CHECK((estimate.method == "lattice" && std::abs(estimate.mean - 1) < 1e-6));
}

TEST_CASE("0.2: where the default runs", "[interface]") {
  const Eigen::MatrixXd x = bq::sobol_design(square(), 12);
  check_one(bq::integrate(x, x.rowwise().sum(), square(), {.execution = bq::Execution()}));
}

TEST_CASE("0.2: several outputs and scenarios", "[interface]") {
  const Eigen::MatrixXd x = bq::sobol_design(square(), 12);
  const bq::Outputs outputs = bq::fit_outputs(x, x, square(), {.seed = 1});
  CHECK((outputs.size() == 2 && outputs.x() == x && outputs.ys() == x));
  CHECK(std::abs(outputs.probability_within(0.5, 2).value - 0.25) < 0.01);
  CHECK(
      outputs.without_noise().under(outputs.measure()).probabilities_within({0.5, 0.5}, 2).size() ==
      2);
  CHECK(outputs.given(0, 0.5).draws(x, 3, 1)[1].rows() == 3);
  const bq::Surrogate sum = outputs.derived([](const Eigen::VectorXd& run) { return run.sum(); });
  CHECK(std::abs(sum.under(square()).given(0, 0.5).integral().mean - 1) < 1e-4);
  CHECK(sum.difference(square(), square()).mean == 0);
  CHECK(sum.draws(x, 2, 1).cols() == 12);
  CHECK(sum.sensitivity({{0, 1}, {1}}).first[0].value > 0.99);
}

}  // namespace release_0_2
