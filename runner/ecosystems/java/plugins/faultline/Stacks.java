package faultline;

import java.util.Arrays;
import java.util.List;

/** Determines from a stack trace what a test tool was doing. */
final class Stacks {
  /** The tools' methods that call a test's body or check its expected exception. */
  private static final List<String> BODY_CALLERS = Arrays.asList("junit.framework.TestCase.runTest",
      "org.junit.internal.runners.statements.InvokeMethod.evaluate",
      "org.junit.internal.runners.statements.ExpectException.evaluate",
      "org.junit.rules.ExpectedException.failDueToMissingException",
      "org.junit.rules.ExpectedException.handleException",
      "org.junit.jupiter.engine.descriptor.TestMethodTestDescriptor.invokeTestMethod",
      "org.junit.jupiter.engine.descriptor.DynamicTestTestDescriptor.execute");

  private static final List<String> RUNNERS = Arrays.asList("org.junit.runners.",
      "org.junit.internal.runners.", "org.junit.platform.launcher.core.", "org.testng.SuiteRunner");

  private Stacks() {}

  static boolean isRunningTests(StackTraceElement[] stack) {
    return Arrays.stream(stack).anyMatch(
        frame -> RUNNERS.stream().anyMatch(frame.getClassName()::startsWith));
  }

  static boolean isInAnyBody(StackTraceElement[] stack) {
    for (StackTraceElement frame : stack) {
      if (callsBody(frame) || frame.getClassName().endsWith(".MethodInvocationHelper")) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns true if the error or one of its causes was thrown in the test method, on any thread.
   */
  static boolean isFromBody(Throwable error, String className, String method) {
    if (error.getClass().getName().endsWith(".ParameterResolutionException")) {
      return false;
    }
    for (Throwable each : Problems.chain(error)) {
      for (StackTraceElement frame : each.getStackTrace()) {
        if (callsBody(frame) || isOfMethod(frame, className, method)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Jupiter attaches an @AfterEach error to the body's error as a suppressed exception. */
  static boolean isFromAfterEach(Throwable error) {
    return Arrays.stream(error.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().startsWith("invokeAfterEach"));
  }

  private static boolean callsBody(StackTraceElement frame) {
    return BODY_CALLERS.contains(frame.getClassName() + "." + frame.getMethodName());
  }

  private static boolean isOfMethod(StackTraceElement frame, String className, String method) {
    String name = frame.getMethodName();
    return frame.getClassName().equals(className)
        && (name.equals(method) || name.startsWith("lambda$" + method + "$")
            || name.startsWith("$spock_feature_"));
  }
}
