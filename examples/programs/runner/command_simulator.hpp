#pragma once

#include "runner/pattern.hpp"
#include "runner/simulator.hpp"

namespace programs {

/// A command on this machine, whose last printed number is the value.
class CommandSimulator final : public Simulator {
 public:
  /// `template_file` may be empty. Throws unless the inputs and the placeholders match, or if a
  /// shell would interpret a category's name.
  CommandSimulator(const std::vector<std::string>& words,
                   const std::filesystem::path& template_file,
                   const std::vector<std::string>& inputs, std::vector<Coding> codings);

  [[nodiscard]] TrialResult run(const Trial& trial) const override;

 private:
  /// The word, with its whole path if it names a file in the launch folder.
  [[nodiscard]] std::string located(const std::string& word, bool is_program) const;

  std::vector<Pattern> words_;
  std::filesystem::path template_name_;
  std::optional<Pattern> template_;
  std::filesystem::perms template_permissions_{};
  std::vector<Coding> codings_;
};

}  // namespace programs
