package affected;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Collectors;
import org.gradle.tooling.*;
import org.gradle.tooling.events.*;
import org.gradle.tooling.events.ProgressEvent;
import org.gradle.tooling.events.task.*;
import org.gradle.tooling.events.test.*;

/**
 * Runs builds through the Tooling API and reports what happens as lines of JSON. A request is a line
 * of words, each a letter and Base64 text. An empty line cancels. See src/client.ts.
 */
public final class Client {
  private static final PrintStream OUT = System.out;

  public static void main(String[] folders) throws Exception {
    System.setOut(System.err);
    ProjectConnection connection = GradleConnector.newConnector()
        .useInstallation(new File(folders[0]))
        .forProjectDirectory(new File(folders[1]))
        .connect();
    CancellationTokenSource cancellation = GradleConnector.newCancellationTokenSource();
    Thread building = new Thread();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      if (line.isEmpty()) {
        cancellation.cancel();
        continue;
      }
      cancellation = GradleConnector.newCancellationTokenSource();
      CancellationToken token = cancellation.token();
      String request = line;
      building = new Thread(() -> build(connection, request, token));
      building.start();
    }
    // A daemon whose client leaves during a build stops, and it may be the user's.
    cancellation.cancel();
    building.join(5000);
    System.exit(0);
  }

  private static void build(ProjectConnection connection, String request, CancellationToken token) {
    List<String> causes = new ArrayList<>();
    try (OutputStream output = new Output()) {
      List<Path> changed = words(request, 'c').stream().map(Paths::get).collect(Collectors.toList());
      if (!changed.isEmpty()) connection.notifyDaemonsAboutChangedPaths(changed);
      Map<String, String> env = new HashMap<>();
      for (String entry : words(request, 'e')) env.put(entry.split("=", 2)[0], entry.split("=", 2)[1]);
      connection.newBuild()
          .forTasks(words(request, 't').toArray(new String[0]))
          .withArguments(words(request, 'a'))
          .setEnvironmentVariables(env)
          .setStandardError(output)
          .withCancellationToken(token)
          .addProgressListener(Client::report, OperationType.TASK, OperationType.TEST)
          .run();
    } catch (Throwable error) {
      for (Throwable cause = error; cause != null; cause = cause.getCause())
        causes.add(cause.getMessage() == null ? cause.toString() : cause.getMessage());
    }
    send("type", "done", "causes", causes);
  }

  private static List<String> words(String request, char letter) {
    return Arrays.stream(request.split(" "))
        .filter(word -> word.charAt(0) == letter)
        .map(word -> new String(Base64.getDecoder().decode(word.substring(1)), UTF_8))
        .collect(Collectors.toList());
  }

  private static void report(ProgressEvent event) {
    OperationDescriptor subject = event.getDescriptor();
    OperationResult result = event instanceof FinishEvent ? ((FinishEvent) event).getResult() : null;
    String outcome = result == null ? "started"
        : result instanceof FailureResult ? "failed"
        : result instanceof SkippedResult ? "skipped" : "passed";
    List<? extends Failure> failures =
        result instanceof FailureResult ? ((FailureResult) result).getFailures() : Collections.emptyList();

    String task = "";
    JvmTestOperationDescriptor outermost = null;
    for (OperationDescriptor above = subject; above != null; above = above.getParent()) {
      if (above instanceof TaskOperationDescriptor) task = ((TaskOperationDescriptor) above).getTaskPath();
      if (above instanceof JvmTestOperationDescriptor && ((JvmTestOperationDescriptor) above).getClassName() != null)
        outermost = (JvmTestOperationDescriptor) above;
    }
    if (event instanceof TaskFinishEvent) {
      String skipped = result instanceof TaskSkippedResult ? ((TaskSkippedResult) result).getSkipMessage() : "";
      send("type", "task", "task", task, "outcome", outcome, "skipped", skipped, "causes", messagesOf(failures));
    } else if (subject instanceof JvmTestOperationDescriptor && (result != null || subject == outermost)) {
      JvmTestOperationDescriptor test = (JvmTestOperationDescriptor) subject;
      send("type", "test", "task", task, "outcome", outcome,
          "level", test.getJvmTestKind() == JvmTestKind.ATOMIC ? "case" : subject == outermost ? "class" : "group",
          "outermost", outermost == null ? "" : outermost.getClassName(),
          "className", Objects.toString(test.getClassName(), ""),
          "method", Objects.toString(test.getMethodName(), test.getName()),
          "traces", failures.stream().map(Failure::getDescription).collect(Collectors.toList()));
    }
  }

  private static List<String> messagesOf(List<? extends Failure> failures) {
    List<String> messages = new ArrayList<>();
    for (Failure failure : failures) {
      if (failure.getMessage() != null) messages.add(failure.getMessage());
      messages.addAll(messagesOf(failure.getCauses()));
    }
    return messages;
  }

  private static synchronized void send(Object... keysAndValues) {
    StringJoiner line = new StringJoiner(",", "{", "}");
    for (int index = 0; index < keysAndValues.length; index += 2)
      line.add(json(keysAndValues[index]) + ":" + json(keysAndValues[index + 1]));
    OUT.println(line);
    OUT.flush();
  }

  private static String json(Object value) {
    if (value instanceof List)
      return ((List<?>) value).stream().map(Client::json).collect(Collectors.joining(",", "[", "]"));
    StringBuilder text = new StringBuilder("\"");
    for (char unit : String.valueOf(value).toCharArray()) {
      if (unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\') text.append(unit);
      else text.append("\\u").append(Integer.toHexString(0x10000 | unit).substring(1));
    }
    return text.append('"').toString();
  }

  /** Gradle writes in the default charset. */
  private static final class Output extends ByteArrayOutputStream {
    @Override
    public synchronized void flush() {
      if (size() > 0) send("type", "output", "text", toString());
      reset();
    }

    @Override
    public void close() {
      flush();
    }
  }
}
