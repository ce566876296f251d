#include "runner/simulators/output.hpp"
#include "fuzz/target.hpp"

namespace fuzz::output {
namespace {

programs::TrialResult reading(const std::string& label, const std::string& output) {
  return programs::ResultReader(std::vector(label.empty() ? 0 : 1, label)).read(output);
}

std::optional<double> read(const std::string& label, const std::string& output) {
  const programs::TrialResult result = reading(label, output);
  return result.has_failed() ? std::nullopt : result.values[0];
}

bool check(const std::string& input) {
  expect(read("", input + "\n0.375\n") == 0.375, "a last number that stands alone is the result");
  expect(read("stress", input + "\nstress = 0.375 MPa\ndone in 3 s\n") == 0.375,
         "the last label has the result");
  for (const char* label : {"", "stress"}) {
    expect(!read(label, input + "\nstress = *******\n"), "an earlier number is never taken");
    const programs::TrialResult result = reading(label, input);
    expect(result.has_failed() != result.failure.empty(), "there is a value or a reason");
    expect(result.failure.find_first_of(",\"\n") == std::string::npos, "the reason is one field");
  }
  return read("", input) || read("stress", input);
}

const Target target("output", check,
                    {"iterations 12\nstress = 1.5e3\n", "[1] 0.25\n", "  0.1000-107\r\n",
                     "{\"stress\": 4.5, \"time\": 0.25}\n"},
                    {"stress", "=", ":", ",", "\n", "\r", " ", "nan", "-", ".", "'", "("});

}  // namespace
}  // namespace fuzz::output
