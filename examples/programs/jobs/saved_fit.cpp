#include "jobs/saved_fit.hpp"

#include <algorithm>
#include <bquad/save.hpp>

#include "report/json.hpp"
#include "text/advice.hpp"

namespace programs {
namespace {

/// The notes that Python neither writes nor reads stand under this key.
constexpr const char* own_notes_key = "programs";

Json law_notes(const InputLaw& law) {
  Json notes{{"factor", law.factor},
             {"volume", law.volume},
             {"independent", law.is_independent},
             {"correlations", law.correlations},
             {"samples", law.samples_file}};
  for (Index axis = 0; axis < std::ssize(law.names); ++axis) {
    notes["measures"].push_back(law.specs.contains(axis) ? law.specs.at(axis).written : "");
    notes["kinds"].push_back(law.codings[axis].description());
  }
  if (law.region) {
    Json& region = notes["region"];
    region = {{"inputs", law.region_axes},
              {"on_sphere", law.region->options().on_sphere},
              {"latitude_first", law.region->options().latitude_first}};
    for (const Matrix& ring : law.region->rings()) {
      region["rings"].push_back(std::vector(ring.data(), ring.data() + ring.size()));
    }
  }
  return notes;
}

Json table_notes(const TableFit& fit) {
  Json notes{{"file", fit.file_name},
             {"lines", fit.lines},
             {"levels", fit.level_numbers},
             {"has_costs", fit.has_costs},
             {"seed", fit.seed},
             {"runs", std::vector(fit.runs.data(), fit.runs.data() + fit.runs.size())}};
  for (const TargetFit& target : fit.targets) {
    notes["targets"].push_back({{"plain_average", target.plain_average},
                                {"skipped", target.skipped},
                                {"left_out", target.left_out},
                                {"warnings", warnings_json(target.warnings)}});
  }
  return notes;
}

/// So many names, if the notes have them.
std::optional<std::vector<std::string>> noted_names(const Json& notes, const char* key,
                                                    Index count) {
  const Json noted = notes.value(key, Json());
  const Json list = noted.is_string() ? Json::array({noted}) : noted;
  return list.is_array() && std::ssize(list) == count &&
                 std::all_of(list.begin(), list.end(), std::mem_fn(&Json::is_string))
             ? std::optional(list.get<std::vector<std::string>>())
             : std::nullopt;
}

/// What the fit's own measure shows, with the names and the categories of the notes.
InputLaw plain_law(const bquad::RunTimeMeasure& measure, const Json& notes) {
  const Index inputs = measure.dimension();
  InputLaw law{.measure = measure,
               .codings = std::vector<Coding>(inputs),
               .volume = measure.mass(),
               .is_independent = measure.factors() || inputs == 1,
               .names = noted_names(notes, "inputs", inputs).value_or(numbered_names("x", inputs))};
  const Json categories = notes.value("categories", Json());
  for (Index axis = 0; axis < inputs; ++axis) {
    if (categories.contains(law.names[axis])) {
      std::vector<std::string> labels;
      for (const Json& label : categories[law.names[axis]]) {
        labels.push_back(label.is_string() ? label.get<std::string>() : label.dump());
      }
      law.codings[axis] = Coding(labels);
    }
    if (const std::optional<bquad::Marginal> marginal = measure.known_marginal(axis)) {
      law.specs.emplace(axis, MeasureSpec{.marginal = *marginal,
                                          .coding = law.codings[axis],
                                          .levels = measure.levels(axis)});
    }
  }
  return law;
}

void require_fitting_notes(bool holds) {
  require(holds, "they do not describe the fit that is beside them");
}

void read_law_notes(const Json& notes, InputLaw& law) {
  notes.at("factor").get_to(law.factor);
  notes.at("volume").get_to(law.volume);
  notes.at("independent").get_to(law.is_independent);
  notes.at("correlations").get_to(law.correlations);
  notes.at("samples").get_to(law.samples_file);
  require_fitting_notes(law.factor > 0 && law.volume > 0);
  const auto inputs = std::ssize(law.names);
  for (Index axis = 0; axis < inputs; ++axis) {
    if (const auto written = notes.at("measures").at(axis).get<std::string>(); !written.empty()) {
      law.specs.insert_or_assign(axis, parse_measure(written));
    }
    for (const Coding::Kind kind : {Coding::Kind::date, Coding::Kind::time}) {
      if (notes.at("kinds").at(axis) == Coding(kind).description()) {
        law.codings[axis] = Coding(kind);
      }
    }
  }
  if (notes.contains("region")) {
    const Json& region = notes["region"];
    std::vector<Matrix> rings;
    for (const auto& ring : region.at("rings").get<std::vector<std::vector<double>>>()) {
      rings.emplace_back(Matrix::Map(ring.data(), std::ssize(ring) / 2, 2));
    }
    law.region = bquad::Region(
        rings, {region.at("on_sphere").get<bool>(), region.at("latitude_first").get<bool>()});
    region.at("inputs").get_to(law.region_axes);
    require_fitting_notes(law.region_axes.size() == 2 && std::ranges::min(law.region_axes) >= 0 &&
                          std::ranges::max(law.region_axes) < inputs);
  }
}

void read_table_notes(const Json& notes, TableFit& fit) {
  notes.at("file").get_to(fit.file_name);
  notes.at("lines").get_to(fit.lines);
  notes.at("levels").get_to(fit.level_numbers);
  notes.at("has_costs").get_to(fit.has_costs);
  notes.at("seed").get_to(fit.seed);
  const Json& runs = notes.at("runs");
  const Index columns = fit.targets[0].surrogate.measure().dimension() + std::ssize(fit.targets);
  require_fitting_notes(runs.is_array() && std::ssize(runs) % columns == 0);
  fit.runs.resize(std::ssize(runs) / columns, columns);
  std::transform(runs.begin(), runs.end(), fit.runs.data(), [](const Json& value) {
    return value.is_null() ? failed_value : value.get<double>();
  });
  for (TargetFit& target : fit.targets) {
    const Json& own = notes.at("targets").at(target.output);
    own.at("plain_average").get_to(target.plain_average);
    own.at("skipped").get_to(target.skipped);
    own.at("left_out").get_to(target.left_out);
    for (const Json& warning : own.at("warnings")) {
      target.warnings.push_back(
          {warning.at("code").get<std::string>(), warning.at("message").get<std::string>()});
    }
    require_fitting_notes(fit.level_numbers.size() >= target.surrogate.levels().size());
  }
}

TableFit plain_fit(const std::string& path) {
  TableFit fit{.targets = {}, .file_name = path};
  const auto add = [&](const bquad::Surrogate& surrogate) {
    fit.targets.push_back({.surrogate = surrogate,
                           .plain_average = surrogate.y().mean() * surrogate.measure().mass(),
                           .output = static_cast<Index>(fit.targets.size())});
  };
  if (bquad::holds_outputs(path)) {
    const bquad::Outputs& outputs = fit.outputs.emplace(bquad::load_outputs(path));
    for (Index output = 0; output < outputs.size(); ++output) {
      add(outputs[output]);
    }
  } else {
    add(bquad::load(path));
  }
  while (fit.level_numbers.size() < fit.targets[0].surrogate.levels().size()) {
    fit.level_numbers.push_back(static_cast<double>(fit.level_numbers.size()));
  }
  return fit;
}

}  // namespace

void save_fit(const std::string& path, const Subject& subject, const TableFit& fit) {
  const InputLaw& law = subject.law;
  Json notes{{"inputs", law.names}, {"categories", Json::object()}};
  for (std::size_t axis = 0; axis < law.names.size(); ++axis) {
    if (!law.codings[axis].categories().empty()) {
      notes["categories"][law.names[axis]] = law.codings[axis].categories();
    }
  }
  notes[fit.outputs ? "outputs" : "output"] =
      fit.outputs ? Json(subject.targets) : Json(subject.targets[0]);
  notes[own_notes_key] = {{"named", subject.are_inputs_named},
                          {"alike", subject.are_alike},
                          {"law", law_notes(law)},
                          {"table", table_notes(fit)}};
  const bquad::SaveOptions options{.notes =
                                       notes.dump(-1, ' ', false, Json::error_handler_t::replace)};
  if (fit.outputs) {
    bquad::save(*fit.outputs, path, options);
  } else {
    bquad::save(fit.targets[0].surrogate, path, options);
  }
}

std::pair<Subject, TableFit> load_fit(const std::string& path) {
  TableFit fit = plain_fit(path);
  // A C++ program may have saved any text there. Copies of JSON recurse, so its depth is limited.
  constexpr int deepest_notes = 16;
  Json notes = Json::parse(
      bquad::saved_notes(path),
      [](int depth, Json::parse_event_t, Json&) { return depth < deepest_notes; }, false);
  notes = notes.is_object() ? notes : Json::object();
  const auto outputs = std::ssize(fit.targets);
  try {
    Subject subject{.law = plain_law(fit.targets[0].surrogate.measure(), notes),
                    .targets = noted_names(notes, fit.outputs ? "outputs" : "output", outputs)
                                   .value_or(outputs > 1 ? numbered_names("y", outputs)
                                                         : std::vector<std::string>{"y"})};
    subject.are_inputs_named =
        noted_names(notes, "inputs", std::ssize(subject.law.names)).has_value();
    if (notes.contains(own_notes_key)) {
      const Json& own = notes[own_notes_key];
      own.at("named").get_to(subject.are_inputs_named);
      own.at("alike").get_to(subject.are_alike);
      read_law_notes(own.at("law"), subject.law);
      read_table_notes(own.at("table"), fit);
    }
    return {subject, fit};
  } catch (const std::exception& error) {
    fail("cannot load ", path, ", whose notes are damaged: ", in_flags(error));
  }
}

}  // namespace programs
