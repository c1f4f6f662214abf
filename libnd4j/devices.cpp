// The functions of the ABI that serve a GPU. On a CPU they do nothing, as in libnd4j.
#include "abi.h"
#include "ndops/ndarray.h"

#define DOES_NOTHING(Result, name, ...)    \
  LIBND4J_API Result name(__VA_ARGS__) {   \
    return std::type_identity_t<Result>(); \
  }

namespace sd::libnd4j {

// Devices and their memory.
DOES_NOTHING(void, initializeDevicesAndFunctions)
DOES_NOTHING(int, getAvailableDevices)
DOES_NOTHING(int, getDevice)
DOES_NOTHING(int, setDevice, int)
DOES_NOTHING(int, getDeviceMajor, int)
DOES_NOTHING(int, getDeviceMinor, int)
DOES_NOTHING(LongType, getDeviceFreeMemory, int)
DOES_NOTHING(LongType, getDeviceFreeMemoryDefault)
DOES_NOTHING(LongType, getDeviceTotalMemory, int)
DOES_NOTHING(LongType, getCachedMemory, int)
DOES_NOTHING(void*, mallocDevice, LongType, int, int)
DOES_NOTHING(int, freeDevice, Ignored, int)
DOES_NOTHING(int, memcpySync, Ignored, Ignored, LongType, int, Ignored)
DOES_NOTHING(int, memcpyAsync, Ignored, Ignored, LongType, int, Ignored)
DOES_NOTHING(int, memcpyConstantAsync, LongType, Ignored, LongType, int, Ignored)
DOES_NOTHING(int, memsetSync, Ignored, int, LongType, int, Ignored)
DOES_NOTHING(int, memsetAsync, Ignored, int, LongType, int, Ignored)
DOES_NOTHING(void*, getConstantSpace)
DOES_NOTHING(void, tryPointer, Ignored, Ignored, int)
DOES_NOTHING(void, setGridLimit, int)
DOES_NOTHING(void, setOmpMinThreads, int)
DOES_NOTHING(void, enableP2P, bool)
DOES_NOTHING(void, checkP2P)
DOES_NOTHING(void, setVedaDeviceLibFolder, Ignored)

// Streams, events and launch contexts.
DOES_NOTHING(void*, createContext)
DOES_NOTHING(void*, createStream)
DOES_NOTHING(void*, createEvent)
DOES_NOTHING(int, registerEvent, Ignored, Ignored)
DOES_NOTHING(int, destroyEvent, Ignored)
DOES_NOTHING(int, streamSynchronize, Ignored)
DOES_NOTHING(int, eventSynchronize, Ignored)
DOES_NOTHING(void, setGraphContextCudaContext, Ignored, Ignored, Ignored, Ignored)
DOES_NOTHING(void*, lcScalarPointer, Ignored)
DOES_NOTHING(void*, lcReductionPointer, Ignored)
DOES_NOTHING(void*, lcAllocationPointer, Ignored)
DOES_NOTHING(void*, lcExecutionStream, Ignored)
DOES_NOTHING(void*, lcCopyStream, Ignored)
DOES_NOTHING(void*, lcBlasHandle, Ignored)
DOES_NOTHING(void*, lcSolverHandle, Ignored)

// The device's copies of buffers and shapes.
DOES_NOTHING(void*, dbSpecialBuffer, Ignored)
DOES_NOTHING(void*, getSpecialShapeInfo, Ignored)
DOES_NOTHING(void*, getSpecialOffsets, Ignored)
DOES_NOTHING(void*, getConstantShapeBufferSpecial, Ignored)
DOES_NOTHING(int, dbLocality, Ignored)
DOES_NOTHING(void, dbSetSpecialBuffer, Ignored, Ignored, LongType)
DOES_NOTHING(void, dbAllocateSpecialBuffer, Ignored)
DOES_NOTHING(void, dbSyncToSpecial, Ignored)
DOES_NOTHING(void, dbSyncToPrimary, Ignored)
DOES_NOTHING(void, dbTickHostRead, Ignored)
DOES_NOTHING(void, dbTickHostWrite, Ignored)
DOES_NOTHING(void, dbTickDeviceRead, Ignored)
DOES_NOTHING(void, dbTickDeviceWrite, Ignored)

// A buffer that has a size has its memory already.
DOES_NOTHING(void, dbAllocatePrimaryBuffer, Ignored)

// Constant buffers, which only a device has.
DOES_NOTHING(void*, constantBufferLong, int, Ignored, int)
DOES_NOTHING(void*, constantBufferDouble, int, Ignored, int)
DOES_NOTHING(void*, getConstantDataBufferPrimary, Ignored)
DOES_NOTHING(void*, getConstantDataBufferSpecial, Ignored)
DOES_NOTHING(LongType, getConstantDataBufferLength, Ignored)
DOES_NOTHING(void, deleteConstantDataBuffer, Ignored)

// Aggregates, which libnd4j no longer runs either.
DOES_NOTHING(void, execAggregate, Ignored, int, Ignored, int, Ignored, int, Ignored, int, Ignored,
             int, Ignored, int, int)
DOES_NOTHING(void, execAggregateBatch, Ignored, int, int, int, int, int, int, int, int, Ignored,
             int)
DOES_NOTHING(void, batchExecutor, Ignored, int, int, int, int, int, int, int, int, Ignored, int)

LIBND4J_API LaunchContext* defaultLaunchContext() {
  return LaunchContext::defaultContext();
}

LIBND4J_API bool isP2PAvailable() {
  return true;
}

LIBND4J_API bool isBlasVersionMatches(int /*major*/, int /*minor*/, int /*build*/) {
  return true;
}

}  // namespace sd::libnd4j
