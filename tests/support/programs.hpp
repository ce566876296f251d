#pragma once

#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/command_line.hpp"
#include "support/scratch_file.hpp"
#include "support/testing.hpp"

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  [[nodiscard]] nlohmann::json json() const {
    CAPTURE(err);
    REQUIRE(status == 0);
    return nlohmann::json::parse(out);
  }
};

inline Outcome captured(const std::function<int()>& program) {
  const std::ostringstream out;
  const std::ostringstream err;
  auto* const real_out = std::cout.rdbuf(out.rdbuf());
  auto* const real_err = std::cerr.rdbuf(err.rdbuf());
  const std::streamsize digits = std::cout.precision();
  int status = 1;
  const std::string escaped = error_of([&] { status = program(); });
  std::cout.rdbuf(real_out);
  std::cerr.rdbuf(real_err);
  std::cout.precision(digits);
  CAPTURE(escaped);
  REQUIRE(escaped.empty());
  return {status, out.str(), err.str()};
}

/// A strict parser must accept the file, and no coordinate may be NaN.
inline void check_markup(const std::string& path) {
  const std::string command =
      "python3 -B '" BQUAD_SOURCE_DIR "/tests/scripts/markup.py' '" + path + "'";
  CHECK(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor)
}

inline Outcome run_program(int (*program)(int, const char* const*),
                           const std::vector<std::string>& arguments) {
  std::vector<const char*> pointers{"program"};
  for (const std::string& argument : arguments) {
    pointers.push_back(argument.c_str());
  }
  Outcome outcome =
      captured([&] { return program(static_cast<int>(pointers.size()), pointers.data()); });
  for (std::size_t i = 1; i < arguments.size() && outcome.status == 0; ++i) {
    if (arguments[i - 1] == "--plot" || arguments[i - 1] == "--report") {
      check_markup(arguments[i]);
    }
  }
  return outcome;
}
