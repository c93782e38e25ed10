package faultline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Writes the journal that Faultline reads: proto/faultline/tools/v1/report.proto describes it. */
final class Journal {
  private static Path folder;
  private static OutputStream file;
  /** The test tool being reported on, or null while the journal is about the main method. */
  private static String tool;

  private Journal() {}

  static void open(Path sharedFolder) throws IOException {
    folder = sharedFolder;
    file = new FileOutputStream(folder.resolve("journal").toFile(), true);
    write(new Json().put("started", true));
  }

  static synchronized boolean isClaimed() {
    return tool != null;
  }

  /**
   * Returns true if this tool's run should be reported. Returns false if another tool claimed the
   * journal first and reports the same cases, or if the run is inside a test.
   */
  static synchronized boolean claim(String name) {
    if (tool == null) {
      tool = name;
      write(new Json().put("tool", name).put("mayBeWorker", true));
      exemptDescendants();
    }
    return tool.equals(name) && !Stacks.isInAnyBody(new Throwable().getStackTrace());
  }

  static void obstacle(String cause, Throwable error, String caseName) {
    Json obstacle = new Json().put("cause", "CAUSE_" + cause).put("caseName", caseName);
    write(new Json().putList("obstacles", obstacle.put("problem", Problems.describe(error))));
  }

  static synchronized void write(Json report) {
    try {
      file.write((report + "\n").getBytes(UTF_8));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /**
   * Stops the interception of child programs. The parent process is the launcher: see
   * runner/launcher/paths.h.
   */
  private static void exemptDescendants() {
    try {
      for (String line : Files.readAllLines(Paths.get("/proc/self/status"))) {
        if (line.startsWith("PPid:\t")) {
          Files.write(folder.resolveSibling("exempt").resolve(line.split("\t")[1]), new byte[0]);
        }
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
