/* Serves the file that fine_tune.py saves: prints the likeliest class of a text, given as tokens.
 *   cc classify.c -o classify $(pkg-config --cflags --libs ndops-c)
 *   ./classify classifier.onnx $(cat question.txt) */
#include <ndops/ndops.h>
#include <stdio.h>
#include <stdlib.h>

enum { INPUTS = 3, CLASSES = 4, MOST_TOKENS = 512 };

static const char* const kInputs[INPUTS] = {"input_ids", "attention_mask", "token_type_ids"};
static const char* const kClasses[CLASSES] = {"billing", "delivery", "account", "product"};

static void check(ndops_error* error) {
  if (error == NULL) return;
  fprintf(stderr, "%s\n", ndops_error_message(error));
  ndops_error_free(error);
  exit(EXIT_FAILURE);
}

int main(int argc, char** argv) {
  const int64_t shape[] = {1, argc - 2};
  if (shape[1] < 1 || shape[1] > MOST_TOKENS) {
    fprintf(stderr, "usage: classify MODEL TOKEN..., with at most %d tokens\n", MOST_TOKENS);
    return EXIT_FAILURE;
  }

  int64_t rows[INPUTS][MOST_TOKENS] = {{0}};
  for (int k = 0; k < shape[1]; ++k) {
    rows[0][k] = strtoll(argv[k + 2], NULL, 10);
    rows[1][k] = 1;
  }

  ndops_array* arrays[INPUTS];
  ndops_value inputs[INPUTS];
  for (int k = 0; k < INPUTS; ++k) {
    check(ndops_array_wrap(rows[k], NDOPS_INT64, 2, shape, NULL, &arrays[k]));
    inputs[k] = (ndops_value){kInputs[k], NDOPS_TENSOR, &arrays[k], 1};
  }

  const char* output = "probabilities";
  ndops_model* model = NULL;
  ndops_results* results = NULL;
  check(ndops_model_load(argv[1], &model));
  check(ndops_model_run(model, inputs, INPUTS, &output, 1, 0, &results));

  const float* probabilities = ndops_array_data(results->values[0].arrays[0]);
  int best = 0;
  for (int k = 1; k < CLASSES; ++k) {
    if (probabilities[k] > probabilities[best]) best = k;
  }
  printf("%s\n", kClasses[best]);

  ndops_results_free(results);
  ndops_model_free(model);
  for (int k = 0; k < INPUTS; ++k) ndops_array_free(arrays[k]);
  return EXIT_SUCCESS;
}
