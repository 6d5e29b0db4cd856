package affected;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.lang.instrument.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/**
 * The agent in a test JVM. It writes a line for each file of the tree and each variable that is used,
 * at once, since the JVM may be halted. See src/recording.ts. It runs on Java 8, before anything else,
 * so it uses no lambda. Tests mock `File` and `Path`, so it works on their names.
 */
public final class Recorder {
  private static final Set<String> SEEN = ConcurrentHashMap.newKeySet();
  private static final String CWD = System.getProperty("user.dir");
  private static String root;
  private static OutputStream log;

  /** The option is Base64 for four lines: the root, the log, the folder of Patcher, and ASM's jar. */
  public static void premain(String option, Instrumentation jvm) {
    try {
      String[] lines = new String(Base64.getUrlDecoder().decode(option), UTF_8).split("\n");
      root = lines[0];
      log = new FileOutputStream(lines[1], true);
      letJdkCallUs(jvm);
      patch(jvm, new File(lines[2]), new File(lines[3]));
      write("recorded", "");
    } catch (Throwable unsupported) {
      write("env", "*");
    }
  }

  /** The JDK's patched methods call this and the next two. */
  public static void used(Object subject, String kind) {
    if (subject == null) return;
    if (subject instanceof ProcessBuilder) {
      ProcessBuilder child = (ProcessBuilder) subject;
      write("child", "");
      for (String word : child.command())
        if (word != null) used(isAbsolute(word) || child.directory() == null ? word : child.directory() + "/" + word, kind);
    } else if (kind.equals("env")) {
      if (!SEEN.contains("env:" + subject + "\n") && !isGradlesOwn()) write(kind, subject.toString());
    } else {
      String name = subject.toString();
      if (name == null) return;
      String path = isAbsolute(name) ? name : CWD + "/" + name;
      // Class loaders try each folder for each class.
      if (path.startsWith(root) && !(kind.equals("exists") && path.endsWith(".class"))) write(kind, path);
    }
  }

  public static void opened(Path path, Set<?> options) {
    boolean writes = options != null && (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND));
    if (writes) used(path, "write");
    if (!writes || options.contains(StandardOpenOption.READ)) used(path, "file");
  }

  /** `mode` is RandomAccessFile's, where 1 means read-only. */
  public static void opened(String path, int mode) {
    if ((mode & 1) == 0) used(path, "write");
    used(path, "file");
  }

  /** Gradle's worker looks at the terminal's variables as it starts. The frames are ours, `getenv` and its caller. */
  private static boolean isGradlesOwn() {
    StackTraceElement[] frames = new Throwable().getStackTrace();
    return frames.length > 3 && frames[3].getClassName().startsWith("org.gradle.internal.");
  }

  private static boolean isAbsolute(String path) {
    return path.startsWith("/") || path.startsWith("\\") || path.startsWith(":\\", 1);
  }

  private static void write(String kind, String subject) {
    String line = kind + ":" + subject + "\n";
    try {
      if (log != null && SEEN.add(line)) log.write(line.getBytes(UTF_8));
    } catch (IOException fullDisk) {
      // A log that cannot be whole must not pass for one.
      Runtime.getRuntime().halt(137);
    }
  }

  private static void letJdkCallUs(Instrumentation jvm) throws Exception {
    if (System.getProperty("java.specification.version").startsWith("1.")) return;
    java.lang.reflect.Method moduleOf = Class.class.getMethod("getModule");
    Instrumentation.class
        .getMethod("redefineModule", moduleOf.getReturnType(), Set.class, Map.class, Map.class, Set.class, Map.class)
        .invoke(jvm, moduleOf.invoke(Object.class), Collections.singleton(moduleOf.invoke(Recorder.class)),
            Collections.emptyMap(), Collections.emptyMap(), Collections.emptySet(), Collections.emptyMap());
  }

  /** The patches are made once for each JDK, which spares later JVMs the loading of ASM. */
  private static void patch(Instrumentation jvm, File folder, File asm) throws Exception {
    String jdk = System.getProperty("java.home") + System.getProperty("java.vm.version");
    File stored = new File(folder, "patches" + jdk.hashCode());
    if (!stored.exists()) {
      try (URLClassLoader apart = new URLClassLoader(new URL[] {folder.toURI().toURL(), asm.toURI().toURL()}, null)) {
        apart.loadClass("Patcher").getMethod("writeTo", File.class).invoke(null, stored);
      }
    }
    try (DataInputStream input = new DataInputStream(new BufferedInputStream(new FileInputStream(stored)))) {
      ClassDefinition[] patches = new ClassDefinition[input.readInt()];
      for (int index = 0; index < patches.length; index++) {
        Class<?> type = Class.forName(input.readUTF());
        byte[] bytes = new byte[input.readInt()];
        input.readFully(bytes);
        patches[index] = new ClassDefinition(type, bytes);
      }
      jvm.redefineClasses(patches);
    } catch (Throwable damaged) {
      stored.delete();
      throw damaged;
    }
  }
}
