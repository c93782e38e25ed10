// Gives access to files that are linked into a program.
#pragma once

#include <cstddef>
#include <string_view>

namespace faultline {

// A file that the CMake function `faultline_embed` linked into the program. Declare it by its
// symbol:
//
//   extern "C" const EmbeddedFile kPytestPlugin;
struct EmbeddedFile {
  const char* data;
  std::size_t size;

  std::string_view bytes() const { return {data, size}; }
};

}  // namespace faultline
