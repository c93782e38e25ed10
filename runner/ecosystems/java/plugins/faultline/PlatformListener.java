package faultline;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Reports on the JUnit Platform, which runs JUnit 5 and later. */
public final class PlatformListener implements TestExecutionListener {
  /** As a system property, this setting overrides the project's junit-platform.properties. */
  static final String PARALLEL = "junit.jupiter.execution.parallel.enabled";

  private final Map<TestIdentifier, Attempt> running = new HashMap<>();
  private final boolean isReporting = Journal.claim("junit-platform");
  private TestPlan plan;

  public PlatformListener() {}

  @Override
  public synchronized void testPlanExecutionStarted(TestPlan started) {
    plan = started;
    if (isReporting && Boolean.parseBoolean(projectSettings().getProperty(PARALLEL))) {
      Journal.write(new Json().putList("adjustments", "parallel workers"));
    }
  }

  @Override
  public synchronized void executionSkipped(TestIdentifier test, String reason) {
    if (isReporting) {
      Attempt attempt = attempt(test);
      attempt.skip(reason);
      attempt.record();
    }
  }

  @Override
  public synchronized void executionStarted(TestIdentifier test) {
    if (isReporting && test.isTest()) {
      running.put(test, attempt(test));
      running.get(test).begin();
    }
  }

  @Override
  public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Attempt attempt = running.remove(test);
    Throwable error = result.getThrowable().orElseGet(() -> new Exception("no reason was given"));
    boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
    boolean aborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
    if (attempt != null) {
      if (failed) {
        attempt.fail(error);
      } else if (aborted) {
        attempt.skip(error.getMessage());
      }
      attempt.record();
    } else if (failed && isReporting) {
      Journal.obstacle("FIXTURE_ERROR", error, "");
    } else if (aborted) {
      executionSkipped(test, error.getMessage());
    }
  }

  /** Names a case by its method, followed by each enclosing parameter row or dynamic test. */
  private Attempt attempt(TestIdentifier test) {
    String rows = "";
    for (TestIdentifier each = test; each != null; each = plan.getParent(each).orElse(null)) {
      TestSource source = each.getSource().orElse(null);
      TestSource above = plan.getParent(each).flatMap(TestIdentifier::getSource).orElse(null);
      if (source instanceof MethodSource && !(above instanceof MethodSource)) {
        MethodSource method = (MethodSource) source;
        // For JUnit 4 tests, only the display name identifies the parameter row.
        String label = each.getUniqueId().contains("[engine:junit-vintage]")
            ? each.getDisplayName()
            : method.getMethodName();
        return new Attempt(method.getClassName(), method.getMethodName(), label + rows);
      }
      if (source instanceof ClassSource) {
        return new Attempt(((ClassSource) source).getClassName(), "", rows.trim());
      }
      rows = " [" + each.getDisplayName().replaceFirst("^\\[\\d+\\] ", "") + "]" + rows;
    }
    return new Attempt("", "", rows.trim());
  }

  private static Properties projectSettings() {
    Properties settings = new Properties();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    try (InputStream file = loader.getResourceAsStream("junit-platform.properties")) {
      if (file != null) {
        settings.load(file);
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return settings;
  }
}
