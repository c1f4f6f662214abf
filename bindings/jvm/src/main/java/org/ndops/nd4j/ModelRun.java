package org.ndops.nd4j;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** One run of a {@link Model}. */
final class ModelRun implements AutoCloseable {
  private final StringBuilder names = new StringBuilder();
  private final LongStream.Builder words = LongStream.builder();
  private int inputCount;

  private final Loans loans = new Loans();
  private long results;

  void feed(String name, Object value) {
    addName(name);
    inputCount++;
    if (value == null) {
      words.add(ModelCalls.ABSENT).add(0);
    } else if (value instanceof List) {
      Object[] sequence = ((List<?>) value).toArray();
      words.add(ModelCalls.SEQUENCE).add(sequence.length);
      for (Object each : sequence) {
        words.add(loans.lend(name, each));
      }
    } else {
      words.add(ModelCalls.TENSOR).add(1).add(loans.lend(name, value));
    }
  }

  @SuppressWarnings("try") // The scope is only there to be closed.
  Map<String, Object> compute(long model, String[] outputs) {
    for (String name : outputs) {
      addName(name);
    }
    byte[] texts = names.toString().getBytes(UTF_8);
    results = ModelCalls.run(model, texts, words.build().toArray(), inputCount, outputs.length);

    Map<String, Object> values = new LinkedHashMap<>();
    try (MemoryWorkspace outside = Nd4j.getMemoryManager().scopeOutOfWorkspaces()) {
      for (int k = 0; ; k++) {
        long[] fields = ModelCalls.result(results, k);
        if (fields == null) {
          return values;
        }
        values.put(Addresses.textAt(fields[0]), valueOf(fields[1], fields[2], (int) fields[3]));
      }
    }
  }

  @Override
  public void close() {
    ModelCalls.freeResults(results);
    loans.close();
  }

  private void addName(String name) {
    if (name.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("the name '" + name + "' holds a NUL");
    }
    names.append(name).append('\0');
  }

  private static Object valueOf(long kind, long handleList, int count) {
    List<INDArray> arrays = new ArrayList<>();
    for (long handle : Addresses.wordsAt(handleList, count)) {
      arrays.add(Loans.adopt(handle));
    }
    if (kind == ModelCalls.SEQUENCE) {
      return arrays;
    }
    return kind == ModelCalls.TENSOR ? arrays.get(0) : null;
  }
}
