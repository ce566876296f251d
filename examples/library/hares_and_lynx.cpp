// Do hares run short of food? Two differential equations are fitted to the pelts that the Hudson's
// Bay Company bought from 1900 to 1920, and the ratio of their evidences says which to prefer.

#include <bquad/bquad.hpp>
#include <iostream>

/// The parameters are the four rates, the first populations, the sds of the counts' logarithms and,
/// if there is a ninth, the most hares that the land can feed.
double log_likelihood(const Eigen::VectorXd& p) {
  using Pair = Eigen::Array2d;
  // Hares and lynx, in thousands.
  static const std::vector<Pair> pelts{
      {30, 4},     {47.2, 6.1},  {70.2, 9.8},  {77.4, 35.2}, {36.3, 59.4}, {20.6, 41.7},
      {18.1, 19},  {21.4, 13},   {22, 8.3},    {25.4, 9.1},  {27.1, 7.4},  {40.3, 8},
      {57, 12.3},  {76.6, 19.5}, {52.3, 45.7}, {19.5, 51.1}, {11.2, 29.7}, {7.6, 15.8},
      {14.6, 9.7}, {16.2, 10.1}, {24.7, 8.6}};
  constexpr int steps_in_year = 8;
  // The Lotka-Volterra equations, for the logarithms of the populations.
  const auto change = [&](const Pair& logs) -> Pair {
    const Pair n = logs.exp();
    const double crowding = p.size() > 8 ? n[0] / p[8] : 0;
    return Pair(p[0] * (1 - crowding) - p[1] * n[1], p[3] * n[0] - p[2]) / steps_in_year;
  };
  Pair logs = Pair(p[4], p[5]).log();
  const Pair sds(p[6], p[7]);
  double total = 0;
  for (const Pair& counts : pelts) {
    total -= (((counts.log() - logs) / sds).square() / 2 + sds.log()).sum() +
             std::log(2 * std::numbers::pi);
    for (int step = 0; step < steps_in_year; ++step) {  // by Runge and Kutta's rule
      const Pair k1 = change(logs);
      const Pair k2 = change(logs + k1 / 2);
      const Pair k3 = change(logs + k2 / 2);
      logs += (k1 + 2 * k2 + 2 * k3 + change(logs + k3)) / 6;
    }
  }
  return std::isfinite(total) ? total : -std::numeric_limits<double>::infinity();
}

bquad::Independent prior(bool with_capacity) {
  std::vector<bquad::Marginal> marginals;
  for (const double typical : {0.7, 0.03, 0.7, 0.03, 30.0, 5.0, 0.3, 0.3, 200.0}) {
    marginals.push_back(bquad::marginal::lognormal(std::log(typical), 0.5));
  }
  return bquad::Independent(
      std::vector(marginals.begin(), marginals.end() - (with_capacity ? 0 : 1)));
}

int main() {
  const bquad::Evidence plain =
      bquad::log_evidence(log_likelihood, prior(false), {.max_evaluations = 600});
  const bquad::Evidence crowded =
      bquad::log_evidence(log_likelihood, prior(true), {.max_evaluations = 700});

  const double log_factor = plain.mean - crowded.mean;
  const double sd = std::hypot(plain.sd, crowded.sd);
  std::cout.precision(3);
  std::cout << log_factor << " +- " << sd
            << " is the log Bayes factor against a limit on the hares.\n"
            << "The factor is " << std::exp(log_factor) << ", with a 95% interval of "
            << std::exp(log_factor - 1.96 * sd) << " to " << std::exp(log_factor + 1.96 * sd)
            << ".\n"
            << "With no lynx, the hares would double in "
            << std::numbers::ln2 * plain.draws(4000).col(0).cwiseInverse().mean() << " years.\n";
  for (const bquad::Evidence& evidence : {plain, crowded}) {
    for (const bquad::Warning& warning : evidence.warnings) {
      std::cerr << warning.message << '\n';
    }
  }
}
