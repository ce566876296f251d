// Curves, joint yields and differences of scenarios, and what the questions cost beside a fit.

#include <sys/resource.h>

#include <bquad/core/rows.hpp>
#include <bquad/numerics/empirical.hpp>
#include <ctime>

#include "problems/curves.hpp"
#include "suites.hpp"

namespace problems {
namespace {

double processor_seconds(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// A product of Gauss rules with about so many points, each on a few panels of an input's
/// quantiles.
bq::detail::WeightedPoints gauss_product(const bq::Independent& measure, double count) {
  constexpr int order = 8;
  const Index dimension = measure.dimension();
  const auto panels =
      static_cast<Index>(std::lround(std::pow(count, 1 / static_cast<double>(dimension)) / order));
  const bq::detail::LineRule& rule = bq::detail::gauss_legendre(order);
  const auto size = static_cast<Index>(std::round(std::pow(panels * order, dimension)));
  bq::detail::WeightedPoints set{Matrix(size, dimension), Vector::Ones(size)};
  for (Index row = 0; row < size; ++row) {
    for (Index axis = 0, rest = row; axis < dimension; ++axis, rest /= panels * order) {
      const Index panel = rest / order % panels;
      set.points(row, axis) = measure.marginal(axis).quantile(
          (static_cast<double>(panel) + rule.nodes[rest % order]) / static_cast<double>(panels));
      set.weights[row] *= rule.weights[rest % order];
    }
  }
  set.weights /= set.weights.sum();
  return set;
}

struct Coverage {
  int held = 0;
  int count = 0;

  template <class Answer>
  void add(const Answer& answer, double truth) {
    const auto [lower, upper] = answer.interval();
    held += lower <= truth && truth <= upper ? 1 : 0;
    ++count;
  }
  [[nodiscard]] double percent() const { return 100.0 * held / count; }
};

void ask_about_output(const bq::Surrogate& output) {
  (void)output.integral();
  (void)output.quantile(0.05);
  (void)output.quantile(0.95);
  (void)output.sensitivity();
}

// Every tenth output is also fitted alone. Errors are in sds of their own output.
void measure_curve(const CurveProblem& problem, Seeds seeds) {
  constexpr Index outputs = 100;
  const bq::detail::WeightedPoints rule = gauss_product(problem.measure, 1e5);
  const Vector means = problem.values(rule.points, outputs).transpose() * rule.weights;
  const Matrix many = problem.values(points(problem.measure, 1 << 17, 12345), outputs);
  const Vector even = Vector::Ones(many.rows());
  const Vector peaks = many.cwiseAbs().rowwise().maxCoeff();
  std::vector<bq::detail::EmpiricalLaw> laws;
  for (Index output = 0; output < outputs; ++output) {
    laws.emplace_back(many.col(output), even);
  }
  const bq::detail::EmpiricalLaw peak_law(peaks, even);
  std::vector<double> errors;
  std::vector<double> separate_errors;
  Coverage of_means;
  Coverage of_quantiles;
  Coverage of_peaks;
  int not_positive = 0;
  double together = 0;
  double alone = 0;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    const Matrix x = points(problem.measure, 80 + 60 * static_cast<Index>(seed % 3), seed,
                            seed % 2 == 0 ? Design::sobol : Design::random);
    const Matrix ys = problem.values(x, outputs);
    std::optional<bq::Outputs> fitted;
    together += processor_seconds(
        [&] { fitted = bq::fit_outputs(x, ys, problem.measure, {.seed = seed}); });
    const bq::Outputs& curve = fitted.value();
    for (Index output = 0; output < outputs; ++output) {
      together += processor_seconds([&] { ask_about_output(curve[output]); });
      of_means.add(curve[output].integral(), means[output]);
      for (const double probability : {0.05, 0.95}) {
        const bq::Quantity quantile = curve[output].quantile(probability);
        of_quantiles.add(quantile, laws[output].quantile(probability));
        not_positive += laws[output].quantile(0) > 0 && quantile.value <= 0 ? 1 : 0;
      }
      if (output % 10 == static_cast<Index>(seed % 10)) {
        errors.push_back(std::abs(curve[output].integral().mean - means[output]) /
                         laws[output].sd());
        alone += processor_seconds([&] {
                   const bq::Surrogate own = bq::fit(x, ys.col(output), problem.measure);
                   ask_about_output(own);
                   separate_errors.push_back(std::abs(own.integral().mean - means[output]) /
                                             laws[output].sd());
                 }) /
                 10;
      }
    }
    const bq::Surrogate peak =
        curve.derived([](const Vector& run) { return run.cwiseAbs().maxCoeff(); });
    of_peaks.add(peak.integral(), peaks.mean());
    of_peaks.add(peak.quantile(0.05), peak_law.quantile(0.05));
    of_peaks.add(peak.quantile(0.95), peak_law.quantile(0.95));
  }
  std::printf("%-18s %9.1e %9.1e %7.0f%% %9.0f%% %6.0f%% %9d %7.1f %7.2f s\n", problem.name.c_str(),
              median(errors), median(separate_errors), of_means.percent(), of_quantiles.percent(),
              of_peaks.percent(), not_positive, together / alone,
              together / static_cast<double>(seeds.count));
  std::fflush(stdout);
}

void measure_curves(const std::vector<CurveProblem>& all, Seeds seeds) {
  std::printf("%-18s %9s %9s %8s %10s %7s %9s %7s %9s\n", "100 outputs", "error", "alone", "means",
              "quantiles", "peak", "band <= 0", "x one", "time");
  for (const CurveProblem& problem : all) {
    measure_curve(problem, seeds);
  }
}

void long_curves(Seeds seeds) {
  const CurveProblem problem = beam_deflection(1, 0.15);
  const Matrix x = points(problem.measure, 100, seeds.first);
  for (const Index outputs : {1000, 10000}) {
    const Matrix ys = problem.values(x, outputs);
    const double seconds = processor_seconds([&] {
      const bq::Outputs curve = bq::fit_outputs(x, ys, problem.measure);
      for (Index output = 0; output < outputs; ++output) {
        (void)curve[output].integral();
      }
    });
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%6d outputs and their means: %.1f s, %ld MiB at most\n", static_cast<int>(outputs),
                seconds, usage.ru_maxrss / 1024);
  }
}

void joint_yield(Seeds seeds) {
  const bq::Independent parts = filter_parts();
  const Vector lower{{-0.55, -3.7, -1e3}};
  const Vector upper{{0.05, -2.3, -27.1}};
  double truth = 0;
  constexpr int sets = 8;
  for (int set = 0; set < sets; ++set) {
    const Matrix gains = filter_gains(points(parts, 1 << 19, 1000 + set));
    for (Index row = 0; row < gains.rows(); ++row) {
      const Vector run = gains.row(row).transpose();
      truth += ((run.array() < lower.array()) || (run.array() > upper.array())).any()
                   ? 1 / static_cast<double>(sets * gains.rows())
                   : 0;
    }
  }
  std::vector<double> errors;
  Coverage coverage;
  for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
    const Matrix x = points(parts, 60, seed, Design::random);
    const bq::Quantity yield =
        bq::fit_outputs(x, filter_gains(x), parts, {.seed = seed}).probability_within(lower, upper);
    errors.push_back(std::abs((1 - yield.value) / truth - 1));
    coverage.add(yield, 1 - truth);
  }
  std::printf(
      "failure rate %.4f, from 60 random runs: median error %.2f%%, greatest %.2f%%, %d of %d "
      "hold\n",
      truth, 100 * median(errors), 100 * *std::max_element(errors.begin(), errors.end()),
      coverage.held, coverage.count);
}

// In the second scenario, one input loses the lowest twentieth of its range.
void close_scenarios(Seeds seeds) {
  std::printf("%-18s %9s %22s\n", "60 rows", "95% holds", "width over independent");
  for (const CurveProblem& problem :
       {travelling_pulse(0.1, 0.15), epidemic(150, 1.8, 3), beam_deflection(1, 0.15), ringing(2)}) {
    std::vector<bq::Marginal> moved;
    for (Index axis = 0; axis < problem.measure.dimension(); ++axis) {
      const bq::Marginal& law = problem.measure.marginal(axis);
      moved.push_back(axis == 1 ? marginal::uniform(law.quantile(0.05), law.quantile(1 - 1e-15))
                                : law);
    }
    const bq::Independent other(moved);
    const auto middle = [&](const Matrix& x) -> Vector { return problem.values(x, 100).col(54); };
    const auto mean_under = [&](const bq::Independent& measure) {
      const bq::detail::WeightedPoints rule = gauss_product(measure, 1e5);
      return middle(rule.points).dot(rule.weights);
    };
    const double truth = mean_under(problem.measure) - mean_under(other);
    Coverage coverage;
    std::vector<double> widths;
    for (std::uint64_t seed = seeds.first; seed < seeds.first + seeds.count; ++seed) {
      const Matrix x =
          points(problem.measure, 60, seed, seed % 2 == 0 ? Design::sobol : Design::random);
      const bq::Surrogate fit = bq::fit(x, middle(x), problem.measure);
      const bq::Estimate difference = fit.difference(problem.measure, other);
      coverage.add(difference, truth);
      widths.push_back(difference.sd / std::hypot(fit.integral().sd, fit.integral(other).sd));
    }
    std::printf("%-18s %5d/%-3d %22.2f\n", problem.name.c_str(), coverage.held, coverage.count,
                median(widths));
  }
}

// What a report asks: the spread, five quantiles, the indices, and each input's main effect.
void cost_of_questions(Seeds seeds) {
  const CurveProblem problem = epidemic(150, 1.8, 3);
  std::printf("%6s %6s %8s %8s %8s %13s %8s\n", "rows", "noise", "fit", "tails", "indices",
              "main effects", "given");
  for (const Index rows : {300, 3000, 30000}) {
    const Matrix x = points(problem.measure, rows, seeds.first, Design::random);
    const Vector exact = problem.values(x, 100).col(54);
    for (const double noise : {0.0, 0.2}) {
      const Vector y = exact + noise * bq::detail::column_spreads(exact)[0] *
                                   bq::Random(seeds.first).normals(rows);
      std::optional<bq::Surrogate> fit;
      std::printf("%6d %6.1f %8.2f", static_cast<int>(rows), noise,
                  processor_seconds([&] { fit = bq::fit(x, y, problem.measure); }));
      std::printf(" %8.2f", processor_seconds([&] {
                    (void)fit->spread();
                    for (const double probability : {0.05, 0.25, 0.5, 0.75, 0.95}) {
                      (void)fit->quantile(probability);
                    }
                  }));
      std::printf(" %8.2f", processor_seconds([&] { (void)fit->sensitivity(); }));
      std::printf(" %13.2f", processor_seconds([&] {
                    for (Index input = 0; input < x.cols(); ++input) {
                      (void)fit->main_effect(input, Vector::LinSpaced(21, x.col(input).minCoeff(),
                                                                      x.col(input).maxCoeff()));
                    }
                  }));
      std::printf(" %8.2f\n", processor_seconds([&] { (void)fit->given(0, 2).quantile(0.95); }));
      std::fflush(stdout);
    }
  }
}

}  // namespace

std::vector<Suite> output_suites() {
  return {{"curves",
           [](Seeds seeds) {
             measure_curves({travelling_pulse(0.08, 0.12), epidemic(150, 1.8, 3),
                             beam_deflection(1, 0.15), ringing(2)},
                            seeds);
           }},
          {"long-curves", long_curves},
          {"joint-yield", joint_yield},
          {"close-scenarios", close_scenarios},
          {"cost-of-questions", cost_of_questions}};
}

}  // namespace problems
