#pragma once

// A few trials of a 95% interval say little alone. A test file defines its own beside their
// helpers, with its checks of their accuracy, and one test judges all their intervals together.

#include "support/testing.hpp"

struct Trials {
  Trials(const char* name, problems::Tally (*run)()) : name(name), run(run) {
    all().push_back(this);
  }
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;

  static std::vector<const Trials*>& all() {
    static std::vector<const Trials*> defined;
    return defined;
  }

  const char* name;
  problems::Tally (*run)();
};
