package faultline;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Converts exceptions to the Problem and Case messages of report.proto. */
final class Problems {
  private static final int MAX_CAUSES = 20;
  private static final int MAX_FRAMES = 80;

  private Problems() {}

  /** Returns the error and its causes, outermost first. */
  static List<Throwable> chain(Throwable error) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable each = error; each != null && chain.size() < MAX_CAUSES;
        each = each.getCause()) {
      chain.add(each);
    }
    return chain;
  }

  static Json failure(Throwable error) {
    Throwable primary = primary(error);
    boolean asserted = primary instanceof AssertionError
        || primary.getClass().getName().equals("org.testng.TestException");
    return new Json()
        .put("state", "STATE_FAILED")
        .put("kind", asserted ? "FAILURE_KIND_ASSERTION" : "FAILURE_KIND_EXCEPTION")
        .put("problem", describe(error));
  }

  static Json describe(Throwable error) {
    Throwable primary = primary(error);
    return new Json()
        .put("type", primary.getClass().getName())
        .put("message", message(primary))
        .put("trace", trace(primary))
        .put("importing", isFromLoading(primary));
  }

  static String message(Throwable error) {
    String message = error == null ? null : error.getMessage();
    return message == null ? "" : message;
  }

  /** Returns true if the error is a test tool's report that a test timed out. */
  static boolean isTimeout(Throwable error) {
    String type = error.getClass().getName();
    String message = message(error);
    return type.endsWith(".TestTimedOutException") || type.endsWith(".ThreadTimeoutException")
        || message.startsWith("test timed out after ")
        || message.matches("(?s).*\\) timed out after \\d+ \\w+")
        || message.matches("(?s)(.* ==> )?execution (timed out after|exceeded timeout of) .*");
  }

  /** Returns a source file's name in the form that SourceIndex expects. */
  static String source(String className, String fileName) {
    return className.substring(0, Math.max(className.lastIndexOf('.'), 0)) + "/" + fileName;
  }

  /** Returns the first cause that is a linkage or out-of-memory error, or else the error itself. */
  private static Throwable primary(Throwable error) {
    for (Throwable each : chain(error)) {
      if (isFromLoading(each) || each instanceof IncompatibleClassChangeError
          || each instanceof NoSuchMethodException || each instanceof NoSuchFieldException
          || each instanceof OutOfMemoryError) {
        return each;
      }
    }
    return error;
  }

  private static boolean isFromLoading(Throwable error) {
    return error instanceof ClassNotFoundException
        || (error instanceof LinkageError && !(error instanceof IncompatibleClassChangeError));
  }

  private static String trace(Throwable error) {
    Set<String> places = new LinkedHashSet<>();
    for (StackTraceElement frame : error.getStackTrace()) {
      if (frame.getLineNumber() > 0 && places.size() < MAX_FRAMES) {
        places.add(source(frame.getClassName(), frame.getFileName()) + ":" + frame.getLineNumber());
      }
    }
    return String.join("\n", places);
  }
}
