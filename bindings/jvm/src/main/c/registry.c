/* The native methods of Registry, which need ndops.h: libnd4j's ABI has no word for them. */
#include "errors.h"
#include "ndops/ndops.h"

static bool succeeded(JNIEnv* env, ndops_error* error) {
  if (error == NULL) return true;

  throwMessage(env, ndops_error_message(error));
  ndops_error_free(error);
  return false;
}

JNIEXPORT void JNICALL Java_org_ndops_nd4j_Registry_loadPlugin(JNIEnv* env, jclass owner,
                                                               jlong path, jboolean takeOver) {
  succeeded(env, ndops_load_plugin((const char*)path, takeOver ? NDOPS_TAKE_OVER : 0));
}
