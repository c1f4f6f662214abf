package org.ndops.nd4j;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** An ndops_variables, which keeps what a graph's runs compile. It serves one at a time. */
final class Variables implements AutoCloseable {
  private final long handle;
  private final Cleaner.Cleanable lease;

  /** The last run's inputs and results, which the next one must not see. */
  private final Set<String> stale = new HashSet<>();

  Variables() {
    long made = GraphCalls.newVariables();
    handle = made;
    lease = Block.CLEANER.register(this, () -> GraphCalls.freeVariables(made));
  }

  /** Takes over a dense array's handle. The result belongs to no workspace. */
  @SuppressWarnings("try") // The scope is only there to be closed.
  static INDArray adopt(long array) {
    try (MemoryWorkspace outside = Nd4j.getMemoryManager().scopeOutOfWorkspaces()) {
      return Loans.adopt(array);
    } finally {
      ModelCalls.freeArray(array);
    }
  }

  /** Gives the handle. */
  long feed(Map<String, INDArray> inputs, Loans loans, NativeLists lists) {
    stale.forEach(name -> GraphCalls.unsetVariable(handle, lists.text(name)));
    stale.clear();
    inputs.forEach(
        (name, array) -> {
          GraphCalls.setVariable(handle, lists.text(name), loans.lend(name, array));
          stale.add(name);
        });
    return handle;
  }

  /** Null if it was not computed. */
  INDArray result(String name, NativeLists lists) {
    long array = GraphCalls.copyOfVariable(handle, lists.text(name));
    stale.add(name);
    Reference.reachabilityFence(this);
    return array == 0 ? null : adopt(array);
  }

  @Override
  public void close() {
    lease.clean();
  }
}
