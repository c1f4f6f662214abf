/* What the backend needs beyond the functions of NativeOps. */
#include "errors.h"
#include "ndops/ndops.h"

int getGradientPlan(int64_t hash, int inputs, int outputs, int64_t* words, int capacity);
void writeShapeInfo(int rank, const int64_t* dims, const int64_t* strides, int type, char order,
                    bool isEmpty, int64_t* shapeInfo);
int64_t writeTads(const int64_t* shapeInfo, const int* axes, int count, int64_t* tadShapeInfo,
                  int64_t* offsets);

JNIEXPORT void JNICALL Java_org_ndops_nd4j_Extensions_loadPlugin(JNIEnv* env, jclass owner,
                                                                 jlong path, jboolean takeOver) {
  throwError(env, ndops_load_plugin((const char*)path, takeOver ? NDOPS_TAKE_OVER : 0));
}

JNIEXPORT jint JNICALL Java_org_ndops_nd4j_Extensions_getGradientPlan(JNIEnv* env, jclass owner,
                                                                      jlong hash, jint inputs,
                                                                      jint outputs, jlong words,
                                                                      jint capacity) {
  const int count = getGradientPlan(hash, inputs, outputs, (int64_t*)words, capacity);
  throwIfFailed(env);
  return count;
}

JNIEXPORT void JNICALL Java_org_ndops_nd4j_Extensions_writeShapeInfo(JNIEnv* env, jclass owner,
                                                                     jint rank, jlong dims,
                                                                     jlong strides, jint type,
                                                                     jchar order, jboolean isEmpty,
                                                                     jlong shapeInfo) {
  writeShapeInfo(rank, (const int64_t*)dims, (const int64_t*)strides, type, (char)order, isEmpty,
                 (int64_t*)shapeInfo);
  throwIfFailed(env);
}

JNIEXPORT jlong JNICALL Java_org_ndops_nd4j_Extensions_writeTads(JNIEnv* env, jclass owner,
                                                                 jlong shapeInfo, jlong axes,
                                                                 jint count, jlong tadShapeInfo,
                                                                 jlong offsets) {
  const int64_t tads = writeTads((const int64_t*)shapeInfo, (const int*)axes, count,
                                 (int64_t*)tadShapeInfo, (int64_t*)offsets);
  throwIfFailed(env);
  return tads;
}
