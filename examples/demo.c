/* Opens the library at run time and calls ops by name, as a binding for any language would.
 * Usage: demo path/to/libndops.so */
#include <dlfcn.h>
#include <ndops/ndops.h>
#include <stdio.h>
#include <stdlib.h>

static void* library;

/* The header gives only the types: nothing here is linked to the library. */
#define API(NAME) ((__typeof__(&(NAME)))dlsym(library, #NAME))

/* Prints op(x), or why the op refused. */
static void show(const char* op, ndops_array* x, const double* floats, size_t float_count) {
  const ndops_arguments arguments = {
      .inputs = &x, .input_count = 1, .floats = floats, .float_count = float_count};
  ndops_call* call = NULL;
  ndops_array* y = NULL;

  ndops_error* error = API(ndops_call_new)(op, &call);
  if (error == NULL) error = API(ndops_call_run)(call, &arguments);
  if (error == NULL) error = API(ndops_call_output)(call, 0, &y);

  printf("%-12s", op);
  if (error == NULL) {
    const float* values = API(ndops_array_data)(y);
    for (int64_t i = 0; i < API(ndops_array_size)(y); ++i) printf(" %8.4f", values[i]);
  } else {
    printf(" refused: %s", API(ndops_error_message)(error));
  }
  printf("\n");

  API(ndops_error_free)(error);
  API(ndops_array_free)(y);
  API(ndops_call_free)(call);
}

int main(int argc, char** argv) {
  library = dlopen(argc > 1 ? argv[1] : "libndops.so", RTLD_NOW);
  if (library == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return EXIT_FAILURE;
  }
  printf("ndops %s, %s, %d threads\n", API(ndops_version)(), API(ndops_vector_target)(),
         API(ndops_thread_count)());

  float values[] = {-2, -0.5F, 0, 0.5F, 2};
  const int64_t shape[] = {5};
  ndops_array* x = NULL;
  if (API(ndops_array_wrap)(values, NDOPS_FLOAT32, 1, shape, NULL, &x) != NULL) return EXIT_FAILURE;

  show("identity", x, NULL, 0);
  show("selu", x, NULL, 0);
  show("hardtanh", x, NULL, 0);
  show("clipbyvalue", x, (double[]){0, 1}, 2);
  show("clipbyvalue", x, (double[]){1, 0}, 2);

  API(ndops_array_free)(x);
  return EXIT_SUCCESS;
}
