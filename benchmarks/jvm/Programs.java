import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.DenseLayer;
import org.deeplearning4j.nn.conf.layers.LSTM;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.RnnOutputLayer;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * Ordinary ND4J and Deeplearning4j programs. Without arguments it lists them. Given a name and a
 * number of seconds, it prints the backend, the first round's result and the quickest round's time.
 */
final class Programs {
  /** Each sets its program up, and gives one round of it. */
  private static final Map<String, Supplier<DoubleSupplier>> ALL = new LinkedHashMap<>();

  private static final Random RANDOM = new Random(1);

  static {
    ALL.put("Moving 32 springs through 500 steps", Programs::springs);
    ALL.put("Correlations of a 100,000×32 table", Programs::correlations);
    ALL.put("Nearest of 20,000 vectors for 64 queries", Programs::nearestVectors);
    ALL.put("Training a perceptron", () -> training(perceptron(), data(128, 256), data(128, 10)));
    ALL.put("Training a convolutional network", Programs::convolutions);
    ALL.put("Training an LSTM", Programs::recurrence);
    ALL.put("Answering 200 single requests", Programs::requests);
    ALL.put("Gradients of a SameDiff network", Programs::gradients);
  }

  private Programs() {}

  public static void main(String[] arguments) {
    if (arguments.length == 0) {
      ALL.keySet().forEach(System.out::println);
      return;
    }

    DoubleSupplier round = ALL.get(arguments[0]).get();
    double result = round.getAsDouble();

    long best = Long.MAX_VALUE;
    long end = System.nanoTime() + (long) (Double.parseDouble(arguments[1]) * 1e9);
    for (long start = System.nanoTime(); start < end; start = System.nanoTime()) {
      round.getAsDouble();
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.println(
        Nd4j.getBackend().getClass().getSimpleName() + " " + result + " " + best / 1e6);
  }

  /** From Java's generator, so that both backends get the same values. */
  private static INDArray data(long... shape) {
    int length = 1;
    for (long extent : shape) {
      length *= Math.toIntExact(extent);
    }

    float[] values = new float[length];
    for (int k = 0; k < length; k++) {
      values[k] = RANDOM.nextFloat() * 2 - 1;
    }
    return Nd4j.createFromArray(values).reshape(shape);
  }

  private static DoubleSupplier springs() {
    INDArray start = data(32, 3);
    return () -> {
      INDArray position = start.dup();
      INDArray velocity = Nd4j.zerosLike(start);
      for (int step = 0; step < 500; step++) {
        velocity.subi(position.subRowVector(position.mean(0)).muli(0.01));
        position.addi(velocity.mul(0.1));
      }
      return position.norm2Number().doubleValue();
    };
  }

  private static DoubleSupplier correlations() {
    INDArray table = data(100_000, 32);
    return () -> {
      INDArray scores = table.subRowVector(table.mean(0)).diviRowVector(table.std(0));
      return scores.transpose().mmul(scores).divi(table.rows()).norm1Number().doubleValue();
    };
  }

  private static DoubleSupplier nearestVectors() {
    INDArray vectors = data(20_000, 128);
    INDArray queries = data(64, 128);
    return () -> {
      INDArray units = vectors.divColumnVector(vectors.norm2(1));
      INDArray similarities = queries.mmul(units.transpose());
      return Transforms.abs(similarities, false).max(1).sumNumber().doubleValue();
    };
  }

  private static MultiLayerNetwork network(InputType input, Layer... layers) {
    MultiLayerNetwork network =
        new MultiLayerNetwork(
            new NeuralNetConfiguration.Builder()
                .updater(new Adam(1e-3))
                .activation(Activation.TANH)
                .list(layers)
                .setInputType(input)
                .build());
    network.init();
    network.setParams(data(1, network.numParams()).muli(0.05));
    return network;
  }

  private static Layer regression() {
    return new OutputLayer.Builder(LossFunction.MSE)
        .nOut(10)
        .activation(Activation.IDENTITY)
        .build();
  }

  private static MultiLayerNetwork perceptron() {
    return network(
        InputType.feedForward(256),
        new DenseLayer.Builder().nOut(512).build(),
        new DenseLayer.Builder().nOut(128).build(),
        regression());
  }

  private static DoubleSupplier training(MultiLayerNetwork network, INDArray x, INDArray y) {
    return () -> {
      for (int step = 0; step < 5; step++) {
        network.fit(x, y);
      }
      return network.score();
    };
  }

  private static DoubleSupplier convolutions() {
    MultiLayerNetwork network =
        network(
            InputType.convolutional(32, 32, 3),
            new ConvolutionLayer.Builder(3, 3).nOut(32).build(),
            new SubsamplingLayer.Builder().kernelSize(2, 2).stride(2, 2).build(),
            new ConvolutionLayer.Builder(3, 3).nOut(64).build(),
            regression());
    return training(network, data(16, 3, 32, 32), data(16, 10));
  }

  private static DoubleSupplier recurrence() {
    MultiLayerNetwork network =
        network(
            InputType.recurrent(32),
            new LSTM.Builder().nOut(128).build(),
            new RnnOutputLayer.Builder(LossFunction.MSE)
                .nOut(10)
                .activation(Activation.IDENTITY)
                .build());
    return training(network, data(16, 32, 24), data(16, 10, 24));
  }

  private static DoubleSupplier requests() {
    MultiLayerNetwork network = perceptron();
    INDArray requests = data(200, 256);
    return () -> {
      double total = 0;
      for (int k = 0; k < requests.rows(); k++) {
        total += Math.abs(network.output(requests.getRow(k, true)).getDouble(0));
      }
      return total;
    };
  }

  private static DoubleSupplier gradients() {
    SameDiff graph = SameDiff.create();
    SDVariable value = graph.constant(data(256, 128));
    for (int layer = 0; layer < 4; layer++) {
      SDVariable weights = graph.var("w" + layer, data(128, 128).muli(0.1));
      value = graph.nn().tanh(value.mmul(weights).add(graph.var(data(128))));
    }
    graph.math().square(value).mean().markAsLoss();
    return () -> graph.calculateGradients(Map.of(), "w0").get("w0").norm2Number().doubleValue();
  }
}
