import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.OpaqueDataBuffer;

/**
 * Writes the glue between ND4J's {@code NativeOps} and the C functions of the same names.
 *
 * <ul>
 *   <li>{@code Abi.java} has a static native method for each, with addresses as {@code long}.
 *   <li>{@code abi.c} implements those, and turns an error into an exception.
 *   <li>{@code ForwardingOps.java} implements {@code NativeOps} with them.
 * </ul>
 */
public final class GenerateGlue {
  private static final Map<Class<?>, String> C_TYPES =
      Map.of(
          void.class, "void",
          boolean.class, "bool",
          char.class, "char",
          int.class, "int32_t",
          long.class, "int64_t",
          float.class, "float",
          double.class, "double");

  /** The bytes that one step of a pointer's position stands for, where that is not 1. */
  private static final Map<String, Integer> ELEMENT_SIZES =
      Map.of("IntPointer", 4, "LongPointer", 8, "DoublePointer", 8, "PointerPointer", 8);

  private static final String JAVA_HEAD =
      String.join(
          "\n",
          "// Written by GenerateGlue.",
          "package org.ndops.nd4j;\n",
          "import java.lang.ref.Reference;",
          "import org.bytedeco.javacpp.*;",
          "import org.nd4j.nativeblas.*;\n\n");

  private final String name;
  private final Class<?> result;
  private final List<Class<?>> parameters;

  private GenerateGlue(Method method) {
    name = method.getName();
    result = method.getReturnType();
    parameters = List.of(method.getParameterTypes());
  }

  /** Arguments: a file of the library's exported names, one a line, and the folder to write to. */
  public static void main(String[] arguments) throws IOException {
    Set<String> exported = Set.copyOf(Files.readAllLines(Path.of(arguments[0])));
    Method[] methods = NativeOps.class.getMethods();
    Arrays.sort(methods, Comparator.comparing(Method::getName));

    StringBuilder natives = new StringBuilder();
    StringBuilder forwarders = new StringBuilder();
    StringBuilder functions = new StringBuilder();
    for (Method method : methods) {
      GenerateGlue glue = new GenerateGlue(method);
      // The glue reads the error channel itself, after every call.
      if (exported.contains(glue.name) && !glue.name.startsWith("lastError")) {
        natives.append(glue.nativeMethod());
        functions.append(glue.cFunction());
        forwarders.append(glue.override(glue.forwardingBody()));
      } else {
        forwarders.append(glue.override("throw Addresses.unsupported(\"" + glue.name + "\");"));
      }
    }

    Path folder = Files.createDirectories(Path.of(arguments[1], "org", "ndops", "nd4j"));
    Files.writeString(
        folder.resolve("Abi.java"),
        JAVA_HEAD + "final class Abi {\n  static { Libraries.load(); }\n\n" + natives + "}\n");
    Files.writeString(
        folder.resolve("ForwardingOps.java"),
        JAVA_HEAD
            + "@SuppressWarnings({\"rawtypes\", \"deprecation\"})\n"
            + "class ForwardingOps implements NativeOps {\n"
            + forwarders
            + "}\n");
    Files.writeString(
        Path.of(arguments[1], "abi.c"),
        "/* Written by GenerateGlue. */\n#include \"errors.h\"\n" + functions);
  }

  private static Class<?> primitiveFor(Class<?> type) {
    return type.isPrimitive() ? type : long.class;
  }

  private static String jniType(Class<?> type) {
    return type == void.class ? "void" : "j" + primitiveFor(type);
  }

  private static String cType(Class<?> type) {
    return C_TYPES.getOrDefault(type, "void*");
  }

  private List<String> eachParameter(IntFunction<String> text) {
    return IntStream.range(0, parameters.size()).mapToObj(text).collect(Collectors.toList());
  }

  private String parameterList(IntFunction<String> text) {
    return String.join(", ", eachParameter(text));
  }

  private String nativeMethod() {
    return String.format(
        "  static native %s %s(%s);\n",
        primitiveFor(result), name, parameterList(k -> primitiveFor(parameters.get(k)) + " p" + k));
  }

  private String cFunction() {
    boolean isVoid = result == void.class;
    String template =
        "\n%s %s(%s);\n"
            + "JNIEXPORT %s JNICALL Java_org_ndops_nd4j_Abi_%2$s(JNIEnv* env, jclass owner%s) {\n"
            + "  %s%2$s(%s);\n"
            + "  throwIfFailed(env);\n"
            + "  return%s;\n"
            + "}\n";
    return String.format(
        template,
        cType(result),
        name,
        parameters.isEmpty() ? "void" : parameterList(k -> cType(parameters.get(k))),
        jniType(result),
        String.join("", eachParameter(k -> ", " + jniType(parameters.get(k)) + " p" + k)),
        isVoid ? "" : String.format("%1$s result = (%1$s)", jniType(result)),
        parameterList(k -> "(" + cType(parameters.get(k)) + ")p" + k),
        isVoid ? "" : " result");
  }

  private String override(String body) {
    return String.format(
        "\n  @Override\n  public %s %s(%s) {\n%s  }\n",
        result.getSimpleName(),
        name,
        parameterList(k -> parameters.get(k).getSimpleName() + " p" + k),
        body.replaceAll("(?m)^", "    ").stripTrailing() + "\n");
  }

  /** The fences keep the collector from freeing what the library is still using. */
  private String forwardingBody() {
    List<String> before = new ArrayList<>();
    List<String> after = new ArrayList<>();
    List<String> arguments = new ArrayList<>();
    for (int k = 0; k < parameters.size(); k++) {
      Class<?> type = parameters.get(k);
      String value = (type == String.class ? "text" : "p") + k;
      if (type == String.class) {
        before.add(String.format("Pointer %s = Addresses.copyOf(p%d);\n", value, k));
      }
      if (!type.isPrimitive()) {
        after.add(String.format("Reference.reachabilityFence(%s);\n", value));
      }
      arguments.add(argument(type, value, k));
    }

    String call = arguments.stream().collect(Collectors.joining(", ", "Abi." + name + "(", ")"));
    boolean isVoid = result == void.class;
    return String.join("", before)
        + (isVoid ? "" : primitiveFor(result) + " result = ")
        + call
        + ";\n"
        + String.join("", after)
        + (isVoid ? "" : "return " + wrappedResult() + ";");
  }

  private static String argument(Class<?> type, String value, int position) {
    if (type.isPrimitive()) {
      return value;
    }
    if (type == OpaqueDataBuffer.class) {
      return String.format("Addresses.ofHandle(%s, %d)", value, position);
    }
    return String.format(
        "Addresses.of(%s, %d)", value, ELEMENT_SIZES.getOrDefault(type.getSimpleName(), 1));
  }

  private String wrappedResult() {
    if (result.isPrimitive()) {
      return "result";
    }
    if (result == String.class) {
      return "Addresses.textAt(result)";
    }
    String pointer = "Addresses.pointerTo(result, 0)";
    return "result == 0 ? null : "
        + (result == Pointer.class
            ? pointer
            : "new " + result.getSimpleName() + "(" + pointer + ")");
  }
}
