#ifndef NDOPS_JVM_ERRORS_H
#define NDOPS_JVM_ERRORS_H

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

#include "ndops/ndops.h"

int lastErrorCode(void);
const char* lastErrorMessage(void);

/* The exception is raised once the native method returns. */
static inline void throwMessage(JNIEnv* env, const char* message) {
  jclass type = (*env)->FindClass(env, "org/nd4j/linalg/exception/ND4JIllegalStateException");
  if (type != NULL) (*env)->ThrowNew(env, type, message);
}

/* Frees the error, and tells whether there was one. */
static inline bool throwError(JNIEnv* env, ndops_error* error) {
  if (error == NULL) return false;

  throwMessage(env, ndops_error_message(error));
  ndops_error_free(error);
  return true;
}

/* Clears libnd4j's error channel too, so that the next call starts afresh. */
static inline void throwIfFailed(JNIEnv* env) {
  if (lastErrorCode() != 0) throwMessage(env, lastErrorMessage());
}

#endif
