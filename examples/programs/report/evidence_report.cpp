#include "report/evidence_report.hpp"

#include <iomanip>

#include "report/input_posterior.hpp"
#include "report/json.hpp"
#include "report/result.hpp"
#include "text/printable.hpp"

namespace programs {

std::string evidence_text(const EvidenceResult& result) {
  const bquad::Estimate& estimate = result.estimate;
  std::ostringstream out;
  const auto row = [&](const std::string& label) -> std::ostream& {
    return out << "  " << std::left << std::setw(label_width - 1) << label << ' ';
  };
  out << "Log evidence of " << result.target << " over " << joined(result.inputs) << ", from "
      << estimate.n << " points\n";
  row("ln Z") << supported_text(estimate.mean, estimate.sd) << " +- " << error_text(estimate.sd)
              << '\n';
  row("95% interval") << interval_text(estimate) << '\n';
  row("noise sd") << roughly(std::sqrt(estimate.fit.noise_variance)) << '\n';
  if (result.sphere) {
    row("region") << sphere_text(*result.sphere) << "; see --flat\n";
  }
  out << "Posterior: mean +- sd, with its central 95%\n";
  for (Index input = 0; input < result.draws.cols(); ++input) {
    row(result.inputs[input]) << InputPosterior(result, input).summary() << '\n';
  }
  return printable(out.str());
}

std::string evidence_json(const EvidenceResult& result) {
  Json json = estimate_json(result.target, result.inputs, result.estimate, result.skipped);
  json.update({{"noise_variance", result.estimate.fit.noise_variance},
               {"members", Json::array()},
               {"warnings", warnings_json(result.estimate.warnings)}});
  for (Index input = 0; input < result.draws.cols(); ++input) {
    const InputPosterior posterior(result, input);
    Json& entry = json["posterior"].emplace_back(Json{{"input", result.inputs[input]}});
    for (const std::string& category : posterior.coding.categories()) {
      entry["categories"].push_back(
          {{"name", category}, {"probability", posterior.share_of(category)}});
    }
    if (!posterior.is_categorical()) {
      entry.update({{"mean", posterior.mean},
                    {"sd", posterior.sd},
                    {"lower", posterior.lower()},
                    {"upper", posterior.upper()}});
    }
  }
  if (result.sphere) {
    json["sphere"] = {{"area", result.sphere->area()}};
  }
  return dump(json) + "\n";
}

}  // namespace programs
