package org.ndops.nd4j;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.ndops.nd4j.ArraysTest.counting;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.lang3.SerializationUtils;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.FloatPointer;
import org.bytedeco.javacpp.Pointer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOps;
import org.nd4j.nativeblas.NativeOpsHolder;
import org.nd4j.serde.binary.BinarySerde;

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

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"UTF8", "COMPRESSED", "UNKNOWN"})
  void everyDtypeSurvivesBytesAndGraphs(DataType type) throws IOException {
    INDArray array = counting(5, 4).castTo(type).transpose();
    assertEquals(array, BinarySerde.toArray(BinarySerde.toByteBuffer(array)));

    // SameDiff has no reader for these two.
    if (type != DataType.UINT32 && type != DataType.UINT64) {
      SameDiff graph = SameDiff.create();
      graph.constant("c", array);
      assertEquals(
          array, SameDiff.fromFlatBuffers(graph.asFlatBuffers(true)).getVariable("c").getArr());
    }
  }

  @Test
  void serialisedArraysNameNoClassOfOurs() {
    byte[] stream = SerializationUtils.serialize(counting(1, 3));
    assertFalse(new String(stream, ISO_8859_1).contains("ndops"));
  }

  @Test
  void kryoCopiesArrays() {
    Kryo kryo = new Kryo();
    Output output = new Output(1 << 12);
    kryo.writeClassAndObject(output, counting(2, 3));
    assertEquals(counting(2, 3), kryo.readClassAndObject(new Input(output.toBytes())));
  }

  @Test
  void npyHoldsWhatAViewShows(@TempDir Path folder) throws IOException {
    INDArray table = counting(3, 4);
    File file = folder.resolve("view.npy").toFile();
    for (INDArray view :
        List.of(table.transpose(), table.dup('f'), table.getRow(1), table.getColumn(0))) {
      assertEquals(view, Nd4j.createNpyFromByteArray(Nd4j.toNpyByteArray(view)));
      Nd4j.writeAsNumpy(view, file);
      assertEquals(view, Nd4j.createFromNpyFile(file));
    }
  }

  @Test
  void nativeOpsFindsThePartsOfAnImage() {
    NativeOps ops = NativeOpsHolder.getInstance().getDeviceNativeOps();
    INDArray table = counting(2, 3).transpose();
    Pointer image =
        ops.loadNpyFromHeader(
            ops.numpyFromNd4j(
                table.data().addressPointer(), table.shapeInfoDataBuffer().addressPointer(), 4));
    assertEquals(2, ops.getNpyArrayRank(image));
    assertEquals(3, ops.getNpyArrayShape(image).get(0));
    assertEquals(4, ops.getNpyArrayElemSize(image));
    assertEquals(3, new FloatPointer(ops.dataPointForNumpyStruct(image)).get(1));
    Reference.reachabilityFence(image);
  }

  @Test
  void compressedNpzIsRead(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("arrays.npz");
    try (ZipOutputStream archive = new ZipOutputStream(Files.newOutputStream(file))) {
      archive.putNextEntry(new ZipEntry("table.npy"));
      archive.write(Nd4j.toNpyByteArray(counting(2, 3)));
    }
    assertEquals(Map.of("table", counting(2, 3)), Nd4j.createFromNpzFile(file.toFile()));

    NativeOps ops = NativeOpsHolder.getInstance().getDeviceNativeOps();
    Pointer map = ops.mapFromNpzFile(new BytePointer(file.toString()));
    assertEquals(1, ops.getNumNpyArraysInMap(map));
    assertEquals(2, ops.getNpyArrayRank(ops.getNpyArrayFromMap(map, 0)));
    ops.deleteNPArrayMap(map);
  }
}
