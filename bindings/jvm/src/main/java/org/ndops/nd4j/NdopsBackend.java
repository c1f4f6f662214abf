package org.ndops.nd4j;

import org.nd4j.common.io.ClassPathResource;
import org.nd4j.common.io.Resource;
import org.nd4j.linalg.cpu.nativecpu.CpuBackend;
import org.nd4j.linalg.factory.Environment;

/** What ND4J's service loader finds. It outranks the stock CPU backend. */
public final class NdopsBackend extends CpuBackend {
  private static final String NO_FUSED_LAYERS = "org.eclipse.deeplearning4j.helpers.disable";

  /** For the service loader. */
  public NdopsBackend() {}

  @Override
  public int getPriority() {
    return BACKEND_PRIORITY_CPU + 1;
  }

  /** Asked for only once this backend is chosen. A failure any earlier would go unreported. */
  @Override
  public Resource getConfigurationResource() {
    Libraries.load();
    System.getProperties().putIfAbsent(NO_FUSED_LAYERS, "false");
    return new ClassPathResource("org/ndops/nd4j/backend.properties", getClass().getClassLoader());
  }

  @Override
  public Environment getEnvironment() {
    return NdopsEnvironment.INSTANCE;
  }
}
