#pragma once

#include "runner/simulators/output.hpp"
#include "runner/simulators/pattern.hpp"
#include "table/coding.hpp"

namespace programs {

/// A command on this machine, which prints the value.
class CommandSimulator final : public Simulator {
 public:
  struct Settings {
    std::vector<std::string> words;
    /// It may be empty.
    std::filesystem::path template_file;
    bool runs_overlap = false;
  };

  /// It refers to `reader`. Throws unless the inputs and the placeholders match, or if a shell
  /// would interpret a category's name.
  CommandSimulator(Settings settings, const std::vector<std::string>& inputs,
                   std::vector<Coding> codings, ResultReader& reader);

  [[nodiscard]] TrialResult run(const Trial& trial) override;

 private:
  Settings settings_;
  std::vector<Pattern> words_;
  std::optional<Pattern> template_;
  std::filesystem::perms template_permissions_{};
  std::vector<Coding> codings_;
  ResultReader& reader_;
};

/// The result of the run that has ended well in this folder.
TrialResult read_output(const std::filesystem::path& folder, ResultReader& reader);

}  // namespace programs
