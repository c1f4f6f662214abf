package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.ndops.nd4j.ArraysTest.counting;

import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.RNNFormat;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.BatchNormalization;
import org.deeplearning4j.nn.conf.layers.Convolution1DLayer;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.deeplearning4j.nn.conf.layers.LossLayer;
import org.deeplearning4j.nn.conf.layers.RnnLossLayer;
import org.deeplearning4j.nn.conf.layers.RnnOutputLayer;
import org.deeplearning4j.nn.conf.preprocessor.FeedForwardToRnnPreProcessor;
import org.deeplearning4j.nn.conf.preprocessor.RnnToFeedForwardPreProcessor;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.NoOp;
import org.nd4j.linalg.learning.config.Sgd;
import org.nd4j.linalg.lossfunctions.LossFunctions.LossFunction;

class LayersTest {
  private static NeuralNetConfiguration.ListBuilder layers(DataType type, Layer... layers) {
    return new NeuralNetConfiguration.Builder()
        .seed(1)
        .dataType(type)
        .updater(new NoOp())
        .activation(Activation.TANH)
        .list(layers);
  }

  private static MultiLayerNetwork start(
      NeuralNetConfiguration.ListBuilder layers, InputType input) {
    MultiLayerNetwork network = new MultiLayerNetwork(layers.setInputType(input).build());
    network.init();
    return network;
  }

  private static Layer sequenceLoss() {
    return new RnnLossLayer.Builder(LossFunction.MSE).activation(Activation.IDENTITY).build();
  }

  private static Layer convolution(int channels) {
    return new Convolution1DLayer.Builder(3, 1).rnnDataFormat(RNNFormat.NWC).nOut(channels).build();
  }

  /** In some cases the shapes do not tell steps from channels. */
  @ParameterizedTest
  @CsvSource({"9, 2, 3", "7, 5, 2", "7, 2, 3", "7, 5, 3", "7, 1, 2"})
  void convolutionsWithChannelsLastHaveTheRightGradient(int steps, int hidden, int outputs) {
    Layer output = new RnnOutputLayer.Builder(LossFunction.MSE).nOut(outputs).build();
    var layers = layers(DataType.DOUBLE, convolution(hidden), convolution(outputs), output);
    MultiLayerNetwork network = start(layers, InputType.recurrent(4, steps, RNNFormat.NWC));
    Nd4j.getRandom().setSeed(2);
    DataSet batch =
        new DataSet(
            Nd4j.randn(DataType.DOUBLE, 1, steps, 4),
            Nd4j.randn(DataType.DOUBLE, 1, steps - 4, outputs));

    network.setInput(batch.getFeatures());
    network.setLabels(batch.getLabels());
    network.computeGradientAndScore();
    INDArray found = network.gradient().gradient().dup();

    INDArray parameters = network.params();
    for (int k = 0; k < parameters.length(); k++) {
      double score = network.score(batch);
      parameters.putScalar(k, parameters.getDouble(k) + 1e-7);
      assertEquals(
          (network.score(batch) - score) / 1e-7, found.getDouble(k), 1e-3, "parameter " + k);
    }
  }

  @Test
  void batchNormTrainsOnOneExample() {
    Layer norm = new BatchNormalization.Builder().useLogStd(false).build();
    Layer loss = new LossLayer.Builder(LossFunction.MSE).build();
    MultiLayerNetwork network =
        start(layers(DataType.DOUBLE, norm, loss), InputType.feedForward(3));
    INDArray x = Nd4j.createFromArray(new double[][] {{10, 20, 30}});
    network.fit(x, x);
    assertArrayEquals(new double[] {1, 2, 3}, network.getParam("0_mean").toDoubleVector(), 1e-9);
  }

  @Test
  void batchNormIsFrozenByItsUpdaterAndDecay() {
    Layer norm = new BatchNormalization.Builder().updater(new Sgd(0)).decay(1).build();
    Layer loss = new LossLayer.Builder(LossFunction.MSE).build();
    MultiLayerNetwork network = start(layers(DataType.FLOAT, norm, loss), InputType.feedForward(3));
    INDArray before = network.params().dup();
    network.fit(counting(4, 3), counting(4, 3));
    assertEquals(before, network.params());
  }

  @Test
  void batchNormDoesNotTrainOnTheWrongAxisOfSequences() {
    var layers = layers(DataType.FLOAT, new BatchNormalization(), sequenceLoss());
    MultiLayerNetwork network = start(layers, InputType.recurrent(2, 3));
    INDArray x = counting(4, 3).reshape(2, 2, 3);
    assertThrows(IllegalStateException.class, () -> network.fit(x, x));
  }

  @Test
  void batchNormTakesSequencesThroughPreprocessors() {
    var layers =
        layers(DataType.FLOAT, new BatchNormalization(), sequenceLoss())
            .inputPreProcessor(0, new RnnToFeedForwardPreProcessor())
            .inputPreProcessor(1, new FeedForwardToRnnPreProcessor());
    MultiLayerNetwork network = start(layers, InputType.recurrent(2, 3));
    INDArray x = counting(6, 3).reshape(3, 2, 3);
    network.fit(x, x);
    assertArrayEquals(new double[] {0.7, 1}, network.getParam("0_mean").toDoubleVector(), 1e-5);
  }
}
