package org.ndops.nd4j;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;

/**
 * NumPy's .npy format. An image is a whole file in memory. The library parses its header, and this
 * class, which knows where the image ends, checks that nothing is missing.
 */
final class Npy {
  private static final byte[] MAGIC = "\u0093NUMPY".getBytes(ISO_8859_1);
  private static final int PREFIX_BYTES = 10;
  private static final int LONG_PREFIX_BYTES = 12;
  private static final int HEADER_ALIGNMENT = 64;

  private Npy() {}

  static BytePointer imageOf(Path file) {
    try (FileChannel channel = FileChannel.open(file)) {
      long size = channel.size();
      BytePointer image = new BytePointer(Math.max(size, 1));
      for (long done = 0; done < size; done = channel.position()) {
        Pointer rest = Addresses.pointerTo(image.address() + done, Math.min(size - done, 1 << 30));
        if (channel.read(rest.asByteBuffer()) < 0) {
          throw new EOFException();
        }
      }
      return image;
    } catch (IOException cause) {
      throw new UncheckedIOException("cannot read " + file, cause);
    }
  }

  /** Row-major, whatever the array's layout. */
  static BytePointer imageOf(INDArray array) {
    byte[] header = header(array.shapeDescriptor());
    int start = header.length - 1;
    long bytes = array.length() * array.dataType().width();

    BytePointer image = new BytePointer(start + bytes).put(header, 0, start);
    if (bytes > 0) {
      boolean isRowMajor = Arrays.equals(array.stride(), Nd4j.getStrides(array.shape(), 'c'));
      INDArray dense = isRowMajor ? array : array.dup('c');
      Pointer.memcpy(
          Addresses.pointerTo(image.address() + start, 0), dense.data().addressPointer(), bytes);
      Reference.reachabilityFence(dense);
    }
    return image;
  }

  static INDArray read(Pointer image) {
    LongShapeDescriptor shape = shapeOf(image);
    long start = headerSize(image);
    long bytes =
        Arrays.stream(shape.getShape()).reduce(shape.dataType().width(), Math::multiplyExact);
    requireBytes(image, start + bytes);

    INDArray array = Nd4j.create(shape, false);
    if (bytes > 0) {
      Pointer elements = Addresses.pointerTo(Addresses.of(image, 1) + start, 0);
      Pointer.memcpy(array.data().addressPointer(), elements, bytes);
    }
    Reference.reachabilityFence(image);
    return array;
  }

  static LongShapeDescriptor shapeOf(Pointer image) {
    requireBytes(image, headerSize(image));
    LongShapeDescriptor shape = Shapes.at(Abi.shapeBufferForNumpy(Addresses.of(image, 1)));
    Reference.reachabilityFence(image);
    return shape;
  }

  /** The bytes before the first element. */
  static long headerSize(Pointer image) {
    requireBytes(image, LONG_PREFIX_BYTES);
    ByteBuffer prefix =
        Addresses.pointerTo(Addresses.of(image, 1), LONG_PREFIX_BYTES).asByteBuffer();
    if (!prefix.duplicate().limit(MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
      throw new ND4JIllegalStateException("this is not an npy file: it lacks the magic string");
    }
    return prefix.get(MAGIC.length) == 1
        ? PREFIX_BYTES + Short.toUnsignedLong(prefix.getShort(MAGIC.length + 2))
        : LONG_PREFIX_BYTES + Integer.toUnsignedLong(prefix.getInt(MAGIC.length + 2));
  }

  /** A pointer without a limit has to be trusted. */
  private static void requireBytes(Pointer image, long needed) {
    long size = (image.limit() - image.position()) * image.sizeof();
    if (image.limit() > 0 && size < needed) {
      throw new ND4JIllegalStateException(
          "the npy data is cut short: it needs " + needed + " bytes and has " + size);
    }
  }

  /** For row-major data. It ends with a NUL that is no part of the file, as ND4J expects. */
  static byte[] header(LongShapeDescriptor shape) {
    long[] dims = shape.isEmpty() && shape.rank() == 0 ? new long[] {0} : shape.getShape();
    String sizes = Arrays.stream(dims).mapToObj(Long::toString).collect(Collectors.joining(", "));
    String dictionary =
        String.format(
            "{'descr': '%s', 'fortran_order': False, 'shape': (%s%s), }",
            describe(shape.dataType()), sizes, dims.length == 1 ? "," : "");
    int padding = Math.floorMod(-(PREFIX_BYTES + dictionary.length() + 1), HEADER_ALIGNMENT);
    byte[] text = (dictionary + " ".repeat(padding) + "\n").getBytes(ISO_8859_1);

    return ByteBuffer.allocate(PREFIX_BYTES + text.length + 1)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(MAGIC)
        .put(new byte[] {1, 0})
        .putShort((short) text.length)
        .put(text)
        .array();
  }

  private static String describe(DataType type) {
    if (type == DataType.BFLOAT16 || !Elements.haveFixedWidth(type)) {
      throw new ND4JIllegalStateException("the npy format has no dtype " + type);
    }
    String integerKind = type.isSigned() ? "i" : "u";
    String numberKind = type.isFPType() ? "f" : integerKind;
    return (type.width() == 1 ? "|" : "<")
        + (type == DataType.BOOL ? "b" : numberKind)
        + type.width();
  }
}
