package faultline;

import java.util.HashMap;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Reports on JUnit 4, including the JUnit 3 tests that it runs. */
final class Junit4Listener extends RunListener {
  private final Map<Description, Attempt> running = new HashMap<>();

  @Override
  public synchronized void testStarted(Description test) {
    if (!isLoadErrorPlaceholder(test)) {
      running.put(test, attempt(test));
      running.get(test).begin();
    }
  }

  @Override
  public synchronized void testFailure(Failure failure) {
    Description test = failure.getDescription();
    Throwable error = failure.getException();
    if (running.containsKey(test)) {
      running.get(test).fail(error);
    } else if (!isLoadErrorPlaceholder(test)) {
      Journal.obstacle("FIXTURE_ERROR", error, "");
    } else if (Problems.message(error).matches("(?s)No tests found .*|Could not find class .*")) {
      Journal.obstacle("NOTHING_MATCHED", new Exception(error.getMessage()), "");
    } else {
      Journal.obstacle("COLLECTION_ERROR", error, "");
    }
  }

  @Override
  public synchronized void testAssumptionFailure(Failure failure) {
    Attempt attempt = running.get(failure.getDescription());
    if (attempt == null) {
      testIgnored(failure.getDescription());
    } else {
      attempt.skip(failure.getMessage());
    }
  }

  @Override
  public synchronized void testIgnored(Description test) {
    Attempt attempt = running.containsKey(test) ? running.remove(test) : attempt(test);
    attempt.skip("ignored");
    attempt.record();
  }

  @Override
  public synchronized void testFinished(Description test) {
    if (running.containsKey(test)) {
      running.remove(test).record();
    }
  }

  /** JUnit reports a class that it cannot run as a placeholder test. */
  private static boolean isLoadErrorPlaceholder(Description test) {
    return "initializationError".equals(test.getMethodName())
        || test.getClassName().startsWith("junit.framework.TestSuite$");
  }

  private static Attempt attempt(Description test) {
    String label = test.getMethodName() == null ? "" : test.getMethodName();
    return new Attempt(test.getClassName(), label.replaceFirst("[\\[(].*", ""), label);
  }
}
