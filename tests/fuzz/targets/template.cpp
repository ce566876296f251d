#include "fuzz/target.hpp"
#include "runner/simulators/pattern.hpp"

namespace fuzz::template_text {
namespace {

bool check(const std::string& input) {
  const auto pattern = unless_refused([&] {
    return programs::Pattern(input, {"load", "gap"}, "the template");
  });
  if (!pattern) {
    return false;
  }
  const std::string same = pattern->filled({"{load}", "{gap}"});
  expect(same == input || input.find("{{") != std::string::npos,
         "with no escape, nothing changes but the inputs");
  const auto without_braces = [](std::string text) {
    std::erase_if(text, [](char c) { return c == '{' || c == '}'; });
    return text;
  };
  expect(without_braces(same) == without_braces(input), "an escape drops only braces");
  expect(!pattern->inputs().empty() || input.find("{load}") == std::string::npos ||
             input.find("{{load}}") != std::string::npos,
         "an input's name in braces is filled");
  return true;
}

const Target target("template", check,
                    {"{\"case\": {\"load\": {load}, \"gap\": {gap}}}\n",
                     "inlet\n{\n  value uniform {load};\n}\ncd ${HOME} # {{gap}} is {gap}\n"},
                    {"{", "}", "{{", "}}", "{load}", "{gap}", "{Load}", "$", "\n"});

}  // namespace
}  // namespace fuzz::template_text
