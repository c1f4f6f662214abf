package org.ndops.nd4j;

/** The graphs and trainers of ndops.h, in the manner of {@link ModelCalls}. */
final class GraphCalls {
  static {
    Libraries.load();
  }

  private GraphCalls() {}

  static native long newVariables();

  static native void freeVariables(long variables);

  static native void setVariable(long variables, long name, long array);

  static native void unsetVariable(long variables, long name);

  /** A dense, row-major copy, or 0 if it was not computed. */
  static native long copyOfVariable(long variables, long name);

  static native long newGraph();

  static native long load(long path);

  static native long copy(long graph);

  static native void freeGraph(long graph);

  static native void addNode(long graph, long node);

  static native void addConstant(long graph, long name, long array);

  static native void addGradients(long graph, long of, long values, long names, int count);

  static native void run(long graph, long variables, long outputs, int count);

  static native void setWeight(long graph, long name, long array);

  static native long weight(long graph, long name);

  static native long describe(long graph);

  static native void freeInfo(long info);

  /** The inputs are a name and an example's handle in turn. */
  static native void save(
      long graph, long path, long outputs, int outputCount, long inputs, int inputCount);

  static native void saveWeights(long graph, long path, long names, int count);

  /** Gives an array of the names. */
  static native long loadWeights(long graph, long path, boolean skipsUnknown);

  static native long newTrainer(long graph, long loss, long optimizer, long weights, int count);

  static native void freeTrainer(long trainer);

  static native long trainedWeights(long trainer);

  static native void set(long trainer, long setting, double value);

  static native double get(long trainer, long setting);

  static native void seed(long trainer, long seed);

  static native double step(long trainer, long variables);

  static native void saveTrainer(long trainer, long path);

  static native void loadTrainer(long trainer, long path);
}
