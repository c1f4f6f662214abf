/* The native methods of ModelCalls.java, which says what the lists of words hold. */
#include <stdlib.h>
#include <string.h>

#include "errors.h"
#include "ndops/ndops.h"

#define METHOD(result, name) JNIEXPORT result JNICALL Java_org_ndops_nd4j_ModelCalls_##name

static jlongArray listOf(JNIEnv* env, const jlong* words, jsize count) {
  jlongArray list = (*env)->NewLongArray(env, count);
  if (list != NULL) (*env)->SetLongArrayRegion(env, list, 0, count, words);
  return list;
}

static void throwOutOfMemory(JNIEnv* env) {
  jclass type = (*env)->FindClass(env, "java/lang/OutOfMemoryError");
  if (type != NULL) (*env)->ThrowNew(env, type, "ndops cannot allocate a model's inputs");
}

METHOD(jlong, load)(JNIEnv* env, jclass owner, jlong path, jstring quantize) {
  const char* options[] = {"quantize", (*env)->GetStringUTFChars(env, quantize, NULL), NULL};
  if (options[1] == NULL) return 0;

  ndops_model* model = NULL;
  ndops_error* error = ndops_model_load_with((const char*)path, options, &model);
  (*env)->ReleaseStringUTFChars(env, quantize, options[1]);
  throwError(env, error);
  return (jlong)model;
}

METHOD(jlong, fromBytes)(JNIEnv* env, jclass owner, jbyteArray file, jstring quantize) {
  const char* options[] = {"quantize", (*env)->GetStringUTFChars(env, quantize, NULL), NULL};
  if (options[1] == NULL) return 0;

  ndops_model* model = NULL;
  ndops_error* error = NULL;
  jbyte* bytes = (*env)->GetByteArrayElements(env, file, NULL);
  if (bytes != NULL) {
    error = ndops_model_from_bytes_with(bytes, (*env)->GetArrayLength(env, file), options, &model);
    (*env)->ReleaseByteArrayElements(env, file, bytes, JNI_ABORT);
  }
  (*env)->ReleaseStringUTFChars(env, quantize, options[1]);
  throwError(env, error);
  return (jlong)model;
}

METHOD(void, freeModel)(JNIEnv* env, jclass owner, jlong model) {
  ndops_model_free((ndops_model*)model);
}

METHOD(jlongArray, port)(JNIEnv* env, jclass owner, jlong handle, jboolean isInput, jint index) {
  const ndops_model* model = (const ndops_model*)handle;
  const ndops_port* port =
      (isInput ? ndops_model_inputs(model) : ndops_model_outputs(model))[index];
  if (port == NULL) return NULL;

  const jlong words[] = {
      (jlong)port->name,       port->dtype,       port->rank,       (jlong)port->shape,
      (jlong)port->axis_names, port->is_sequence, port->is_optional};
  return listOf(env, words, sizeof(words) / sizeof(jlong));
}

METHOD(jlong, metadata)(JNIEnv* env, jclass owner, jlong model, jint index) {
  return (jlong)ndops_model_metadata((const ndops_model*)model)[index];
}

METHOD(jlong, wrap)(JNIEnv* env, jclass owner, jlong data, jint dtype, jlong shapeInfo) {
  const int64_t* words = (const int64_t*)shapeInfo;
  const int rank = (int)words[0];
  ndops_array* array = NULL;
  throwError(env, ndops_array_wrap((void*)data, dtype, rank, words + 1,
                                   data != 0 ? words + 1 + rank : NULL, &array));
  return (jlong)array;
}

METHOD(jlong, fromStrings)(JNIEnv* env, jclass owner, jlong image, jlong count, jlong shapeInfo) {
  const int64_t* offsets = (const int64_t*)image;
  const int64_t* words = (const int64_t*)shapeInfo;
  const char** texts = calloc(count + 1, sizeof(char*));
  size_t* lengths = calloc(count + 1, sizeof(size_t));
  ndops_array* array = NULL;

  if (texts != NULL && lengths != NULL) {
    for (jlong k = 0; k < count; ++k) {
      texts[k] = (const char*)(offsets + count + 1) + offsets[k];
      lengths[k] = offsets[k + 1] - offsets[k];
    }
    throwError(env, ndops_array_from_strings(texts, lengths, (int)words[0], words + 1, &array));
  } else {
    throwOutOfMemory(env);
  }
  free(texts);
  free(lengths);
  return (jlong)array;
}

METHOD(jlong, share)(JNIEnv* env, jclass owner, jlong array) {
  ndops_array* other = NULL;
  throwError(env, ndops_array_share((const ndops_array*)array, &other));
  return (jlong)other;
}

METHOD(void, freeArray)(JNIEnv* env, jclass owner, jlong array) {
  ndops_array_free((ndops_array*)array);
}

METHOD(jlongArray, array)(JNIEnv* env, jclass owner, jlong handle) {
  const ndops_array* array = (const ndops_array*)handle;
  const jlong words[] = {(jlong)ndops_array_data(array), ndops_array_dtype(array),
                         ndops_array_rank(array), (jlong)ndops_array_shape(array),
                         (jlong)ndops_array_strides(array)};
  return listOf(env, words, sizeof(words) / sizeof(jlong));
}

METHOD(jbyteArray, string)(JNIEnv* env, jclass owner, jlong array, jlong index) {
  const char* text = NULL;
  size_t length = 0;
  if (throwError(env, ndops_array_string((const ndops_array*)array, index, &text, &length))) {
    return NULL;
  }

  jbyteArray bytes = (*env)->NewByteArray(env, length <= INT32_MAX ? (jsize)length : -1);
  if (bytes != NULL) (*env)->SetByteArrayRegion(env, bytes, 0, (jsize)length, (const jbyte*)text);
  return bytes;
}

/* `values` and `outputs` are room for what the texts and words say. */
static ndops_error* runOn(jlong model, const char* name, const jlong* word, ndops_value* values,
                          jint inputCount, const char** outputs, jint outputCount,
                          ndops_results** results) {
  for (jint k = 0; k < inputCount; ++k) {
    values[k] =
        (ndops_value){name, (ndops_value_kind)word[0], (ndops_array* const*)(word + 2), word[1]};
    name += strlen(name) + 1;
    word += 2 + word[1];
  }
  for (jint k = 0; k < outputCount; ++k) {
    outputs[k] = name;
    name += strlen(name) + 1;
  }
  return ndops_model_run((const ndops_model*)model, values, inputCount, outputs, outputCount, 0,
                         results);
}

METHOD(jlong, run)
(JNIEnv* env, jclass owner, jlong model, jbyteArray nameList, jlongArray wordList, jint inputCount,
 jint outputCount) {
  jbyte* names = (*env)->GetByteArrayElements(env, nameList, NULL);
  jlong* words = names != NULL ? (*env)->GetLongArrayElements(env, wordList, NULL) : NULL;
  ndops_value* values = calloc(inputCount + 1, sizeof(ndops_value));
  const char** outputs = calloc(outputCount + 1, sizeof(char*));
  ndops_results* results = NULL;

  if (words != NULL && values != NULL && outputs != NULL) {
    throwError(env, runOn(model, (const char*)names, words, values, inputCount, outputs,
                          outputCount, &results));
  } else if (!(*env)->ExceptionCheck(env)) {
    throwOutOfMemory(env);
  }

  free(values);
  free(outputs);
  if (words != NULL) (*env)->ReleaseLongArrayElements(env, wordList, words, JNI_ABORT);
  if (names != NULL) (*env)->ReleaseByteArrayElements(env, nameList, names, JNI_ABORT);
  return (jlong)results;
}

METHOD(jlongArray, result)(JNIEnv* env, jclass owner, jlong handle, jint index) {
  const ndops_results* results = (const ndops_results*)handle;
  if ((size_t)index >= results->count) return NULL;

  const ndops_value* value = &results->values[index];
  const jlong words[] = {(jlong)value->name, value->kind, (jlong)value->arrays,
                         (jlong)value->count};
  return listOf(env, words, sizeof(words) / sizeof(jlong));
}

METHOD(void, freeResults)(JNIEnv* env, jclass owner, jlong results) {
  ndops_results_free((ndops_results*)results);
}
