package org.ndops.nd4j;

import org.nd4j.linalg.factory.Environment;

/**
 * ND4J's settings. Threads, logging, fused layers and the memory limit take effect. The thresholds
 * and the profiling and leak switches are only remembered.
 */
final class NdopsEnvironment implements Environment {
  static final NdopsEnvironment INSTANCE = new NdopsEnvironment();

  private static final int HOST_GROUP = 0;

  private volatile boolean isVerbose;
  private volatile boolean isDebug;
  private volatile boolean isProfiling;
  private volatile boolean isDetectingLeaks;
  private volatile boolean areHelpersAllowed = true;
  private volatile int tadThreshold = 1;
  private volatile int elementwiseThreshold = 1024;

  private NdopsEnvironment() {}

  @Override
  public boolean isCPU() {
    return true;
  }

  @Override
  public int maxThreads() {
    return Abi.ompGetMaxThreads();
  }

  @Override
  public void setMaxThreads(int count) {
    Abi.setOmpNumThreads(count);
  }

  @Override
  public int maxMasterThreads() {
    return maxThreads();
  }

  @Override
  public void setMaxMasterThreads(int count) {
    setMaxThreads(count);
  }

  @Override
  public boolean helpersAllowed() {
    return areHelpersAllowed;
  }

  @Override
  public void allowHelpers(boolean allow) {
    areHelpersAllowed = allow;
  }

  @Override
  public boolean isVerbose() {
    return isVerbose;
  }

  @Override
  public void setVerbose(boolean enable) {
    isVerbose = enable;
    updateLog();
  }

  @Override
  public boolean isDebug() {
    return isDebug;
  }

  @Override
  public void setDebug(boolean enable) {
    isDebug = enable;
    updateLog();
  }

  @Override
  public boolean isDebugAndVerbose() {
    return isDebug && isVerbose;
  }

  private void updateLog() {
    if (isVerbose) {
      Abi.enableVerboseMode(true);
    } else {
      Abi.enableDebugMode(isDebug);
    }
  }

  @Override
  public void setMaxPrimaryMemory(long bytes) {
    MemoryPool.SHARED.setLimit(bytes > 0 ? bytes : Long.MAX_VALUE);
  }

  @Override
  public void setGroupLimit(int group, long bytes) {
    if (group == HOST_GROUP) {
      setMaxPrimaryMemory(bytes);
    }
  }

  @Override
  public long getGroupLimit(int group) {
    long limit = MemoryPool.SHARED.limit();
    return group == HOST_GROUP && limit != Long.MAX_VALUE ? limit : -1;
  }

  @Override
  public void setDeviceLimit(int device, long bytes) {
    setMaxPrimaryMemory(bytes);
  }

  @Override
  public long getDeviceLimit(int device) {
    return Math.max(0, getGroupLimit(HOST_GROUP));
  }

  @Override
  public long getDeviceCouner(int device) {
    return MemoryPool.SHARED.bytesInUse();
  }

  @Override
  public void setMaxSpecialMemory(long bytes) {
    // Only a GPU has such memory.
  }

  @Override
  public void setMaxDeviceMemory(long bytes) {
    // Only a GPU has such memory.
  }

  @Override
  public boolean isProfiling() {
    return isProfiling;
  }

  @Override
  public void setProfiling(boolean enable) {
    isProfiling = enable;
  }

  @Override
  public boolean isDetectingLeaks() {
    return isDetectingLeaks;
  }

  @Override
  public void setLeaksDetector(boolean enable) {
    isDetectingLeaks = enable;
  }

  @Override
  public int tadThreshold() {
    return tadThreshold;
  }

  @Override
  public void setTadThreshold(int threshold) {
    tadThreshold = threshold;
  }

  @Override
  public int elementwiseThreshold() {
    return elementwiseThreshold;
  }

  @Override
  public void setElementwiseThreshold(int threshold) {
    elementwiseThreshold = threshold;
  }

  // The version of cuBLAS.

  @Override
  public int blasMajorVersion() {
    return 0;
  }

  @Override
  public int blasMinorVersion() {
    return 0;
  }

  @Override
  public int blasPatchVersion() {
    return 0;
  }
}
