#pragma once

// The text of --within, --given and --group.

#include "inputs/input_law.hpp"

namespace programs {

struct ScenarioOptions {
  /// NAME=LOW:HIGH
  std::vector<std::string> limits;
  /// NAME=VALUE
  std::vector<std::string> held;
  /// NAME=A,B
  std::vector<std::string> groups;

  /// The name or the pattern of each limit.
  [[nodiscard]] std::vector<std::string> limited_names() const;
};

/// What one of the targets must keep within.
struct Limit {
  Index target = 0;
  bquad::Interval range;
};

struct InputGroup {
  std::string name;
  std::vector<Index> inputs;
};

/// Those options, with their names looked up.
struct Scenario {
  /// Throws if a name is not among the inputs or the targets, or a value is outside its input's
  /// law.
  Scenario(const ScenarioOptions& options, const Inputs& inputs, const InputLaw& law,
           const std::vector<std::string>& targets);

  std::vector<Limit> limits;
  std::map<Index, double> held;
  std::vector<InputGroup> groups;
};

/// The law with these inputs held, whose integral then runs over the others alone.
InputLaw holding(InputLaw law, const std::map<Index, double>& held);

/// The lower ends of so many outputs, and their upper ends; infinite where there is no limit.
std::pair<std::vector<double>, std::vector<double>> limit_ends(const std::vector<Limit>& limits,
                                                               Index outputs);

}  // namespace programs
