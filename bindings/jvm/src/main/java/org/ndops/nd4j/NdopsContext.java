package org.ndops.nd4j;

import org.bytedeco.javacpp.Pointer;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.ops.BaseOpContext;
import org.nd4j.linalg.factory.Nd4j;

/** A context that lives in Java alone. Each run copies it into the thread's native one. */
final class NdopsContext extends BaseOpContext {
  boolean isInPlace;
  boolean vouchesForShapes;
  boolean allowsHelpers = true;

  /** Null until they are set. Ops then draw from the thread's generator, and obey its seed. */
  Pair<Long, Long> generatorStates;

  @Override
  public void setRngStates(long root, long node) {
    generatorStates = Pair.of(root, node);
  }

  @Override
  public Pair<Long, Long> getRngStates() {
    return generatorStates != null
        ? generatorStates
        : Pair.of(Nd4j.getRandom().rootState(), Nd4j.getRandom().nodeState());
  }

  @Override
  public void markInplace(boolean inPlace) {
    isInPlace = inPlace;
  }

  @Override
  public void allowHelpers(boolean allow) {
    allowsHelpers = allow;
  }

  @Override
  public void shapeFunctionOverride(boolean vouch) {
    vouchesForShapes = vouch;
  }

  @Override
  public Pointer contextPointer() {
    throw new UnsupportedOperationException(
        "this context has no native side: use a CpuOpContext to call NativeOps directly");
  }

  @Override
  public void close() {
    // There is nothing native to free.
  }
}
