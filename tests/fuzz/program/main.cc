// usage: faultline-fuzz --target=NAME [libFuzzer's arguments]. libFuzzer provides main.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>
#include <string>

#include "tests/fuzz/targets/targets.h"

namespace {

const faultline::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer declares it so.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  std::string names;
  for (const faultline::fuzz::Target& target : faultline::fuzz::Targets()) {
    for (const char* argument : std::span(*argv, *argc)) {
      if (argument == "--target=" + target.name) chosen = &target;
    }
    names += " " + target.name;
  }
  if (chosen != nullptr) return 0;
  std::cerr << "faultline-fuzz: give --target=NAME, with one of" << names << "\n";
  std::_Exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, std::size_t size) {
  chosen->read({reinterpret_cast<const char*>(data), size});
  return 0;
}
