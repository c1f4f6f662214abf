package org.ndops.nd4j;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.ndops.nd4j.ArraysTest.counting;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class FilesTest {
  private static byte[] npy(String dictionary, String data) {
    return ("\u0093NUMPY\1\0" + (char) dictionary.length() + "\0" + dictionary + data)
        .getBytes(ISO_8859_1);
  }

  private static void assertUnreadable(String reason, byte[] image) {
    String message =
        assertThrows(RuntimeException.class, () -> Nd4j.createNpyFromByteArray(image)).getMessage();
    assertTrue(message.contains(reason), message);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT", "DOUBLE", "HALF", "LONG", "INT", "UBYTE", "BOOL"})
  void arraysSurviveEachFormat(DataType type, @TempDir Path folder) throws IOException {
    INDArray array = counting(300, 70).fmod(101).castTo(type);
    assertEquals(array, Nd4j.fromByteArray(Nd4j.toByteArray(array)));
    assertEquals(array, SerializationUtils.roundtrip(array));

    File file = folder.resolve("array.npy").toFile();
    Nd4j.writeAsNumpy(array, file);
    assertEquals(array, Nd4j.createFromNpyFile(file));
  }

  @Test
  void serialisedBuffersNameNoClassOfOurs() {
    DataBuffer buffer = counting(1, 3).data();
    byte[] stream = SerializationUtils.serialize(buffer);
    assertFalse(new String(stream, ISO_8859_1).contains("ndops"));
    assertArrayEquals(
        buffer.asFloat(), SerializationUtils.<DataBuffer>deserialize(stream).asFloat());
  }

  @Test
  void truncatedBinaryDataIsRefused() throws IOException {
    byte[] whole = Nd4j.toByteArray(counting(4, 4));
    assertThrows(
        RuntimeException.class,
        () -> Nd4j.read(new ByteArrayInputStream(whole, 0, whole.length - 1)));
  }

  @Test
  void npyMayBeColumnMajorOrEmpty() {
    String columns = "{'descr': '|i1', 'fortran_order': True, 'shape': (2, 2), }";
    assertArrayEquals(
        new int[][] {{1, 3}, {2, 4}},
        Nd4j.createNpyFromByteArray(npy(columns, "\1\2\3\4")).toIntMatrix());

    String none = "{'descr': '<f4', 'fortran_order': False, 'shape': (0,), }";
    assertArrayEquals(new long[] {0}, Nd4j.createNpyFromByteArray(npy(none, "")).shape());
  }

  @Test
  void damagedNpyIsRefusedWithTheReason(@TempDir Path folder) {
    byte[] image = npy("{'descr': '<f4', 'fortran_order': False, 'shape': (900000,), }", "1234");
    assertUnreadable("cut short", image);
    assertUnreadable("cut short", Arrays.copyOf(image, 20));
    assertUnreadable("not an npy file", "a,b,c\n1,2,3\n4,5,6".getBytes(ISO_8859_1));
    assertThrows(
        RuntimeException.class, () -> Nd4j.createFromNpyFile(folder.resolve("missing").toFile()));
  }
}
