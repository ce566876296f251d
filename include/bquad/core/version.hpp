#pragma once

namespace bquad {

// CMakeLists.txt reads the version from here.
inline constexpr const char* version = "0.1.0";

}  // namespace bquad
