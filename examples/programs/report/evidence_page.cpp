#include "report/html.hpp"
#include "report/input_posterior.hpp"
#include "report/plots/corner_plot.hpp"
#include "report/result.hpp"

namespace programs {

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
          warning_paragraphs(estimate.warnings, job) + element("h2", "The posterior") +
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
