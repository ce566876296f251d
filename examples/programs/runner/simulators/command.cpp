#include "runner/simulators/command.hpp"

#include <algorithm>
#include <set>

#include "runner/files.hpp"
#include "runner/simulators/process.hpp"
#include "runner/simulators/run_files.hpp"
#include "table/fields.hpp"
#include "text/output_file.hpp"

namespace programs {
namespace {

namespace fs = std::filesystem;

/// ssh hands its words to a shell, and a leading dash would be taken for an option.
void require_plain_word(const std::string& input, const std::string& category) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c > 127 ||
           std::string_view("_-+./@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  require(std::all_of(category.begin(), category.end(), is_plain) &&
              (category[0] != '-' || parse_number(category)),
          "the category ", in_quotes(category), " of ", in_quotes(input),
          " could be interpreted by a shell or taken for an option; use letters, digits and _ - + "
          ". / @");
}

std::string template_text(const fs::path& path) {
  require(fs::is_regular_file(path), "--template ", path.string(), " is not a file");
  require(fs::file_size(path) <= most_output_mebibytes << 20U, "--template ", path.string(),
          " is larger than the limit of ", most_output_mebibytes, " MiB");
  require(path.filename() != output_file && path.filename() != errors_file,
          "--template may not be named ", path.filename().string(), ", which holds a run's output");
  return content_of(path);
}

}  // namespace

CommandSimulator::CommandSimulator(Settings settings, const std::vector<std::string>& inputs,
                                   std::vector<Coding> codings, ResultReader& reader)
    : settings_(std::move(settings)), codings_(std::move(codings)), reader_(reader) {
  std::set<std::size_t> used;
  for (const std::string& word : settings_.words) {
    const Pattern& pattern = words_.emplace_back(word, inputs, "the command");
    used.insert(pattern.inputs().begin(), pattern.inputs().end());
  }
  if (const fs::path& template_file = settings_.template_file; !template_file.empty()) {
    const Pattern& pattern =
        template_.emplace(template_text(template_file), inputs, template_file.string());
    used.insert(pattern.inputs().begin(), pattern.inputs().end());
    template_permissions_ = fs::status(template_file).permissions();
  }
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    require(used.contains(input), "the input ", in_quotes(inputs[input]),
            " would not reach the simulator; put {", inputs[input],
            "} in the command or the --template");
    for (const std::string& category : codings_[input].categories()) {
      require_plain_word(inputs[input], category);
    }
  }
}

TrialResult CommandSimulator::run(const Trial& trial) {
  std::vector<std::string> values;
  for (const Coding& coding : codings_) {
    values.push_back(coding.text_of(trial.point[std::ssize(values)]));
  }
  fs::create_directories(trial.folder);
  RunFiles files(trial.folder, settings_.template_file);
  std::vector<std::string> words;
  for (const Pattern& word : words_) {
    words.push_back(word.is_one_input() ? word.filled(values)
                                        : files.place(word.filled(values), words.empty()));
  }
  const TrialResult end = run_process(std::move(words), trial, [&] {
    if (template_) {
      const fs::path filled = trial.folder / settings_.template_file.filename();
      replace_file(filled.string(), template_->filled(values));
      fs::permissions(filled, template_permissions_);
    }
  });
  files.tidy();
  const fs::path shared = settings_.runs_overlap ? files.rewritten() : "";
  require<std::runtime_error>(
      shared.empty(), shared.string(),
      " was rewritten during a run, but all runs share it, so their results "
      "could be mixed up; give the simulator a bare file name to write to");
  return end.failure.empty() ? read_output(trial.folder, reader_) : end;
}

TrialResult read_output(const fs::path& folder, ResultReader& reader) {
  const std::string output = content_of(folder / output_file);
  TrialResult result = reader.read(output);
  if (result.has_failed()) {
    constexpr std::size_t kept = 4096;
    result.said = output.empty() ? content_of(folder / errors_file, kept)
                                 : output.substr(output.size() - std::min(output.size(), kept));
  }
  return result;
}

}  // namespace programs
