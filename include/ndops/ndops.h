/* The C interface of ndops: arrays, and one way to call any op. docs/c-api.md has examples.
 *
 * A function that can fail returns an ndops_error, which is NULL on success. Whatever a function
 * hands over through its last parameter is the caller's to free; its other parameters are only
 * borrowed. Every *_free function accepts NULL. Any thread may call any function, as long as no two
 * use one ndops_call, ndops_variables or ndops_trainer at once, and no graph changes while in use.
 */
#ifndef NDOPS_NDOPS_H
#define NDOPS_NDOPS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ndops/export.h"

#ifdef __cplusplus
extern "C" {
#endif

#define NDOPS_VERSION_MAJOR 0
#define NDOPS_VERSION_MINOR 1
#define NDOPS_VERSION_PATCH 0

/* The version of the library that is loaded, such as "0.1.0". */
NDOPS_API const char* ndops_version(void);

/* The BLAS and LAPACK in use, as one line for people to read. */
NDOPS_API const char* ndops_blas_info(void);

/* ---- Errors ---- */

typedef struct ndops_error ndops_error;

typedef enum ndops_error_kind {
  NDOPS_INVALID_ARGUMENT = 1,
  NDOPS_OUT_OF_MEMORY = 2,
  NDOPS_FAILURE = 3 /* anything else, such as a plugin's own exception */
} ndops_error_kind;

NDOPS_API ndops_error_kind ndops_error_kind_of(const ndops_error* error);
NDOPS_API const char* ndops_error_message(const ndops_error* error);
NDOPS_API void ndops_error_free(ndops_error* error);

/* ---- Arrays ---- */

typedef struct ndops_array ndops_array;

typedef int32_t ndops_dtype;
enum {
  NDOPS_BOOL = 1,
  NDOPS_FLOAT16 = 3,
  NDOPS_FLOAT32 = 5,
  NDOPS_FLOAT64 = 6,
  NDOPS_INT8 = 7,
  NDOPS_INT16 = 8,
  NDOPS_INT32 = 9,
  NDOPS_INT64 = 10,
  NDOPS_UINT8 = 11,
  NDOPS_UINT16 = 12,
  NDOPS_UINT32 = 13,
  NDOPS_UINT64 = 14,
  NDOPS_BFLOAT16 = 17,
  NDOPS_UTF8 = 50
};

/* Such as "float32". NULL if `dtype` is none of the above. */
NDOPS_API const char* ndops_dtype_name(ndops_dtype dtype);

/* The bytes of one element. 0 for strings and for what is no dtype. */
NDOPS_API size_t ndops_dtype_size(ndops_dtype dtype);

#define NDOPS_MAX_RANK 32

/* A row-major array of zeros. */
NDOPS_API ndops_error* ndops_array_new(ndops_dtype dtype, int rank, const int64_t* shape,
                                       ndops_array** array);

/* An array over the caller's memory, which must outlive it. Strides count elements and may be
 * negative; NULL means row-major. */
NDOPS_API ndops_error* ndops_array_wrap(void* data, ndops_dtype dtype, int rank,
                                        const int64_t* shape, const int64_t* strides,
                                        ndops_array** array);

NDOPS_API void ndops_array_free(ndops_array* array);

NDOPS_API void* ndops_array_data(const ndops_array* array);
NDOPS_API ndops_dtype ndops_array_dtype(const ndops_array* array);
NDOPS_API int ndops_array_rank(const ndops_array* array);
NDOPS_API const int64_t* ndops_array_shape(const ndops_array* array);
NDOPS_API const int64_t* ndops_array_strides(const ndops_array* array);

/* The number of elements. Some of libnd4j's ops return an array of rank 0 that has none. */
NDOPS_API int64_t ndops_array_size(const ndops_array* array);

/* An array of NDOPS_UTF8 with a copy of each text, in row-major order. The texts have `lengths`
 * bytes, or end with a NUL if that is NULL. One that is not valid UTF-8 is refused. */
NDOPS_API ndops_error* ndops_array_from_strings(const char* const* texts, const size_t* lengths,
                                                int rank, const int64_t* shape,
                                                ndops_array** array);

/* Element `index`, in row-major order, of an array of strings. The text has no terminator. It stays
 * the array's, and lasts until that is written or freed. */
NDOPS_API ndops_error* ndops_array_string(const ndops_array* array, int64_t index,
                                          const char** text, size_t* length);

/* Another handle on the same memory. */
NDOPS_API ndops_error* ndops_array_share(const ndops_array* array, ndops_array** other);

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* Shares a CPU tensor's memory. On success the tensor is the library's, which calls its deleter.
 * One that is not aligned for its dtype is copied, and the copy is read-only. */
NDOPS_API ndops_error* ndops_array_from_dlpack(struct DLManagedTensor* tensor, ndops_array** array);

/* Shares the array's memory, which stays until the tensor's deleter has been called too. */
NDOPS_API ndops_error* ndops_array_to_dlpack(const ndops_array* array,
                                             struct DLManagedTensor** tensor);

/* The same for the tensors of DLPack 1.x, which alone can be marked as read-only. */
NDOPS_API ndops_error* ndops_array_from_dlpack_versioned(struct DLManagedTensorVersioned* tensor,
                                                         ndops_array** array);
NDOPS_API ndops_error* ndops_array_to_dlpack_versioned(const ndops_array* array,
                                                       struct DLManagedTensorVersioned** tensor);

/* Such an array is refused as an output, and as an input that the op changes. */
NDOPS_API bool ndops_array_is_read_only(const ndops_array* array);

/* ---- Calling an op ---- */

typedef struct ndops_call ndops_call;

/* Leave what an op does not need at zero. An output that is NULL or not listed is allocated. */
typedef struct ndops_arguments {
  ndops_array* const* inputs;
  size_t input_count;
  ndops_array* const* outputs;
  size_t output_count;
  const double* floats;
  size_t float_count;
  const int64_t* ints;
  size_t int_count;
  const bool* bools;
  size_t bool_count;
  const ndops_dtype* dtypes;
  size_t dtype_count;
} ndops_arguments;

/* A call of the op with this name or synonym. It can be run any number of times. */
NDOPS_API ndops_error* ndops_call_new(const char* op_name, ndops_call** call);
NDOPS_API void ndops_call_free(ndops_call* call);

NDOPS_API ndops_error* ndops_call_run(ndops_call* call, const ndops_arguments* arguments);

/* The outputs of the latest run, none if it failed. Later runs leave an allocated one alone. */
NDOPS_API size_t ndops_call_output_count(const ndops_call* call);
NDOPS_API ndops_error* ndops_call_output(const ndops_call* call, size_t index, ndops_array** array);

/* Makes the random ops of later runs repeatable. Each run advances the generator. */
NDOPS_API ndops_error* ndops_call_seed(ndops_call* call, uint64_t seed);

/* Whether later runs compute operands of mixed kinds (bool, integer, float) in the wider kind, as
 * Python and the command do. Without it most ops convert to their first input's dtype. */
NDOPS_API ndops_error* ndops_call_promote(ndops_call* call, bool promotes);

/* ---- Graphs and gradients: see docs/graphs.md ---- */

/* Named arrays: a graph's inputs and results. It also keeps what its runs have compiled. */
typedef struct ndops_variables ndops_variables;

NDOPS_API ndops_error* ndops_variables_new(ndops_variables** variables);
NDOPS_API void ndops_variables_free(ndops_variables* variables);

/* Both share the array's memory. */
NDOPS_API ndops_error* ndops_variables_set(ndops_variables* variables, const char* name,
                                           const ndops_array* array);
NDOPS_API ndops_error* ndops_variables_get(const ndops_variables* variables, const char* name,
                                           ndops_array** array);

/* Lets go of the array with that name, if there is one. */
NDOPS_API ndops_error* ndops_variables_unset(ndops_variables* variables, const char* name);

/* False too for a result on the branch that a Switch did not take. */
NDOPS_API bool ndops_variables_has(const ndops_variables* variables, const char* name);

NDOPS_API ndops_error* ndops_variables_seed(ndops_variables* variables, uint64_t seed);

typedef struct ndops_graph ndops_graph;

/* An input names a variable, a node's first output ("node") or another one ("node:1"). */
typedef struct ndops_node {
  const char* name;
  const char* op;
  const char* const* inputs;
  size_t input_count;
  const double* floats;
  size_t float_count;
  const int64_t* ints;
  size_t int_count;
  const bool* bools;
  size_t bool_count;
  const ndops_dtype* dtypes;
  size_t dtype_count;
} ndops_node;

NDOPS_API ndops_error* ndops_graph_new(ndops_graph** graph);
NDOPS_API void ndops_graph_free(ndops_graph* graph);

/* Nodes may come in any order. */
NDOPS_API ndops_error* ndops_graph_add_node(ndops_graph* graph, const ndops_node* node);

/* Adds a node names[k] for the gradient of sum(weights * of) with respect to each of the `count`
 * values with_respect_to[k]. NULL weights mean ones. */
NDOPS_API ndops_error* ndops_graph_add_gradients(ndops_graph* graph, const char* of,
                                                 const char* weights,
                                                 const char* const* with_respect_to,
                                                 const char* const* names, size_t count);

/* Looks for unknown names and cycles in the whole graph. */
NDOPS_API ndops_error* ndops_graph_check(const ndops_graph* graph,
                                         const ndops_variables* variables);

/* Runs what the outputs need, and leaves them in `variables` under the same names. */
NDOPS_API ndops_error* ndops_graph_run(const ndops_graph* graph, ndops_variables* variables,
                                       const char* const* outputs, size_t output_count);

/* ---- Models: see docs/models.md ---- */

/* Any number of threads may run one model at once. */
typedef struct ndops_model ndops_model;

/* Both copy the weights, so the files or the bytes may go afterwards. */
NDOPS_API ndops_error* ndops_model_load(const char* path, ndops_model** model);
NDOPS_API ndops_error* ndops_model_from_bytes(const void* bytes, size_t size, ndops_model** model);

/* The same with options, which are names and values in turn, up to a NULL. So far there is
 * "quantize", which is "none", "int8" or "int4". An unknown name or value is refused. */
NDOPS_API ndops_error* ndops_model_load_with(const char* path, const char* const* options,
                                             ndops_model** model);
NDOPS_API ndops_error* ndops_model_from_bytes_with(const void* bytes, size_t size,
                                                   const char* const* options, ndops_model** model);

NDOPS_API void ndops_model_free(ndops_model* model);

/* What the file says of an input or output. Later versions may add fields at the end. */
typedef struct ndops_port {
  const char* name;
  ndops_dtype dtype;             /* 0 if the file does not say */
  int rank;                      /* -1 if the file does not say */
  const int64_t* shape;          /* -1 for an axis that varies */
  const char* const* axis_names; /* "" for an axis without one */
  bool is_sequence;
  bool is_optional;
} ndops_port;

/* These lists are the model's, and end with NULL. That of metadata has keys and values in turn. */
NDOPS_API const ndops_port* const* ndops_model_inputs(const ndops_model* model);
NDOPS_API const ndops_port* const* ndops_model_outputs(const ndops_model* model);
NDOPS_API const char* const* ndops_model_metadata(const ndops_model* model);

typedef int32_t ndops_value_kind;
enum { NDOPS_ABSENT = 0, NDOPS_TENSOR = 1, NDOPS_SEQUENCE = 2 };

/* A tensor has one array, a sequence any number, and an absent optional none. */
typedef struct ndops_value {
  const char* name;
  ndops_value_kind kind;
  ndops_array* const* arrays;
  size_t count;
} ndops_value;

/* One step of a run. A node of the file may take several. */
typedef struct ndops_node_time {
  const char* node;
  const char* onnx_operator;
  const char* op;
  double seconds;
} ndops_node_time;

/* It owns its arrays, and ndops_array_share keeps one for longer. They are dense and row-major, but
 * for a decoder's cache of keys or values, which ndops_array_strides describes. Feed that back as
 * it is, and the next run appends to it in place. */
typedef struct ndops_results {
  const ndops_value* values;
  size_t count;
  const ndops_node_time* times;
  size_t time_count;
} ndops_results;

enum { NDOPS_TIME_NODES = 1 };

/* Runs only what `outputs` need: any tensors of the graph by name, or if there are none the model's
 * own. The inputs are only read. `flags` is 0 or NDOPS_TIME_NODES. */
NDOPS_API ndops_error* ndops_model_run(const ndops_model* model, const ndops_value* inputs,
                                       size_t input_count, const char* const* outputs,
                                       size_t output_count, int flags, ndops_results** results);
NDOPS_API void ndops_results_free(ndops_results* results);

typedef struct ndops_operator {
  const char* domain; /* "" for ONNX's own */
  const char* type;
  int first_opset;
} ndops_operator;

/* The supported operators, sorted, up to one whose type is NULL. NULL if memory runs out. */
NDOPS_API const ndops_operator* ndops_model_operators(void);

/* ---- Graphs with weights, and their files: see docs/graphs.md ---- */

/* An ONNX file as a graph. Its tensors' names are values, and its initializers are weights. */
NDOPS_API ndops_error* ndops_graph_load(const char* path, ndops_graph** graph);

/* Later changes to one of the two do not reach the other. */
NDOPS_API ndops_error* ndops_graph_copy(const ndops_graph* graph, ndops_graph** copy);

/* Whether the name is that of a node, a weight, a constant or a loaded model's value. */
NDOPS_API bool ndops_graph_has(const ndops_graph* graph, const char* name);

/* All three copy the elements. Setting a new name adds a weight. A run reads a weight unless a
 * variable has its name. A constant is never listed, changed or trained. */
NDOPS_API ndops_error* ndops_graph_set_weight(ndops_graph* graph, const char* name,
                                              const ndops_array* array);
NDOPS_API ndops_error* ndops_graph_get_weight(const ndops_graph* graph, const char* name,
                                              ndops_array** array);
NDOPS_API ndops_error* ndops_graph_add_constant(ndops_graph* graph, const char* name,
                                                const ndops_array* array);

/* In both structures lists end with NULL, and later versions may add fields at the end. */
typedef struct ndops_node_summary {
  const char* name;
  const char* op; /* an ONNX operator for a loaded model's node, "Gradient" for a gradient */
  const char* const* inputs;
  const char* const* outputs; /* of a node that was added, just its name */
} ndops_node_summary;

typedef struct ndops_graph_info {
  const char* const* weights;
  const ndops_node_summary* const* nodes;
  const ndops_port* const* inputs;  /* of a loaded model */
  const ndops_port* const* outputs; /* of a loaded model */
} ndops_graph_info;

NDOPS_API ndops_error* ndops_graph_describe(const ndops_graph* graph, ndops_graph_info** info);
NDOPS_API void ndops_graph_info_free(ndops_graph_info* info);

enum { NDOPS_EXTERNAL_WEIGHTS = 1, NDOPS_EMBEDDED_WEIGHTS = 2 };

/* Writes an ONNX file. With no outputs it has the loaded model's, or else the nodes that nothing
 * reads. Of `inputs`, the name, dtype and shape are read; a variable that is not among them is
 * taken for float32 of any shape. If `flags` is 0, the weights' size decides where they go. */
NDOPS_API ndops_error* ndops_graph_save(const ndops_graph* graph, const char* path,
                                        const char* const* outputs, size_t output_count,
                                        const ndops_port* const* inputs, size_t input_count,
                                        int flags);

/* Writes a safetensors file. No names mean all weights. */
NDOPS_API ndops_error* ndops_graph_save_weights(const ndops_graph* graph, const char* path,
                                                const char* const* names, size_t count);

enum { NDOPS_SKIP_UNKNOWN = 1 };

/* Replaces weights by name from a safetensors file, and gives those names as an array of strings. A
 * name that the graph lacks is an error, unless `flags` is NDOPS_SKIP_UNKNOWN. */
NDOPS_API ndops_error* ndops_graph_load_weights(ndops_graph* graph, const char* path, int flags,
                                                ndops_array** names);

/* Any graph, whole, as an array of uint8 to send to another process. */
NDOPS_API ndops_error* ndops_graph_snapshot(const ndops_graph* graph, ndops_array** bytes);
NDOPS_API ndops_error* ndops_graph_from_snapshot(const void* bytes, size_t size,
                                                 ndops_graph** graph);

/* ---- Training: see docs/graphs.md ---- */

/* A step and a load change its graph, which must outlive it. One that fails changes nothing. */
typedef struct ndops_trainer ndops_trainer;

/* Adds the reverse pass of `loss` to the graph. The optimizer is "sgd", "adam" or "adamw". With no
 * weights it trains all that the loss depends on, but for integers, masks and statistics. */
NDOPS_API ndops_error* ndops_trainer_new(ndops_graph* graph, const char* loss,
                                         const char* optimizer, const char* const* weights,
                                         size_t weight_count, ndops_trainer** trainer);
NDOPS_API void ndops_trainer_free(ndops_trainer* trainer);

/* The names of the weights that it trains. The list is the trainer's, and ends with NULL. */
NDOPS_API const char* const* ndops_trainer_weights(const ndops_trainer* trainer);

/* The settings are "learning_rate", "weight_decay", "max_gradient_norm", "momentum", "beta1",
 * "beta2" and "epsilon". "step_count" and the latest "gradient_norm" can only be read. */
NDOPS_API ndops_error* ndops_trainer_set(ndops_trainer* trainer, const char* setting, double value);
NDOPS_API ndops_error* ndops_trainer_get(const ndops_trainer* trainer, const char* setting,
                                         double* value);

NDOPS_API ndops_error* ndops_trainer_seed(ndops_trainer* trainer, uint64_t seed);

/* Updates the weights for the inputs in `variables`, where it leaves `outputs` as ndops_graph_run
 * does. The loss is that from before the update; the pointer to it may be NULL. */
NDOPS_API ndops_error* ndops_trainer_step(ndops_trainer* trainer, ndops_variables* variables,
                                          const char* const* outputs, size_t output_count,
                                          double* loss);

/* A checkpoint has the trained weights, and all else that resuming to the same bits takes. */
NDOPS_API ndops_error* ndops_trainer_save(const ndops_trainer* trainer, const char* path);
NDOPS_API ndops_error* ndops_trainer_load(ndops_trainer* trainer, const char* path);

/* ---- The registry ---- */

typedef enum ndops_parameter_kind {
  NDOPS_INPUT = 0,
  NDOPS_OUTPUT = 1,
  NDOPS_FLOAT_ARGUMENT = 2,
  NDOPS_INT_ARGUMENT = 3,
  NDOPS_BOOL_ARGUMENT = 4,
  NDOPS_DTYPE_ARGUMENT = 5
} ndops_parameter_kind;

typedef enum ndops_arity { NDOPS_REQUIRED = 0, NDOPS_OPTIONAL = 1, NDOPS_VARIADIC = 2 } ndops_arity;

typedef struct ndops_parameter {
  const char* name;
  ndops_parameter_kind kind;
  ndops_arity arity;
  bool has_default;
  double default_value;
  const ndops_dtype* dtypes; /* what an input may be, ending with 0; NULL for the other kinds */
  bool is_changed;           /* an input that the op writes to, so it must not be read-only */
  bool must_be_listed;       /* an argument that a call must hold, even at its default */
  bool is_operand;           /* an input that ndops_call_promote may convert */
  bool holds_indices;        /* an input of indices, axes or sizes */
  bool holds_dtype;          /* an argument whose value is a dtype's code */
  const char* meaning;       /* for people to read, as are the next two; "" if there is none */
  const char* shape;         /* of an array */
  const char* dtype;         /* of an output */
} ndops_parameter;

/* Lists end with NULL. Parameters of each kind come in their order. Later versions may add fields
 * at the end of this structure and of ndops_parameter. */
typedef struct ndops_op_info {
  const char* name;
  const char* summary;
  const char* gradient; /* the op that differentiates this one, or NULL */
  const char* const* synonyms;
  const char* const* onnx_names;
  const char* const* tensorflow_names;
  const ndops_parameter* const* parameters;
  const char* family; /* such as "activations"; "plugins" for an op that is not built in */
} ndops_op_info;

/* The names of all ops, without synonyms, sorted and ending with NULL. */
NDOPS_API ndops_error* ndops_op_names(const char*** names);
NDOPS_API void ndops_op_names_free(const char** names);

NDOPS_API ndops_error* ndops_op_describe(const char* op_name, ndops_op_info** info);
NDOPS_API void ndops_op_info_free(ndops_op_info* info);

typedef enum ndops_framework { NDOPS_ONNX = 0, NDOPS_TENSORFLOW = 1 } ndops_framework;

/* The op that goes by `foreign_name` there. The result is the library's and stays valid. */
NDOPS_API ndops_error* ndops_op_find(ndops_framework framework, const char* foreign_name,
                                     const char** op_name);

enum { NDOPS_TAKE_OVER = 1 };

/* Loads a shared library of ops for good. If one of its names is taken, none of its ops is
 * registered, unless `flags` is NDOPS_TAKE_OVER, which lets them replace the present ones. */
NDOPS_API ndops_error* ndops_load_plugin(const char* path, int flags);

/* ---- Settings, for the whole process ---- */

/* 0 restores the default: OMP_NUM_THREADS, else what affinity and the container's quota allow. */
NDOPS_API ndops_error* ndops_set_thread_count(int count);
NDOPS_API int ndops_thread_count(void);

/* "avx512", "avx2" or "baseline". The default is the best that the processor runs. */
NDOPS_API ndops_error* ndops_set_vector_target(const char* target);
NDOPS_API const char* ndops_vector_target(void);

/* "off" (the default), "error", "warn", "info", "debug", or "trace", which shows every call. */
NDOPS_API ndops_error* ndops_set_log_level(const char* level);

#ifdef __cplusplus
}
#endif

#endif
