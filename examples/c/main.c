/* Sums the rows of a matrix.
 *   cc main.c -o sums $(pkg-config --cflags --libs ndops-c) */
#include <ndops/ndops.h>
#include <stdio.h>
#include <stdlib.h>

static void check(ndops_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", ndops_error_message(error));
  ndops_error_free(error);
  exit(EXIT_FAILURE);
}

int main(void) {
  float values[] = {1, 2, 3, 4, 5, 6};
  const int64_t shape[] = {2, 3};
  const int64_t axis = 1;

  ndops_array* x = NULL;
  check(ndops_array_wrap(values, NDOPS_FLOAT32, 2, shape, NULL, &x));

  ndops_call* call = NULL;
  const ndops_arguments arguments = {.inputs = &x, .input_count = 1, .ints = &axis, .int_count = 1};
  check(ndops_call_new("reduce_sum", &call));
  check(ndops_call_run(call, &arguments));

  ndops_array* y = NULL;
  check(ndops_call_output(call, 0, &y));
  const float* sums = ndops_array_data(y);
  printf("%g %g\n", sums[0], sums[1]);

  ndops_array_free(y);
  ndops_call_free(call);
  ndops_array_free(x);
  return EXIT_SUCCESS;
}
