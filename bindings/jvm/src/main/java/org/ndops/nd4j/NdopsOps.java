package org.ndops.nd4j;

import java.util.concurrent.atomic.AtomicBoolean;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.nativeblas.OpaqueContext;
import org.nd4j.nativeblas.OpaqueDataBuffer;

/** libnd4j's functions, where they are more than a call of the library's. */
public final class NdopsOps extends NumpyOps {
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
}
