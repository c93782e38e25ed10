package faultline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;

/** Installs each test tool's listener when the tool's classes are loaded. */
final class Installer implements ClassFileTransformer {
  private final Path folder;
  private final Instrumentation instrumentation;

  Installer(Path folder, Instrumentation instrumentation) {
    this.folder = folder;
    this.instrumentation = instrumentation;
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    // The listeners cannot link to a tool that a different class loader loaded.
    if (name == null || loader != Installer.class.getClassLoader()) {
      return null;
    }
    switch (name) {
      case "org/junit/runner/notification/RunNotifier":
        return withOurListenerList(bytes);
      case "org/junit/platform/launcher/TestExecutionListener":
        System.setProperty(PlatformListener.PARALLEL, "false");
        provideService(name, "faultline.PlatformListener");
        return null;
      case "org/testng/ITestNGListener":
        provideService(name, "faultline.TestNgListener");
        return null;
      default:
        return null;
    }
  }

  /**
   * Patches RunNotifier to use Junit4ListenerList for its listeners. JUnit 4 has no listener
   * service, but every runner creates a RunNotifier. It uses CopyOnWriteArrayList from 4.12, and
   * ArrayList before that.
   */
  private static byte[] withOurListenerList(byte[] classFile) {
    String text = new String(classFile, ISO_8859_1);
    String list = constant("java/util/concurrent/CopyOnWriteArrayList");
    if (!text.contains(list)) {
      list = constant("java/util/ArrayList");
    }
    return text.replace(list, constant("faultline/Junit4ListenerList")).getBytes(ISO_8859_1);
  }

  /** Encodes a short ASCII string as an entry of a class file's constant pool. */
  private static String constant(String text) {
    return "\1\0" + (char) text.length() + text;
  }

  private void provideService(String service, String provider) {
    Path jar = folder.resolve(provider + ".jar");
    try {
      try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
        out.putNextEntry(new JarEntry("META-INF/services/" + service.replace('/', '.')));
        out.write(provider.getBytes(ISO_8859_1));
      }
      try (JarFile file = new JarFile(jar.toFile())) {
        instrumentation.appendToSystemClassLoaderSearch(file);
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
