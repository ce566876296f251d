#include "evidence_report.hpp"

#include <algorithm>
#include <iomanip>

#include "corner_plot.hpp"
#include "digits.hpp"
#include "html.hpp"
#include "json.hpp"
#include "result.hpp"

namespace programs {
namespace {

/// One input's posterior, from its draws.
struct InputPosterior {
  InputPosterior(const EvidenceResult& result, Index input)
      : coding(result.codings[input]),
        values(result.draws.col(input)),
        mean(values.mean()),
        sd((values.array() - mean).matrix().stableNorm() /
           std::sqrt(static_cast<double>(values.size()))) {
    std::sort(values.begin(), values.end());
  }

  [[nodiscard]] double lower() const { return values[values.size() / 40]; }
  [[nodiscard]] double upper() const { return values[values.size() - 1 - values.size() / 40]; }
  [[nodiscard]] bool is_categorical() const { return coding.kind() == Coding::Kind::category; }

  [[nodiscard]] double share_of(const std::string& category) const {
    const std::vector<std::string>& names = coding.categories();
    const auto code =
        static_cast<double>(std::find(names.begin(), names.end(), category) - names.begin());
    return (values.array() == code).cast<double>().mean();
  }

  [[nodiscard]] std::string summary() const {
    if (is_categorical()) {
      std::vector<std::string> shares;
      for (const std::string& category : coding.categories()) {
        shares.push_back(text(category, " ", std::lround(100 * share_of(category)), "%"));
      }
      return joined(shares);
    }
    const auto shown = [&](double value) {
      return coding.kind() == Coding::Kind::number ? supported_text(value, sd)
                                                   : coding.text_of(value);
    };
    return text(shown(mean), " +- ", error_text(sd), " (", shown(lower()), " to ", shown(upper()),
                ")");
  }

  Coding coding;
  Vector values;
  double mean;
  double sd;
};

}  // namespace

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
  out << "Posterior: mean +- sd, with its central 95%\n";
  for (Index input = 0; input < result.draws.cols(); ++input) {
    row(result.inputs[input]) << InputPosterior(result, input).summary() << '\n';
  }
  return out.str();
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
  return dump(json) + "\n";
}

std::string evidence_html(const EvidenceResult& result, const IntegrateJob& job) {
  const bquad::Estimate& estimate = result.estimate;
  std::vector<std::vector<std::string>> rows{{"Parameter", "Mean +- sd, with its central 95%"}};
  for (Index input = 0; input < result.draws.cols(); ++input) {
    rows.push_back({result.inputs[input], InputPosterior(result, input).summary()});
  }
  return html_page(
      element("h1", "Evidence from " + result.target) +
          element("p", text("It is the log-likelihood of ", joined(result.inputs), ", known at ",
                            estimate.n,
                            " points. The evidence Z is the likelihood's mean over the prior that "
                            "the command at the end gives.")) +
          html_table(
              {{"Question", "Answer", "95% interval"},
               {"ln Z", supported_text(estimate.mean, estimate.sd), interval_text(estimate)}}) +
          warning_paragraphs(estimate.warnings) + element("h2", "The posterior") +
          html_table(rows) +
          element("p", text("Each chart on the diagonal is the posterior of one parameter. Each "
                            "below it is that of a pair, darker where it is more probable.",
                            result.draws.cols() > most_corner_inputs
                                ? text(" The first ", most_corner_inputs, " are shown.")
                                : "")) +
          "<div>\n" + corner_plot(result.draws, result.inputs, result.codings) + "</div>\n",
      job);
}

}  // namespace programs
