// Commands that compile and run Java tests with Debian's libraries.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "common/text.h"

namespace faultline::testing {

// The main class and the jars of one test tool.
struct JavaRunner {
  std::string_view main;
  // Space-separated names of jars in /usr/share/java.
  std::string_view jars;
};

inline constexpr JavaRunner kJunit4 = {"org.junit.runner.JUnitCore", "junit4 hamcrest"};
inline constexpr JavaRunner kTestNg = {"org.testng.TestNG -usedefaultlisteners false",
                                       "testng jcommander"};
inline constexpr JavaRunner kJunitPlatform = {
    "org.junit.platform.console.ConsoleLauncher",
    "junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons "
    "junit-platform-console junit-platform-engine junit-platform-launcher junit-platform-reporting "
    "apiguardian-api opentest4j picocli univocity-parsers junit-vintage-engine junit4 hamcrest"};

// Returns a shell command that compiles the working directory's Java files and runs `runner`.
inline std::string CompileAndRun(const JavaRunner& runner, std::string_view arguments) {
  std::string classpath = ".";
  for (const std::string_view jar : Split(runner.jars, ' ')) {
    if (!jar.empty()) classpath += fmt::format(":/usr/share/java/{}.jar", jar);
  }
  // These JVM options halve the run time of short programs.
  return fmt::format(
      "javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -proc:none -cp {0} -d . *.java && "
      "java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -ea -cp {0} {1} {2}",
      classpath, runner.main, arguments);
}

}  // namespace faultline::testing
