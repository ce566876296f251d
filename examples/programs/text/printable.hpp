#pragma once

#include <string>
#include <string_view>

namespace programs {

/// Valid UTF-8 that a terminal or an XML parser takes as plain text. Each invalid byte, and each
/// control character but a newline, becomes U+FFFD; a tab becomes a space.
std::string printable(std::string_view text);

}  // namespace programs
