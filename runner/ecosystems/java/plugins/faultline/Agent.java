package faultline;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Runs before a JVM's main method. It waits for a test tool, and else reports on that method. */
public final class Agent {
  private Agent() {}

  /** The argument is the folder that is shared with Faultline. */
  public static void premain(String argument, Instrumentation instrumentation) throws IOException {
    Path folder = Paths.get(argument);
    Journal.open(folder);
    instrumentation.addTransformer(new Installer(folder, instrumentation));
    Thread.currentThread().setUncaughtExceptionHandler(new MainHandler());
    Runtime.getRuntime().addShutdownHook(new Finisher());
  }

  private static final class MainHandler implements Thread.UncaughtExceptionHandler {
    @Override
    public void uncaughtException(Thread thread, Throwable error) {
      if (Journal.isClaimed()) {
        Journal.obstacle("COLLECTION_ERROR", error, "");
      } else {
        Journal.write(new Json().put("uncaught", Problems.failure(error)));
      }
      thread.getThreadGroup().uncaughtException(thread, error);
    }
  }

  /** Build tools do not tell listeners when the last test is over, so the JVM's end says that. */
  private static final class Finisher extends Thread {
    @Override
    public void run() {
      for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
        if (Journal.isClaimed() && Stacks.isRunningTests(stack)) {
          return;
        }
      }
      Journal.write(new Json().put("finished", true));
    }
  }
}
