#include "text/printable.hpp"

#include <boost/locale/utf.hpp>

namespace programs {
namespace {

bool is_plain(boost::locale::utf::code_point code) {
  const auto is_within = [&](unsigned first, unsigned last) {
    return code >= first && code <= last;
  };
  const bool is_control = (code < ' ' && code != '\n') || is_within(0x7F, 0x9F);
  // These would reverse the digits that follow a name.
  const bool sets_direction = is_within(0x202A, 0x202E) || is_within(0x2066, 0x2069);
  const bool is_outside_xml = is_within(0xFFFE, 0xFFFF);
  return !is_control && !sets_direction && !is_outside_xml;
}

}  // namespace

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string plain;
  while (!text.empty()) {
    auto end = text.begin();
    const utf::code_point code = utf::utf_traits<char>::decode(end, text.end());
    const bool is_valid = utf::is_valid_codepoint(code);
    const std::size_t size = is_valid ? end - text.begin() : 1;
    plain += is_valid && is_plain(code) ? text.substr(0, size)
             : code == '\t'             ? " "
                                        : "\xEF\xBF\xBD";
    text.remove_prefix(size);
  }
  return plain;
}

}  // namespace programs
