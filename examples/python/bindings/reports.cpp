// The programs' reports and their way of writing numbers.

#include "bindings.hpp"
#include "report/evidence_report.hpp"
#include "report/html_report.hpp"
#include "text/digits.hpp"

namespace bindings {
namespace {

/// What a report says of one input.
struct Input {
  std::string name;
  std::optional<bq::Marginal> marginal;
  /// Of a discrete or categorical one.
  std::vector<double> levels;
  std::vector<std::string> labels;

  [[nodiscard]] programs::Coding coding() const {
    return labels.empty() ? programs::Coding() : programs::Coding(labels);
  }
};

/// What a report needs beside the result.
struct Subject {
  std::string target;
  std::vector<Input> inputs;
  std::string command;

  [[nodiscard]] programs::IntegrateJob job() const {
    programs::IntegrateJob job;
    job.file = target;
    job.program = command;
    job.has_flags = false;
    return job;
  }

  template <class Member>
  [[nodiscard]] auto each(Member member) const {
    std::vector<std::remove_cvref_t<std::invoke_result_t<Member, const Input&>>> all;
    for (const Input& input : inputs) {
      all.push_back(std::invoke(member, input));
    }
    return all;
  }
};

std::string surrogate_page(const bq::Surrogate& surrogate, const Subject& subject,
                           const Measure& measure, const std::optional<bq::Region>& region,
                           const std::vector<Index>& region_axes) {
  programs::InputLaw law{.codings = subject.each(&Input::coding),
                         .volume = measure.mass(),
                         .region = region,
                         .region_axes = region_axes,
                         .is_independent = measure.factors() || measure.dimension() == 1};
  for (Index axis = 0; axis < measure.dimension(); ++axis) {
    const Input& input = subject.inputs.at(axis);
    if (input.marginal || measure.factors()) {
      law.specs.emplace(axis,
                        programs::MeasureSpec{
                            .marginal = input.marginal ? *input.marginal : measure.marginal(axis),
                            .coding = input.coding(),
                            .levels = input.levels});
    }
  }
  programs::Result result =
      programs::make_result(subject.target, subject.each(&Input::name), surrogate, law, {}, {});
  // Only now, since the surrogate's integral has the mass in it already.
  law.factor = law.volume;
  result.plain_average = surrogate.y().mean() * law.factor;
  result.rows = programs::plotted_rows(surrogate);
  return programs::html_report({.results = {result}}, subject.job());
}

std::string evidence_page(const bq::Evidence& evidence, const Subject& subject) {
  return programs::evidence_html({.target = subject.target,
                                  .inputs = subject.each(&Input::name),
                                  .codings = subject.each(&Input::coding),
                                  .estimate = static_cast<const bq::Estimate&>(evidence),
                                  .draws = evidence.draws(programs::posterior_draws)},
                                 subject.job());
}

}  // namespace

void bind_reports(nb::module_& module) {
  nb::class_<Input>(module, "Input")
      .def(nb::init<std::string, std::optional<bq::Marginal>, std::vector<double>,
                    std::vector<std::string>>(),
           "name"_a, "marginal"_a, "levels"_a, "labels"_a);
  nb::class_<Subject>(module, "Subject")
      .def(nb::init<std::string, std::vector<Input>, std::string>());
  module.def("surrogate_page", surrogate_page, "surrogate"_a, "subject"_a, "measure"_a, "region"_a,
             "region_axes"_a, Unlocked());
  module.def("evidence_page", evidence_page, Unlocked());

  module.def("supported_text", programs::supported_text);
  module.def("quantity_text", [](const bq::Quantity& quantity, bool is_share) {
    const auto shown = is_share ? programs::index_text(quantity) : programs::QuantityText(quantity);
    return std::pair(shown.value, shown.interval);
  });
}

}  // namespace bindings
