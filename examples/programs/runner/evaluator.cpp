#include "runner/evaluator.hpp"

#include <boost/crc.hpp>
#include <chrono>
#include <iostream>

#include "runner/records/unread_runs.hpp"
#include "runner/simulators/command.hpp"
#include "runner/simulators/umbridge.hpp"
#include "runner/workers.hpp"
#include "text/printable.hpp"

namespace programs {
namespace {

/// The keys of the record.
constexpr const char* simulator_key = "simulator";
constexpr const char* output_key = "output";
constexpr const char* first_result_key = "first_result";

std::vector<std::string> all_categories(const std::vector<Coding>& codings) {
  std::vector<std::string> names;
  for (const Coding& coding : codings) {
    names.insert(names.end(), coding.categories().begin(), coding.categories().end());
  }
  return names;
}

std::uint32_t checksum_of(const std::string& path) {
  const std::string content = content_of(path);
  boost::crc_32_type crc;
  crc.process_bytes(content.data(), content.size());
  return crc.checksum();
}

/// Its last few lines, safe to print.
std::string last_lines(const std::string& said) {
  constexpr std::size_t longest = 1000;
  std::string end = printable(said.substr(said.size() - std::min(said.size(), longest)));
  return end.erase(end.find_last_not_of('\n') + 1);
}

Json recorded_outputs(std::vector<std::string> labels) {
  std::ranges::sort(labels);
  labels.resize(std::max<std::size_t>(labels.size(), 1));
  return Json::parse(dump(labels.size() == 1 ? Json(labels[0]) : Json(labels)));
}

bool has_row(const Matrix& rows, const Vector& point) {
  return std::any_of(rows.rowwise().begin(), rows.rowwise().end(), [&](const auto& row) {
    return std::equal(point.begin(), point.end(), row.begin());
  });
}

}  // namespace

Evaluator::Evaluator(const RunJob& job, std::vector<std::string> inputs,
                     std::vector<Coding> codings)
    : job_(job),
      inputs_(std::move(inputs)),
      codings_(std::move(codings)),
      reader_(job.outputs, all_categories(codings_)) {
  require(job.url.empty() != job.command.empty(),
          "give either --umbridge URL, or -- and then a command such as ./simulate {", inputs_[0],
          "}");
  if (job.command.empty()) {
    auto server = std::make_unique<UmBridgeSimulator>(job.url, job.model, std::ssize(inputs_),
                                                      std::max<Index>(std::ssize(job.outputs), 1),
                                                      job.timeout, job.report.evidence);
    // Its address changes with each allocation.
    identity_["model"] = server->model();
    simulator_ = std::move(server);
  } else {
    simulator_ = std::make_unique<CommandSimulator>(
        CommandSimulator::Settings{job.command, job.template_file, job.jobs > 1}, inputs_, codings_,
        reader_);
    identity_["command"] = job.command;
    if (!job.template_file.empty()) {
      identity_["template_crc32"] = checksum_of(job.template_file);
    }
  }
  identity_ = Json::parse(dump(identity_));  // as it reads back, if a word is not UTF-8
  outputs_ = recorded_outputs(job.outputs);
}

void Evaluator::require_same_simulator(const ModelRecord& record) const {
  const Json earlier = record.content().value(simulator_key, Json::object());
  const auto differs = [&](const char* key) {
    return earlier.value(key, Json()) != identity_.value(key, Json());
  };
  for (const auto& [what, has_changed] :
       {std::pair{"command", differs("command")},
        {"--template", differs("template_crc32")},
        {"--model", differs("model")},
        {"--output", record.content().value(output_key, Json("")) != outputs_}}) {
    require(!has_changed, "the values in ", job_.report.file, " came from another ", what, ", as ",
            record.path().string(),
            " records. Give another name to --runs or, if the results are still those of the same "
            "model, give --same-model");
  }
}

EarlierRuns Evaluator::resume(RunsTable& table, ModelRecord& record) {
  RunRows rows = table.rows(job_.report.columns.format.missing, job_.report.evidence);
  const bool has_values = rows.y.array().isFinite().any();
  const Json earlier = record.content().is_null() ? Json::object() : record.content();
  if (has_values && !earlier.empty() && !job_.is_same_model) {
    require_same_simulator(record);
  }
  const bool is_same_command = earlier.value(simulator_key, Json()) == identity_;
  const bool is_same_output = earlier.value(output_key, Json("")) == outputs_;
  if (has_values && is_same_command && is_same_output && earlier.contains(first_result_key)) {
    reader_.recall(earlier[first_result_key]);
  }
  Matrix unread(0, std::ssize(inputs_));
  std::optional<EndedRun> still_unread;
  for (const RunRecord& kept : unread_runs(codings_, inputs_, table)) {
    if (is_same_command && !has_row(rows.x, kept.point) && !has_row(unread, kept.point)) {
      const EndedRun run{{kept.point},
                         kept.number,
                         kept.seconds,
                         accepted(read_output(table.folder_of(kept.number), reader_))};
      if (run.result.has_failed()) {
        unread.conservativeResize(unread.rows() + 1, Eigen::NoChange);
        unread.bottomRows(1) = kept.point.transpose();
        still_unread = run;
        continue;
      }
      table.append({record_of(run)});
      rows.add(record_of(run));
    }
    forget_unread(kept, table);
  }
  record.write({{simulator_key, identity_}, {output_key, outputs_}});
  note_first_result(record);
  // With the same flags as before, the fault may have been that point's, or have been mended.
  if (still_unread && !is_same_output && !has_been_read()) {
    fail<std::runtime_error>(full_account_of(*still_unread, table));
  }
  return {rows, unread};
}

void Evaluator::evaluate(EndedRun& run, const RunsTable& table,
                         const std::atomic<bool>& abandoned) {
  const auto start = std::chrono::steady_clock::now();
  run.result = accepted(
      simulator_->run({run.task.point, table.folder_of(run.number), job_.timeout, &abandoned}));
  run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (run.result.fault == Fault::output && !has_been_read() && !run.task.is_control) {
    note_unread(record_of(run), codings_, inputs_, table);
  }
}

TrialResult Evaluator::accepted(TrialResult result) const {
  std::string refused;
  bool has_any = false;
  for (std::optional<double>& value : result.values) {
    if (!value) {
      continue;
    }
    const std::string written = exact_text(*value);
    const bool is_allowed = std::isfinite(*value) || (job_.report.evidence && *value < 0);
    if (is_allowed && !job_.report.columns.format.missing.names(written, value)) {
      has_any = true;
    } else {
      refused = written;
      value.reset();
    }
  }
  return has_any || result.has_failed()
             ? result
             : TrialResult{.failure = "gave " + refused, .said = result.said};
}

void Evaluator::note_first_result(ModelRecord& record) const {
  if (const std::optional<std::string> line = reader_.usual_line();
      line && !record.content().contains(first_result_key)) {
    Json content = record.content();
    content[first_result_key] = *line;
    record.write(content);
    std::cerr << "Each result is read from a line like " << in_quotes(*line) << '\n';
  }
}

bool Evaluator::has_been_read() const { return job_.command.empty() || reader_.usual_line(); }

std::string account_of(const EndedRun& failure, const RunsTable& table) {
  const std::filesystem::path folder = table.folder_of(failure.number);
  return text("Run ", failure.number, " failed (", failure.result.failure, "); see ",
              folder.string());
}

std::string full_account_of(const EndedRun& failure, const RunsTable& table) {
  const std::string& said = failure.result.said;
  return account_of(failure, table) + (said.empty() ? "." : ". It said:\n" + last_lines(said)) +
         (failure.result.fault == Fault::output
              ? "\nThe result must be the last word, or follow the label that you give with "
                "--output NAME. This output is kept, and will then be read with no new run. If "
                "only this point was at fault, give the same command again."
              : "");
}

}  // namespace programs
