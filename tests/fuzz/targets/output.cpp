#include "runner/simulators/output.hpp"
#include "fuzz/target.hpp"

namespace fuzz::output {
namespace {

std::optional<double> read(const std::string& label, const std::string& output) {
  return programs::ResultReader(label).read(output).value;
}

bool check(const std::string& input) {
  expect(read("", input + "\n0.375\n") == 0.375, "a last number that stands alone is the result");
  expect(read("stress", input + "\nstress = 0.375 MPa\ndone in 3 s\n") == 0.375,
         "the last label has the result");
  for (const char* label : {"", "stress"}) {
    expect(!read(label, input + "\nstress = *******\n"), "an earlier number is never taken");
    const programs::TrialResult result = programs::ResultReader(label).read(input);
    expect(result.value.has_value() == result.failure.empty(), "there is a value or a reason");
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
