// Kernel means against values found by other means.

#include <fstream>
#include <nlohmann/json.hpp>

#include "support/testing.hpp"

namespace {

double worst_error(const bq::Embedding& embedding, const Matrix& x, const Vector& z, double total) {
  return std::max(gap(embedding.at(x), z), gap(embedding.total(), total));
}

template <class K>
void check_reference(const K& kernel, const nlohmann::json& pair) {
  const std::map<std::string, bq::Marginal (*)(double, double)> makers{
      {"uniform", marginal::uniform},
      {"normal", marginal::normal},
      {"lognormal", marginal::lognormal<>},
      {"beta", [](double a, double b) { return marginal::beta(a, b); }}};
  std::vector<bq::Marginal> marginals;
  for (const auto& axis : pair["measure"]) {
    marginals.push_back(
        makers.at(axis["type"].get<std::string>())(axis["parameters"][0], axis["parameters"][1]));
  }
  const bq::Independent measure(marginals);
  const Vector z = vec(pair["z"].get<std::vector<double>>());
  Matrix x(z.size(), measure.dimension());
  for (Index i = 0; i < x.rows(); ++i) {
    x.row(i) = row(pair["x"][i].get<std::vector<double>>());
  }
  const auto check = [&](const bq::Embedding& embedding, double tolerance) {
    CAPTURE(kernel.name(), pair["measure"][0].dump(), x.cols(), embedding.method());
    const double error = worst_error(embedding, x, z, pair["zz"]);
    CHECK(error <= tolerance);
    CHECK(error <= embedding.error() + 2e-13);
  };
  check(bq::embed(kernel, measure), 1e-10);
  check(bq::embed(kernel, measure, bq::Separable{{.tolerance = 1e-12}}), 1e-12);
  check(bq::embed(kernel, measure, bq::MonteCarlo{{.samples = 8000}}), 0.03);
  check(bq::embed(kernel, measure, bq::QuasiMonteCarlo{{.samples = 8192}}), 2e-3);
  if (x.cols() <= 2) {
    check(bq::embed(kernel, measure, bq::Fft{{.tolerance = 1e-8}}), 1e-8);
    check(bq::embed(kernel, measure, bq::Fft<bq::Pchip>{{.tolerance = 1e-5}}), 1e-5);
  }
}

}  // namespace

TEST_CASE("every operator reproduces the reference table, within its own error", "[operators]") {
  const auto pairs =
      nlohmann::json::parse(std::ifstream(BQUAD_SOURCE_DIR "/tests/data/kernel_means.json"));
  REQUIRE(pairs.size() == 28);
  for (const auto& pair : pairs) {
    const auto lengths = pair["lengthscales"].get<std::vector<double>>();
    if (pair["kernel"] == "rbf") {
      check_reference(bq::Rbf{lengths}, pair);
    } else if (pair["kernel"] == "matern12") {
      check_reference(bq::Matern12{lengths}, pair);
    } else if (pair["kernel"] == "matern32") {
      check_reference(bq::Matern32{lengths}, pair);
    } else {
      check_reference(bq::Matern52{lengths}, pair);
    }
  }
}

TEST_CASE("a lengthscale for each axis", "[operators]") {
  const auto error = [](const auto& op) {
    return worst_error(bq::embed(bq::Rbf{{0.5, 2}}, bq::Uniform{{0, 0}, {1, 3}}, op),
                       row({0.25, 1}), vec(0.697058305090396), 0.647448984079091);
  };
  CHECK(error(bq::Analytic{}) < 1e-14);
  CHECK(error(bq::Fft{}) < 1e-10);
}

TEST_CASE("very long and very short lengthscales", "[operators]") {
  for (const bq::Embedding& embedding :
       {bq::embed(bq::Rbf{1e8}, unit_cube(1)), bq::embed(bq::Matern52{1e8}, unit_cube(1)),
        bq::embed(bq::Matern52{1e8}, unit_cube(1), bq::Separable{}),
        bq::embed(bq::Matern52{1e8}, unit_cube(1), bq::Fft{}),
        bq::embed(bq::Rbf{1e8}, unit_cube(1), bq::Fft{})}) {
    CHECK(worst_error(embedding, vec({0.3, 7}), vec({1, 1}), 1) < 1e-11);
  }
  CHECK(gap(bq::embed(bq::Rbf{1e8}, unit_cube(1)).at(vec(1e8 + 0.5))[0], std::exp(-0.5)) < 1e-14);
  const auto short_mean = [](const auto& op) {
    return bq::embed(bq::Matern32{0.03}, bq::Gaussian{0, 1}, op).at(vec(0.3))[0];
  };
  CHECK(gap(short_mean(bq::Automatic{}), 0.0264089133929217) < 1e-14);
  CHECK(gap(short_mean(bq::Separable{}), 0.0264089133929217) < 1e-10);
  CHECK(gap(short_mean(bq::Fft{}), 0.0264089133929217) < 1e-12);
}

TEST_CASE("an off-centre measure, by every operator", "[operators]") {
  const auto check = [](const auto& op, double tolerance) {
    CHECK(gap(bq::embed(bq::Rbf{1}, bq::Gaussian{1.5, 1}, op).total(), 0.577350269189626) <
          tolerance);
  };
  check(bq::Analytic{}, 1e-14);
  check(bq::Separable{}, 1e-14);
  check(bq::Automatic{}, 1e-14);
  check(bq::Fft{}, 1e-10);
  check(bq::Fft<bq::Pchip>{}, 1e-10);
  check(bq::QuasiMonteCarlo{}, 1e-5);
  check(bq::MonteCarlo{}, 5e-3);
}

TEST_CASE("the periodic kernel's mean is the same everywhere", "[operators]") {
  CHECK(worst_error(bq::embed(bq::Periodic{2}, unit_cube(1)), vec({0, 0.3, -41.7}),
                    Vector::Constant(3, 0.791017162139719), 0.791017162139719) < 1e-12);
}

TEST_CASE("closed forms match direct quadrature", "[operators]") {
  const auto check = [](const auto& kernel, const bq::Marginal& law, double lower, double upper) {
    const bq::Embedding embedding = bq::embed(kernel, bq::Independent{law}, bq::Analytic{});
    for (const double x : {0.2, 1.7, 3.4}) {
      const auto f = [&](double t) {
        return kernel(vec(x), vec(t)) * law.density(std::clamp(t, lower, upper));
      };
      const double kink = std::clamp(x, lower, upper);
      CHECK(gap(embedding.at(vec(x))[0],
                simpson(f, lower, kink, 1500) + simpson(f, kink, upper, 1500)) < 1e-10);
    }
    CHECK(gap(embedding.total(), simpson(
                                     [&](double t) {
                                       return embedding.at(vec(t))[0] *
                                              law.density(std::clamp(t, lower, upper));
                                     },
                                     lower, upper, 1000)) < 1e-9);
  };
  for (const double length : {0.2, 40.0}) {
    check(bq::ProductMatern12{length}, marginal::uniform(1, 3), 1, 3);
    check(bq::ProductMatern32{length, {.variance = 2}}, marginal::normal(1, 0.5), -3, 5);
    check(bq::ProductMatern52{length}, marginal::normal(1, 0.5), -3, 5);
    check(bq::AnovaMatern52{length}, marginal::uniform(1, 3), 1, 3);
  }
  check(bq::Brownian{}, marginal::uniform(1, 3), 1, 3);
}

TEST_CASE("a Lebesgue embedding carries the volume", "[operators]") {
  const bq::Embedding average = bq::embed(bq::Matern32{}, bq::Uniform{0, {2, 3}});
  CHECK(worst_error(bq::embed(bq::Matern32{}, bq::Lebesgue{0, {2, 3}}), row({1, 1}),
                    6 * average.at(row({1, 1})), 36 * average.total()) < 1e-13);
}

TEST_CASE("the paper's Figure 1 problem", "[operators]") {
  const Matrix x = 10 * bq::Random(1).uniforms(1000, 2).array() - 5;
  const Vector y = values(problems::two_gaussians, x);
  const bq::Gaussian measure{{0, 0}, 25};
  const Vector z = (-x.rowwise().squaredNorm() / 52).array().exp() / 26;
  const auto z_error = [&](const auto& op) {
    return (bq::embed(bq::Rbf{1}, measure, op).at(x) - z).norm() / z.norm();
  };
  const bq::Fft accurate{{.tolerance = 1e-13}};
  CHECK(z_error(accurate) < 1e-12);
  CHECK(z_error(bq::Fft<bq::Pchip>{{.grid = bq::FixedGrid{-15, 15, 124}}}) < 5e-5);
  const bq::Estimate exact = bq::Estimator{bq::Rbf{1}, measure, bq::Analytic{}}
                                 .condition(x, y, {.noise_variance = 0.1})
                                 .estimate();
  const bq::Estimate fft = bq::Estimator{bq::Rbf{1}, measure, accurate}
                               .condition(x, y, {.noise_variance = 0.1})
                               .estimate();
  CHECK(gap(fft.mean / exact.mean, 1) < 1e-13);
  CHECK(gap(std::pow(fft.sd / exact.sd, 2), 1) < 1e-9);
}
