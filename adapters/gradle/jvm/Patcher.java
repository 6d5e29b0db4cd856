import static org.objectweb.asm.Opcodes.*;

import java.io.*;
import java.nio.file.*;
import java.nio.file.spi.FileSystemProvider;
import java.util.*;
import org.objectweb.asm.*;

/** Makes the JDK's methods for files, variables and processes call Recorder first. */
public final class Patcher extends ClassVisitor {
  private static final String RECORDER = "affected/Recorder";
  /** A method's name, the kind of use, and what is used: a local by its index, `File.path`, or `*`. */
  private static final String[] PROVIDER = {
    "newByteChannel|newFileChannel|newAsynchronousFileChannel opened 1",
    "checkAccess|exists|isDirectory|isRegularFile|isReadable exists 1",
    "readAttributes|readAttributesIfExists|copy|move file 1",
    "newDirectoryStream dir 1",
    "implDelete|move write 1",
    "createDirectory folder 1",
    "copy|move write 2",
  };

  private final String[] hooks;

  private Patcher(ClassVisitor next, String[] hooks) {
    super(ASM9, next);
    this.hooks = hooks;
  }

  public static void writeTo(File target) throws IOException {
    Map<Class<?>, String[]> hooks = new LinkedHashMap<>();
    hooks.put(FileInputStream.class, new String[] {"open file 1"});
    hooks.put(FileOutputStream.class, new String[] {"open write 1"});
    hooks.put(RandomAccessFile.class, new String[] {"open opened 1"});
    hooks.put(File.class, new String[] {
      "exists|isFile|isDirectory|canRead exists path", "length|lastModified file path", "list|listFiles dir path",
      "createNewFile|delete|renameTo write path", "renameTo write 1", "mkdir folder path"});
    hooks.put(System.class, new String[] {"getenv env 0"});
    hooks.put(ProcessBuilder.class, new String[] {"start argument 0", "environment env *"});
    Class<?> provider = FileSystems.getDefault().provider().getClass();
    for (; provider != FileSystemProvider.class; provider = provider.getSuperclass()) hooks.put(provider, PROVIDER);

    // Several test JVMs may be here at once.
    Path draft = Files.createTempFile(target.toPath().getParent(), "draft", "");
    try (DataOutputStream output = new DataOutputStream(Files.newOutputStream(draft))) {
      output.writeInt(hooks.size());
      for (Class<?> type : hooks.keySet()) {
        byte[] bytes = patched(type, hooks.get(type));
        output.writeUTF(type.getName());
        output.writeInt(bytes.length);
        output.write(bytes);
      }
    }
    Files.move(draft, target.toPath(), StandardCopyOption.ATOMIC_MOVE);
  }

  private static byte[] patched(Class<?> type, String[] hooks) throws IOException {
    ByteArrayOutputStream original = new ByteArrayOutputStream();
    try (InputStream input = new BufferedInputStream(type.getResourceAsStream(type.getSimpleName() + ".class"))) {
      for (int next; (next = input.read()) >= 0; ) original.write(next);
    }
    // The JDK may be newer than ASM, which looks at the version only as it opens a class.
    byte[] bytes = original.toByteArray();
    byte version = bytes[7];
    bytes[7] = V1_8;
    ClassReader reader = new ClassReader(bytes);
    bytes[7] = version;
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(new Patcher(writer, hooks), 0);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
    if (hooks == PROVIDER && !descriptor.startsWith("(Ljava/nio/file/Path;")) return next;
    return new MethodVisitor(ASM9, next) {
      @Override
      public void visitCode() {
        super.visitCode();
        for (String hook : hooks) {
          String[] words = hook.split(" ");
          if (!name.matches(words[0])) continue;
          if (words[1].equals("opened")) passOnArguments(next, Arrays.copyOf(Type.getArgumentTypes(descriptor), 2));
          else report(next, words[1], name.equals("getenv") && descriptor.startsWith("()") ? "*" : words[2]);
        }
      }
    };
  }

  private static void passOnArguments(MethodVisitor code, Type[] types) {
    code.visitVarInsn(ALOAD, 1);
    code.visitVarInsn(types[1].getOpcode(ILOAD), 2);
    code.visitMethodInsn(INVOKESTATIC, RECORDER, "opened", Type.getMethodDescriptor(Type.VOID_TYPE, types), false);
  }

  private static void report(MethodVisitor code, String kind, String subject) {
    if (subject.equals("*")) code.visitLdcInsn(subject);
    else code.visitVarInsn(ALOAD, subject.equals("path") ? 0 : Integer.parseInt(subject));
    if (subject.equals("path")) code.visitFieldInsn(GETFIELD, "java/io/File", "path", "Ljava/lang/String;");
    code.visitLdcInsn(kind);
    code.visitMethodInsn(INVOKESTATIC, RECORDER, "used", "(Ljava/lang/Object;Ljava/lang/String;)V", false);
  }
}
