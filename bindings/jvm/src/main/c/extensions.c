/* What the backend needs beyond the functions of NativeOps. */
#include "errors.h"
#include "ndops/ndops.h"

JNIEXPORT void JNICALL Java_org_ndops_nd4j_Registry_loadPlugin(JNIEnv* env, jclass owner,
                                                               jlong path, jboolean takeOver) {
  ndops_error* error = ndops_load_plugin((const char*)path, takeOver ? NDOPS_TAKE_OVER : 0);
  if (error != NULL) throwMessage(env, ndops_error_message(error));
  ndops_error_free(error);
}
