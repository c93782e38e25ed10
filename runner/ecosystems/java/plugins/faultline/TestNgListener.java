package faultline;

import java.util.Arrays;
import org.testng.IConfigurationListener;
import org.testng.ITestContext;
import org.testng.ITestListener;
import org.testng.ITestResult;
import org.testng.SkipException;
import org.testng.TestException;

/** Reports on TestNG. */
public final class TestNgListener implements ITestListener, IConfigurationListener {
  private final boolean isReporting = Journal.claim("testng");

  public TestNgListener() {}

  @Override
  public void onTestStart(ITestResult result) {
    if (isReporting) {
      attempt(result).begin();
    }
  }

  @Override
  public void onTestSuccess(ITestResult result) {
    if (isReporting) {
      attempt(result).record();
    }
  }

  @Override
  public void onTestFailure(ITestResult result) {
    if (!isReporting) {
      return;
    }
    Attempt attempt = attempt(result);
    Throwable error = result.getThrowable();
    if (error instanceof TestException) {
      // The body did not throw the expected exception.
      attempt.failInBody(error);
    } else {
      attempt.fail(error == null ? new Exception("a listener failed the test") : error);
    }
    attempt.record();
  }

  @Override
  public void onTestSkipped(ITestResult result) {
    Throwable error = result.getThrowable();
    boolean willBeRetried = error != null && !(error instanceof SkipException)
        && Stacks.isFromBody(error, declaringClass(result), result.getMethod().getMethodName());
    if (willBeRetried) {
      onTestFailure(result);
    } else if (isReporting) {
      Attempt attempt = attempt(result);
      attempt.skip(Problems.message(error));
      attempt.record();
    }
  }

  @Override
  public void onTestFailedButWithinSuccessPercentage(ITestResult result) {
    onTestFailure(result);
  }

  @Override
  public void onConfigurationFailure(ITestResult result) {
    if (isReporting && !(result.getThrowable() instanceof SkipException)) {
      Journal.obstacle("FIXTURE_ERROR", result.getThrowable(), "");
    }
  }

  @Override
  public void onConfigurationSuccess(ITestResult result) {}

  @Override
  public void onConfigurationSkip(ITestResult result) {}

  @Override
  public void onStart(ITestContext context) {}

  @Override
  public void onFinish(ITestContext context) {}

  private static String declaringClass(ITestResult result) {
    return result.getMethod().getConstructorOrMethod().getDeclaringClass().getName();
  }

  private static Attempt attempt(ITestResult result) {
    String method = result.getMethod().getMethodName();
    Object[] row = result.getParameters();
    String label =
        row == null || row.length == 0 ? method : method + " " + Arrays.deepToString(row);
    return new Attempt(result.getTestClass().getName(), declaringClass(result), method, label);
  }
}
