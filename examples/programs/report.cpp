#include <iomanip>
#include <nlohmann/json.hpp>

#include "result.hpp"

namespace programs {
namespace {

using Json = nlohmann::ordered_json;

constexpr double least_weight_shown = 0.05;

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

/// With as many digits as the sd makes meaningful.
std::string to_precision_of(double value, const bquad::Estimate& estimate) {
  const double ratio = std::max(std::abs(value), estimate.sd) / estimate.sd;
  return roughly(value,
                 std::isfinite(ratio) ? std::min(static_cast<int>(std::log10(ratio)) + 4, 15) : 15);
}

Json result_json(const Result& result) {
  const bquad::Estimate& estimate = result.estimate;
  const auto [lower, upper] = estimate.interval(0.95);
  Json warnings = Json::array();
  for (const bquad::Warning& warning : estimate.warnings) {
    warnings.push_back({{"code", warning.code}, {"message", warning.message}});
  }
  Json members = Json::array();
  for (const bquad::MemberSummary& member : result.surrogate.members()) {
    members.push_back({{"name", member.name},
                       {"weight", member.weight},
                       {"mean", member.mean},
                       {"sd", member.sd}});
  }
  return {{"target", result.target},
          {"inputs", result.inputs},
          {"mean", estimate.mean},
          {"sd", estimate.sd},
          {"lower", lower},
          {"upper", upper},
          {"numerical_error", estimate.numerical_error},
          {"n", estimate.n},
          {"kernel", estimate.kernel},
          {"method", estimate.method},
          {"plain_average", result.plain_average},
          {"lengthscales",
           std::vector(estimate.fit.lengthscales.begin(), estimate.fit.lengthscales.end())},
          {"signal_variance", estimate.fit.signal_variance},
          {"noise_variance", estimate.fit.noise_variance},
          {"leave_one_out_rmse", estimate.fit.leave_one_out_rmse},
          {"leave_one_out_coverage", estimate.fit.leave_one_out_coverage},
          {"members", members},
          {"warnings", warnings}};
}

}  // namespace

std::string valid_utf8(const std::string& text) {
  return Json::parse(dump(text)).get<std::string>();
}

std::string text_report(const Result& result, std::optional<double> true_value) {
  const bquad::Estimate& estimate = result.estimate;
  const auto [lower, upper] = estimate.interval(0.95);
  std::ostringstream out;
  const auto row = [&](const char* label) -> std::ostream& {
    return out << "  " << std::left << std::setw(17) << label;
  };
  out << "Integral of " << result.target << " over " << joined(result.inputs) << ", from "
      << estimate.n << " points\n";
  row("estimate") << to_precision_of(estimate.mean, estimate) << " +- " << roughly(estimate.sd, 3)
                  << '\n';
  row("95% interval") << to_precision_of(lower, estimate) << " to "
                      << to_precision_of(upper, estimate) << '\n';
  if (true_value) {
    row("true value") << exact_text(*true_value)
                      << (lower <= *true_value && *true_value <= upper ? " (inside" : " (outside")
                      << " the interval)\n";
  }
  row("plain average") << to_precision_of(result.plain_average, estimate) << '\n';
  row("model") << estimate.kernel << ", by " << estimate.method << '\n';
  const std::vector<bquad::MemberSummary> members = result.surrogate.members();
  for (std::size_t i = 1; i < members.size() && members[i].weight >= least_weight_shown; ++i) {
    row(i == 1 ? "averaged with" : "")
        << members[i].name << " (" << std::lround(100 * members[i].weight) << "%)\n";
  }
  std::vector<std::string> lengthscales;
  for (Index axis = 0; axis < estimate.fit.lengthscales.size(); ++axis) {
    lengthscales.push_back(result.inputs[axis] + " " + roughly(estimate.fit.lengthscales[axis], 3));
  }
  if (!lengthscales.empty()) {
    row("lengthscales") << joined(lengthscales) << '\n';
  }
  row("noise sd") << roughly(std::sqrt(estimate.fit.noise_variance), 3) << '\n';
  if (estimate.fit.leave_one_out_rmse > 0) {
    row("leave-one-out") << "rms error " << roughly(estimate.fit.leave_one_out_rmse, 3) << ", "
                         << std::lround(100 * estimate.fit.leave_one_out_coverage)
                         << "% of values inside their 95% intervals\n";
  }
  row("numerical error") << roughly(estimate.numerical_error, 2) << '\n';
  return out.str();
}

std::string json_report(const std::vector<Result>& results) {
  Json all = Json::array();
  for (const Result& result : results) {
    all.push_back(result_json(result));
  }
  return dump(results.size() == 1 ? all[0] : Json{{"results", all}}) + "\n";
}

}  // namespace programs
