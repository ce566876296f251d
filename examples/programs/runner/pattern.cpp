#include "runner/pattern.hpp"

#include <algorithm>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {

Pattern::Pattern(std::string_view written, const std::vector<std::string>& inputs,
                 const std::string& source) {
  for (std::size_t at = 0; at < written.size(); ++at) {
    const std::string_view rest = written.substr(at);
    if (rest.starts_with("{{") || rest.starts_with("}}")) {
      texts_.back() += written[at++];
    } else if (rest[0] != '{' && rest[0] != '}') {
      texts_.back() += rest[0];
    } else {
      const std::size_t end = rest.find('}');
      const bool is_closed = end != 0 && end != std::string_view::npos;
      const auto input = is_closed
                             ? std::find(inputs.begin(), inputs.end(), rest.substr(1, end - 1))
                             : inputs.end();
      require(input != inputs.end(), source, " has ",
              in_quotes(rest.substr(0, is_closed ? end + 1 : 1)),
              ", which names no input; the inputs are ", joined(inputs),
              ". For plain braces, write {{ and }}");
      inputs_.push_back(input - inputs.begin());
      texts_.emplace_back();
      at += end;
    }
  }
}

std::string Pattern::filled(const std::vector<std::string>& values) const {
  std::string whole = texts_[0];
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    whole += values[inputs_[i]] + texts_[i + 1];
  }
  return whole;
}

}  // namespace programs
