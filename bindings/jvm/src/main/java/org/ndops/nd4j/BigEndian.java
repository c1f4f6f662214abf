package org.ndops.nd4j;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.nd4j.linalg.api.buffer.DataType;

/** Moves elements between memory and ND4J's binary format in bulk, rather than one by one. */
final class BigEndian {
  private static final int CHUNK_BYTES = 1 << 16;

  private BigEndian() {}

  /** Whether the format holds this dtype's own bits. */
  static boolean suits(DataType type) {
    return type == DataType.FLOAT
        || type == DataType.DOUBLE
        || type == DataType.INT32
        || type == DataType.INT64;
  }

  static void write(long address, long count, int width, OutputStream output) throws IOException {
    long bytes = count * width;
    byte[] chunk = new byte[(int) Math.min(bytes, CHUNK_BYTES)];
    for (long done = 0; done < bytes; done += chunk.length) {
      int size = (int) Math.min(bytes - done, chunk.length);
      copy(memoryAt(address + done, size), ByteBuffer.wrap(chunk, 0, size), width);
      output.write(chunk, 0, size);
    }
  }

  static void read(DataInputStream input, long address, long count, int width) throws IOException {
    long bytes = count * width;
    byte[] chunk = new byte[(int) Math.min(bytes, CHUNK_BYTES)];
    for (long done = 0; done < bytes; done += chunk.length) {
      int size = (int) Math.min(bytes - done, chunk.length);
      input.readFully(chunk, 0, size);
      copy(ByteBuffer.wrap(chunk, 0, size), memoryAt(address + done, size), width);
    }
  }

  private static ByteBuffer memoryAt(long address, int bytes) {
    return Addresses.pointerTo(address, bytes).asByteBuffer();
  }

  private static void copy(ByteBuffer source, ByteBuffer target, int width) {
    if (width == Integer.BYTES) {
      target.asIntBuffer().put(source.asIntBuffer());
    } else {
      target.asLongBuffer().put(source.asLongBuffer());
    }
  }
}
