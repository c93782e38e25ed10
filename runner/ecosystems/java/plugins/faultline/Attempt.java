package faultline;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** One run of one case. */
final class Attempt {
  /** What Object.toString and lambdas put in the name of a case with parameters. */
  private static final Pattern IDENTITY =
      Pattern.compile("\\$\\$Lambda[^\\s,\\]]*|@\\p{XDigit}{5,8}\\b");
  /** The names of the cases that have failed. A tool may try those again, which does not count. */
  private static final Set<String> FAILED = ConcurrentHashMap.newKeySet();

  private final String className;
  private final String method;
  private final String name;
  private final boolean isRetry;
  private Json outcome;

  /** `label` tells the case from the others of its class. */
  Attempt(String className, String method, String label) {
    this(className, className, method, label);
  }

  /** `className` is that which declares the method, and may be a base of `testClass`. */
  Attempt(String testClass, String className, String method, String label) {
    this.className = className;
    this.method = method;
    name = IDENTITY.matcher(testClass + "#" + label).replaceAll("");
    isRetry = FAILED.contains(name);
  }

  void begin() {
    Journal.write(new Json().put("began", true).put("latestCase", name));
  }

  void skip(String reason) {
    if (outcome == null) {
      Json problem = new Json().put("message", reason == null ? "" : reason);
      outcome = new Json().put("state", "STATE_SKIPPED").put("problem", problem);
    }
  }

  /** An error from anywhere but the body is an obstacle. */
  void fail(Throwable error) {
    if (Problems.isTimeout(error)) {
      Journal.obstacle("TIMEOUT", error, name);
    } else if (Stacks.isFromBody(error, className, method)) {
      failInBody(error);
    } else {
      Journal.obstacle("FIXTURE_ERROR", error, "");
    }
    skip(Problems.message(error));
  }

  void failInBody(Throwable error) {
    if (FAILED.add(name) || outcome == null) {
      String outermost = className.substring(className.lastIndexOf('.') + 1).split("\\$")[0];
      outcome =
          Problems.failure(error).put("file", Problems.source(className, outermost + ".java"));
    }
    for (Throwable suppressed : error.getSuppressed()) {
      if (Stacks.isFromAfterEach(suppressed)) {
        Journal.obstacle("FIXTURE_ERROR", suppressed, "");
      }
    }
  }

  /** A case that has neither failed nor been skipped has passed. */
  void record() {
    Json entry = outcome == null ? new Json().put("state", "STATE_PASSED") : outcome;
    if (!isRetry) {
      Journal.write(new Json().putList("cases", entry.put("name", name)));
    }
  }
}
