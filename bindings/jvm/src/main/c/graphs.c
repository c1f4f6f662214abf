/* The native methods of GraphCalls.java. */
#include <stdlib.h>

#include "errors.h"
#include "ndops/ndops.h"

#define METHOD(result, name, ...) \
  JNIEXPORT result JNICALL Java_org_ndops_nd4j_GraphCalls_##name(JNIEnv* env, __VA_ARGS__)

/* Java holds every kind of pointer as a number. */
static void* at(jlong address) {
  return (void*)address;
}

METHOD(jlong, newVariables, jclass owner) {
  ndops_variables* variables = NULL;
  throwError(env, ndops_variables_new(&variables));
  return (jlong)variables;
}

METHOD(void, freeVariables, jclass owner, jlong variables) {
  ndops_variables_free(at(variables));
}

METHOD(void, setVariable, jclass owner, jlong variables, jlong name, jlong array) {
  throwError(env, ndops_variables_set(at(variables), at(name), at(array)));
}

METHOD(void, unsetVariable, jclass owner, jlong variables, jlong name) {
  throwError(env, ndops_variables_unset(at(variables), at(name)));
}

/* A result may have any strides, and may be a view of an input. */
static ndops_error* copyOf(ndops_array* array, ndops_array** copy) {
  const ndops_dtype dtype = ndops_array_dtype(array);
  const int rank = ndops_array_rank(array);
  const int64_t none = 0;
  const bool isEmpty = ndops_array_size(array) == 0;
  if (dtype == NDOPS_UTF8) return ndops_array_share(array, copy);
  if (isEmpty && rank == 0) return ndops_array_new(dtype, 1, &none, copy);

  ndops_error* error = ndops_array_new(dtype, rank, ndops_array_shape(array), copy);
  if (error != NULL || isEmpty) return error;

  const ndops_arguments arguments = {
      .inputs = &array, .input_count = 1, .outputs = copy, .output_count = 1};
  ndops_call* call = NULL;
  error = ndops_call_new("identity", &call);
  if (error == NULL) error = ndops_call_run(call, &arguments);
  ndops_call_free(call);
  return error;
}

METHOD(jlong, copyOfVariable, jclass owner, jlong variables, jlong name) {
  ndops_array* array = NULL;
  ndops_array* copy = NULL;
  if (!ndops_variables_has(at(variables), at(name))) return 0;
  if (throwError(env, ndops_variables_get(at(variables), at(name), &array))) return 0;

  const bool failed = throwError(env, copyOf(array, &copy));
  ndops_array_free(array);
  if (failed) ndops_array_free(copy);
  return failed ? 0 : (jlong)copy;
}

METHOD(jlong, newGraph, jclass owner) {
  ndops_graph* graph = NULL;
  throwError(env, ndops_graph_new(&graph));
  return (jlong)graph;
}

METHOD(jlong, load, jclass owner, jlong path) {
  ndops_graph* graph = NULL;
  throwError(env, ndops_graph_load(at(path), &graph));
  return (jlong)graph;
}

METHOD(jlong, copy, jclass owner, jlong graph) {
  ndops_graph* copy = NULL;
  throwError(env, ndops_graph_copy(at(graph), &copy));
  return (jlong)copy;
}

METHOD(void, freeGraph, jclass owner, jlong graph) {
  ndops_graph_free(at(graph));
}

METHOD(void, addNode, jclass owner, jlong graph, jlong node) {
  throwError(env, ndops_graph_add_node(at(graph), at(node)));
}

METHOD(void, addConstant, jclass owner, jlong graph, jlong name, jlong array) {
  throwError(env, ndops_graph_add_constant(at(graph), at(name), at(array)));
}

METHOD(void, addGradients, jclass owner, jlong graph, jlong of, jlong values, jlong names,
       jint count) {
  throwError(env, ndops_graph_add_gradients(at(graph), at(of), NULL, at(values), at(names), count));
}

METHOD(void, run, jclass owner, jlong graph, jlong variables, jlong outputs, jint count) {
  throwError(env, ndops_graph_run(at(graph), at(variables), at(outputs), count));
}

METHOD(void, setWeight, jclass owner, jlong graph, jlong name, jlong array) {
  throwError(env, ndops_graph_set_weight(at(graph), at(name), at(array)));
}

METHOD(jlong, weight, jclass owner, jlong graph, jlong name) {
  ndops_array* array = NULL;
  throwError(env, ndops_graph_get_weight(at(graph), at(name), &array));
  return (jlong)array;
}

METHOD(jlong, describe, jclass owner, jlong graph) {
  ndops_graph_info* info = NULL;
  throwError(env, ndops_graph_describe(at(graph), &info));
  return (jlong)info;
}

METHOD(void, freeInfo, jclass owner, jlong info) {
  ndops_graph_info_free(at(info));
}

METHOD(void, save, jclass owner, jlong graph, jlong path, jlong outputs, jint outputCount,
       jlong inputs, jint inputCount) {
  int64_t varying[NDOPS_MAX_RANK];
  for (int axis = 0; axis < NDOPS_MAX_RANK; ++axis) varying[axis] = -1;

  const jlong* words = at(inputs);
  ndops_port* ports = calloc(inputCount + 1, sizeof(ndops_port));
  const ndops_port** list = calloc(inputCount + 1, sizeof(ndops_port*));
  if (ports != NULL && list != NULL) {
    for (jint k = 0; k < inputCount; ++k, words += 2) {
      ports[k].name = at(words[0]);
      ports[k].dtype = ndops_array_dtype(at(words[1]));
      ports[k].rank = ndops_array_rank(at(words[1]));
      ports[k].shape = varying;
      list[k] = &ports[k];
    }
    throwError(
        env, ndops_graph_save(at(graph), at(path), at(outputs), outputCount, list, inputCount, 0));
  } else {
    throwMessage(env, "there is no memory for the list of inputs");
  }
  free(ports);
  free(list);
}

METHOD(void, saveWeights, jclass owner, jlong graph, jlong path, jlong names, jint count) {
  throwError(env, ndops_graph_save_weights(at(graph), at(path), at(names), count));
}

METHOD(jlong, loadWeights, jclass owner, jlong graph, jlong path, jboolean skipsUnknown) {
  ndops_array* names = NULL;
  const int flags = skipsUnknown ? NDOPS_SKIP_UNKNOWN : 0;
  throwError(env, ndops_graph_load_weights(at(graph), at(path), flags, &names));
  return (jlong)names;
}

METHOD(jlong, newTrainer, jclass owner, jlong graph, jlong loss, jlong optimizer, jlong weights,
       jint count) {
  ndops_trainer* trainer = NULL;
  throwError(env,
             ndops_trainer_new(at(graph), at(loss), at(optimizer), at(weights), count, &trainer));
  return (jlong)trainer;
}

METHOD(void, freeTrainer, jclass owner, jlong trainer) {
  ndops_trainer_free(at(trainer));
}

METHOD(jlong, trainedWeights, jclass owner, jlong trainer) {
  return (jlong)ndops_trainer_weights(at(trainer));
}

METHOD(void, set, jclass owner, jlong trainer, jlong setting, jdouble value) {
  throwError(env, ndops_trainer_set(at(trainer), at(setting), value));
}

METHOD(jdouble, get, jclass owner, jlong trainer, jlong setting) {
  double value = 0;
  throwError(env, ndops_trainer_get(at(trainer), at(setting), &value));
  return value;
}

METHOD(void, seed, jclass owner, jlong trainer, jlong seed) {
  throwError(env, ndops_trainer_seed(at(trainer), seed));
}

METHOD(jdouble, step, jclass owner, jlong trainer, jlong variables) {
  double loss = 0;
  throwError(env, ndops_trainer_step(at(trainer), at(variables), NULL, 0, &loss));
  return loss;
}

METHOD(void, saveTrainer, jclass owner, jlong trainer, jlong path) {
  throwError(env, ndops_trainer_save(at(trainer), at(path)));
}

METHOD(void, loadTrainer, jclass owner, jlong trainer, jlong path) {
  throwError(env, ndops_trainer_load(at(trainer), at(path)));
}
