#include "jobs/integrate_checks.hpp"

#include <array>
#include <filesystem>

#include "jobs/evidence_job.hpp"
#include "jobs/saved_fit.hpp"
#include "report/html.hpp"
#include "report/plots/plot.hpp"
#include "text/output_file.hpp"

namespace programs {
namespace {

std::array<std::string, 5> files_read(const IntegrateJob& job) {
  return {job.file, job.law.samples_file, job.law.region_file, job.points_file, job.load_file};
}

void check_outputs(const IntegrateJob& job, const std::vector<std::string>& inputs) {
  std::ostringstream header;
  print_header(inputs, header);
  const std::array<std::array<std::string, 4>, 4> outputs{
      {{"--plot", job.plot_file, plot_start, "a plot"},
       {"--report", job.report_file, page_start, "a web page"},
       {"--posterior", job.posterior_file, header.str(), "a table of these inputs alone"},
       {"--save", job.save_file, saved_fit_start, "a saved fit"}}};
  for (const auto& [option, output, start, kind] : outputs) {
    if (output.empty()) {
      continue;
    }
    require_writable(output);
    for (const std::string& input : files_read(job)) {
      std::error_code absent;
      require(!std::filesystem::equivalent(input, output, absent), option,
              " would overwrite the input file ", input);
    }
    require_same_kind(option, output, start, kind);
    for (const auto* other = outputs.data(); (*other)[0] != option; ++other) {
      require((*other)[1].empty() || !is_same_file((*other)[1], output), (*other)[0], " and ",
              option, " name the same file");
    }
  }
}

/// The library would refuse these too, but only after the fit, and in its own terms.
void check_questions(const IntegrateJob& job, const InputLaw& law) {
  const Questions& questions = job.questions;
  for (const auto& [option, asked] : {std::pair{"--spread", questions.spread},
                                      {"--quantile", !questions.quantiles.empty()},
                                      {"--above", !questions.above.empty()},
                                      {"--below", !questions.below.empty()},
                                      {"--within", !job.scenario.limits.empty()},
                                      {"--sensitivity", questions.sensitivity},
                                      {"--shapley", questions.shapley}}) {
    require(!asked || law.volume == 1, option,
            " needs a probability measure, but lebesgue(a,b) gives this one a mass of ", law.volume,
            "; use uniform(a,b)");
  }
  require(!questions.sensitivity || law.is_independent,
          "--sensitivity needs independent inputs, but those of --correlation, --region and "
          "--samples depend on each other; use --shapley");
}

}  // namespace

void check_options(const IntegrateJob& job) {
  const ModelFlags& model = job.model;
  require(job.law.is_given() || !job.load_file.empty(),
          "give --measure, such as --measure 'uniform(0,1)', or --samples or --region");
  require(!job.law.total || !job.law.region_file.empty() || !job.law.samples_file.empty(),
          "--total needs --region or --samples; for a total over a box, use lebesgue(a,b)");
  require(!model.learn_frequencies || model.method == "ssbq",
          "--learn-frequencies needs --method ssbq");
  require(!model.size || model.method == "ssbq" || model.method == "nystrom",
          "--frequencies needs --method ssbq or nystrom");
  const std::array sources = files_read(job);
  require(std::count(sources.begin(), sources.end(), "-") < 2,
          "only one of FILE, --samples and --predict can be standard input");
  for (const double probability : job.questions.quantiles) {
    require(probability > 0 && probability < 1, "--quantile is ", probability,
            ", but must be a probability strictly between 0 and 1, such as 0.95");
  }
  require(job.noise_variance.value_or(0) >= 0, "--noise-variance is ",
          job.noise_variance.value_or(0), ", but must not be negative");
  for (const auto& [option, given] : {std::pair{"--within", !job.scenario.limits.empty()},
                                      {"--given", !job.scenario.held.empty()},
                                      {"--save", !job.save_file.empty()}}) {
    require(!job.evidence || !given, option,
            " does not go with --evidence, which fits a model of its own");
  }
  check_evidence_options(job);
}

void check_target_count(const IntegrateJob& job, std::size_t targets) {
  require(job.side.gradients.empty() || targets < 2,
          "--gradient gives the derivatives of one --target, but there are ", targets);
  require(!job.evidence || targets < 2, "--evidence takes one log-likelihood, but there are ",
          targets, " outputs");
}

void check(const IntegrateJob& job, const InputLaw& law) {
  check_options(job);
  check_outputs(job, law.names);
  check_questions(job, law);
}

}  // namespace programs
