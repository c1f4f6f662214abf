package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4j.linalg.indexing.NDArrayIndex.point;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class StringsTest {
  private static final String GERMAN = "grüß";
  private static final String JAPANESE = "日本";

  private static List<String> stringsIn(INDArray array) {
    List<String> strings = new ArrayList<>();
    for (int k = 0; k < array.length(); k++) {
      strings.add(array.getString(k));
    }
    return strings;
  }

  @Test
  void textIsKeptWhole() throws IOException {
    INDArray array = Nd4j.create(GERMAN, "", JAPANESE);
    SameDiff graph = SameDiff.create();
    graph.constant("text", array);

    List<INDArray> copies =
        List.of(
            array,
            array.dup(),
            Nd4j.fromByteArray(Nd4j.toByteArray(array)),
            SerializationUtils.roundtrip(array),
            SameDiff.fromFlatBuffers(graph.asFlatBuffers(true)).getVariable("text").getArr());
    for (INDArray copy : copies) {
      assertEquals(List.of(GERMAN, "", JAPANESE), stringsIn(copy));
    }
    assertEquals(JAPANESE, Nd4j.scalar(JAPANESE).getString(0));
  }

  @Test
  void viewsShowTheirStrings() {
    INDArray table = Nd4j.create("a", GERMAN, "cc", "d", "", JAPANESE).reshape(2, 3);
    assertEquals(List.of("d", "", JAPANESE), stringsIn(table.getRow(1)));
    assertEquals(List.of("a", "d"), stringsIn(table.get(all(), point(0))));
    assertEquals(List.of("", JAPANESE), stringsIn(table.getRow(1).get(interval(1, 3))));
    assertEquals(List.of("a", "d", GERMAN, "", "cc", JAPANESE), stringsIn(table.transpose()));
  }
}
