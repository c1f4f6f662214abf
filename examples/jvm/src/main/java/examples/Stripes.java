package examples;

import java.util.Random;
import org.deeplearning4j.nn.conf.MultiLayerConfiguration;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.evaluation.classification.Evaluation;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Adam;

/** The task that the programs share: do a noisy image's stripes lie, stand or slant? */
final class Stripes {
  private static final int SIDE = 12;
  private static final int KINDS = 3;

  private Stripes() {}

  static DataSet images(int count, long seed) {
    Random random = new Random(seed);
    float[][][][] pixels = new float[count][1][SIDE][SIDE];
    float[][] labels = new float[count][KINDS];
    for (int k = 0; k < count; k++) {
      int kind = random.nextInt(KINDS);
      int phase = random.nextInt(SIDE);
      labels[k][kind] = 1;
      for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
          int across = kind == 0 ? y : kind == 1 ? x : x + y;
          pixels[k][0][y][x] = (float) (Math.sin(across + phase) + random.nextGaussian() / 2);
        }
      }
    }
    return new DataSet(Nd4j.createFromArray(pixels), Nd4j.createFromArray(labels));
  }

  static MultiLayerConfiguration classifier() {
    return new NeuralNetConfiguration.Builder()
        .seed(1)
        .updater(new Adam(0.01))
        .list()
        .layer(new ConvolutionLayer.Builder(3, 3).nOut(8).activation(Activation.RELU).build())
        .layer(new SubsamplingLayer.Builder().kernelSize(2, 2).stride(2, 2).build())
        .layer(new OutputLayer.Builder().nOut(KINDS).activation(Activation.SOFTMAX).build())
        .setInputType(InputType.convolutional(SIDE, SIDE, 1))
        .build();
  }

  static MultiLayerNetwork trained() {
    MultiLayerNetwork network = new MultiLayerNetwork(classifier());
    network.init();
    DataSet examples = images(512, 1);
    for (int epoch = 0; epoch < 4; epoch++) {
      examples.shuffle(epoch);
      examples.batchBy(32).forEach(network::fit);
    }
    return network;
  }

  /** Prints the accuracy on new images, and throws if the network has not learnt the task. */
  static void judge(MultiLayerNetwork network) {
    DataSet unseen = images(256, 2);
    Evaluation evaluation = new Evaluation();
    evaluation.eval(unseen.getLabels(), network.output(unseen.getFeatures()));
    System.out.printf("accuracy %.3f on %s%n", evaluation.accuracy(), backend());
    if (evaluation.accuracy() < 0.9) {
      throw new IllegalStateException("the network has not learnt the task");
    }
  }

  static String backend() {
    return Nd4j.getBackend().getClass().getSimpleName();
  }
}
