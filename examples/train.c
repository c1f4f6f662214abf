/* Trains a small convolutional network, through the C API alone, to tell which way a noisy stroke
 * points. It fails unless it gets 95% of fresh images right. Usage: train [STEPS] */
#include <ndops/ndops.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { BATCH = 32, SIDE = 12, STROKE = 6, CLASSES = 4, FILTERS = 8, TEST_BATCHES = 50 };
enum { FEATURES = FILTERS * (SIDE / 2) * (SIDE / 2) };

/* A list and its length, as two fields of an ndops_node or two parameters. */
#define LIST(TYPE, ...) (TYPE[]){__VA_ARGS__}, sizeof((TYPE[]){__VA_ARGS__}) / sizeof(TYPE)
#define INPUTS(...) .inputs = LIST(const char*, __VA_ARGS__)
#define FLOATS(...) .floats = LIST(double, __VA_ARGS__)
#define INTS(...) .ints = LIST(int64_t, __VA_ARGS__)
#define SHAPE(...) LIST(int64_t, __VA_ARGS__)

static float images[BATCH][SIDE][SIDE];
static float labels[BATCH][CLASSES];

static void check(ndops_error* error) {
  if (error == NULL) return;

  fprintf(stderr, "%s\n", ndops_error_message(error));
  exit(EXIT_FAILURE);
}

static float noise(float size) {
  return size * (float)(2 * drand48() - 1);
}

static void draw_batch(void) {
  static const int steps[CLASSES][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

  for (int n = 0; n < BATCH; ++n) {
    const long kind = lrand48() % CLASSES;
    for (int k = 0; k < CLASSES; ++k) labels[n][k] = (float)(k == kind);
    for (int i = 0; i < SIDE * SIDE; ++i) images[n][i / SIDE][i % SIDE] = noise(0.4F);

    const long row = lrand48() % (SIDE - STROKE + 1);
    const long column = lrand48() % (SIDE - STROKE + 1) + (steps[kind][1] < 0 ? STROKE - 1 : 0);
    for (long i = 0; i < STROKE; ++i)
      images[n][row + i * steps[kind][0]][column + i * steps[kind][1]] += 1;
  }
}

static ndops_graph* build_network(void) {
  /* A window's arguments: size, stride, padding and dilation (two each), SAME padding, and last
   * NHWC. */
  const ndops_node layers[] = {
      {"conv", "conv2d", INPUTS("images", "filters", "filter_bias"),
       INTS(3, 3, 1, 1, 0, 0, 1, 1, 1, 1)},
      {"relu", "relu", INPUTS("conv"), FLOATS(0)},
      {"pool", "maxpool2d", INPUTS("relu"), INTS(2, 2, 2, 2, 0, 0, 1, 1, 0, 0, 1)},
      {"flat", "reshape", INPUTS("pool"), INTS(-'c', BATCH, FEATURES)},
      {"logits", "xw_plus_b", INPUTS("flat", "dense", "dense_bias")},
      {"losses", "softmax_cross_entropy_loss_with_logits", INPUTS("logits", "labels")},
      {"loss", "reduce_mean", INPUTS("losses")},
      {"guesses", "argmax", INPUTS("logits"), INTS(1)},
  };

  ndops_graph* graph = NULL;
  check(ndops_graph_new(&graph));
  for (size_t k = 0; k < sizeof layers / sizeof *layers; ++k)
    check(ndops_graph_add_node(graph, &layers[k]));
  return graph;
}

static void add_weights(ndops_graph* graph, const char* name, const int64_t* shape, int rank) {
  ndops_array* array = NULL;
  check(ndops_array_new(NDOPS_FLOAT32, rank, shape, &array));

  float* values = ndops_array_data(array);
  for (int64_t i = 0; i < ndops_array_size(array); ++i) values[i] = noise(0.2F);
  check(ndops_graph_set_weight(graph, name, array));
  ndops_array_free(array);
}

/* The variable sees whatever is later written to `data`. */
static void add_input(ndops_variables* variables, const char* name, void* data,
                      const int64_t* shape, int rank) {
  ndops_array* array = NULL;
  check(ndops_array_wrap(data, NDOPS_FLOAT32, rank, shape, NULL, &array));
  check(ndops_variables_set(variables, name, array));
  ndops_array_free(array);
}

static int count_right_guesses(const ndops_graph* graph, ndops_variables* variables) {
  ndops_array* array = NULL;
  check(ndops_graph_run(graph, variables, LIST(const char*, "guesses")));
  check(ndops_variables_get(variables, "guesses", &array));

  const int64_t* guesses = ndops_array_data(array);
  int right = 0;
  for (int n = 0; n < BATCH; ++n) right += labels[n][guesses[n]] == 1;
  ndops_array_free(array);
  return right;
}

static long peak_kilobytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main(int argc, char** argv) {
  const long steps = argc > 1 ? strtol(argv[1], NULL, 10) : 1000;
  srand48(1);

  ndops_graph* graph = build_network();
  ndops_variables* variables = NULL;
  check(ndops_variables_new(&variables));
  add_input(variables, "images", images, SHAPE(BATCH, SIDE, SIDE, 1));
  add_input(variables, "labels", labels, SHAPE(BATCH, CLASSES));
  add_weights(graph, "filters", SHAPE(3, 3, 1, FILTERS));
  add_weights(graph, "filter_bias", SHAPE(FILTERS));
  add_weights(graph, "dense", SHAPE(FEATURES, CLASSES));
  add_weights(graph, "dense_bias", SHAPE(CLASSES));

  ndops_trainer* trainer = NULL;
  check(ndops_trainer_new(graph, "loss", "sgd", NULL, 0, &trainer));
  check(ndops_trainer_set(trainer, "learning_rate", 0.2));
  check(ndops_trainer_set(trainer, "max_gradient_norm", 1));

  for (long step = 1, next_report = 1; step <= steps; ++step) {
    double loss = 0;
    draw_batch();
    check(ndops_trainer_step(trainer, variables, NULL, 0, &loss));
    if (step == next_report) {
      printf("step %6ld: loss %.4f, peak memory %ld kB\n", step, loss, peak_kilobytes());
      next_report *= 10;
    }
  }

  int right = 0;
  for (int k = 0; k < TEST_BATCHES; ++k) {
    draw_batch();
    right += count_right_guesses(graph, variables);
  }
  const double accuracy = 100.0 * right / (TEST_BATCHES * BATCH);
  printf("accuracy on fresh images: %.1f%%\n", accuracy);

  ndops_trainer_free(trainer);
  ndops_variables_free(variables);
  ndops_graph_free(graph);
  return accuracy >= 95 ? EXIT_SUCCESS : EXIT_FAILURE;
}
