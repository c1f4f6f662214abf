package org.ndops.nd4j;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.nativeblas.OpaqueContext;
import org.nd4j.nativeblas.OpaqueDataBuffer;

/** libnd4j's functions, where they are more than a call of the library's. */
public final class NdopsOps extends ForwardingOps {
  private final AtomicBoolean isStarting = new AtomicBoolean(true);

  /** For ND4J, which finds this class in backend.properties. */
  public NdopsOps() {}

  /** A call that fails throws at once, so no error is ever pending. */
  @Override
  public int lastErrorCode() {
    return 0;
  }

  @Override
  public String lastErrorMessage() {
    return "";
  }

  /** ND4J starts with a guess that, unlike the library's, ignores affinity and quotas. */
  @Override
  public void setOmpNumThreads(int count) {
    if (!isStarting.getAndSet(false)) {
      super.setOmpNumThreads(count);
    }
  }

  // A stock context keeps its handles after the call, which a lent one does not allow.

  @Override
  public void setGraphContextInputBuffer(
      OpaqueContext context, int index, OpaqueDataBuffer data, Pointer shape, Pointer unused) {
    if (data instanceof NdopsBuffer.Handle) {
      setGraphContextInputArray(context, index, dbPrimaryBuffer(data), shape, null, null);
    } else {
      super.setGraphContextInputBuffer(context, index, data, shape, null);
    }
  }

  @Override
  public void setGraphContextOutputBuffer(
      OpaqueContext context, int index, OpaqueDataBuffer data, Pointer shape, Pointer unused) {
    if (data instanceof NdopsBuffer.Handle) {
      setGraphContextOutputArray(context, index, dbPrimaryBuffer(data), shape, null, null);
    } else {
      super.setGraphContextOutputBuffer(context, index, data, shape, null);
    }
  }

  // These are in libnd4j's JNI glue rather than in the library.

  @Override
  public Pointer numpyFromFile(BytePointer path) {
    return Npy.imageOf(Path.of(Addresses.textAt(Addresses.of(path, 1))));
  }

  @Override
  public void releaseNumpy(Pointer image) {
    image.deallocate();
  }

  @Override
  public Pointer dataPointForNumpy(Pointer image) {
    return Addresses.pointerTo(Addresses.of(image, 1) + Npy.headerSize(image), 0);
  }

  @Override
  public int elementSizeForNpyArray(Pointer image) {
    return Npy.shapeOf(image).dataType().width();
  }

  @Override
  public Pointer numpyHeaderForNd4j(Pointer data, Pointer shape, long width, LongPointer size) {
    BytePointer header = new BytePointer(Npy.header(Shapes.at(Addresses.of(shape, 1))));
    size.put(header.capacity());
    return header;
  }
}
