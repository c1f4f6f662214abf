import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.CpuNDArrayFactory;

/**
 * Writes AdoptingFactory.java, in which each of the stock factory's dozens of ways to create an
 * array gives an NdopsArray.
 *
 * <p>Usage: GenerateFactory OUTPUT_FOLDER
 */
public final class GenerateFactory {
  private static final String HEAD =
      "// Written by GenerateFactory.\n"
          + "package org.ndops.nd4j;\n\n"
          + "import org.nd4j.linalg.api.buffer.DataType;\n"
          + "import org.nd4j.linalg.api.ndarray.INDArray;\n\n"
          + "class AdoptingFactory extends org.nd4j.linalg.cpu.nativecpu.CpuNDArrayFactory {\n"
          + "  AdoptingFactory(DataType type, char order) {\n"
          + "    super(type, order);\n"
          + "  }\n";

  private static final String OVERRIDE =
      "\n  @Override\n"
          + "  public INDArray %s(%s) {\n"
          + "    return NdopsArray.adopt(super.%1$s(%s));\n"
          + "  }\n";

  private GenerateFactory() {}

  public static void main(String[] arguments) throws IOException {
    String overrides =
        Arrays.stream(CpuNDArrayFactory.class.getMethods())
            .filter(GenerateFactory::createsArray)
            .map(GenerateFactory::override)
            .sorted()
            .collect(Collectors.joining());
    Path file = Path.of(arguments[0], "org", "ndops", "nd4j", "AdoptingFactory.java");
    Files.writeString(file, HEAD + overrides + "}\n");
  }

  private static boolean createsArray(Method method) {
    return method.getDeclaringClass() == CpuNDArrayFactory.class
        && method.getReturnType() == INDArray.class
        && method.getName().matches("create.*|empty");
  }

  private static String override(Method method) {
    StringJoiner parameters = new StringJoiner(", ");
    StringJoiner names = new StringJoiner(", ");
    for (int k = 0; k < method.getParameterCount(); k++) {
      String type = method.getGenericParameterTypes()[k].getTypeName();
      boolean isVariadic = method.getParameters()[k].isVarArgs();
      parameters.add((isVariadic ? type.replace("[]", "...") : type) + " p" + k);
      names.add("p" + k);
    }
    return String.format(OVERRIDE, method.getName(), parameters, names);
  }
}
