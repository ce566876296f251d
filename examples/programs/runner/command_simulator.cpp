#include "runner/command_simulator.hpp"

#include <fstream>
#include <set>

#include "runner/process.hpp"
#include "text/terminal.hpp"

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
  require(path.filename() != "stdout.txt" && path.filename() != "stderr.txt",
          "--template may not be named ", path.filename().string(), ", which holds a run's output");
  std::ifstream file(path, std::ios::binary);
  require(file.is_open(), "cannot read ", path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

CommandSimulator::CommandSimulator(const std::vector<std::string>& words,
                                   const fs::path& template_file,
                                   const std::vector<std::string>& inputs,
                                   std::vector<Coding> codings)
    : template_name_(template_file.filename()), codings_(std::move(codings)) {
  std::set<std::size_t> used;
  for (const std::string& word : words) {
    const Pattern& pattern = words_.emplace_back(word, inputs, "the command");
    used.insert(pattern.inputs().begin(), pattern.inputs().end());
  }
  if (!template_file.empty()) {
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

std::string CommandSimulator::located(const std::string& word, bool is_program) const {
  const fs::path path(word);
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  // A bare word may be a program on the PATH, or a subcommand, that only shares a name.
  const bool can_run = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  const bool is_meant = path.has_parent_path()
                            ? fs::exists(status)
                            : fs::is_regular_file(status) && (can_run || !is_program);
  return is_meant && path.lexically_normal() != template_name_ ? fs::absolute(path).string() : word;
}

TrialResult CommandSimulator::run(const Trial& trial) const {
  std::vector<std::string> values;
  for (const Coding& coding : codings_) {
    values.push_back(coding.text_of(trial.point[std::ssize(values)]));
  }
  fs::create_directories(trial.folder);
  if (template_) {
    replace_file((trial.folder / template_name_).string(), template_->filled(values));
    fs::permissions(trial.folder / template_name_, template_permissions_);
  }
  std::vector<std::string> words;
  for (const Pattern& word : words_) {
    words.push_back(word.is_one_input() ? word.filled(values)
                                        : located(word.filled(values), words.empty()));
  }
  const ProcessEnd end = run_process(std::move(words), trial);
  const std::optional<double> value = end.failure.empty() ? last_number(end.output) : std::nullopt;
  return {value, end.failure.empty() && !value ? "printed no number" : end.failure,
          end.errors.empty() ? end.output : end.errors};
}

}  // namespace programs
