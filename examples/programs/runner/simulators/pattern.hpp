#pragma once

#include <string>
#include <vector>

namespace programs {

/// Text in which {NAME} stands for an input's value, and {{NAME}} for {NAME}. All other braces
/// stand for themselves.
class Pattern {
 public:
  /// Throws, naming `source`, at a name in braces that narrowly misses an input's.
  Pattern(std::string_view written, const std::vector<std::string>& inputs,
          const std::string& source);

  /// `values` has the text of each input.
  [[nodiscard]] std::string filled(const std::vector<std::string>& values) const;

  /// The inputs that it names, in order.
  [[nodiscard]] const std::vector<std::size_t>& inputs() const { return inputs_; }

  [[nodiscard]] bool is_one_input() const {
    return inputs_.size() == 1 && texts_[0].empty() && texts_[1].empty();
  }

 private:
  std::vector<std::string> texts_{""};  // before, between and after the inputs
  std::vector<std::size_t> inputs_;
};

}  // namespace programs
